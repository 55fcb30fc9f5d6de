package graphdb

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// WriteOptions shape a run that writes.
type WriteOptions struct {
	Command, Version string        // for the Run record
	Lease            time.Duration // how long silence keeps others out
	Batch            int           // rows in a transaction
	Lanes            int           // transactions at once; 0 means one
	KeepRuns         int
	// Workflow names a run that is spread over workers, and is its Run's id. It may take its own lease again.
	Workflow string
	// Progress, if set, is told before each batch, and after the last.
	Progress func(what string, done, total int)
}

// Writer is a run that holds the lease. Nobody else changes the data meanwhile, so it pulls nothing twice.
type Writer struct {
	*DB
	rules     WriteOptions
	epoch     int64
	runID     string
	turn      string // under a shared lease, while it writes
	batch     int
	lanes     int
	stopLease func()
	// changing is shared by the transactions that change the graph. Locking it holds the graph still.
	changing sync.RWMutex

	ledger    *ledger.Ledger // nil until it is needed
	snapshot  *market.Snapshot
	published map[string]*result.Result // the last of each job
}

// Write takes the lease and records the start of a run. The caller must call [Writer.Finish].
func (db *DB) Write(ctx context.Context, options WriteOptions) (*Writer, error) {
	state, err := db.State(ctx)
	if err == nil && !state.Exists {
		state, err = db.prepare(ctx)
	}
	if err != nil {
		return nil, err
	}
	w := db.Join(0, options)
	if err := w.takeLease(ctx, state); err != nil {
		return nil, err
	}
	if options.Workflow == "" {
		w.stopLease = w.keepLeaseMeanwhile(ctx)
	}

	run := params{"id": w.runID, "command": options.Command, "version": options.Version}
	err = w.transact(ctx, whole([]write{once("start run", params{"run": run, "keep": options.KeepRuns - 1})}))
	if err == nil && len(state.UnfinishedJobs) > 0 && !state.Outdated {
		err = w.dropUnfinishedPast(ctx)
	}
	if err != nil {
		return nil, cmp.Or(err, w.Finish(ctx, err, nil))
	}
	return w, nil
}

// Finish records how the run ended and what its stages took, and gives up the lease.
func (w *Writer) Finish(ctx context.Context, failure error, seconds map[string]float64) error {
	w.stopLease()
	run := params{"status": "succeeded", "seconds": toJSON(seconds)}
	switch {
	case errors.Is(failure, context.Canceled):
		run["status"] = "interrupted"
	case failure != nil:
		run["status"], run["error"] = "failed", failure.Error()
	}
	ctx, cancel := tidying(ctx)
	defer cancel()
	return w.transact(ctx, whole([]write{once("finish run", params{"id": w.runID, "run": run}), once("release lease", nil)}))
}

// tidying returns a context for what must be written even after an interruption.
func tidying(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
}
