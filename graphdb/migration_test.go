package graphdb_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/market"
)

// toSchema1 takes away all that schema 2 added. The command's tests open a graph that the earlier version really wrote.
func (f *fixture) toSchema1() {
	f.run("MATCH (n) WHERE n:Source OR n.key STARTS WITH 'ledger ' DELETE n")
	f.run("MATCH (n) REMOVE n.stakegraph")
	f.run("MATCH (n:Shareholder) REMOVE n.kind, n.family, n.passive, n.caption")
	f.run("MATCH ()-[r]->() REMOVE r.stakegraph, r.source, r.pledged")
	f.run("MATCH (s:Stakegraph {key: 'state'}) SET s.schemaVersion = 1, s.files = ['/elsewhere/holdings.csv'] REMOVE s.ledger")
}

func TestAMigrationThatIsCutOffIsRepeated(t *testing.T) {
	f := newFixture(t)
	inputs := slices.Concat(f.sixStocks(), f.file("prices.csv", "date,AAA,B", "2023-12-28,10,7", "2024-01-02,12,"),
		f.file("issuers.csv", "stock,date,roa,cash,debt,rating", "A,2020-12-31,1,2,3,AA"), f.file("aliases.csv", "alias,holder", "y,x"))
	var want []string
	for batch := 0; ; batch += suite.Size(4, 1) {
		neotest.Wipe(t, f.server)
		f.load(inputs)
		f.publish(grouping(december, 1, []string{"A", "B"}), current)
		inventory, err := f.Inventory(t.Context())
		require.NoError(t, err)
		if want == nil {
			want = f.withoutSources()
		}
		f.toSchema1()
		data, err := f.Pull(t.Context(), everything)
		require.NoError(t, err)
		require.Len(t, data.Holdings.Rows, 6, "it can be read before it is upgraded")

		ctx, options := stoppingAt(t.Context(), batch, 500)
		cutOff := f.try(ctx, options, func(w *graphdb.Writer) error {
			_, err := w.Load(ctx, graphdb.Load{Rules: rules})
			return err
		})
		f.load(nil)
		upgraded, err := f.Inventory(t.Context())
		require.NoError(t, err)
		requireEqual(t, inventory, upgraded)
		require.Equal(t, []any{"schema1-holdings"}, f.value("MATCH ()-[r:HOLDS|HELD]->() RETURN collect(DISTINCT r.source) AS v"))
		neotest.RequireSameGraph(t, want, f.withoutSources())
		if cutOff == nil {
			require.Greater(t, batch, 4)
			return
		}
		require.ErrorIs(t, cutOff, context.Canceled)
	}
}

func TestAMigrationKeepsWhatIsTheAnalysts(t *testing.T) {
	f := newFixture(t)
	files := f.file("holdings.csv", "holder,stock,date,percent", "राम शर्मा,QXB-N,2024-12-31,30%", "x,QXB-N,2024-12-31,5%", "x,A,2024-12-31,5%")
	f.load(files)
	f.toSchema1()
	hindi := market.HolderID("राम शर्मा")
	f.run("MATCH (h {id: '" + hindi + "'}), (s {id: 'QXB-N'}) SET h.id = '" + market.WithoutMarks(hindi) + "', h.note = 'mine', s.id = 'QXB.N', s.laterCode = 'mine'")
	f.run("MATCH (x {id: 'x'})-[r:HELD]->(a {id: 'A'}) SET r.source = 'annual report' CREATE (x)-[:HOLDS {qty: 3}]->(a)")
	neotest.AddBystanders(t, f.server)
	foreign := f.foreign()

	f.expected = "BeforeUpgrade"
	f.load(nil)
	require.Len(t, f.warnings, 2, "one for each name")
	require.Equal(t, []any{"mine", nil}, f.value("MATCH (s {id: 'QXB-N'}) RETURN [s.laterCodeBeforeUpgrade, s.laterCode] AS v"))
	require.Equal(t, "annual report", f.value("MATCH ({id: 'x'})-[r:HELD {source: 'schema1-holdings'}]->({id: 'A'}) RETURN r.sourceBeforeUpgrade AS v"))
	require.Equal(t, "mine", f.value("MATCH (h {id: '"+hindi+"'})-[:HOLDS {percent: 30.0}]->({id: 'QXB-N'}) RETURN h.note AS v"))
	require.EqualValues(t, 1, f.value("MATCH ()-[r:HOLDS {qty: 3}]->() WHERE r.stakegraph IS NULL RETURN count(r) AS v"))
	require.Equal(t, foreign, f.foreign())

	f.load(files)
	require.Equal(t, []any{5.0, 5.0, 30.0}, f.value("MATCH ()-[r:HELD {stakegraph: true}]->() WITH r ORDER BY r.percent RETURN collect(r.percent) AS v"), "the file adds nothing")
}

func TestAMigrationDropsTheNewDatesOfALoadThatWasCutOff(t *testing.T) {
	f := newFixture(t)
	f.load(slices.Concat(f.holdings(september, "x A", "y A"), f.file("prices.csv", "date,AAA,A", "2024-01-02,12,3")))
	want, inventory := f.withoutSources(), f.value("MATCH (s:Stakegraph {key: 'state'}) RETURN s.inventory AS v")
	f.load(slices.Concat(f.holdings(december, "z A"), f.file("prices.csv", "date,AAA,A", "2024-01-03,13,3")))
	f.toSchema1()
	neotest.Query(t, f.server, "MATCH (s:Stakegraph {key: 'state'}) SET s.unfinishedLoad = ['gone.csv'], s.inventory = $before", map[string]any{"before": inventory})

	f.expected = "gone.csv"
	f.load(nil)
	require.Contains(t, strings.Join(f.warnings, ""), "load it again")
	f.run("MATCH (z:Shareholder {id: 'z'}) DELETE z") // a migration deletes no node, but this one has no holding left
	neotest.RequireSameGraph(t, want, f.withoutSources())
}
