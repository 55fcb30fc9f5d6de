package enrich

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Memory is the [Store] of a run without a database.
type Memory struct {
	loaded *ledger.Change
	shelf
}

// NewMemory returns a store of the data that a load leaves.
func NewMemory(loaded *ledger.Change) *Memory { return &Memory{loaded: loaded} }

// Inventory implements [Store].
func (m *Memory) Inventory(context.Context) (*market.Inventory, error) {
	return m.loaded.Ledger.Inventory(), nil
}

// Pull implements [Store].
func (m *Memory) Pull(ctx context.Context, selection market.Selection) (*market.Dataset, error) {
	return m.loaded.Ledger.Pull(ctx, selection)
}

// LoadedSnapshot implements [Store].
func (m *Memory) LoadedSnapshot() *market.Snapshot { return m.loaded.Snapshot }

// shelf keeps results in memory.
type shelf struct {
	stored  []result.Stored
	results map[Ref]*result.Result
}

// Stored implements [Store].
func (s *shelf) Stored(context.Context) ([]result.Stored, error) { return slices.Clone(s.stored), nil }

// Result implements [Store].
func (s *shelf) Result(_ context.Context, job string, asOf market.Date) (*result.Result, error) {
	return s.results[Ref{job, asOf}], nil
}

// Publish implements [Store].
func (s *shelf) Publish(_ context.Context, computed *result.Result, placement result.Placement) error {
	if s.results == nil {
		s.results = map[Ref]*result.Result{}
	}
	s.results[Ref{computed.Job, computed.AsOf}] = computed
	s.stored = withEntry(s.stored, result.Stored{Job: computed.Job, AsOf: computed.AsOf, Fingerprint: computed.Fingerprint, Placement: placement})
	return nil
}

// withEntry puts an entry in its place in a sorted list.
func withEntry(stored []result.Stored, entry result.Stored) []result.Stored {
	i, found := slices.BinarySearchFunc(stored, entry, func(a, b result.Stored) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), cmp.Compare(a.AsOf, b.AsOf))
	})
	if found {
		stored[i] = entry
		return stored
	}
	return slices.Insert(stored, i, entry)
}
