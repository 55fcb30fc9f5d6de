package graphdb_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
)

// bystanders is somebody else's graph, with stakegraph's labels, types and property names.
const bystanders = `CREATE (h:Shareholder {theirs: 1, id: 'fund', name: 'Fund'}), (s:Stock {theirs: 2, id: 'AAPL', name: 'Apple', groupCommunity: 7}),
	(t:Stock {theirs: 3}), (n:Network {theirs: 4, name: 'groups', asOf: date('2024-12-31'), fingerprint: 'x', unfinished: 'past'}),
	(h)-[:HOLDS {theirs: 5, percent: 1.0}]->(s), (h)-[:HELD {theirs: 6, asOf: date('2024-12-31')}]->(s), (h)-[:ALIAS_OF {theirs: 7}]->(h),
	(s)-[:ACTS_AS {theirs: 8}]->(h), (s)-[:ALIAS_OF {theirs: 9}]->(t), (s)-[:GIVEN_CORRELATION {theirs: 10}]->(t), (s)-[:GROUPED_WITH {theirs: 11}]->(t),
	(s)-[:PRICED {theirs: 12}]->(:Prices {theirs: 13, year: 2024}), (s)-[:REPORTED {theirs: 14}]->(:Financials {theirs: 15}),
	(c:Community {theirs: 16, id: 1, sizeRank: 1})-[:PART_OF {theirs: 17}]->(n)-[:KEEPS {theirs: 18}]->(:Artifact {theirs: 19}), (c)-[:BECAME {theirs: 20}]->(c),
	(:Run {theirs: 21, status: 'running'})-[:PRODUCED {theirs: 22}]->(n), (:Source {theirs: 23, id: 'wire'})
	FOREACH (i IN range(1, 5) | CREATE (:Run {theirs: 23 + i, startedAt: datetime('2001-01-01')}))`

// foreign lists, property for property, what has the property "theirs".
func (f *fixture) foreign() (lines []string) {
	for _, row := range neotest.Query(f.t, f.server, `MATCH (n) WHERE n.theirs IS NOT NULL RETURN labels(n) AS kind, properties(n) AS properties
		UNION ALL MATCH ()-[r]->() WHERE r.theirs IS NOT NULL RETURN [type(r)] AS kind, properties(r) AS properties`, nil) {
		lines = append(lines, fmt.Sprint(row))
	}
	slices.Sort(lines)
	return lines
}

func TestWhatStakegraphDidNotWriteIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	first := slices.Concat(f.sixStocks(), f.file("prices.csv", "date,A,B", "2024-01-02,12,3"), f.file("issuers.csv", "stock,date,roa,cash,debt", "A,2020-12-31,1,2,3"))
	f.load(first)
	f.run(bystanders)
	f.run(`MATCH (x {id: 'x'}), (y {id: 'y'}), (a {id: 'A'}), (b {id: 'B'}), (theirs {id: 'fund'})
		CREATE (x)-[:HOLDS {theirs: 30}]->(a), (x)-[:HELD {theirs: 31, asOf: date('2024-12-31')}]->(a), (theirs)-[:HOLDS {theirs: 32}]->(a),
		(x)-[:ALIAS_OF {theirs: 33}]->(y), (a)-[:GROUPED_WITH {theirs: 34}]->(b), (a)-[:PRICED {theirs: 35}]->(:Prices {theirs: 36, year: 2024}),
		(a)-[:REPORTED {theirs: 37}]->(:Financials {theirs: 38, date: date('2020-12-31')})`)
	want := f.foreign()
	require.Len(t, want, 37)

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
