package graphdb_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
)

func TestWorkersTakeTurnsAndARetryWins(t *testing.T) {
	ctx, server := t.Context(), neotest.Shared(t)
	db, err := graphdb.Open(ctx, graphdb.Options{URI: server.URI, Username: server.Username, Password: server.Password})
	require.NoError(t, err)
	defer db.Close()
	options := graphdb.WriteOptions{Workflow: "backfill", Lease: time.Minute, Batch: 100, KeepRuns: 5}
	_, err = db.Write(ctx, options)
	require.NoError(t, err)
	owner, err := db.Write(ctx, options)
	require.NoError(t, err, "a workflow may begin again")
	worker := func() *graphdb.Writer { return db.Join(owner.Epoch(), options) }
	write := func(w *graphdb.Writer, mark int64) func() error {
		return func() error { return w.Remember(ctx, graphdb.ScheduleMemory{Reported: mark}) }
	}

	slow, retry, other := worker(), worker(), worker()
	err = slow.InTurn(ctx, "job", 1, func() error {
		require.NoError(t, write(slow, 1)())
		waiting, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, other.InTurn(waiting, "another job", 1, write(other, 9)), context.DeadlineExceeded)

		require.NoError(t, retry.Supersede(ctx, "job", 2))
		require.NoError(t, retry.InTurn(ctx, "job", 2, write(retry, 2)))
		return write(slow, 3)()
	})
	require.ErrorIs(t, err, graphdb.ErrBusy, "in the midst of its turn")
	require.ErrorIs(t, slow.InTurn(ctx, "job", 1, write(slow, 4)), graphdb.ErrBusy, "before its turn")

	require.NoError(t, owner.Finish(ctx, nil, nil))
	require.ErrorIs(t, other.InTurn(ctx, "another job", 1, write(other, 5)), graphdb.ErrBusy, "after the run")
	memory, err := db.ScheduleMemory(ctx)
	require.NoError(t, err)
	require.EqualValues(t, 2, memory.Reported)
	runs, err := db.Runs(ctx, 5)
	require.NoError(t, err)
	require.Len(t, runs, 1)
}
