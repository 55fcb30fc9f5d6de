package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/market"
)

// Rules are the settings that shape a change.
type Rules struct {
	market.SnapshotRules
	Mode        market.Mode
	AcceptSmall bool      // make the dates of the holdings current, however few their reports
	Now         time.Time // rows that are dated later are refused
	// Scheduled passes over sources that a person has unloaded, so that only a person can bring one back.
	Scheduled bool
}

// Load returns the change that some sources make, or a [market.InputError] if it refuses them.
// Where two of them contradict each other, the one that is later in the list counts as loaded later.
// With no sources, it applies the rules for snapshots, should those have changed.
func (l *Ledger) Load(ctx context.Context, inputs []*market.Input, rules Rules) (*Change, error) {
	c := l.newChange(rules)
	if err := c.admit(ctx, inputs); err != nil {
		return nil, err
	}
	if err := c.apply(ctx); err != nil {
		return c, err
	}
	return c, c.noteArrivals(ctx)
}

// Unload returns the change that leaves the data as if a source had never been loaded. The name is
// its id or its file's. The data that a migration took over has no file, so it goes only by force.
func (l *Ledger) Unload(ctx context.Context, names []string, force bool, rules Rules) (*Change, error) {
	records, err := l.allRecords(ctx)
	if err != nil {
		return nil, err
	}
	c := l.newChange(rules)
	for _, name := range names {
		found, err := named(records, name)
		if err != nil {
			return nil, withMigratedFile(err, records, name)
		}
		if found[0].Migration != nil && !force {
			return nil, market.BadInput("%s is all the %s that an earlier version stored, which no one file can bring back; add --force to unload it", name, found[0].Kind)
		}
		c.departures = append(c.departures, found...)
	}
	slices.SortFunc(c.departures, byOrder)
	c.departures = slices.Compact(c.departures)
	return c, c.apply(ctx)
}
