package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// This file gives the sources of a load their places in the order, which decides who wins a contradiction.

// arrival is a source that a command loads, whether or not the ledger has it already.
type arrival struct {
	input   *market.Input
	source  *record
	pages   []page
	fresh   bool // the ledger does not have it
	changed bool // it is fresh, or its record has changed
}

// admit makes arrivals of the inputs, but for copies and for what a schedule must not bring back.
func (c *Change) admit(ctx context.Context, inputs []*market.Input) error {
	ids, tombstones := make([]string, len(inputs)), []string{}
	for i, input := range inputs {
		if ids[i] = input.Source.ID; c.rules.Scheduled {
			tombstones = append(tombstones, unloadedPrefix+ids[i])
		}
	}
	known, err := c.base.findRecords(ctx, ids)
	if err != nil {
		return err
	}
	unloaded, err := c.base.read(ctx, tombstones...)
	if err != nil {
		return err
	}
	unchanged, err := c.unchanged(ctx, inputs, known)
	if err != nil {
		return err
	}
	first := c.base.head.NextOrder + 1
	c.Ledger.head.NextOrder += int64(len(unchanged)) // they come before the others, should they move
	command, seen := c.Ledger.head.NextOrder+1, map[string]bool{}
	for _, input := range inputs {
		id := input.Source.ID
		if _, gone := unloaded[unloadedPrefix+id]; gone {
			c.passOver(input, market.Cause{Text: "its file was unloaded"})
			c.Notes = append(c.Notes, fmt.Sprintf("%s was unloaded, so the schedule leaves it out; 'stakegraph load' brings it back.", input.Name))
		} else if seen[id] {
			c.passOver(input, market.Cause{Merged: true, Text: "its file is a copy of another"})
		} else {
			seen[id], c.arrivals = true, append(c.arrivals, c.arrive(input, known[id], command, !unchanged[input]))
		}
	}
	if !c.rules.Scheduled { // its mode is for new files, and must not undo a correction that a person has loaded
		c.moveTogether(slices.DeleteFunc(slices.Clone(c.arrivals), func(a *arrival) bool { return !unchanged[a.input] }), first)
	}
	return c.succeed(ctx, seen)
}

// moveTogether makes stored sources win again over all others, from a place in the order on. Among
// themselves they stay as they were, so that a correction in a folder outlasts loading the folder again.
func (c *Change) moveTogether(moving []*arrival, first int64) {
	slices.SortFunc(moving, func(a, b *arrival) int { return byOrder(a.source, b.source) })
	orders := make([]int64, len(moving))
	for i, a := range moving {
		orders[i] = a.source.Order
	}
	moved := func(order int64) int64 {
		before, _ := slices.BinarySearch(orders, order)
		return first + int64(before)
	}
	for _, a := range moving {
		r := a.source
		r.Order, r.Command, r.Mode, r.LoadedAt, a.changed = moved(r.Order), moved(r.Command), c.rules.Mode, c.rules.Now, true
		if r.Mode == market.Replace || r.Replaces > orders[0] {
			r.Replaces = moved(r.Replaces)
		}
		if r.Corrects > orders[0] {
			r.Corrects = moved(r.Corrects)
		}
	}
}

// succeed unloads the beginnings of files that have grown, unless they are being loaded too. A longer file
// gets its beginning's place in the order, so that its old lines do not undo a later correction.
func (c *Change) succeed(ctx context.Context, arriving map[string]bool) error {
	for _, a := range c.arrivals {
		beginnings, err := c.base.findRecords(ctx, a.input.Continues)
		if err != nil {
			return err
		}
		for _, earlier := range slices.SortedFunc(maps.Values(beginnings), byOrder) {
			if arriving[earlier.ID] {
				continue
			}
			c.departures = append(c.departures, earlier)
			if r := a.source; a.fresh {
				r.Order, r.Command, r.Replaces, r.Corrects = earlier.Order, earlier.Command, earlier.Replaces, earlier.Corrects
				r.Mode, r.AcceptSmall = cmp.Or(c.rules.Mode, earlier.Mode), r.AcceptSmall || earlier.AcceptSmall
				if c.rules.Mode == market.Replace {
					r.Replaces = r.Command
				}
			}
		}
	}
	return nil
}

// isNamed reports whether a person chose the input's file itself, and not its folder.
func (c *Change) isNamed(input *market.Input) bool { return !input.Gathered && !c.rules.Scheduled }

// unchanged returns the known inputs that have a mode only because they came along with a folder or a
// schedule. One whose file has had other bytes in between counts as changed.
func (c *Change) unchanged(ctx context.Context, inputs []*market.Input, known map[string]*record) (map[*market.Input]bool, error) {
	found, prefixes := map[*market.Input]bool{}, map[string]bool{}
	for _, input := range inputs {
		if known[input.Source.ID] != nil && c.rules.Mode != market.Ask && !c.isNamed(input) {
			found[input], prefixes[versionsOf(&input.Source)] = true, true
		}
	}
	stored, err := c.base.read(ctx, sortedKeys(prefixes)...)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, id := range stored {
		ids = append(ids, string(id))
	}
	_, err = c.base.findRecords(ctx, ids)
	latest := map[string]int64{} // the order, by file
	for _, version := range c.base.records {
		if version != nil {
			latest[version.File] = max(latest[version.File], version.Order)
		}
	}
	maps.DeleteFunc(found, func(input *market.Input, _ bool) bool {
		return latest[input.Source.File] > known[input.Source.ID].Order
	})
	return found, err
}

// passOver accounts for all the rows of an input that is not loaded.
func (c *Change) passOver(input *market.Input, why market.Cause) {
	c.Tallies[input] = market.Tally{}
	if lines := accountedRows(input.Rows); lines > 0 {
		c.Tallies[input].Add(why, lines)
	}
}

// accountedRows counts rows as a load's summary does.
func accountedRows(rows *market.Rows) (count int) {
	closes := rows.Column(market.ColumnClose)
	for row := range rows.Len() {
		if rows.Wide && (row == 0 || rows.Line[row] != rows.Line[row-1]) || !rows.Wide && (closes == nil || !closes.Missing(row)) {
			count++
		}
	}
	return count
}

// arrive gives an input its record and pages. A source that is known keeps its place in the order,
// unless a mode moves it to the end, where it wins.
func (c *Change) arrive(input *market.Input, known *record, command int64, mayMove bool) *arrival {
	a := &arrival{input: input, source: &record{Source: input.Source}, fresh: known == nil}
	r := a.source
	if !a.fresh {
		*r = *known
	}
	if a.changed = a.fresh || mayMove && c.rules.Mode != market.Ask; a.changed {
		c.Ledger.head.NextOrder++
		r.Order, r.Command, r.Mode, r.LoadedAt = c.Ledger.head.NextOrder, command, c.rules.Mode, c.rules.Now
		if r.Corrects = 0; r.Mode == market.Replace {
			if r.Replaces = command; c.isNamed(input) {
				r.Corrects = command
			}
		}
	}
	if c.rules.AcceptSmall && r.Kind == market.KindHoldings && !r.AcceptSmall {
		r.AcceptSmall, a.changed = true, true
	}
	if a.pages = paginate(r, input.Rows); a.fresh {
		for _, p := range a.pages {
			r.Periods = append(r.Periods, p.period)
		}
		for _, stock := range input.Rows.Stocks {
			r.SixDigits, r.Shorter = r.SixDigits || market.HasSixDigits(stock.ID), r.Shorter || market.WithZeros(stock.ID, 6) != stock.ID
		}
	}
	return a
}
