package graphdb_test

import (
	"errors"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
)

func TestTwoLoadsAtOnceLeaveOneCopy(t *testing.T) {
	f := newFixture(t)
	var runs sync.WaitGroup
	var failures [2]error
	for i := range failures {
		own := fixtureOn(t, f.server)
		runs.Go(func() { _, failures[i] = own.tryLoad(graphdb.Load{Inputs: f.sixStocks(), Rules: rules}) })
	}
	runs.Wait()
	require.Contains(t, failures, nil)
	if err := errors.Join(failures[:]...); err != nil {
		require.ErrorIs(t, err, graphdb.ErrBusy)
	}
	require.EqualValues(t, 6, f.value("MATCH ()-[r:HELD]->() RETURN count(r) AS v"))
}

func TestAWriterThatLostItsLeaseWritesNothing(t *testing.T) {
	f := newFixture(t)
	sleeper, err := f.Write(t.Context(), writeOptions())
	require.NoError(t, err)
	_, err = f.Write(t.Context(), writeOptions())
	require.ErrorIs(t, err, graphdb.ErrBusy)

	neotest.Query(t, f.server, "MATCH (s:Stakegraph) SET s.leaseUntil = timestamp() - 1", nil)
	f.load(f.holdings(december, "x A"))
	want := f.dump()
	_, err = sleeper.Load(t.Context(), graphdb.Load{Inputs: f.sixStocks(), Rules: rules})
	require.ErrorIs(t, sleeper.Finish(t.Context(), err, nil), graphdb.ErrBusy)
	neotest.RequireSameGraph(t, want, f.dump())

	runs, err := f.Runs(t.Context(), 5)
	require.NoError(t, err)
	require.Equal(t, []string{"succeeded", "abandoned"}, []string{runs[0].Status, runs[1].Status})
}

func TestADeadHolderIsNotWaitedFor(t *testing.T) {
	f := newFixture(t)
	writer, err := f.Write(t.Context(), writeOptions())
	require.NoError(t, err)
	ended := exec.Command("go", "version")
	require.NoError(t, ended.Run())
	state, err := f.State(t.Context())
	require.NoError(t, err)
	neotest.Query(t, f.server, "MATCH (s:Stakegraph) SET s.leaseHolder = replace(s.leaseHolder, ':' + toString($ours), ':' + toString($dead))",
		map[string]any{"ours": state.Writer.PID, "dead": ended.Process.Pid})
	require.Positive(t, f.load(f.sixStocks()))
	require.ErrorIs(t, writer.Finish(t.Context(), nil, nil), graphdb.ErrBusy)
}

func TestOldRunsAreDropped(t *testing.T) {
	f, options := newFixture(t), writeOptions()
	options.KeepRuns = 2
	for _, options.Command = range []string{"a", "b", "c"} {
		require.Error(t, f.try(t.Context(), options, func(*graphdb.Writer) error { return errors.New("no luck") }))
	}
	runs, err := f.Runs(t.Context(), 5)
	require.NoError(t, err)
	require.Len(t, runs, 2)
	require.Equal(t, []string{"c", "failed", "no luck"}, []string{runs[0].Command, runs[0].Status, runs[0].Error})
}

func TestAReaderTriesAgainAfterAWrite(t *testing.T) {
	f := newFixture(t)
	f.load(f.holdings(september, "x A"))
	patient, err := graphdb.Open(t.Context(), graphdb.Options{URI: f.server.URI, Username: f.server.Username, Password: f.server.Password, Wait: time.Minute})
	require.NoError(t, err)
	defer patient.Close()
	readings := 0
	caveat, err := patient.Steadily(t.Context(), func() error {
		if readings++; readings == 1 {
			f.load(f.sixStocks())
		}
		return nil
	})
	require.NoError(t, err)
	require.Empty(t, caveat)
	require.Equal(t, 2, readings)
}

func TestANewerSchemaIsRefusedByName(t *testing.T) {
	f := newFixture(t)
	f.load(f.sixStocks())
	neotest.Query(t, f.server, "MATCH (s:Stakegraph) SET s.schemaVersion = 99", nil)
	_, err := f.Write(t.Context(), writeOptions())
	require.ErrorIs(t, err, graphdb.ErrUnavailable)
	require.ErrorContains(t, err, "schema version 99")
}
