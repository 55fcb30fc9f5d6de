package market

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
)

func mergePrices(stored, incoming Prices, mode Mode) (merged Prices, rescaled []string, err error) {
	if len(incoming.Stocks) == 0 {
		return stored, nil, nil
	}
	if len(stored.Stocks) == 0 {
		return incoming, nil, nil
	}
	if err := checkCalendar(stored.Days, incoming.Days); err != nil {
		return merged, nil, err
	}
	days, oldDay, newDay := union(stored.Days, incoming.Days, cmp.Compare[Date], second)
	merged.Days = days
	for i, j := range Align(stored.Stocks, incoming.Stocks, strings.Compare) {
		if j < 0 {
			merged.add(stored.Stocks[i], spread(stored.Closes[i], oldDay, len(days)), stored.Adjusted[i])
			continue
		}
		id, closes, adjusted := incoming.Stocks[j], spread(incoming.Closes[j], newDay, len(days)), incoming.Adjusted[j]
		if i < 0 {
			merged.add(id, closes, adjusted)
			continue
		}
		old := spread(stored.Closes[i], oldDay, len(days))
		ratio, conflict := rebasing(old, closes)
		if conflict >= 0 && mode == Ask {
			return merged, nil, BadInput("the close of %s on %s is %g, but %g is stored, and no one ratio over two or more days explains it; "+
				"give --mode merge to correct those days, or --mode replace to drop the stock's stored history (load.mode in the settings)",
				id, days[conflict], closes[conflict], old[conflict])
		}
		if ratio != 1 {
			rescaled = append(rescaled, id)
		}
		if conflict < 0 || mode == Merge {
			for day, price := range old {
				if math.IsNaN(closes[day]) && !math.IsNaN(price) {
					closes[day], adjusted = price*ratio, adjusted && stored.Adjusted[i]
				}
			}
		}
		merged.add(id, closes, adjusted)
	}
	return merged.withoutEmptyDays(), rescaled, nil
}

func (p *Prices) add(id string, closes []float64, adjusted bool) {
	p.Stocks, p.Closes, p.Adjusted = append(p.Stocks, id), append(p.Closes, closes), append(p.Adjusted, adjusted)
}

func (p Prices) withoutEmptyDays() Prices {
	var traded []int32
	for day := range p.Days {
		if slices.ContainsFunc(p.Closes, func(closes []float64) bool { return !math.IsNaN(closes[day]) }) {
			traded = append(traded, int32(day))
		}
	}
	if len(traded) < len(p.Days) {
		p.Days = lists.Pick(p.Days, traded)
		for stock := range p.Closes {
			p.Closes[stock] = lists.Pick(p.Closes[stock], traded)
		}
	}
	return p
}

// spread lays closes out on a longer calendar.
func spread(closes []float64, at []int32, days int) []float64 {
	laid := slices.Repeat([]float64{math.NaN()}, days)
	for day, price := range closes {
		laid[at[day]] = price
	}
	return laid
}

// rebasing returns the one ratio by which new closes differ from stored ones, up to the vendor's
// rounding. Where there is none, it returns 1 and a day on which they conflict; otherwise that day is -1.
// One differing day alone may as well be a correction, so it is a conflict.
func rebasing(stored, incoming []float64) (ratio float64, conflict int) {
	var both []int
	var ratios []float64
	conflict = -1
	for day, price := range incoming {
		if math.IsNaN(price) || math.IsNaN(stored[day]) {
			continue
		}
		both = append(both, day)
		if price != stored[day] {
			conflict = day
		}
		if price > 0 && stored[day] > 0 {
			ratios = append(ratios, price/stored[day])
		}
	}
	if conflict < 0 || len(ratios) < 2 {
		return 1, conflict
	}
	slices.Sort(ratios)
	ratio = ratios[len(ratios)/2]
	rounding := max(lastDecimal(incoming, both), lastDecimal(stored, both)) * (1 + ratio)
	for _, day := range both {
		if math.Abs(incoming[day]-ratio*stored[day]) > rounding+1e-6*math.Abs(incoming[day]) {
			return 1, conflict
		}
	}
	return ratio, -1
}

// lastDecimal returns the unit, a cent or less, to which the closes on some days are rounded.
func lastDecimal(closes []float64, days []int) float64 {
	for _, unit := range []float64{1e-2, 1e-3, 1e-4} {
		offGrid := func(day int) bool { return math.Abs(math.Remainder(closes[day], unit)) > unit*1e-4 }
		if !slices.ContainsFunc(days, offGrid) {
			return unit
		}
	}
	return 0
}

// checkCalendar refuses prices whose trading days mostly fall between the stored ones. Days inside a
// gap of the stored history say nothing either way.
func checkCalendar(stored, incoming []Date) error {
	const longestHoliday, fewestDays = 5, 10
	var same, different int
	for _, day := range incoming {
		i, found := slices.BinarySearch(stored, day)
		if found {
			same++
		} else if i > 0 && i < len(stored) && stored[i]-stored[i-1] <= longestHoliday {
			different++
		}
	}
	if different > same && different >= fewestDays {
		return BadInput("%d of the %d trading days inside the stored range are not stored trading days; "+
			"a workspace is one market, so give another its own with -C DIR", different, same+different)
	}
	return nil
}
