package graphdb

import (
	"cmp"
	"context"
	"slices"
	"sync"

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

func (s span) load() int { return (s.to - s.from) * s.weight }

// commit is the one path of every change. The mark and its clearing are transactions of their own,
// because readers can see part of a large one while it commits.
func (w *Writer) commit(ctx context.Context, what string, mark, writes, finish []write) error {
	if err := w.requireRoom(writes...); err != nil {
		return err
	}
	if len(mark) > 0 {
		if err := w.transact(ctx, whole(mark)); err != nil {
			return err
		}
	}
	left := whole(writes)
	done, total := 0, weightOf(left)
	w.progress(what, 0, total)
	for len(left) > 0 {
		batches, rest := w.nextBatches(left)
		unsent, err := w.send(ctx, batches, func(batch []span) {
			done += weightOf(batch)
			w.progress(what, done, total)
		})
		if err != nil && !w.easeOff(err, batches) {
			return err
		}
		left = append(unsent, rest...)
	}
	return w.transact(ctx, whole(finish))
}

// nextBatches takes from the front what may be written in any order: the parts of one large write,
// or else one batch of small ones. A write may depend on those before it, but its rows not on each other.
func (w *Writer) nextBatches(spans []span) (batches [][]span, rest []span) {
	const worthSplitting = 2000
	small, room := 0, w.batch
	for small < len(spans) && spans[small].load() <= min(room, worthSplitting) {
		room -= spans[small].load()
		small++
	}
	if small > 0 {
		return [][]span{spans[:small]}, spans[small:]
	}
	large := spans[0]
	rows, rounds := large.to-large.from, 1+(large.load()-1)/(w.batch*w.lanes)
	parts := min(rows, rounds*w.lanes)
	for part := range parts {
		batches = append(batches, []span{{large.write, large.from + rows*part/parts, large.from + rows*(part+1)/parts}})
	}
	return batches, spans[1:]
}

// send writes batches side by side, since the server gives a transaction one core. It stops at a
// failure, and returns what is not written.
func (w *Writer) send(ctx context.Context, batches [][]span, sent func([]span)) (unsent []span, failure error) {
	var mutex sync.Mutex
	var lanes sync.WaitGroup
	for lane := range min(w.lanes, len(batches)) {
		lanes.Go(func() {
			mutex.Lock()
			defer mutex.Unlock()
			for failure == nil && len(batches) > 0 {
				batch := batches[0]
				batches = batches[1:]
				mutex.Unlock()
				err := w.transactInLane(ctx, lane, batch)
				mutex.Lock()
				if failure = cmp.Or(failure, err); err == nil {
					sent(batch)
				} else {
					unsent = append(unsent, batch...)
				}
			}
		})
	}
	lanes.Wait()
	return append(unsent, slices.Concat(batches...)...), failure
}

// easeOff reports whether it has found a gentler way to write batches that the server refused.
func (w *Writer) easeOff(err error, batches [][]span) bool {
	first := batches[0]
	switch {
	case worthRetrying(err) && w.lanes > 1:
		w.lanes = 1
	case tooLarge(err) && weightOf(first) > 1 && (len(first) > 1 || first[0].to-first[0].from > 1):
		w.batch = weightOf(first) / 2
		w.options.Log.Info().Int("rows", w.batch).Msg("Neo4j could not take a batch; trying smaller ones")
	default:
		return false
	}
	return true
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
		weight += s.load()
	}
	return weight
}
