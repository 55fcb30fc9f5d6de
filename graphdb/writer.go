package graphdb

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

// WriteOptions shape a run that writes.
type WriteOptions struct {
	Command, Version string        // for the Run record
	Lease            time.Duration // how long silence keeps others out
	Batch            int           // rows in a transaction
	KeepRuns         int
	// Progress, if set, is told before each batch, and after the last.
	Progress func(what string, done, total int)
}

// Writer is a run that holds the lease. Nobody else changes the data meanwhile, so it pulls nothing twice.
type Writer struct {
	*DB
	rules     WriteOptions
	epoch     int64
	runID     string
	batch     int
	stopLease func()

	inventory *market.Inventory
	pulled    *pulled
	published map[string]*market.Result // the last of each job
}

// Write takes the lease and records the start of a run. The caller must call [Writer.Finish].
func (db *DB) Write(ctx context.Context, options WriteOptions) (*Writer, error) {
	state, err := db.State(ctx)
	if err == nil && !state.Exists {
		if err = db.createSchema(ctx); err == nil {
			state, err = db.State(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	w := &Writer{DB: db, rules: options, runID: rand.Text(), batch: options.Batch, published: map[string]*market.Result{}}
	if err := w.takeLease(ctx, state); err != nil {
		return nil, err
	}
	renewing, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	w.stopLease = func() { cancel(); <-stopped }
	go func() {
		defer close(stopped)
		w.keepLease(renewing)
	}()

	run := params{"id": w.runID, "command": options.Command, "version": options.Version}
	err = w.transact(ctx, whole([]write{once("start run", params{"run": run, "keep": options.KeepRuns - 1})}))
	if err == nil && len(state.UnfinishedJobs) > 0 {
		err = w.dropUnfinishedPast(ctx)
	}
	if err != nil {
		return nil, w.Finish(ctx, err, nil)
	}
	return w, nil
}

// Finish records how the run ended and what its stages took, and gives up the lease. It returns the
// run's error, or else its own.
func (w *Writer) Finish(ctx context.Context, failure error, seconds map[string]float64) error {
	w.stopLease()
	run := params{"status": "succeeded", "seconds": toJSON(seconds)}
	switch {
	case errors.Is(failure, context.Canceled):
		run["status"] = "interrupted"
	case failure != nil:
		run["status"], run["error"] = "failed", failure.Error()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
	defer cancel()
	err := w.transact(ctx, whole([]write{once("finish run", params{"id": w.runID, "run": run}), once("release lease", nil)}))
	if failure != nil {
		return failure
	}
	return err
}

// Inventory says what is loaded.
func (w *Writer) Inventory(ctx context.Context) (_ *market.Inventory, err error) {
	if w.inventory == nil {
		w.inventory, err = w.DB.Inventory(ctx)
	}
	return w.inventory, err
}

// Run is the record of one command that wrote.
type Run struct {
	ID         string             `json:"id"`
	Command    string             `json:"command"`
	Version    string             `json:"version"`
	Status     string             `json:"status"` // running, succeeded, failed, interrupted or abandoned
	Error      string             `json:"error,omitempty"`
	StartedAt  time.Time          `json:"startedAt"`
	FinishedAt time.Time          `json:"finishedAt,omitzero"`
	Seconds    map[string]float64 `json:"seconds,omitempty"`
	Produced   []string           `json:"produced,omitempty"` // jobs whose stored result it made
}

// Runs returns the latest runs, newest first.
func (db *DB) Runs(ctx context.Context, limit int) (runs []Run, err error) {
	var damaged error
	err = db.read(ctx, cypher.Statement("read runs", nil), params{"limit": limit}, func(values []any) {
		stored := as[params](values[0])
		run := Run{
			ID: as[string](stored["id"]), Command: as[string](stored["command"]), Version: as[string](stored["version"]),
			Status: as[string](stored["status"]), Error: as[string](stored["error"]), Produced: listOf[string](values[1]),
			StartedAt: as[time.Time](stored["startedAt"]), FinishedAt: as[time.Time](stored["finishedAt"]),
		}
		damaged = errors.Join(damaged, fromJSON(stored["seconds"], &run.Seconds))
		runs = append(runs, run)
	})
	return runs, errors.Join(err, damaged)
}
