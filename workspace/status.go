package workspace

import (
	"context"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/market"
)

// Status is what is loaded, what is stale and what ran.
type Status struct {
	AsOf       market.Date                         `json:"asOf"` // of the current holdings
	Inputs     map[string]int                      `json:"inputs"`
	Rows       map[market.Kind]map[market.Date]int `json:"rows"`
	Unfinished string                              `json:"unfinished,omitempty"` // writes that began and did not end
	Running    *graphdb.LeaseHolder                `json:"running,omitempty"`    // who is writing now
	Jobs       []enrich.Step                       `json:"jobs"`
	Runs       []graphdb.Run                       `json:"runs"` // newest first
}

// Status describes the database and up to a number of its last runs. It creates no database where there is none.
func (w *Workspace) Status(ctx context.Context, runs int) (found Status, err error) {
	if w.usesOwnServer() && !local.Exists(w.stateDir()) {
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
	if found.Runs, err = db.Runs(ctx, runs); err != nil || state.Inventory.Unfinished {
		return found, err
	}
	stored, err := db.Stored(ctx)
	if err == nil {
		found.Jobs, err = enrich.Plan(enrich.Jobs(), w.settings, &state.Inventory, stored, Request{})
	}
	return found, err
}
