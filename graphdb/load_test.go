package graphdb_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
)

func TestWhatIsLoadedComesBackAsWithoutADatabase(t *testing.T) {
	f, data := newFixture(t), smallMarket()
	stocks, holders := data.Holdings.Stocks, data.Holdings.Holders
	data.Correlations = []market.Correlation{{A: stocks[0], B: stocks[1], Value: -0.25}}
	name := func(h market.Holder) market.Holder { return market.Holder{ID: h.ID, Name: h.Name} }
	data.Aliases = []market.Alias{{Alias: name(holders[0]), Holder: name(holders[1])}}
	f.load(data)

	want, err := market.Load(&market.Inventory{}, &market.Dataset{}, data, rules)
	require.NoError(t, err)
	got, err := f.Pull(t.Context(), everything)
	require.NoError(t, err)
	requireEqual(t, &want.Dataset, got)
	inventory, err := f.Inventory(t.Context())
	require.NoError(t, err)
	requireEqual(t, want.Inventory, inventory)
	require.EqualValues(t, len(want.Snapshot.Rows), f.value("MATCH (:Shareholder)-[r:HOLDS {asOf: date('2024-12-31')}]->(:Stock) RETURN count(r) AS v"))
	require.EqualValues(t, len(want.Snapshot.ActsAs), f.value("MATCH (:Stock)-[r:ACTS_AS]->(:Shareholder) RETURN count(r) AS v"))

	generation := f.value("MATCH (s:Stakegraph {key: 'state'}) RETURN s.generation AS v")
	require.Zero(t, f.load(data))
	require.Zero(t, f.load(onlyAt(data, september)), "a part of it")
	require.Equal(t, generation, f.value("MATCH (s:Stakegraph {key: 'state'}) RETURN s.generation AS v"))
}

func TestTheOrderOfLoadingDoesNotMatter(t *testing.T) {
	f, data := newFixture(t), smallMarket()
	f.load(data)
	want := f.dump()
	dates := data.Holdings.Dates()
	parts := []*market.Dataset{
		onlyAt(data, dates[1]), {Prices: data.Prices.Between(september, market.Latest)}, onlyAt(data, dates[2]), {Issuers: data.Issuers},
		{Companies: data.Companies}, {Prices: data.Prices.Between(market.Undated, september)}, onlyAt(data, dates[0]),
	}
	for range 2 {
		neotest.Wipe(t, f.server)
		for _, part := range parts {
			f.load(part)
		}
		neotest.RequireSameGraph(t, want, f.dump())
		slices.Reverse(parts)
	}
}

func TestAShorterReportNeedsAMode(t *testing.T) {
	f := newFixture(t)
	f.load(holdings(december, "x A", "y A", "x B"))
	neotest.Query(t, f.server, "MATCH (y {id: 'y'}), (a {id: 'A'}) SET y:Watched, y.note = 'mine' CREATE (y)-[:MET]->(a)", nil)
	before := f.dump()
	const holders = "MATCH (h)-[:HOLDS]->({id: 'A'}) WITH h ORDER BY h.id RETURN collect(h.id) AS v"

	load := graphdb.Load{Data: holdings(december, "z A"), Rules: rules}
	_, err := f.tryLoad(load)
	require.ErrorContains(t, err, "--mode replace")
	neotest.RequireSameGraph(t, before, f.dump())

	for _, step := range []struct {
		mode market.Mode
		want []any
	}{{market.Merge, []any{"x", "y", "z"}}, {market.Replace, []any{"z"}}} {
		load.Rules.Mode = step.mode
		_, err = f.tryLoad(load)
		require.NoError(t, err)
		require.Equal(t, step.want, f.value(holders))
	}
	require.EqualValues(t, 2, f.value("MATCH ()-[r:HELD]->() RETURN count(r) AS v"))
	require.Equal(t, "mine", f.value("MATCH (y:Watched)-[:MET]->() RETURN y.note AS v"))
}

func TestANewDayOfPricesIsASmallWriteAndRebasesHistory(t *testing.T) {
	f, prices := newFixture(t), smallMarket().Prices
	last := len(prices.Days) - 1
	f.load(&market.Dataset{Prices: prices.Between(market.Undated, prices.Days[last-1])})
	split := slices.IndexFunc(prices.Closes, func(closes []float64) bool { return !slices.ContainsFunc(closes, math.IsNaN) })
	for day := range prices.Days {
		prices.Closes[split][day] /= 2
	}
	require.LessOrEqual(t, f.load(&market.Dataset{Prices: prices.Between(prices.Days[last-3], market.Latest)}), len(prices.Stocks))
	got, err := f.Pull(t.Context(), everything)
	require.NoError(t, err)
	requireEqual(t, prices, got.Prices)
}

func TestForceMendsEditsByHand(t *testing.T) {
	f, data := newFixture(t), sixStocks()
	f.load(data)
	want := f.dump()
	neotest.Query(t, f.server, "MATCH (a {id: 'A'}), (x {id: 'x'})-[r:HOLDS]->(b {id: 'B'}) DETACH DELETE a SET r.percent = 99 CREATE (x)-[:HOLDS]->(b)", nil)
	_, err := f.tryLoad(graphdb.Load{Data: data, Rules: rules, Force: true})
	require.NoError(t, err)
	neotest.RequireSameGraph(t, want, f.dump())
}

// stoppingAt returns options whose run is cut off before a given batch, with no chance to tidy up.
func stoppingAt(ctx context.Context, batch, rows int) (context.Context, graphdb.WriteOptions) {
	ctx, cancel := context.WithCancel(ctx)
	options := writeOptions()
	options.Batch, options.Progress = rows, func(string, int, int) {
		if batch--; batch < 0 {
			cancel()
		}
	}
	return ctx, options
}

func TestTheNextRunFinishesAnInterruptedLoad(t *testing.T) {
	f, data := newFixture(t), smallMarket()
	f.load(data)
	want := f.dump()
	for _, batch := range []int{0, 1, 3, 5} {
		neotest.Wipe(t, f.server)
		f.load(onlyAt(data, september))
		ctx, options := stoppingAt(t.Context(), batch, 500)
		require.ErrorIs(t, f.try(ctx, options, func(w *graphdb.Writer) error {
			_, err := w.Load(ctx, graphdb.Load{Data: data, Files: []string{"big.csv"}, Rules: rules})
			return err
		}), context.Canceled)

		_, err := f.Inventory(t.Context())
		require.ErrorContains(t, err, "big.csv did not finish")
		_, err = f.tryLoad(graphdb.Load{Data: sixStocks(), Files: []string{"other.csv"}, Rules: rules})
		require.ErrorContains(t, err, "big.csv did not finish")
		caveat, err := f.Steadily(t.Context(), func() error { return nil })
		require.NoError(t, err)
		require.Contains(t, caveat, "big.csv")

		f.load(data)
		neotest.RequireSameGraph(t, want, f.dump())
	}
}

func TestChangedRulesRebuildTheSnapshot(t *testing.T) {
	f := newFixture(t)
	f.load(holdings(september, "x A", "x B"))
	f.load(holdings(december, "y A"))
	const holds = "MATCH ()-[r:HOLDS]->() RETURN count(r) AS v"
	require.EqualValues(t, 2, f.value(holds), "the late filer stays")
	strict := rules
	strict.MaxAge, strict.Nominees = 30, []string{"y"}
	require.NoError(t, f.try(t.Context(), writeOptions(), func(w *graphdb.Writer) error { return w.Refresh(t.Context(), strict) }))
	require.EqualValues(t, 1, f.value(holds))
	require.Equal(t, "y", f.value("MATCH (h:Shareholder {nominee: true}) RETURN h.id AS v"))
}
