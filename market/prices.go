package market

import (
	"cmp"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// Prices is a panel of closes. Every day and every stock has at least one.
type Prices struct {
	Days     []Date      // ascending
	Stocks   []string    // sorted ids
	Closes   [][]float64 // by stock, then day; zero and negative closes are kept as they came
	Adjusted []bool      // by stock: whether its source called the closes adjusted

	// Volumes lie beside the closes, with NaN where none is known. The list is nil where no stock has any, and so
	// is the row of a stock that has none.
	Volumes [][]float32
	// Seams has each stock's, by day, and is nil where no stock has any.
	Seams [][]Seam
	// Stray lists the weekend days that have closes of a few stocks only. They are among Days, but no trading days.
	Stray []Date
}

// Seam is a day on which a stock's close jumps, and is not known to be on the basis of the close before it.
type Seam struct {
	Day  Date
	Kind SeamKind
}

// SeamKind says why two closes may be on different bases.
type SeamKind uint8

// The kinds of seam.
const (
	NoSeam     SeamKind = iota
	Joined              // the day is the first of its file, so no file has both closes
	Unadjusted          // its file is known not to adjust for splits
)

// Jumps reports whether two positive closes are a tenth apart. Only such a change is ever suspected of being no return.
func Jumps(before, after float64) bool {
	return before > 0 && after > 0 && (after < 0.9*before || after > 1.1*before)
}

// SeamAt takes the positions of a stock and a day.
func (p Prices) SeamAt(stock, day int) SeamKind {
	if p.Seams == nil {
		return NoSeam
	}
	at, found := slices.BinarySearchFunc(p.Seams[stock], p.Days[day], func(seam Seam, date Date) int { return cmp.Compare(seam.Day, date) })
	if !found {
		return NoSeam
	}
	return p.Seams[stock][at].Kind
}

// VolumesOf returns a stock's volumes, or nil.
func (p Prices) VolumesOf(stock int) []float32 {
	if p.Volumes == nil {
		return nil
	}
	return p.Volumes[stock]
}

// TradingDays returns the days that are not stray.
func (p Prices) TradingDays() []Date {
	return slices.DeleteFunc(slices.Clone(p.Days), func(day Date) bool { return slices.Contains(p.Stray, day) })
}

// Between returns a view of the days from first to last, inclusive. A stock may have no close in it.
func (p Prices) Between(first, last Date) Prices {
	from, _ := slices.BinarySearch(p.Days, first)
	to, _ := slices.BinarySearch(p.Days, last+1)
	to = max(from, to)
	p.Days = p.Days[from:to]
	p.Closes = eachRow(p.Closes, func(closes []float64) []float64 { return closes[from:to] })
	p.Volumes = eachRow(p.Volumes, func(volumes []float32) []float32 { return volumes[from:to] })
	return p
}

// PickDays returns a copy with the days at the given positions.
func (p Prices) PickDays(days []int32) Prices {
	p.Days = lists.Pick(p.Days, days)
	p.Closes = eachRow(p.Closes, func(closes []float64) []float64 { return lists.Pick(closes, days) })
	p.Volumes = eachRow(p.Volumes, func(volumes []float32) []float32 { return lists.Pick(volumes, days) })
	return p
}

// eachRow returns a changed list, in which what was nil stays nil.
func eachRow[T any](rows [][]T, change func([]T) []T) [][]T {
	changed := slices.Clone(rows)
	for i, row := range rows {
		if row != nil {
			changed[i] = change(row)
		}
	}
	return changed
}

// Pick returns the given stocks, sharing their closes.
func (p Prices) Pick(stocks []int32) Prices {
	p.Stocks, p.Closes, p.Adjusted = lists.Pick(p.Stocks, stocks), lists.Pick(p.Closes, stocks), lists.Pick(p.Adjusted, stocks)
	p.Volumes, p.Seams = lists.Pick(p.Volumes, stocks), lists.Pick(p.Seams, stocks)
	return p
}

// UsualCount returns what a count of stocks, given by day, comes to around a day: its highest in the ten days
// before or in the ten after, whichever is less, so that a market that grows or shrinks at once has no odd days.
func UsualCount(counts []int, day int) int {
	const around = 10
	usual := math.MaxInt
	for _, side := range [][]int{counts[max(0, day-around):day], counts[day+1 : min(len(counts), day+1+around)]} {
		if len(side) > 0 {
			usual = min(usual, slices.Max(side))
		}
	}
	if usual == math.MaxInt {
		return counts[day]
	}
	return usual
}

// addSigns adds volumes and seams to the digests of months, given the month of each day. The seam on the first day
// of a year is left out, since a year is also merged without the one before it.
func (p Prices) addSigns(months []Part, month []int) {
	for stock, volumes := range p.Volumes {
		id := hash(1).text(p.Stocks[stock])
		for day, volume := range volumes {
			if !math.IsNaN(float64(volume)) {
				months[month[day]].Digest += uint64((id + hash(p.Days[day])<<32).number(float64(volume)))
			}
		}
	}
	for stock, seams := range p.Seams {
		for _, seam := range seams {
			if day, found := slices.BinarySearch(p.Days, seam.Day); found && day > 0 && p.Days[day-1].Year() == seam.Day.Year() {
				months[month[day]].Digest += uint64(hash(seam.Kind).text(p.Stocks[stock]).word(uint64(seam.Day)))
			}
		}
	}
}

// Frequency is the number of closes in a year, by which the variance of their returns is made a yearly one.
type Frequency float64

// Daily is the frequency of a close on each trading day.
const Daily Frequency = 252

// FrequencyOf goes by the median gap between two or more days.
func FrequencyOf(days []Date) Frequency {
	gaps := make([]Date, len(days)-1)
	for i := range gaps {
		gaps[i] = days[i+1] - days[i]
	}
	slices.Sort(gaps)
	if gap := gaps[(len(gaps)-1)/2]; gap > 3 {
		return Frequency(math.Round(365.25 / float64(gap)))
	}
	return Daily
}

// Returns names returns of this frequency.
func (f Frequency) Returns() string {
	return map[Frequency]string{Daily: "daily ", 52: "weekly ", 12: "monthly ", 4: "quarterly "}[f] + "returns"
}
