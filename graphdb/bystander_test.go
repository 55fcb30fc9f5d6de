package graphdb_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
)

func (f *fixture) foreign() []string { return neotest.Bystanders(f.t, f.server) }

func TestWhatStakegraphDidNotWriteIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	first := slices.Concat(f.sixStocks(), f.file("prices.csv", "date,A,B", "2024-01-02,12,3"), f.file("issuers.csv", "stock,date,roa,cash,debt", "A,2020-12-31,1,2,3"))
	f.load(first)
	neotest.AddBystanders(t, f.server)
	f.run(`MATCH (x {id: 'x'}), (y {id: 'y'}), (a {id: 'A'}), (b {id: 'B'}), (theirs {id: 'fund'})
		CREATE (x)-[:HOLDS {theirs: 30}]->(a), (x)-[:HELD {theirs: 31, asOf: date('2024-12-31')}]->(a), (theirs)-[:HOLDS {theirs: 32}]->(a),
		(x)-[:ALIAS_OF {theirs: 33}]->(y), (a)-[:GROUPED_WITH {theirs: 34}]->(b), (a)-[:PRICED {theirs: 35}]->(:Prices {theirs: 36, year: 2024}),
		(a)-[:REPORTED {theirs: 37}]->(:Financials {theirs: 38, date: date('2020-12-31')})`)
	want := f.foreign()
	require.Len(t, want, 55)

	options, replace := writeOptions(), rules
	options.KeepRuns, replace.Mode = 2, market.Replace
	changed := slices.Concat(f.holdings(december, "z A"), f.file("more.csv", "date,A,B", "2024-01-02,13,3"), f.file("restated.csv", "stock,date,roa,cash,debt", "A,2020-12-31,1,2,4"))
	for name, work := range []func(*graphdb.Writer) (any, error){
		func(w *graphdb.Writer) (any, error) {
			return nil, w.Publish(t.Context(), grouping(december, 1, []string{"A", "B"}, []string{"C", "D"}), current)
		},
		func(w *graphdb.Writer) (any, error) {
			return w.Load(t.Context(), graphdb.Load{Inputs: changed, Rules: replace})
		},
		func(w *graphdb.Writer) (any, error) {
			return w.Load(t.Context(), graphdb.Load{Rules: rules, Force: true})
		},
		func(w *graphdb.Writer) (any, error) {
			return nil, w.Publish(t.Context(), grouping(december+1, 2, []string{"C", "E"}), current)
		},
		func(w *graphdb.Writer) (any, error) {
			var ids []string
			for _, input := range slices.Concat(first, changed) {
				ids = append(ids, input.Source.ID)
			}
			return w.Unload(t.Context(), ids, false, rules)
		},
	} {
		require.NoError(t, f.try(t.Context(), options, func(w *graphdb.Writer) error { _, err := work(w); return err }))
		require.Equal(t, want, f.foreign(), "after step %d", name)
	}

	before := f.dump()
	_, err := f.tryLoad(graphdb.Load{Inputs: f.holdings(december, "x AAPL"), Rules: rules})
	require.ErrorContains(t, err, `a Stock node with the id "AAPL" that stakegraph did not write`)
	neotest.RequireSameGraph(t, before, f.dump())
}
