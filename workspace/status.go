package workspace

import (
	"context"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

// Status is what is loaded, what is stale and what ran.
type Status struct {
	AsOf       market.Date                         `json:"asOf"` // of the current holdings
	Inputs     map[string]int                      `json:"inputs"`
	Rows       map[market.Kind]map[market.Date]int `json:"rows"`
	Sources    map[market.Kind]Sources             `json:"sources"`
	Unfinished string                              `json:"unfinished,omitempty"` // writes that began and did not end
	Running    *graphdb.LeaseHolder                `json:"running,omitempty"`    // who is writing now
	SetAside   []graphdb.SetAside                  `json:"setAside,omitempty"`   // by the last scheduled run
	Jobs       []enrich.Step                       `json:"jobs"`
	Runs       []graphdb.Run                       `json:"runs"` // newest first
}

// Sources sums up the sources of one kind. The saved query "sources" lists them.
type Sources struct {
	Count int           `json:"count"`
	Last  market.Source `json:"last"` // to be loaded
}

// Status describes the database and up to a number of its last runs. It creates no database where there is none.
func (w *Workspace) Status(ctx context.Context, runs int) (found Status, err error) {
	if !w.hasDatabase() {
		return found, nil
	}
	err = w.withDB(ctx, func(db *graphdb.DB) (err error) {
		found, err = w.readStatus(ctx, db, max(0, runs))
		return err
	})
	return found, err
}

func (w *Workspace) readStatus(ctx context.Context, db *graphdb.DB, runs int) (found Status, err error) {
	state, err := db.State(ctx)
	if err != nil {
		return found, err
	}
	found = Status{AsOf: state.Inventory.Current, Inputs: state.Inventory.Counts, Unfinished: state.Unfinished(), Rows: map[market.Kind]map[market.Date]int{}}
	for kind, parts := range state.Inventory.Parts {
		found.Rows[kind] = map[market.Date]int{}
		for date, part := range parts {
			found.Rows[kind][date] = part.Rows
		}
	}
	if state.Running() {
		found.Running = state.Writer
	}
	if found.Runs, err = db.Runs(ctx, runs); err != nil {
		return found, err
	}
	memory, err := db.ScheduleMemory(ctx)
	if err != nil {
		return found, err
	}
	for _, entry := range memory.SetAside {
		entry.Stamp, entry.Circumstances = "", "" // they mean nothing to a reader
		found.SetAside = append(found.SetAside, entry)
	}
	if found.Sources, err = sumUpSources(ctx, db); err != nil {
		return found, err
	}
	stored, err := db.Stored(ctx)
	if err == nil {
		found.Jobs, err = enrich.Plan(enrich.Jobs(), w.settings, &state.Inventory, stored, Request{})
	}
	return found, err
}

func sumUpSources(ctx context.Context, db *graphdb.DB) (map[market.Kind]Sources, error) {
	sources, err := db.Sources(ctx)
	sums := map[market.Kind]Sources{}
	for _, source := range sources {
		sums[source.Kind] = Sources{sums[source.Kind].Count + 1, source}
	}
	return sums, err
}
