package graphdb_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/markettest"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

const generation = "MATCH (s:Stakegraph {key: 'state'}) RETURN s.generation AS v"

// requireAsWithoutADatabase compares both the stored ledger and the graph with a load in memory.
func (f *fixture) requireAsWithoutADatabase(inputs []*market.Input) {
	f.t.Helper()
	t, ctx := f.t, f.t.Context()
	memory, err := ledger.New().Load(ctx, inputs, rules)
	require.NoError(t, err)
	want, err := memory.Ledger.Pull(ctx, everything)
	require.NoError(t, err)
	inventory, err := f.Inventory(ctx)
	require.NoError(t, err)
	requireEqual(t, memory.Ledger.Inventory(), inventory)
	pulled, err := f.Pull(ctx, everything)
	require.NoError(t, err)
	requireEqual(t, want, pulled)
	inGraph, err := f.ReadGraph(ctx, inventory.Indicators)
	require.NoError(t, err)
	for i := range min(len(want.Aliases), len(inGraph.Aliases)) { // the graph has one name for a holder, which need not be the alias file's
		inGraph.Aliases[i].Alias.Name, inGraph.Aliases[i].Holder.Name = want.Aliases[i].Alias.Name, want.Aliases[i].Holder.Name
	}
	inGraph.Records = want.Records // these kinds are kept in the ledger alone
	requireEqual(t, want, inGraph)
	require.EqualValues(t, len(memory.Snapshot.Rows), f.value("MATCH (:Shareholder)-[r:HOLDS]->(:Stock) RETURN count(r) AS v"))
	require.EqualValues(t, len(memory.Snapshot.ActsAs), f.value("MATCH (:Stock)-[r:ACTS_AS]->(:Shareholder) RETURN count(r) AS v"))
	require.EqualValues(t, 0, f.value("MATCH ()-[r:HOLDS|HELD]->() WHERE NOT EXISTS { (:Source {id: r.source}) } RETURN count(r) AS v"))
}

func TestWhatIsLoadedComesBackAsWithoutADatabase(t *testing.T) {
	f, inputs := newFixture(t), smallMarket(t)
	f.load(inputs)
	f.requireAsWithoutADatabase(inputs)

	before := f.value(generation)
	require.Zero(t, f.load(inputs))
	require.Zero(t, f.load(inputs[1:2]), "a part of it")
	_, err := f.tryLoad(graphdb.Load{Inputs: inputs, Rules: rules, Force: true})
	require.NoError(t, err)
	require.Equal(t, before, f.value(generation))
}

// withoutSources is the graph but for what says which file a row came from.
func (f *fixture) withoutSources() []string {
	f.run("MATCH ()-[r:HOLDS|HELD]->() REMOVE r.source")
	f.run("MATCH (s:Source) DELETE s")
	return f.dump()
}

func TestFilesOrdersAndCommandsDoNotMatter(t *testing.T) {
	f := newFixture(t)
	for seed := range suite.Size[uint64](1, 6) {
		rng := rand.New(rand.NewPCG(seed, 1))
		made := markettest.New(rng)
		var want []string
		for range 2 {
			paths := made.Deal(t, rng, t.TempDir())
			neotest.Wipe(t, f.server)
			f.load(loadtest.Inputs(t, paths...))
			together := f.dump()

			neotest.Wipe(t, f.server)
			for _, command := range markettest.Commands(rng, paths) {
				f.load(loadtest.Inputs(t, command...))
			}
			neotest.RequireSameGraph(t, together, f.dump())
			f.requireAsWithoutADatabase(loadtest.Inputs(t, paths...))
			if got := f.withoutSources(); want == nil {
				want = got
			} else {
				neotest.RequireSameGraph(t, want, got)
			}
		}
	}
}

func TestUnloadingGivesTheGraphFromBefore(t *testing.T) {
	f := newFixture(t)
	for seed := range suite.Size[uint64](1, 4) {
		neotest.Wipe(t, f.server)
		rng := rand.New(rand.NewPCG(seed, 2))
		made := markettest.New(rng)
		paths := made.Deal(t, rng, t.TempDir())
		half := len(paths) / 2
		f.load(loadtest.Inputs(t, paths[:half]...))
		f.run(`MATCH (n:Shareholder|Stock) WITH n ORDER BY n.id WITH collect(n) AS nodes
			FOREACH (n IN nodes[0..3] | SET n.note = 'mine') FOREACH (n IN nodes[-3..] | SET n:Watched)
			FOREACH (n IN nodes[-6..-3] | CREATE (:Memo {id: n.id})-[:ABOUT]->(n))`)
		f.run(`MATCH (holder)-[link:HOLDS|HELD]->() SET link.note = holder.id + type(link) + link.percent`)
		thereAndBack := func(mode market.Mode, paths ...string) {
			before, load := f.dump(), graphdb.Load{Inputs: loadtest.Inputs(t, paths...), Rules: rules}
			load.Rules.Mode = mode
			stored, err := f.tryLoad(load)
			require.NoError(t, err)
			require.Positive(t, stored.Written)
			f.unload(paths...)
			neotest.RequireSameGraph(t, before, f.dump())
		}
		thereAndBack(market.Ask, paths[half:]...)
		f.load(loadtest.Inputs(t, paths[half:]...))
		for range 4 {
			thereAndBack(market.Merge, made.Contradict(t, rng, t.TempDir()))
			thereAndBack(market.Replace, made.Contradict(t, rng, t.TempDir()))
		}
		thereAndBack(market.Replace, markettest.New(rng).Deal(t, rng, t.TempDir())...)

		f.unload(paths...)
		require.EqualValues(t, 12, f.value("MATCH (n) WHERE NOT (n:Run OR n:Stakegraph OR n:KeptProperties) RETURN count(n) AS v"), "only the additions and their nodes stay")
		f.load(loadtest.Inputs(t, paths[:half]...))
		require.EqualValues(t, 0, f.value("MATCH (n:KeptProperties) RETURN count(n) AS v"))
		require.EqualValues(t, 0, f.value(`MATCH (holder)-[link:HOLDS|HELD]->()
			WHERE coalesce(link.note, '') <> holder.id + type(link) + link.percent RETURN count(link) AS v`))
	}
}

func TestAShorterReportNeedsAMode(t *testing.T) {
	f := newFixture(t)
	f.load(f.holdings(december, "x A", "y A", "w A", "x B"))
	f.run("MATCH (y {id: 'y'}), (a {id: 'A'}) SET y:Watched, y.note = 'mine' CREATE (y)-[:MET]->(a)")
	before := f.dump()
	const holders = "MATCH (h)-[:HOLDS]->({id: 'A'}) WITH h ORDER BY h.id RETURN collect(h.id) AS v"

	load := graphdb.Load{Inputs: f.holdings(december, "z A"), Rules: rules}
	_, err := f.tryLoad(load)
	require.ErrorContains(t, err, "--mode replace")
	neotest.RequireSameGraph(t, before, f.dump())

	for _, step := range []struct {
		mode market.Mode
		want []any
	}{{market.Merge, []any{"w", "x", "y", "z"}}, {market.Replace, []any{"z"}}} {
		load.Rules.Mode = step.mode
		_, err = f.tryLoad(load)
		require.NoError(t, err)
		require.Equal(t, step.want, f.value(holders))
	}
	require.EqualValues(t, 2, f.value("MATCH ()-[r:HELD]->() RETURN count(r) AS v"))
	require.Equal(t, "mine", f.value("MATCH (y:Watched)-[:MET]->() RETURN y.note AS v"))

	f.unload(load.Inputs[0].Source.ID)
	neotest.RequireSameGraph(t, before, f.dump())
}

func TestAResultThatLosesANodeIsOutOfDate(t *testing.T) {
	f := newFixture(t)
	f.load(f.holdings(december, "x A", "x B"))
	more, unrelated := f.holdings(december, "y C"), f.holdings(december, "z D")
	f.load(slices.Concat(more, unrelated))
	f.publish(grouping(december, 1, []string{"A", "B", "C"}), current)
	const fingerprint = "MATCH (n:Network) RETURN n.fingerprint AS v"

	f.unload(unrelated[0].Source.ID)
	require.Equal(t, "f", f.value(fingerprint))
	f.unload(more[0].Source.ID)
	require.EqualValues(t, 2, f.value("MATCH (s:Stock) RETURN count(s) AS v"))
	require.NotEqual(t, "f", f.value(fingerprint), "loading the file again would not bring the result's links back")
	caveat, err := f.Steadily(t.Context(), func() error { return nil })
	require.NoError(t, err)
	require.Contains(t, caveat, "removed since the last run of groups")
}

func TestANewDayOfPricesIsASmallWriteAndRebasesHistory(t *testing.T) {
	f := newFixture(t)
	f.load(f.file("history.csv", "date,AAA,BBB", "2023-12-28,10,7", "2024-01-02,12,7.5", "2024-01-03,14,8", "2024-01-04,16,9"))
	before := f.dump()
	split := f.file("today.csv", "date,AAA,BBB", "2024-01-02,6,7.5", "2024-01-03,7,8", "2024-01-04,8,9", "2024-01-05,9,10")
	require.Equal(t, 3, f.load(split), "two stocks and a source")
	require.Equal(t, []any{[]any{5.0}, []any{6.0, 7.0, 8.0, 9.0}}, f.value("MATCH ({id: 'AAA'})-->(p:Prices) WITH p ORDER BY p.year RETURN collect(p.closes) AS v"))
	f.unload("today.csv")
	neotest.RequireSameGraph(t, before, f.dump())
}

func TestEditsByHandAreMended(t *testing.T) {
	f := newFixture(t)
	six, corrected := f.sixStocks(), f.file("corrected.csv", "holder,stock,date,percent", "x,A,2024-12-31,12%")
	merge := graphdb.Load{Inputs: corrected, Rules: rules}
	merge.Rules.Mode = market.Merge
	f.load(six)
	want := f.dump()
	const edit = "MATCH (a {id: 'A'}), (x {id: 'x'})-[r:HOLDS]->(b {id: 'B'}) DETACH DELETE a SET r.percent = 99 CREATE (x)-[:HOLDS {stakegraph: true}]->(b)"
	f.run(edit)
	_, err := f.tryLoad(graphdb.Load{Rules: rules, Force: true})
	require.NoError(t, err)
	neotest.RequireSameGraph(t, want, f.dump())

	f.run(edit)
	_, err = f.tryLoad(merge)
	require.NoError(t, err, "a load that misses what it would change mends the graph unasked")
	f.unload("corrected.csv")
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

func TestAChangeThatIsCutOffIsFinishedOrDroppedWithoutItsFiles(t *testing.T) {
	f, inputs := newFixture(t), smallMarket(t)
	f.expected = "was cut off"
	first := f.file("issuers.csv", "stock,date,roa,cash,debt,only_here", "G0001,2020-12-31,1,2,3,4")
	var ids []string
	for _, input := range inputs {
		ids = append(ids, input.Source.ID)
	}
	const ledgerKeys = "MATCH (n:Stakegraph) WHERE n.key STARTS WITH 'ledger page' RETURN count(n) AS v"
	f.load(first)
	without, pagesWithout := f.dump(), f.value(ledgerKeys)
	f.load(inputs)
	with, pagesWith := f.dump(), f.value(ledgerKeys)

	outcomes := map[[2]bool]bool{}
	for _, batch := range suite.Size([]int{0, 4}, []int{0, 1, 2, 3, 4, 6}) {
		for _, unloading := range []bool{false, true} {
			neotest.Wipe(t, f.server)
			if f.load(first); unloading {
				f.load(inputs)
			}
			ctx, options := stoppingAt(t.Context(), batch, 500)
			require.ErrorIs(t, f.try(ctx, options, func(w *graphdb.Writer) (err error) {
				if unloading {
					_, err = w.Unload(ctx, ids, false, rules)
				} else {
					_, err = w.Load(ctx, graphdb.Load{Inputs: inputs, Rules: rules})
				}
				return err
			}), context.Canceled)
			caveat, err := f.Steadily(t.Context(), func() error { return nil })
			require.NoError(t, err)
			require.Contains(t, caveat, "did not finish")
			inventory, err := f.Inventory(t.Context())
			require.NoError(t, err)

			f.load(nil)
			loaded := inventory.Counts["holdings"] > 0
			if outcomes[[2]bool{unloading, loaded}] = true; loaded {
				neotest.RequireSameGraph(t, with, f.dump())
				require.Equal(t, pagesWith, f.value(ledgerKeys))
			} else {
				neotest.RequireSameGraph(t, without, f.dump())
				require.Equal(t, pagesWithout, f.value(ledgerKeys))
			}
		}
	}
	require.Len(t, outcomes, 4, "both were cut off on both sides of the switch")
}

func TestChangedRulesRebuildTheSnapshot(t *testing.T) {
	f := newFixture(t)
	f.load(f.holdings(september, "x A", "x B"))
	f.load(f.holdings(december, "y A"))
	const holds = "MATCH ()-[r:HOLDS]->() RETURN count(r) AS v"
	require.EqualValues(t, 2, f.value(holds), "the late filer stays")
	strict := rules
	strict.MaxAge, strict.Nominees = 30, []string{"y"}
	_, err := f.tryLoad(graphdb.Load{Rules: strict})
	require.NoError(t, err)
	require.EqualValues(t, 1, f.value(holds))
	require.Equal(t, "y", f.value("MATCH (h:Shareholder {nominee: true}) RETURN h.id AS v"))
}

func TestEachStockHoldsItsLatestReportWhicheverDateThatHas(t *testing.T) {
	f := newFixture(t)
	f.load(slices.Concat(f.holdings(september, "x A", "y A", "x B"), f.holdings(december, "x A", "z A", "z C")))
	const links = "MATCH (h)-[r:%s]->(s) WITH h.id + s.id + toString(r.asOf.month) AS link ORDER BY link RETURN collect(link) AS v"
	require.Equal(t, []any{"xA12", "xB9", "zA12", "zC12"}, f.value(fmt.Sprintf(links, "HOLDS")))
	require.Equal(t, []any{"xA12", "xA9", "xB9", "yA9", "zA12", "zC12"}, f.value(fmt.Sprintf(links, "HELD")))
}
