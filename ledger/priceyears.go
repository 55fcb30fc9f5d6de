package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/stakegraph/stakegraph/market"
)

// This file chooses the years of prices that a change has to merge. Mostly they are those that it
// touches, but a rebasing links years: its ratio may rest on several, and it rescales all earlier ones.

// pricePeriods returns the consecutive years to merge for a change in some.
func (c *Change) pricePeriods(touched, all []market.Date) []market.Date {
	was := &c.base.head
	first, last := touched[0], touched[len(touched)-1]
	takeIn := func(dates []market.Date) {
		for _, date := range dates {
			first, last = min(first, date), max(last, date)
		}
	}

	// The stored trading days on either side of the new ones, to look for a jump.
	monthEnds := was.Inventory.Dates(market.KindPrices)
	for _, a := range c.arrivals {
		if a.source.Kind == market.KindPrices && len(a.source.Periods) > 0 {
			earlier, later := between(monthEnds, market.Undated, a.source.First-1), between(monthEnds, a.source.Last+1, market.Latest)
			takeIn(earlier[max(0, len(earlier)-1):])
			takeIn(later[:min(1, len(later))])
		}
	}
	// A source that differs from others in another year may come to do so by one ratio.
	differing := sortedKeys(was.Differing)
	for _, source := range c.comparedAnew(touched) {
		takeIn(between(differing, periodOf(market.KindPrices, source.First), source.Last))
	}
	// The rebasings that rescale these years, with the days that their ratios rest on.
	for _, year := range slices.Backward(sortedKeys(was.Rebased)) {
		if year >= periodOf(market.KindPrices, first) {
			takeIn([]market.Date{was.Rebased[year].From, year})
		}
	}
	return between(all, periodOf(market.KindPrices, first), last)
}

// comparedAnew lists the stored sources of some years that the change gives other closes to be
// compared with. A source is compared with those that end no later, so appending days affects none.
func (c *Change) comparedAnew(years []market.Date) (sources []*record) {
	earliestEnd := market.Latest
	for _, source := range append(c.Loaded(), c.Unloaded()...) {
		if source.Kind == market.KindPrices {
			earliestEnd = min(earliestEnd, source.Last)
		}
	}
	for _, year := range years {
		for _, p := range c.base.pages[pageGroup{market.KindPrices, year}] {
			if p.source.Last >= earliestEnd {
				sources = append(sources, p.source)
			}
		}
	}
	return sources
}

// rebasedYear sums up the rebasings by the sources whose last day is in one year.
type rebasedYear struct {
	From   market.Date `json:"from"` // the first day that their ratios rest on
	Digest uint64      `json:"digest"`
}

func rebasedYears(rebasings []rebasing) map[market.Date]rebasedYear {
	years := map[market.Date]rebasedYear{}
	for _, r := range rebasings {
		period := periodOf(market.KindPrices, r.to)
		year := years[period]
		years[period] = rebasedYear{min(cmp.Or(year.From, r.from), r.from), year.Digest + xxh3.HashString(fmt.Sprint(r))}
	}
	return years
}

// knownRebasings reports whether merging some years found the rebasings that merging all of them did,
// both before the change and after it. If not, the other years change too, or bear on these.
func (c *Change) knownRebasings(periods []market.Date, before, after *merger) bool {
	known := cloneMap(c.base.head.Rebased)
	maps.DeleteFunc(known, func(year market.Date, _ rebasedYear) bool { return year < periods[0] })
	return maps.Equal(known, rebasedYears(before.rebasings)) && maps.Equal(known, rebasedYears(after.rebasings))
}
