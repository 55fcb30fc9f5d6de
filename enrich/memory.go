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
	stored  []market.Stored
	results map[key]*market.Result
}

type key struct {
	job  string
	asOf market.Date
}

// NewMemory loads data by the same rules as an empty database would.
func NewMemory(data *market.Dataset, rules market.LoadRules) (*Memory, error) {
	loaded, err := market.Load(&market.Inventory{}, &market.Dataset{}, data, rules)
	if err != nil {
		return nil, err
	}
	return &Memory{Loaded: loaded, results: map[key]*market.Result{}}, nil
}

// Inventory implements [Store].
func (m *Memory) Inventory(context.Context) (*market.Inventory, error) {
	return m.Loaded.Inventory, nil
}

// Pull implements [Store].
func (m *Memory) Pull(context.Context, market.Selection) (*market.Dataset, error) {
	return &m.Dataset, nil
}

// Stored implements [Store].
func (m *Memory) Stored(context.Context) ([]market.Stored, error) { return slices.Clone(m.stored), nil }

// Result implements [Store].
func (m *Memory) Result(_ context.Context, job string, asOf market.Date) (*market.Result, error) {
	return m.results[key{job, asOf}], nil
}

// Publish implements [Store].
func (m *Memory) Publish(_ context.Context, result *market.Result, placement market.Placement) error {
	entry := market.Stored{Job: result.Job, AsOf: result.AsOf, Fingerprint: result.Fingerprint, Placement: placement}
	i, found := slices.BinarySearchFunc(m.stored, entry, func(a, b market.Stored) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), cmp.Compare(a.AsOf, b.AsOf))
	})
	if found {
		m.stored[i] = entry
	} else {
		m.stored = slices.Insert(m.stored, i, entry)
	}
	m.results[key{result.Job, result.AsOf}] = result
	return nil
}
