package graphdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/result"
)

// Epoch returns the number of the writer's lease, for others to [DB.Join].
func (w *Writer) Epoch() int64 { return w.epoch }

// Join returns a writer under a lease that a workflow has taken, and that one of its workers keeps.
// Several workers may share it, so they take turns: each writes only inside [Writer.InTurn].
func (db *DB) Join(epoch int64, options WriteOptions) *Writer {
	return &Writer{
		DB: db, rules: options, epoch: epoch, runID: cmp.Or(options.Workflow, rand.Text()),
		batch: options.Batch, lanes: max(1, options.Lanes),
		stopLease: func() {}, published: map[string]*result.Result{},
	}
}

func turnName(task string, attempt int) string { return fmt.Sprintf("%s #%d", task, attempt) }

// Supersede is for a task that Temporal retries. An earlier attempt may still be running, so its name
// is recorded and its writes are refused. Attempts count from 1.
func (w *Writer) Supersede(ctx context.Context, task string, attempt int) error {
	var earlier []string
	for number := 1; number < attempt; number++ {
		earlier = append(earlier, turnName(task, number))
	}
	if earlier == nil {
		return nil
	}
	return w.transact(ctx, whole([]write{once("supersede", params{"turns": earlier})}))
}

// InTurn waits until no other worker is writing, and runs work. A worker that stays silent for as
// long as a lease lasts loses its turn to the next, and its later transactions are refused.
func (w *Writer) InTurn(ctx context.Context, task string, attempt int, work func() error) error {
	w.turn = turnName(task, attempt)
	defer func() { w.turn = "" }()
	for {
		var free any
		err := w.inTransaction(ctx, w.rules.Lease, func(run runner) (err error) {
			free, err = run(cypher.Statement("take turn", nil), w.leaseParams())
			return err
		})
		if err == nil && free == nil {
			return errLeaseLost
		}
		if err == nil && as[bool](free) {
			break
		}
		if err != nil && !tooLarge(err) { // a time-out is only a long wait behind the other's transactions
			return err
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	stop := w.keepLeaseMeanwhile(ctx)
	err := work()
	stop()
	ctx, cancel := tidying(ctx)
	defer cancel()
	ended := w.transact(ctx, whole([]write{once("end turn", nil)}))
	if errors.Is(ended, errLeaseLost) { // somebody has ended it
		ended = nil
	}
	return cmp.Or(err, ended)
}

// Identity tells this database from others.
func (db *DB) Identity(ctx context.Context) (id string, err error) {
	err = db.read(ctx, cypher.Statement("read identity", nil), nil, func(values []any) { id = as[string](values[0]) })
	return id, err
}
