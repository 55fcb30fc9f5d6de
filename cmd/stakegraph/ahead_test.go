//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/report"
)

func TestTheReportDoesNotWaitForTheDatabase(t *testing.T) {
	server := neotest.Shared(t)
	u := newUser(t).on(server)
	u.write("holdings.csv", "holder,stock,date,percent\nOak,AA,2024-12-31,60\nElm,AA,2024-12-31,5\nElm,BB,2024-12-31,30\n")
	const line = "run --jobs ownership,control holdings.csv"
	counter := newRelay(t, server, "127.0.0.1:0", moment{}, nil)
	printed := decode[report.Overview](t, u.on(counter.Server).run(line+" --json --out first"))
	require.Equal(t, printed, decode[report.Overview](t, u.read("first/summary.json")))
	require.Positive(t, printed.Seconds["publish"])
	want := neotest.Dump(t, server)
	neotest.Erase(t, server)

	// The last job's last commit is held back until the report is there, and then lost.
	reached, release := make(chan struct{}), make(chan struct{})
	between := newRelay(t, server, "127.0.0.1:0", moment{counter.commits.Load() - 1, false}, func() bool { close(reached); <-release; return true })
	p := u.on(between.Server).start(line)
	<-reached
	eventually(t, func() bool {
		_, err := os.Stat(u.path("stakegraph-out/summary.json"))
		return err == nil
	}, "the report")
	close(release)
	require.Equal(t, exitNoDatabase, p.wait(), &p.stderr)
	require.Contains(t, p.stdout.String(), "Report: ")
	require.NotContains(t, p.stdout.String(), "Explore: ")
	require.Contains(t, p.stderr.String(), "the report is ahead of the database")

	u.run("run --jobs ownership,control")
	neotest.RequireSameGraph(t, want, neotest.Dump(t, server))
}

func TestAFirstRunWithMoreResultsThanCanWaitStartsItsServer(t *testing.T) {
	suite.Long(t)
	neotest.RequireJava(t)
	u := newUser(t)
	t.Cleanup(func() { _, _ = local.Stop(context.Background(), u.path(".stakegraph")) })
	rows := "holder,stock,date,percent\n"
	for year := 1985; year < 2025; year++ {
		rows += fmt.Sprintf("Oak,AA,%d-12-31,60\nElm,AA,%[1]d-12-31,5\n", year)
	}
	u.write("holdings.csv", rows)
	u.run("run --jobs ownership --all-dates holdings.csv")
	require.Equal(t, "dates\n40\n", u.run("query --format csv", "MATCH (n:Network {name: 'ownership'}) RETURN count(n) AS dates"))
}
