package graphdb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// answers is all that a store says of its results.
func answers(t *testing.T, stored []result.Stored, err error, read func(job string, asOf market.Date) (*result.Result, error)) map[result.Stored]*result.Result {
	require.NoError(t, err)
	results := map[result.Stored]*result.Result{}
	for _, entry := range stored {
		results[entry], err = read(entry.Job, entry.AsOf)
		require.NoError(t, err)
	}
	return results
}

func TestABacklogAnswersAsTheDatabaseWill(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	type step struct {
		date      market.Date
		placement result.Placement
		groups    [][]string
	}
	small, large := [][]string{{"A", "B", "C"}, {"D", "E"}}, [][]string{{"D", "E", "F"}, {"A", "B"}}
	runs := [][]step{
		{{september, current, small}},
		{{december, lasting, large}, {september, past, small}},
		{{december, past, small}, {december + 1, current, small}},
		{{december + 2, current, large}},
		{},
	}
	f.load(f.sixStocks())
	for _, run := range runs {
		for _, s := range run {
			f.publish(grouping(s.date, 1, s.groups...), s.placement)
		}
	}
	want := f.dump()
	neotest.Wipe(t, f.server)

	for i, run := range runs {
		require.NoError(t, f.try(ctx, writeOptions(), func(w *graphdb.Writer) error {
			begin := w.Backlog
			if i == 0 {
				begin = graphdb.FirstBacklog
			}
			backlog, _, err := begin(ctx, graphdb.Load{Inputs: f.sixStocks(), Rules: rules})
			require.NoError(t, err)
			var writing errgroup.Group
			if i%2 == 1 { // otherwise nothing is written until the end
				writing.Go(func() error { return backlog.Write(ctx, w) })
			}
			for _, s := range run {
				require.NoError(t, backlog.Publish(ctx, grouping(s.date, 1, s.groups...), s.placement))
			}
			stored, err := backlog.Stored(ctx)
			promised := answers(t, stored, err, func(job string, asOf market.Date) (*result.Result, error) { return backlog.Result(ctx, job, asOf) })
			backlog.Close()
			require.NoError(t, writing.Wait())
			require.NoError(t, backlog.Write(ctx, w))

			stored, err = f.Stored(ctx)
			requireEqual(t, promised, answers(t, stored, err, func(job string, asOf market.Date) (*result.Result, error) { return f.Result(ctx, job, asOf) }))
			data, err := backlog.Pull(ctx, everything)
			require.NoError(t, err)
			require.Len(t, data.Holdings.Rows, 6)
			return nil
		}))
	}
	neotest.RequireSameGraph(t, want, f.dump())
	require.EqualValues(t, 2, f.value("MATCH (s:Stock {id: 'F'}) RETURN s.groupCommunity AS v"), "the largest community kept its number")
}

func TestAFirstBacklogRefusesADatabaseThatWasFilledMeanwhile(t *testing.T) {
	f := newFixture(t)
	backlog, _, err := graphdb.FirstBacklog(t.Context(), graphdb.Load{Inputs: f.holdings(december, "z A"), Rules: rules})
	require.NoError(t, err)
	backlog.Close()
	f.load(f.sixStocks())
	want := f.dump()
	require.ErrorIs(t, f.try(t.Context(), writeOptions(), func(w *graphdb.Writer) error { return backlog.Write(t.Context(), w) }), graphdb.ErrBusy)
	neotest.RequireSameGraph(t, want, f.dump())
}

func TestABacklogSaysWhenItNeedsTheDatabase(t *testing.T) {
	f := &fixture{t: t}
	begin := func(onWait func()) *graphdb.Backlog {
		backlog, _, err := graphdb.FirstBacklog(t.Context(), graphdb.Load{Inputs: f.sixStocks(), Rules: rules})
		require.NoError(t, err)
		backlog.OnWait = onWait
		return backlog
	}
	waits := 0
	short := begin(func() { waits++ })
	require.NoError(t, short.Publish(t.Context(), everyPart(), current))
	require.Zero(t, waits)
	short.Close()
	require.Equal(t, 1, waits)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	long, published := begin(cancel), 0
	for long.Publish(ctx, grouping(september+market.Date(published), 1, []string{"A", "B"}), past) == nil {
		published++
	}
	require.InDelta(t, 32, published, 1, "it says so when it is full")
}
