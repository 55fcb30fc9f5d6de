package loader

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

type placedEntry struct {
	*entry
	file      *file
	portfolio bool
}

func (e placedEntry) place() place { return place{e.file, e.line} }

func (a amounts) plus(b amounts) amounts {
	return amounts{market.Add(a.shares, b.shares), market.Add(a.percent, b.percent), market.Add(a.value, b.value)}
}

// compare takes missing amounts as equal.
func (a amounts) compare(b amounts) int {
	return cmp.Or(cmp.Compare(a.shares, b.shares), cmp.Compare(a.percent, b.percent), cmp.Compare(a.value, b.value))
}

// agrees allows for vendors' rounding. Values are not compared, as they depend on the price used.
func (a amounts) agrees(b amounts) bool {
	differs := math.Abs(a.shares-b.shares) > 1e-3*a.shares || math.Abs(a.percent-b.percent) > 0.011
	return !differs
}

// filledFrom takes from b what a lacks.
func (a amounts) filledFrom(b amounts) amounts {
	either := func(x, y float64) float64 {
		if math.IsNaN(x) {
			return y
		}
		return x
	}
	return amounts{either(a.shares, b.shares), either(a.percent, b.percent), either(a.value, b.value)}
}

// combine makes one holding of the rows for one holder, stock and date.
//
// Identical rows count once, and the latest announcement replaces earlier ones. The rest of a file's
// rows are parts of the holding, and are added, as are all the rows of 13F filings. Two files that do
// not list different share classes each describe the whole holding, so they must agree.
func combine(group []placedEntry, holder, stock string) (amounts, error) {
	const added = "added to another row of the same holding"
	var latest market.Date
	for _, e := range group {
		latest = max(latest, e.announced)
	}
	slices.SortFunc(group, func(a, b placedEntry) int {
		return cmp.Or(a.compare(b.amounts), cmp.Compare(a.class, b.class), cmp.Compare(b.announced, a.announced),
			strings.Compare(a.file.Name, b.file.Name), cmp.Compare(a.line, b.line))
	})
	kept := group[:0]
	var overlapping []*file // those that share a row with another, and so are parts of the same list
	for _, e := range group {
		switch last := len(kept) - 1; {
		case !e.portfolio && last >= 0 && e.class == kept[last].class && e.compare(kept[last].amounts) == 0:
			if e.place().count(merged(repeated)); e.file != kept[last].file {
				overlapping = append(overlapping, e.file, kept[last].file)
			}
		case e.announced != market.Undated && e.announced < latest:
			e.place().count(skipped(superseded))
		default:
			kept = append(kept, e)
		}
	}
	sameList := func(a, b placedEntry) bool {
		return a.file == b.file || a.portfolio && b.portfolio || slices.Contains(overlapping, a.file) && slices.Contains(overlapping, b.file)
	}
	slices.SortStableFunc(kept, func(a, b placedEntry) int { return strings.Compare(a.file.Name, b.file.Name) })
	var total amounts
	for start, end := 0, 0; start < len(kept); start = end {
		sum := kept[start].amounts
		for end = start + 1; end < len(kept) && sameList(kept[start], kept[end]); end++ {
			sum = sum.plus(kept[end].amounts)
			kept[end].place().count(merged(added))
		}
		switch {
		case start == 0:
			total = sum
		case otherClasses(kept[:start], kept[start:end]):
			total = total.plus(sum)
			kept[start].place().count(merged(added))
		case total.agrees(sum):
			total = total.filledFrom(sum)
			kept[start].place().count(merged(repeated))
		default:
			return total, kept[start].place().conflict(kept[0].place(),
				"the holding of %s in %s differs from the one at the same date in %s; load only the file that is right", holder, stock)
		}
	}
	return total, nil
}

// otherClasses reports whether two lists name their share classes and have none in common. Vendors
// name one class in different words, so equal numbers of shares are taken for the same class.
func otherClasses(a, b []placedEntry) bool {
	const mostClasses = 16
	if len(a)+len(b) > mostClasses {
		return false
	}
	for _, x := range a {
		for _, y := range b {
			if x.class == 0 || y.class == 0 || x.class == y.class || x.agrees(y.amounts) {
				return false
			}
		}
	}
	return true
}
