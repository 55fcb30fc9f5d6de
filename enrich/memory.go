package enrich

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// Memory is the [Store] of a run without a database.
type Memory struct {
	*market.Loaded
	shelf
}

// NewMemory loads data by the same rules as an empty database would.
func NewMemory(data *market.Dataset, rules market.LoadRules) (*Memory, error) {
	loaded, err := market.Load(&market.Inventory{}, &market.Dataset{}, data, rules)
	if err != nil {
		return nil, err
	}
	return &Memory{Loaded: loaded}, nil
}

// Inventory implements [Store].
func (m *Memory) Inventory(context.Context) (*market.Inventory, error) {
	return m.Loaded.Inventory, nil
}

// Pull implements [Store].
func (m *Memory) Pull(context.Context, market.Selection) (*market.Dataset, error) {
	return &m.Dataset, nil
}

// LoadedSnapshot implements [Store].
func (m *Memory) LoadedSnapshot() *market.Snapshot { return m.Snapshot }

// shelf keeps results in memory.
type shelf struct {
	stored  []market.Stored
	results map[Ref]*market.Result
}

// Stored implements [Store].
func (s *shelf) Stored(context.Context) ([]market.Stored, error) { return slices.Clone(s.stored), nil }

// Result implements [Store].
func (s *shelf) Result(_ context.Context, job string, asOf market.Date) (*market.Result, error) {
	return s.results[Ref{job, asOf}], nil
}

// Publish implements [Store].
func (s *shelf) Publish(_ context.Context, result *market.Result, placement market.Placement) error {
	if s.results == nil {
		s.results = map[Ref]*market.Result{}
	}
	s.results[Ref{result.Job, result.AsOf}] = result
	s.stored = withEntry(s.stored, market.Stored{Job: result.Job, AsOf: result.AsOf, Fingerprint: result.Fingerprint, Placement: placement})
	return nil
}

// withEntry puts an entry in its place in a sorted list.
func withEntry(stored []market.Stored, entry market.Stored) []market.Stored {
	i, found := slices.BinarySearchFunc(stored, entry, func(a, b market.Stored) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), cmp.Compare(a.AsOf, b.AsOf))
	})
	if found {
		stored[i] = entry
		return stored
	}
	return slices.Insert(stored, i, entry)
}
