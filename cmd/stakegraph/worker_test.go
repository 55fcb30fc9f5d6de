//go:build unix

package main

import (
	"log/slog"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

// withTemporal starts a real Temporal server, and returns a user whose runs go there.
func withTemporal(u user) user {
	if _, err := exec.LookPath("temporal"); err != nil {
		suite.Missing(u.t, "Temporal's command line, temporal, is not installed")
	}
	address := freeAddress(u.t)
	host, port, _ := net.SplitHostPort(address)
	server := u.startProgram("temporal", "server", "start-dev", "--headless", "--ip", host, "--port", port)
	eventually(u.t, func() bool { return u.startProgram("temporal", "workflow", "count", "--address", address).wait() == 0 }, &server.stderr)
	return u.with("STAKEGRAPH_TEMPORAL_ADDRESS="+address, "TEMPORAL_ADDRESS="+address, "STAKEGRAPH_TEMPORAL_HEARTBEAT=3s", "STAKEGRAPH_NEO4J_LEASE=8s")
}

// checkBookmarks reads in Temporal's history of a run that each step was given the bookmarks of those that it reads.
func checkBookmarks(t *testing.T, u user, run *child) {
	_, rest, _ := strings.Cut(run.stderr.String(), "Temporal workflow ")
	type message struct {
		Step             enrich.Step
		After, Bookmarks []string
	}
	open := func(payloads *common.Payloads) message {
		return decode[message](t, string(payloads.GetPayloads()[0].GetData()))
	}
	names, written, checked := map[int64]string{}, map[string][]string{}, 0
	for events := u.temporal().GetWorkflowHistory(t.Context(), strings.Fields(rest)[0], "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(t, err)
		if done := event.GetActivityTaskCompletedEventAttributes(); names[done.GetScheduledEventId()] != "" {
			written[names[done.GetScheduledEventId()]] = open(done.GetResult()).Bookmarks
		}
		switch task := event.GetActivityTaskScheduledEventAttributes(); task.GetActivityType().GetName() {
		case "Begin":
			require.NotEmpty(t, open(task.GetInput()).After)
		case "Load":
			names[event.GetEventId()] = "Load"
		case "Compute":
			given := open(task.GetInput())
			names[event.GetEventId()] = given.Step.Ref().String()
			follows := []string{"Load"}
			for _, need := range given.Step.Needs() {
				follows, checked = append(follows, need.String()), checked+1
			}
			for _, name := range follows {
				require.NotEmpty(t, written[name], name)
				require.Subset(t, given.After, written[name], name)
			}
		}
	}
	require.Positive(t, checked)
}

// temporal connects to the server of [withTemporal].
func (u user) temporal() client.Client {
	at := slices.IndexFunc(u.env, func(variable string) bool { return strings.HasPrefix(variable, "STAKEGRAPH_TEMPORAL_ADDRESS=") })
	_, address, _ := strings.Cut(u.env[at], "=")
	server, err := client.DialContext(u.t.Context(), client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(u.t, err)
	u.t.Cleanup(server.Close)
	return server
}

func TestWorkers(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := withTemporal(newUser(t).on(server))
	u.run("generate in --quarters 8 --days 330 --priced 60 --stocks " + sized("120", "2000"))
	u.run("run in --all-dates")
	want := neotest.Dump(t, server)
	neotest.Wipe(t, server)
	u.run("load in")

	// One worker dies with the turn to publish, and half a result written.
	started := make(chan *child, 1)
	between := newRelay(t, server, "127.0.0.1:0", moment{40, true}, func() bool { return (<-started).Process.Kill() == nil })
	doomed, survivor := u.on(between.Server).start("worker"), u.with("STAKEGRAPH_SCHEDULE_INPUTS=in", "STAKEGRAPH_SCHEDULE_SETTLE=0s").start("worker")
	started <- doomed
	doomed.awaitLog(t, "working on", 1)
	survivor.awaitLog(t, "working on", 1)
	backfill := u.start("enrich --all-dates --engine temporal")
	require.Equal(t, -1, doomed.wait(), &doomed.stderr)
	require.Contains(t, u.fails(exitBusy, "enrich"), "in the Temporal run")
	require.Zero(t, backfill.wait(), "%s\n%s", &backfill.stderr, &survivor.stderr)
	neotest.RequireSameGraph(t, want, neotest.Dump(t, server))
	status := u.status()
	require.Nil(t, status.Running)
	require.Equal(t, "succeeded", status.Runs[0].Status)

	t.Run("only names and dates pass through", func(t *testing.T) {
		_, rest, _ := strings.Cut(backfill.stderr.String(), "Temporal workflow ")
		history := u.startProgram("temporal", "workflow", "show", "--detailed", "--workflow-id", strings.Fields(rest)[0])
		require.Zero(t, history.wait(), &history.stderr)
		require.Contains(t, history.stdout.String(), "holders at 2023-03-31")
		require.NotRegexp(t, `G0\d\d\d| Fund`, history.stdout.String())
	})

	t.Run("bookmarks are passed on", func(t *testing.T) { checkBookmarks(t, u, backfill) })

	reporting := u.start("run in --engine temporal --set log.level=debug")
	require.Zero(t, reporting.wait(), &reporting.stderr)
	require.Contains(t, reporting.stdout.String(), "holders (up to date)")
	_, afterwards, _ := strings.Cut(reporting.stderr.String(), "started the Temporal workflow")
	require.Contains(t, afterwards, "awaiting another connection's writes")
	require.Contains(t, u.fails(exitBadInput, "enrich --engine temporal --set svn.alpha=0.05"), "other settings")
	require.Contains(t, u.fails(exitBadInput, "enrich --engine temporal --as-of 2001-01-01"), "nothing is loaded")

	require.NoError(t, os.RemoveAll(u.path("stakegraph-out")))
	u.write("in/more.csv", "stock,name\nG9999,Latecomer\n")
	u.run("schedule --engine temporal --cron @daily")
	require.Contains(t, u.run("schedule --engine temporal", "--cron", "@every 2s"), "The next run is at")
	eventually(t, func() bool { _, err := os.Stat(u.path("stakegraph-out/report.html")); return err == nil }, &survivor.stderr)
	require.Contains(t, u.run("query find-company Latecomer"), "G9999")
	u.run("schedule --engine temporal --remove")
	require.Contains(t, u.fails(exitBadInput, "schedule --engine temporal --remove"), "no schedule")

	require.NoError(t, survivor.Process.Signal(syscall.SIGTERM))
	require.Zero(t, survivor.wait(), &survivor.stderr)
}

// Left to itself, the SDK sends no two heartbeats closer than four fifths of their timeout. A busy machine
// may delay some of ours, so this waits for a few in a row that are closer than half of it.
func TestWorkersSendHeartbeatsWellWithinTheTimeout(t *testing.T) {
	suite.Long(t)
	const timeout = 6 * time.Second
	server := neotest.Shared(t)
	u := withTemporal(newUser(t).on(server)).with("STAKEGRAPH_TEMPORAL_HEARTBEAT="+timeout.String(), "STAKEGRAPH_NEO4J_LEASE=20m")
	u.write("holdings.csv", "holder,stock,date,percent\nOak,AA,2024-12-31,60\n")
	u.run("load holdings.csv")
	// The first two commits take the lease and record the run. The third is held, to keep an activity going.
	reached, release := make(chan struct{}), make(chan struct{})
	between := newRelay(t, server, "127.0.0.1:0", moment{3, false}, func() bool { close(reached); <-release; return false })
	u.on(between.Server).start("worker")
	run := u.start("enrich --engine temporal")
	run.awaitLog(t, "Temporal workflow ", 1)
	<-reached
	_, rest, _ := strings.Cut(run.stderr.String(), "Temporal workflow ")
	temporal := u.temporal()
	var last time.Time
	inARow := 0
	eventually(t, func() bool {
		described, err := temporal.DescribeWorkflow(t.Context(), strings.Fields(rest)[0], "")
		require.NoError(t, err)
		for _, pending := range described.RawResponse.GetPendingActivities() {
			if beat := pending.GetLastHeartbeatTime().AsTime(); pending.GetActivityType().GetName() == "Hold" && beat.After(last) {
				if inARow++; beat.Sub(last) >= timeout/2 {
					inARow = 0
				}
				last = beat
			}
		}
		return inARow >= 3
	}, "heartbeats")
	close(release)
	require.Zero(t, run.wait(), &run.stderr)
}
