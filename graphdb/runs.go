package graphdb

import (
	"context"
	"errors"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
)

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

// Runs returns the latest runs, newest first. A run that was killed could not record that, so one that
// is marked as running without a lease is given as abandoned.
func (db *DB) Runs(ctx context.Context, limit int) ([]Run, error) {
	before, err := db.State(ctx)
	if err != nil {
		return nil, err
	}
	runs, err := db.recordedRuns(ctx, limit)
	if err != nil || before.Running() {
		return runs, err
	}
	after, err := db.State(ctx) // a run may have begun meanwhile
	for i := range runs {
		if err == nil && runs[i].Status == "running" && after.epoch == before.epoch {
			runs[i].Status = "abandoned"
		}
	}
	return runs, err
}

func (db *DB) recordedRuns(ctx context.Context, limit int) (runs []Run, err error) {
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
