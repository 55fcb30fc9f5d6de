package ledger

import (
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// codeSet is the stocks of some files, under the ids that they have in results.
type codeSet struct {
	name     string
	ids      map[string]bool
	incoming bool
	last     market.Date
}

// fewSharedCodes compares the kinds of input with each other, and each large holdings file with the
// one before where their dates differ. Files of one kind and date are often meant to have different stocks.
func (c *Change) fewSharedCodes() (cases []string) {
	if len(c.arrivals) == 0 {
		return nil
	}
	const fewestStocks, fewShared = 20, 0.2
	resolver := c.After.Companies.Resolver()
	compare := func(a, b codeSet) {
		shared, fewer := 0, min(len(a.ids), len(b.ids))
		for id := range a.ids {
			if b.ids[id] {
				shared++
			}
		}
		if (a.incoming || b.incoming) && float64(shared) < fewShared*float64(fewer) {
			cases = append(cases, fmt.Sprintf("%s (such as %s) and %s (such as %s) share %d of %d", a.name, sortedKeys(a.ids)[0], b.name, sortedKeys(b.ids)[0], shared, fewer))
		}
	}
	var kinds []codeSet
	for _, kind := range market.Kinds() {
		stored := codeSet{name: "the stored " + string(kind), ids: map[string]bool{}, last: c.base.head.Inventory.Current}
		for _, e := range c.base.directory.Stocks[kind] {
			stored.ids[resolver.Resolve(e.ID)] = true
		}
		files, all, before := c.incomingCodes(kind, resolver), stored, stored
		for _, file := range files {
			if all.incoming = true; kind == market.KindHoldings && len(file.ids) >= fewestStocks {
				if len(before.ids) >= fewestStocks && before.last != file.last {
					compare(before, file)
				}
				before = file
			}
		}
		all.ids = cloneMap(stored.ids)
		for _, file := range files {
			for id := range file.ids {
				all.ids[id] = true
			}
		}
		if len(files) == 1 && len(stored.ids) == 0 {
			all.name = files[0].name
		} else if len(files) > 0 {
			all.name = "the " + string(kind)
		}
		for _, other := range kinds {
			compare(other, all)
		}
		kinds = append(kinds, all)
	}
	return cases
}

func (c *Change) incomingCodes(kind market.Kind, resolver market.Resolver) (files []codeSet) {
	for pages := range runs(c.incomingPages(kind), func(p page) *record { return p.source }) {
		a := c.arrivals[slices.IndexFunc(c.arrivals, func(a *arrival) bool { return a.source == pages[0].source })]
		file := codeSet{a.input.Name, map[string]bool{}, true, a.source.Last}
		for _, p := range pages {
			for _, stock := range p.Stocks {
				file.ids[resolver.Resolve(stock.ID)] = true
			}
		}
		files = append(files, file)
	}
	return files
}
