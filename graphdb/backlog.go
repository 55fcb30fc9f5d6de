package graphdb

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// mostWaiting bounds the memory of results that wait to be written. A run of the newest date has fewer.
const mostWaiting = 32

// Backlog lets jobs run ahead of the database. It starts with a load, and answers as the database will
// once that and all that has been published since is written. Meanwhile [Backlog.Write] writes them, in order.
type Backlog struct {
	// Written counts the rows of the graph that the load wrote, once [Backlog.Write] has returned.
	Written int
	// OnWait, if set, is called when the backlog can get no further by itself: it is full, or closed.
	OnWait func()

	tasks     chan func(context.Context, *Writer) error
	inventory market.Inventory
	snapshot  *market.Snapshot

	// A ledger is for one goroutine at a time, and this mutex guards the rest too.
	mutex    sync.Mutex
	ledger   *ledger.Ledger
	writer   *Writer // nil until a first load is written
	loaded   bool
	networks []network
	results  map[result.Stored]*result.Result // those that are current or wait to be written
}

func (b *Backlog) begin(change *ledger.Change) {
	b.tasks, b.results = make(chan func(context.Context, *Writer) error, mostWaiting), map[result.Stored]*result.Result{}
	b.ledger, b.inventory, b.snapshot = change.Ledger, *change.Ledger.Inventory(), change.Snapshot
}

// Backlog checks a load, and returns a backlog that starts with it. See [Writer.Load].
func (w *Writer) Backlog(ctx context.Context, load Load) (*Backlog, *ledger.Change, error) {
	change, planned, err := w.prepareChange(ctx, load.Rules, load.Force, load.merge)
	if err != nil {
		return nil, nil, err
	}
	b := &Backlog{writer: w}
	b.begin(change)
	if b.networks, err = w.networks(ctx); err != nil {
		return nil, nil, err
	}
	for _, stored := range planned.outdated {
		b.find(stored.Job, stored.AsOf).Fingerprint = outdated
	}
	rules := load.Rules
	b.tasks <- func(ctx context.Context, w *Writer) error { return b.store(ctx, w, planned, rules) }
	return b, change, nil
}

// FirstBacklog is [Writer.Backlog] for a database that does not exist yet, so it needs no server.
func FirstBacklog(ctx context.Context, load Load) (*Backlog, *ledger.Change, error) {
	b := &Backlog{}
	empty, err := ledger.Open(futureShelf{b}, market.Inventory{}, "")
	if err != nil {
		return nil, nil, err
	}
	change, err := load.merge(ctx, empty)
	if err != nil {
		return nil, nil, err
	}
	b.begin(change)
	rules := load.Rules
	b.tasks <- func(ctx context.Context, w *Writer) error {
		planned, err := b.planFirst(ctx, w, change, rules)
		if err != nil {
			return err
		}
		return b.store(ctx, w, planned, rules)
	}
	return b, change, nil
}

// futureShelf is empty until the backlog's first load is written.
type futureShelf struct{ *Backlog }

func (s futureShelf) Read(ctx context.Context, prefixes []string) (map[string][]byte, error) {
	if s.writer == nil {
		return nil, nil
	}
	return shelf{s.writer.DB}.Read(ctx, prefixes)
}

func (b *Backlog) planFirst(ctx context.Context, w *Writer, change *ledger.Change, rules ledger.Rules) (*storePlan, error) {
	defer w.timed("load")()
	state, err := w.State(ctx)
	switch {
	case err != nil:
		return nil, err
	case state.Generation > 0:
		return nil, fmt.Errorf("%w: it wrote to the new database first; try again", ErrBusy)
	case change.Idle:
		return &storePlan{}, nil
	}
	b.mutex.Lock()
	update, err := change.Update(ctx)
	b.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	return w.planUpdate(ctx, state, nil, change, update, rules.SnapshotRules, false)
}

func (b *Backlog) store(ctx context.Context, w *Writer, planned *storePlan, rules ledger.Rules) (err error) {
	if b.Written, err = w.storeOrMend(ctx, planned, rules); err != nil {
		return err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.writer, b.loaded = w, true
	b.ledger.Shelved()
	return nil
}

// Write returns when the backlog has been closed and the database has all of it, or at the first failure.
// After a failure, the caller must end the context of whoever publishes.
func (b *Backlog) Write(ctx context.Context, w *Writer) error {
	for task := range b.tasks {
		if err := task(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// Close says that nothing more will be published.
func (b *Backlog) Close() {
	close(b.tasks)
	b.wait()
}

func (b *Backlog) wait() {
	if b.OnWait != nil {
		b.OnWait()
	}
}

func (b *Backlog) add(ctx context.Context, task func(context.Context, *Writer) error) error {
	if len(b.tasks) == cap(b.tasks) {
		b.wait()
	}
	select {
	case b.tasks <- task:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Publish gives a result's communities their numbers at once, and leaves the rest to [Backlog.Write].
// From then on, nobody may alter the result. See [Writer.Publish].
func (b *Backlog) Publish(ctx context.Context, computed *result.Result, placement result.Placement) error {
	entry, err := b.place(ctx, computed, placement)
	if err != nil {
		return err
	}
	return b.add(ctx, func(ctx context.Context, w *Writer) error {
		err := w.publishNumbered(ctx, computed, placement)
		if err == nil && !placement.Current {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			delete(b.results, entry)
		}
		return err
	})
}

// place changes the list of results as publishing will, and returns the result's key.
func (b *Backlog) place(ctx context.Context, computed *result.Result, placement result.Placement) (result.Stored, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	target := networkOf(computed, placement)
	if inheritsNumbers(computed, placement, b.networks) {
		defer b.holdStill()()
		if err := b.writer.keepNumbers(ctx, computed); err != nil {
			return target.Stored, err
		}
	}
	var networks []network
	for _, other := range b.networks {
		switch {
		case other.Job != target.Job:
		case other.AsOf == target.AsOf:
			target.Current = target.Current || other.Current
			continue
		case placement.Current && !other.outlastsSuccessor():
			continue
		case placement.Current:
			other.Current = false
		}
		networks = append(networks, other)
	}
	b.networks = slices.SortedFunc(slices.Values(append(networks, target)), byJobAndDate)
	key := resultKey(target.Job, target.AsOf)
	b.results[key] = computed
	return key, nil
}

func resultKey(job string, asOf market.Date) result.Stored {
	return result.Stored{Job: job, AsOf: asOf}
}

// holdStill waits for the transactions that are under way, and keeps others from starting until it is
// released. Neo4j gives no snapshot, so a read may miss part of a node that is being changed.
func (b *Backlog) holdStill() (release func()) {
	if b.writer == nil {
		return func() {}
	}
	b.writer.changing.Lock()
	return b.writer.changing.Unlock
}

// Withdraw is [Writer.Withdraw].
func (b *Backlog) Withdraw(ctx context.Context, results []result.Stored) error {
	b.mutex.Lock()
	b.networks = slices.DeleteFunc(b.networks, func(stored network) bool { return slices.Contains(results, stored.Stored) })
	b.mutex.Unlock()
	return b.add(ctx, func(ctx context.Context, w *Writer) error { return w.Withdraw(ctx, results) })
}

func (b *Backlog) find(job string, asOf market.Date) *network {
	if i, found := slices.BinarySearchFunc(b.networks, network{Stored: resultKey(job, asOf)}, byJobAndDate); found {
		return &b.networks[i]
	}
	return nil
}

// Stored is [DB.Stored].
func (b *Backlog) Stored(context.Context) ([]result.Stored, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return storedOf(b.networks), nil
}

// Result is [DB.Result].
func (b *Backlog) Result(ctx context.Context, job string, asOf market.Date) (*result.Result, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	stored := b.find(job, asOf)
	if stored == nil || stored.unfinished != "" {
		return nil, nil
	}
	if kept := b.results[resultKey(job, asOf)]; kept != nil {
		return kept, nil
	}
	if !stored.Lasting { // its rows are those of the graph
		defer b.holdStill()()
	}
	defer b.writer.timed("pull")()
	kept, err := b.writer.resultOf(ctx, stored)
	if err == nil && stored.Current {
		b.results[resultKey(job, asOf)] = kept
	}
	return kept, err
}

// Inventory says what is loaded.
func (b *Backlog) Inventory(context.Context) (*market.Inventory, error) { return &b.inventory, nil }

// LoadedSnapshot returns the current snapshot if the load built it.
func (b *Backlog) LoadedSnapshot() *market.Snapshot { return b.snapshot }

// Pull is [DB.Pull]. The load adds or removes no page that the ledger has yet to read, so it need not wait.
func (b *Backlog) Pull(ctx context.Context, selection market.Selection) (*market.Dataset, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.writer != nil {
		defer b.writer.timed("pull")()
	}
	return b.ledger.Pull(ctx, selection)
}

// Files is [ledger.Ledger.Files].
func (b *Backlog) Files(ctx context.Context) ([]string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.loaded { // the load may replace a source's record
		defer b.holdStill()()
	}
	return b.ledger.Files(ctx)
}

// Sources is [ledger.Ledger.Sources].
func (b *Backlog) Sources(ctx context.Context) ([]market.Source, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.loaded { // the load may replace a source's record
		defer b.holdStill()()
	}
	return b.ledger.Sources(ctx)
}
