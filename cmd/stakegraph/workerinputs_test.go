//go:build linux

package main

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

func TestWorkersWithoutTheInputsLeaveThemToOthers(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := withTemporal(newUser(t).on(server)).with("STAKEGRAPH_SCHEDULE_INPUTS=in", "STAKEGRAPH_SCHEDULE_SETTLE=0s", "STAKEGRAPH_SCHEDULE_RETRY=1s")
	elsewhere := func() user { return user{t, t.TempDir(), u.env} }
	stop := func(worker *child) {
		require.NoError(t, worker.Process.Signal(syscall.SIGTERM))
		require.Zero(t, worker.wait(), &worker.stderr)
	}
	// awaitRun waits for a run that begins after a time to end so.
	awaitRun := func(after time.Time, worker *child, status, reason string) {
		t.Helper()
		eventually(t, func() bool {
			return slices.ContainsFunc(u.status().Runs, func(run graphdb.Run) bool {
				return run.StartedAt.After(after) && run.Status == status && strings.Contains(run.Error, reason)
			})
		}, &worker.stderr)
	}
	awaitHolders := func(worker *child, names ...any) {
		t.Helper()
		eventually(t, func() bool {
			found := neotest.Query(t, server, "MATCH (h:Shareholder) WITH h.name AS name ORDER BY name RETURN collect(name) AS names", nil)
			return slices.Equal(names, found[0]["names"].([]any))
		}, &worker.stderr)
		awaitRun(time.Now(), worker, "succeeded", "")
	}
	u.write("in/holdings.csv", heldHeader+"Oak,TMB,2024-06-30,5\n")
	u.run("schedule --engine temporal", "--cron", "@every 2s")

	// From the first run on, it is no success to have no inputs, or no such folder.
	for reason, blind := range map[string]user{"has no schedule.inputs": elsewhere().with("STAKEGRAPH_SCHEDULE_INPUTS="), "no such file": elsewhere()} {
		worker := blind.start("worker")
		awaitRun(time.Time{}, worker, "failed", reason)
		stop(worker)
	}
	require.False(t, slices.ContainsFunc(u.status().Runs, func(run graphdb.Run) bool { return run.Status == "succeeded" }))

	first := u.start("worker")
	awaitHolders(first, "Oak")
	stop(first)

	// A folder of the same name has other files.
	other := elsewhere()
	other.write("in/holdings.csv", heldHeader+"Stray,QXB,2024-06-30,1\n")
	stray := other.start("worker")
	for range 2 { // the second is Temporal's retry of the first
		awaitRun(time.Now(), stray, "failed", "none of the files that were loaded")
	}

	// The first worker is known again after a restart, though all its files are new.
	require.NoError(t, os.Remove(u.path("in/holdings.csv")))
	u.write("in/later.csv", heldHeader+"Elm,TMB,2024-09-30,5\n")
	first = u.start("worker")
	awaitHolders(first, "Elm", "Oak")
	stop(first)

	// One that shares the folder takes over, wherever it has it.
	sharing := elsewhere()
	require.NoError(t, os.Symlink(u.path("in"), sharing.path("in")))
	u.write("in/last.csv", heldHeader+"Ash,TMB,2024-12-31,5\n")
	second := sharing.start("worker")
	awaitHolders(second, "Ash", "Elm", "Oak")
	stop(second)
	require.NoDirExists(t, other.path("stakegraph-out"))

	// The inputs move.
	u.run("schedule --engine temporal --remove")
	u.run("schedule --engine temporal", "--cron", "@every 2s")
	awaitHolders(stray, "Ash", "Elm", "Oak", "Stray")
}
