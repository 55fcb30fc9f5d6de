package ledger

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// Change is what a load or an unload would do. Working it out alters nothing.
type Change struct {
	// Ledger is the ledger after the change.
	Ledger *Ledger
	// Before and After have the data of the periods that the change touches, and all the companies.
	// Where it touches holdings or aliases, they have all the holders too.
	Before, After market.Dataset
	// Snapshot is the current one afterwards, or nil where the change cannot have altered it.
	Snapshot *market.Snapshot
	// Idle says that there is nothing to store: the ledger had all of it.
	Idle bool

	Effects  []Effect
	Tallies  map[*market.Input]market.Tally // the rows of each input that were merged or skipped
	Warnings market.Warnings
	Notes    []string // what else the user should know

	base       *Ledger
	rules      Rules
	arrivals   []*arrival
	departures []*record
	trial      *trial // nil but in [Ledger.Sift]
}

func (l *Ledger) newChange(rules Rules) *Change {
	next := &Ledger{shelf: l.shelf, head: l.head.clone()}
	return &Change{Ledger: next, Tallies: map[*market.Input]market.Tally{}, base: l, rules: rules}
}

// Loaded lists the sources that the change adds, or whose mode it changes.
func (c *Change) Loaded() (sources []market.Source) {
	for _, a := range c.arrivals {
		if a.changed {
			sources = append(sources, a.source.Source)
		}
	}
	return sources
}

// Unloaded lists the sources that the change removes.
func (c *Change) Unloaded() []market.Source { return sourcesOf(c.departures) }

// apply works out the change for its arrivals and departures.
func (c *Change) apply(ctx context.Context) error {
	touched := c.touchedPeriods()
	if err := c.check(ctx); err != nil {
		return err
	}
	if err := c.movePages(ctx, touched); err != nil {
		return err
	}
	was, now := &c.base.head, &c.Ledger.head
	if was.padsCodes() != now.padsCodes() && min(was.Shorter, now.Shorter)+now.ShorterMigrated > 0 { // stored codes change
		for kind := range now.Pages {
			touched[kind] = c.allPeriods(kind)
		}
	}
	directory, err := c.base.readDirectory(ctx)
	if err != nil {
		return err
	}
	c.Ledger.directory, c.Ledger.holders = directory.clone(), c.base.holders
	for _, kind := range sortedKeys(touched) {
		if err := c.remerge(ctx, kind, touched[kind]); err != nil {
			return err
		}
	}
	if err := c.checkCalendar(); err != nil {
		return err
	}
	if err := c.sumUp(ctx, touched); err != nil {
		return err
	}
	c.warn()
	if len(c.departures) == 0 && !slices.ContainsFunc(c.arrivals, func(a *arrival) bool { return a.fresh }) && sameInventory(&was.Inventory, &now.Inventory) {
		c.leaveAsItWas()
	} else {
		c.describeEffects()
	}
	return ctx.Err()
}

// leaveAsItWas makes the change idle. A mode that alters no data is not recorded, so that a schedule
// which gives one every time writes nothing while its files stay the same.
func (c *Change) leaveAsItWas() {
	c.Idle, c.Ledger.head = true, c.base.head
	for _, a := range c.arrivals {
		if a.changed {
			a.changed, c.Ledger, c.After, c.Snapshot = false, c.base, c.Before, nil
		}
	}
}

func sameInventory(a, b *market.Inventory) bool {
	return a.Names == b.Names && a.Current == b.Current && a.Rules == b.Rules && maps.Equal(a.Counts, b.Counts) &&
		maps.EqualFunc(a.Parts, b.Parts, maps.Equal)
}

// touchedPeriods lists the periods in which sources come or go, by kind.
func (c *Change) touchedPeriods() map[market.Kind][]market.Date {
	touched := map[market.Kind][]market.Date{}
	sources := slices.Clone(c.departures)
	for _, a := range c.arrivals {
		sources = append(sources, a.source)
	}
	for _, r := range sources {
		if len(r.Periods) > 0 {
			touched[r.Kind] = append(touched[r.Kind], r.Periods...)
		}
	}
	for kind, periods := range touched {
		touched[kind] = slices.Compact(slices.Sorted(slices.Values(periods)))
	}
	return touched
}

// allPeriods lists those that a kind has before the change or after it.
func (c *Change) allPeriods(kind market.Kind) []market.Date {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.base.head.periods(kind), c.Ledger.head.periods(kind)))))
}

// movePages gives the new ledger its records and the pages of the touched periods.
func (c *Change) movePages(ctx context.Context, touched map[market.Kind][]market.Date) error {
	for kind, periods := range touched {
		if err := c.base.fetch(ctx, kind, periods); err != nil {
			return err
		}
	}
	next := c.Ledger
	next.records, next.pages = maps.Clone(c.base.records), maps.Clone(c.base.pages)
	added := map[pageGroup][]page{}
	for _, r := range c.departures {
		next.records[r.ID] = nil
		next.head.countCodes(r, -1)
	}
	for _, a := range c.arrivals {
		if next.records[a.source.ID] = a.source; !a.fresh {
			continue // its pages are those on the shelf, whatever a newer loader makes of the file
		}
		next.head.countCodes(a.source, 1)
		for _, p := range a.pages {
			group := pageGroup{a.source.Kind, p.period}
			added[group] = append(added[group], p)
		}
	}
	for kind, periods := range touched {
		counts := cloneMap(next.head.Pages[kind])
		for _, period := range periods {
			group := pageGroup{kind, period}
			pages := added[group]
			for _, p := range next.pages[group] {
				if p.source = next.records[p.source.ID]; p.source != nil {
					pages = append(pages, p)
				}
			}
			next.pages[group] = inOrder(pages)
			setCount(counts, period, len(next.pages[group]))
		}
		if next.head.Pages[kind] = counts; len(counts) == 0 {
			delete(next.head.Pages, kind)
		}
	}
	return nil
}

// sharePages reads some periods once for both ledgers.
func (c *Change) sharePages(ctx context.Context, kind market.Kind, periods []market.Date) error {
	if err := c.base.fetch(ctx, kind, periods); err != nil {
		return err
	}
	for _, period := range periods {
		group := pageGroup{kind, period}
		if _, has := c.Ledger.pages[group]; !has {
			c.Ledger.pages[group] = c.base.pages[group]
		}
	}
	for id, r := range c.base.records {
		if _, has := c.Ledger.records[id]; !has {
			c.Ledger.records[id] = r
		}
	}
	return nil
}

func (h *head) countCodes(r *record, step int) {
	if r.SixDigits {
		h.SixDigits += step
	}
	if r.Shorter && r.Migration == nil {
		h.Shorter += step
	} else if r.Shorter {
		h.ShorterMigrated += step
	}
}

// setCount leaves no entry for a zero.
func setCount[K comparable](counts map[K]int, key K, count int) {
	if counts[key] = count; count == 0 {
		delete(counts, key)
	}
}

// sumUp brings what depends on several kinds up to date: the companies, the holders and the snapshot.
func (c *Change) sumUp(ctx context.Context, touched map[market.Kind][]market.Date) (err error) {
	next, inventory := c.Ledger, &c.Ledger.head.Inventory
	if !reflect.DeepEqual(c.base.directory, next.directory) {
		next.head.Directory++
	}
	c.Before.Companies, c.After.Companies = c.base.directory.companies(), next.directory.companies()
	c.Before.Aliases, c.After.Aliases = c.base.directory.Aliases, next.directory.Aliases
	inventory.Parts[market.KindCompanies], inventory.Indicators = c.After.Parts(market.KindCompanies), next.directory.indicators()
	inventory.Counts["companies"] = len(c.After.Companies)
	inventory.Counts["pricedStocks"] = len(next.directory.Stocks[market.KindPrices])
	inventory.Counts["issuers"] = len(next.directory.Stocks[market.KindIssuers])
	inventory.Counts["statements"] = rowsIn(inventory.Parts[market.KindIssuers])
	inventory.Counts["correlations"] = rowsIn(inventory.Parts[market.KindCorrelations])
	inventory.Counts["tradingDays"] = 0
	for _, days := range next.head.TradingDays {
		inventory.Counts["tradingDays"] += days
	}
	if err := checkPriceCells(inventory.Counts["pricedStocks"], inventory.Counts["tradingDays"]); err != nil {
		return err
	}
	next.whole.Companies = c.After.Companies

	oldRules := inventory.Rules
	if inventory.Rules = ""; len(next.head.Pages) > 0 {
		inventory.Rules = c.rules.Digest()
	}
	holdersTouched := touched[market.KindHoldings] != nil || touched[market.KindAliases] != nil || next.head.Holders != c.base.head.Holders
	hasHoldings := len(next.head.Pages[market.KindHoldings]) > 0
	if holdersTouched || hasHoldings && (inventory.Rules != oldRules || !slices.Equal(c.Before.Companies, c.After.Companies)) {
		err = c.takeSnapshot(ctx, touched[market.KindHoldings])
	}
	maps.DeleteFunc(inventory.Parts, func(_ market.Kind, parts map[market.Date]market.Part) bool { return len(parts) == 0 })
	maps.DeleteFunc(inventory.Counts, func(_ string, count int) bool { return count == 0 })
	return err
}

func rowsIn(parts map[market.Date]market.Part) (rows int) {
	for _, part := range parts {
		rows += part.Rows
	}
	return rows
}
