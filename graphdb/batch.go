package graphdb

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/stakegraph/stakegraph/cypher"
)

// write is one statement over rows, any range of which can be sent alone. A statement that returns
// a count must count the rows that it was sent.
type write struct {
	statement string
	rows      int
	weight    int // of a row, in plain rows
	params    func(from, to int) params
}

// once returns a write of a named statement with fixed parameters.
func once(name string, parameters params) write {
	return write{cypher.Statement(name, nil), 1, 0, func(int, int) params { return parameters }}
}

func changeState(changes params) write { return once("change state", params{"changes": changes}) }

// span is a range of a write's rows.
type span struct {
	*write
	from, to int
}

// commit is the one path of every change. The mark and its clearing are transactions of their own,
// because readers can see part of a large one while it commits.
func (w *Writer) commit(ctx context.Context, what string, mark, writes, finish []write) error {
	if err := w.transact(ctx, whole(mark)); err != nil {
		return err
	}
	left := whole(writes)
	total := weightOf(left)
	w.fitBatchToServer(ctx, total)
	for len(left) > 0 {
		w.progress(what, total-weightOf(left), total)
		batch, rest := split(left, w.batch)
		err := w.transact(ctx, batch)
		if weight := weightOf(batch); tooLarge(err) && (len(batch) > 1 || batch[0].to-batch[0].from > 1) && weight > 1 {
			w.batch = weight / 2
			w.options.Log.Info().Int("rows", w.batch).Msg("Neo4j could not take a batch; trying smaller ones")
			continue
		}
		if err != nil {
			return err
		}
		left = rest
	}
	w.progress(what, total, total)
	return w.transact(ctx, whole(finish))
}

// fitBatchToServer keeps batches well inside the server's memory for transactions. The server
// undercounts what a commit takes, and running out during one stops the database until a restart.
func (w *Writer) fitBatchToServer(ctx context.Context, weight int) {
	const bytesPerRow, alwaysFits = 4000, 20_000
	if w.batchFitted || min(weight, w.batch) <= alwaysFits {
		return
	}
	w.batchFitted = true
	// A user who may not see the settings still has the halving of batches that are refused.
	_ = w.read(ctx, cypher.Statement("read memory", nil), nil, func(values []any) {
		if room, err := humanize.ParseBytes(as[string](values[0])); err == nil && room > 0 {
			w.batch = min(w.batch, max(alwaysFits, int(room/bytesPerRow)))
		}
	})
}

func (w *Writer) progress(what string, done, total int) {
	if w.rules.Progress != nil {
		w.rules.Progress(what, done, total)
	}
}

func whole(writes []write) (spans []span) {
	for i := range writes {
		if writes[i].rows > 0 {
			spans = append(spans, span{&writes[i], 0, writes[i].rows})
		}
	}
	return spans
}

func weightOf(spans []span) (weight int) {
	for _, s := range spans {
		weight += (s.to - s.from) * s.weight
	}
	return weight
}

// split takes from the front as much as fits a weight, and at least one row.
func split(spans []span, room int) (batch, rest []span) {
	for i, s := range spans {
		if weight := (s.to - s.from) * s.weight; weight <= room {
			room -= weight
			continue
		}
		cut := s.from + room/s.weight
		if i == 0 {
			cut = max(cut, s.from+1)
		}
		batch, rest = slices.Clone(spans[:i]), slices.Clone(spans[i+1:])
		if cut > s.from {
			batch = append(batch, span{s.write, s.from, cut})
		}
		if cut < s.to {
			rest = slices.Insert(rest, 0, span{s.write, cut, s.to})
		}
		return batch, rest
	}
	return spans, nil
}

// transact runs spans in one transaction, which first locks, checks and renews the lease.
func (w *Writer) transact(ctx context.Context, spans []span) error {
	return w.inTransaction(ctx, w.rules.Lease, func(run runner) error {
		if epoch, err := run(cypher.Statement("renew lease", nil), w.leaseParams()); err != nil {
			return err
		} else if epoch == nil {
			return errLeaseLost
		}
		for _, s := range spans {
			count, err := run(s.statement, s.params(s.from, s.to))
			if err != nil {
				return err
			}
			if count != nil && as[int64](count) != int64(s.to-s.from) {
				return fmt.Errorf("only %d of %d rows found their place in the graph, so something that was loaded has been deleted by hand; "+
					"load the files again with --force", count, s.to-s.from)
			}
		}
		return nil
	})
}

// runner runs a statement in a transaction, and returns the first value of its last row.
type runner func(statement string, parameters params) (any, error)

// inTransaction runs work in a transaction that the server ends before a lease would. The driver's
// own retries would repeat in vain a transaction that is too large.
func (db *DB) inTransaction(ctx context.Context, lease time.Duration, work func(runner) error) error {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		err := db.attempt(ctx, lease*3/4, work)
		if !worthRetrying(err) || attempt == attempts {
			return db.explain(ctx, err)
		}
		if err := pause(ctx, 50*time.Millisecond<<attempt); err != nil {
			return err
		}
	}
}

func (db *DB) attempt(ctx context.Context, timeout time.Duration, work func(runner) error) error {
	session := db.session(ctx, neo4j.AccessModeWrite)
	defer session.Close(ctx) // rolls back what was not committed
	tx, err := session.BeginTransaction(ctx, neo4j.WithTxTimeout(timeout))
	if err != nil {
		return err
	}
	err = work(func(statement string, parameters params) (first any, err error) {
		started := time.Now()
		result, err := tx.Run(ctx, statement, parameters)
		if err == nil {
			err = db.drain(ctx, result, started, func(values []any) { first = values[0] })
		}
		return first, err
	})
	if err != nil {
		return err
	}
	started := time.Now()
	err = tx.Commit(ctx)
	db.options.Log.Debug().Dur("ms", time.Since(started)).Str("statement", "COMMIT").Send()
	return err
}
