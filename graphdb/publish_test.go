package graphdb_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

var (
	lasting = result.Placement{Current: true, Lasting: true}
	past    = result.Placement{Lasting: true}
)

// everyPart is a result with one of everything.
func everyPart() *result.Result {
	grouped := grouping(december, 0.5, []string{"A", "B", "C"}, []string{"D", "E"})
	grouped.Settings, grouped.Stages, grouped.Seconds = map[string]any{"seed": 1.0}, map[string]float64{"links": 0.25}, 0.5
	grouped.Findings, grouped.Artifacts = []string{"'); DROP"}, []result.Artifact{{Name: "model", Version: 2, Data: []byte{0, 255}}}
	grouped.Communities[0].Name = "Banks"
	grouped.Figures = []result.Figure{{
		ID: "sizes", Title: "Sizes", Caption: "By rank.", X: result.Axis{Label: "rank", Log: true}, Y: result.Axis{Categories: []string{"a"}},
		Series: []result.Series{{Name: "all", Style: result.Bars, X: []float64{1}, Y: []float64{2}, Low: []float64{1}, High: []float64{3}}},
		Marks:  []result.Mark{{Label: "edge", At: 2, Horizontal: true}}, Matrix: [][]float64{{1}}, Header: []string{"h"}, Rows: [][]string{{"r"}},
	}}
	grouped.Tables = append(grouped.Tables, result.Table{Label: result.Shareholder, IDs: []string{"x", "y"}, Columns: []market.Column{
		market.FloatColumn("score", []float64{math.NaN(), 1e-300}),
		market.IntColumn("block", []int64{-1, 7}),
		market.TextColumn("tier", []string{"<script>", ""}),
		market.VectorColumn("shape", []string{"a", "b"}, [][]float64{{1, 2.5}, nil}),
		market.TextListColumn("drivers", [][]string{nil, {"leverage"}}),
		market.BoolColumn("flagged", []bool{true, false}),
		market.DateColumn("scored", []market.Date{september, market.Undated}),
	}})
	return grouped
}

func TestAResultReadBackEqualsTheOnePublished(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	for _, placement := range []result.Placement{past, current, lasting} {
		f.publish(everyPart(), placement)
		got, err := f.Result(t.Context(), "groups", december)
		require.NoError(t, err)
		requireEqual(t, everyPart(), got)
	}
	require.Equal(t, []any{"a", "b"}, f.value("MATCH (:Run)-[:PRODUCED]->(n:Network {groups: 2.0}) RETURN n.shapeColumns AS v"))
}

func TestPublishingReplacesOnlyItsOwnAndKeepsNumbers(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	f.publish(grouping(december, 1, []string{"A", "B", "C"}, []string{"D", "E"}), current)
	neotest.Query(t, f.server, "MATCH (a {id: 'C'}), (b {id: 'D'}) SET a:Watched, a.note = 'mine' CREATE (a)-[:MET]->(b)", nil)
	const link = "MATCH ({id: 'A'})-[r:GROUPED_WITH]->() RETURN elementId(r) AS v"
	first := f.value(link)

	f.publish(grouping(december, 2, []string{"D", "E", "F"}, []string{"A", "B"}), current)
	require.Equal(t, []any{int64(1), int64(1), int64(2), int64(2), int64(2)},
		f.value("MATCH (s:Stock) WITH s ORDER BY s.id RETURN collect(s.groupCommunity) AS v"))
	require.EqualValues(t, 3, f.value("MATCH (c:Community {id: 2, sizeRank: 1}) RETURN c.size AS v"))
	require.Equal(t, first, f.value(link), "updated in place")
	require.Equal(t, []any{2.0, 2.0, 2.0}, f.value("MATCH ()-[r:GROUPED_WITH]->() RETURN collect(r.weight) AS v"))
	require.Equal(t, "mine", f.value("MATCH (s:Watched)-[:MET]->() WHERE s.groupWeight IS NULL RETURN s.note AS v"))
}

func TestASkippedResultClearsTheOneBefore(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	skipped := &result.Result{Job: "groups", AsOf: december, Fingerprint: "g", Skipped: "no data"}
	f.publish(skipped, current)
	want := f.dump()
	f.publish(everyPart(), current)
	f.publish(skipped, current)
	neotest.RequireSameGraph(t, want, f.dump())
}

func TestDatesGiveTheSameLineageInAnyOrder(t *testing.T) {
	f := newFixture(t)
	results := []func(){
		func() {
			f.publish(grouping(market.NewDate(2024, 6, 30), 1, []string{"A", "B"}, []string{"C", "D"}), past)
		},
		func() { f.publish(grouping(september, 2, []string{"A", "B", "C", "D"}), past) },
		func() { f.publish(grouping(december, 3, []string{"A", "B", "C"}, []string{"D", "E"}), lasting) },
	}
	var want []string
	for _, order := range [][]int{{0, 1, 2}, {2, 0, 1}, {1, 2, 0, 1}} {
		neotest.Wipe(t, f.server)
		f.load(f.sixStocks())
		for _, i := range order {
			results[i]()
		}
		if want == nil {
			want = f.dump()
		}
		neotest.RequireSameGraph(t, want, f.dump())
	}
	require.Equal(t, []any{int64(1), int64(2), int64(2), int64(3)}, f.value("MATCH ()-[b:BECAME]->() WITH b ORDER BY b.shared RETURN collect(b.shared) AS v"))
	require.Equal(t, []any{3.0}, f.value("MATCH (s:Stock) RETURN collect(DISTINCT s.groupWeight) AS v"), "the past leaves the present alone")
}

func TestOnlyLastingResultsOutliveTheirSuccessor(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	for i, placement := range []result.Placement{lasting, current, current} {
		f.publish(grouping(september+market.Date(i), 1, []string{"A", "B"}), placement)
	}
	stored, err := f.Stored(t.Context())
	require.NoError(t, err)
	require.Equal(t, []result.Stored{
		{Job: "groups", AsOf: september, Fingerprint: "f", Placement: past}, {Job: "groups", AsOf: september + 2, Fingerprint: "f", Placement: current},
	}, stored)
	require.EqualValues(t, 4, f.value("MATCH (n:Community|Artifact) RETURN count(n) AS v"))
}

func TestTheNextRunFinishesAnInterruptedPublish(t *testing.T) {
	f := newFixture(t)
	start := func() {
		neotest.Wipe(t, f.server)
		f.load(f.sixStocks())
		f.publish(grouping(september, 1, []string{"A", "B", "C"}, []string{"D", "E"}), current)
	}
	next := func() *result.Result { return grouping(december, 2, []string{"C", "D", "E", "F"}) }
	start()
	f.publish(next(), current)
	want := f.dump()
	for batch := 0; ; batch++ {
		start()
		ctx, options := stoppingAt(t.Context(), batch, 4)
		err := f.try(ctx, options, func(w *graphdb.Writer) error { return w.Publish(ctx, next(), current) })
		if err == nil {
			require.Greater(t, batch, 4)
			return
		}
		require.ErrorIs(t, err, context.Canceled)
		state, err := f.State(t.Context())
		require.NoError(t, err)
		require.Equal(t, "the job groups", state.Unfinished())
		f.publish(next(), current)
		neotest.RequireSameGraph(t, want, f.dump())
	}
}

func TestAnAbandonedPastResultIsDropped(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	want := f.dump()
	ctx, options := stoppingAt(t.Context(), 2, 4)
	require.Error(t, f.try(ctx, options, func(w *graphdb.Writer) error { return w.Publish(ctx, everyPart(), past) }))
	f.load(f.sixStocks())
	neotest.RequireSameGraph(t, want, f.dump())
}

func TestALinkToAMissingNodeIsRefused(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	grouped := grouping(december, 1, []string{"A", "AA", "B"})
	grouped.Tables = nil
	require.ErrorContains(t, f.try(t.Context(), writeOptions(), func(w *graphdb.Writer) error { return w.Publish(t.Context(), grouped, current) }), "changed by hand")
	require.EqualValues(t, 0, f.value("MATCH ()-[r:GROUPED_WITH]->() RETURN count(r) AS v"))
}

func TestPropertiesReachFewNodesAndAllInAnyScript(t *testing.T) {
	f := newFixture(t)
	var pairs []string
	for _, name := range []string{"a", "7", "é", "ж", "ก", "吉", "한", "﨎", "﨏", "𠮷", "𠀋"} {
		pairs = append(pairs, name+" A", name+"x B", name+"𠮷 C", name+"﨎 D")
	}
	f.load(f.holdings(december, pairs...))
	var ids []string
	for _, id := range f.value("MATCH (h:Shareholder) RETURN collect(h.id) AS v").([]any) {
		ids = append(ids, id.(string))
	}
	slices.Sort(ids)
	require.Len(t, ids, len(pairs))
	for round, every := range []int{1, 2, 9, 1} {
		table, want := result.Table{Label: result.Shareholder, Columns: []market.Column{market.TextColumn("mark", nil)}}, []any{}
		for i := 0; i < len(ids); i += every {
			table.IDs, want = append(table.IDs, ids[i]), append(want, []any{ids[i], fmt.Sprint(round, i)})
			table.Columns[0].Append(fmt.Sprint(round, i))
		}
		options := writeOptions()
		options.Batch = 5 + 100*(round%2)
		require.NoError(t, f.try(t.Context(), options, func(w *graphdb.Writer) error {
			return w.Publish(t.Context(), &result.Result{Job: "marks", AsOf: december, Fingerprint: "f", Tables: []result.Table{table}}, current)
		}))
		require.ElementsMatch(t, want, f.value("MATCH (h:Shareholder) WHERE h.mark IS NOT NULL RETURN collect([h.id, h.mark]) AS v"))
	}
}

func TestALinkToAStockWithoutAnIdIsNotRead(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	f.publish(everyPart(), current)
	f.run("MATCH (a:Stock {id: 'A'}) CREATE (a)-[:GROUPED_WITH {stakegraph: true, weight: 9.0}]->(:Stock {name: 'mine'})")
	got, err := f.Result(t.Context(), "groups", december)
	require.NoError(t, err)
	requireEqual(t, everyPart().Links, got.Links)
}
