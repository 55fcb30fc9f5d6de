package ledger

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
)

// noteArrivals tells the user where a load has not had the effect that its files suggest.
func (c *Change) noteArrivals(ctx context.Context) error {
	c.noteFirst(func(a *arrival) string {
		if lost := c.Tallies[a.input][overridden]; lost != nil {
			return fmt.Sprintf("A file that counts as loaded later overrides %s of %s. If this one is right, load it by itself with --mode merge or --mode replace.",
				prose.Count(lost.Rows, "row", "rows"), a.input.Name)
		}
		return ""
	})
	c.noteFirst(func(a *arrival) string {
		if c.isNamed(a.input) && filepath.Base(a.source.Path) != filepath.Base(a.input.Source.Path) {
			return fmt.Sprintf("%s is a copy of %s, and is known by that name.", a.input.Name, a.source.File)
		}
		return ""
	})
	if err := c.noteMigratedRows(ctx); err != nil {
		return err
	}
	return c.noteOtherReadings(ctx)
}

// noteFirst adds the note of the first arrival that has one, and counts the others.
func (c *Change) noteFirst(noteOf func(*arrival) string) {
	var notes []string
	for _, a := range c.arrivals {
		if note := noteOf(a); note != "" {
			notes = append(notes, note)
		}
	}
	if len(notes) > 1 {
		notes[0] += fmt.Sprintf(" The same goes for %s.", prose.Count(len(notes)-1, "other file", "other files"))
	}
	c.Notes = append(c.Notes, notes[:min(1, len(notes))]...)
}

// noteMigratedRows says when an original file has changed or dropped migrated holdings with no mode.
func (c *Change) noteMigratedRows(ctx context.Context) error {
	if c.rules.Mode != market.Ask || !slices.ContainsFunc(c.Effects, func(e Effect) bool { return e.Kind == market.KindHoldings && e.Changed+e.Removed > 0 }) {
		return nil
	}
	id := migratedID(market.KindHoldings)
	found, err := c.base.findRecords(ctx, []string{id})
	c.noteFirst(func(a *arrival) string {
		if migrated := found[id]; migrated != nil && a.fresh && a.source.Kind == market.KindHoldings && migrated.Migration.cameFrom(a.source) {
			return fmt.Sprintf("The reports in %s take the place of those that an earlier version stored. "+
				"If other files added to them or corrected them, load those again too; unloading this one brings the stored rows back.", a.input.Name)
		}
		return ""
	})
	return err
}

// noteOtherReadings finds the files that are stored already, but as read in another way. Most often
// the first way was a mistake, whose rows would stay beside the right ones.
func (c *Change) noteOtherReadings(ctx context.Context) error {
	var prefixes []string
	for _, a := range c.arrivals {
		if a.fresh {
			prefixes = append(prefixes, readingsOf(&a.source.Source))
		}
	}
	stored, err := c.base.read(ctx, prefixes...)
	earlier := map[string]string{} // ids, by prefix
	for _, key := range sortedKeys(stored) {
		prefix, id := splitKey(key)
		earlier[prefix] = id
	}
	c.noteFirst(func(a *arrival) string {
		if id := earlier[readingsOf(&a.source.Source)]; id != "" && a.fresh {
			return fmt.Sprintf("%s was loaded before and read in another way, and those rows still count. If that was a mistake, unload %s.", a.input.Name, id)
		}
		return ""
	})
	return err
}
