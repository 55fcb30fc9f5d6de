//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

var full = flag.Bool("full", false, "run the fault and endurance tests at their whole size")

func sized[T any](short, whole T) T {
	if *full {
		return whole
	}
	return short
}

// seesaw replaces one market by another and back, so that every run has much to write.
type seesaw struct {
	user
	server  local.Server
	side    int
	graphs  [2][]string       // after an undisturbed run
	totals  [2]map[string]any // the answers to totalsQuery
	commits int64             // of an undisturbed run
}

// totalsQuery has a column for each thing that is written as a whole.
const totalsQuery = `RETURN
	COLLECT { MATCH ()-[r:HOLDS]->() RETURN sum(toInteger(r.shares)) } AS holdings,
	COLLECT { MATCH (n) WHERE n:Stock OR n:Shareholder RETURN sum(toInteger(1e12 * n.ownershipPageRank ^ 2)) } AS ownership,
	COLLECT { MATCH ()-[r:CORRELATED_WITH]->() RETURN sum(toInteger(1e6 * r.correlation)) } AS correlation`

func newSeesaw(t *testing.T, server local.Server) *seesaw {
	s := &seesaw{user: newUser(t).on(server).with("STAKEGRAPH_NEO4J_BATCH=700"), server: server}
	for side := range 2 {
		s.run(fmt.Sprintf("generate %d --seed %d --stocks 100 --priced 100 --quarters 1 --days 300 --issuers=false", side, side+1))
	}
	s.run(s.line())
	for range 2 {
		s.side = 1 - s.side
		counter := newRelay(t, server, "127.0.0.1:0", moment{}, nil)
		s.on(counter.Server).run(s.line())
		s.graphs[s.side], s.commits = neotest.Dump(t, server), counter.commits.Load()
		s.totals[s.side] = decode[[]map[string]any](t, s.run("query --json", totalsQuery))[0]
	}
	for name, total := range s.totals[0] {
		require.NotEqual(t, total, s.totals[1][name], name)
	}
	return s
}

func (s *seesaw) line() string {
	return fmt.Sprint("run --mode replace --jobs ownership,control,correlation ", s.side)
}

// suffer runs a fault on the way to the other market while an analyst keeps asking, and then expects the next run to mend everything.
func (s *seesaw) suffer(t *testing.T, name string, fault func(user)) {
	t.Run(name, func(t *testing.T) {
		s.t, s.side = t, 1-s.side
		stop := s.keepAsking()
		defer stop()
		fault(s.user)
		s.run(s.line())
		neotest.RequireSameGraph(t, s.graphs[s.side], neotest.Dump(t, s.server))
	})
}

func (s *seesaw) keepAsking() (stop func()) {
	done := make(chan struct{})
	var asking sync.WaitGroup
	asking.Go(func() {
		for {
			// With no patience, it reads in the midst of writes.
			p := s.with("STAKEGRAPH_NEO4J_WAIT=0s").start("query --json", totalsQuery)
			if p.wait() == 0 && !strings.Contains(p.stderr.String(), "may mix two results") {
				for name, total := range decode[[]map[string]any](s.t, p.stdout.String())[0] {
					assert.Contains(s.t, []any{s.totals[0][name], s.totals[1][name]}, total, "%s is a mix", name)
				}
			}
			select {
			case <-done:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	return func() { close(done); asking.Wait() }
}

// strike starts a run, and hands it to a function at a moment.
func (s *seesaw) strike(u user, at moment, blow func(*child) (cut bool)) *child {
	started := make(chan *child, 1)
	between := newRelay(u.t, s.server, "127.0.0.1:0", at, func() bool { return blow(<-started) })
	p := u.on(between.Server).start(s.line())
	started <- p
	return p
}

func TestFaultsOfTheWriter(t *testing.T) {
	suite.Long(t)
	s := newSeesaw(t, neotest.Shared(t))
	random := rand.New(rand.NewPCG(9, 9))
	for _, commit := range random.Perm(int(s.commits) - 3)[:sized(4, 20)] {
		at := moment{int64(commit) + 1, random.IntN(2) == 1}
		s.suffer(t, fmt.Sprint("kill -9 at ", at), func(u user) {
			require.Equal(u.t, -1, s.strike(u, at, func(p *child) bool { return p.Process.Kill() == nil }).wait())
		})
	}
	for _, at := range []moment{{5, true}, {s.commits - 8, true}, {5, false}}[:sized(1, 3)] {
		s.suffer(t, fmt.Sprint("connection cut at ", at), func(u user) {
			p := s.strike(u, at, func(*child) bool { return true })
			require.Equal(u.t, exitNoDatabase, p.wait(), &p.stderr)
		})
	}
	s.suffer(t, "paused past its lease", func(u user) {
		paused := make(chan struct{})
		sleeper := s.strike(u.with("STAKEGRAPH_NEO4J_LEASE=3s"), moment{5, true}, func(p *child) bool {
			assert.NoError(u.t, p.Process.Signal(syscall.SIGSTOP))
			close(paused)
			return false
		})
		<-paused
		eventually(u.t, func() bool { return u.start(s.line()).wait() == 0 }, "the lease to pass")
		generation := u.run("query", "MATCH (s:Stakegraph {key: 'state'}) RETURN s.generation")
		require.NoError(u.t, sleeper.Process.Signal(syscall.SIGCONT))
		require.Equal(u.t, exitBusy, sleeper.wait(), &sleeper.stderr)
		require.Equal(u.t, generation, u.run("query", "MATCH (s:Stakegraph {key: 'state'}) RETURN s.generation"))
		neotest.RequireSameGraph(u.t, s.graphs[s.side], neotest.Dump(u.t, s.server))
	})
	s.suffer(t, "two runs at once", func(u user) {
		first, second := u.start(s.line()), u.start(s.line())
		require.Contains(u.t, []int{0, exitBusy}, first.wait()+second.wait(), "%s\n%s", &first.stderr, &second.stderr)
	})
	s.suffer(t, "interrupted", func(u user) {
		p := s.strike(u, moment{5, false}, func(p *child) bool { return p.Process.Signal(syscall.SIGTERM) != nil })
		require.Equal(u.t, exitInterrupted, p.wait(), &p.stderr)
		require.Equal(u.t, "interrupted", u.status().Runs[0].Status)
	})
	s.suffer(t, "a full disk", func(u user) {
		before := u.read("stakegraph-out/report.html")
		p := u.startProgram("sh", "-c", "ulimit -f 64; exec stakegraph "+s.line())
		require.Equal(u.t, exitFailure, p.wait())
		require.Contains(u.t, p.stderr.String(), "cannot write stakegraph-out/")
		require.Equal(u.t, before, u.read("stakegraph-out/report.html"))
	})
}

// The first commit of a first load is that of the schema, and until then Neo4j lets nobody read its labels.
func TestReadersGiveUpOnAFirstLoadThatStalls(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := newUser(t).on(server)
	u.write("holdings.csv", "holder,stock,date,percent\nOak,AA,2024-12-31,60\n")
	reached, release := make(chan struct{}), make(chan struct{})
	between := newRelay(t, server, "127.0.0.1:0", moment{1, false}, func() bool { close(reached); <-release; return false })
	stalled := u.on(between.Server).start("load holdings.csv")
	<-reached
	for _, p := range []*child{u.start("status"), u.start("query owners AA"), u.start("load holdings.csv")} {
		require.Equal(t, exitNoDatabase, p.wait(), "%s: %s", p.Args, &p.stderr)
		require.Contains(t, p.stderr.String(), "creating indexes or constraints")
	}
	close(release)
	require.Zero(t, stalled.wait(), &stalled.stderr)
	require.Contains(t, u.run("query owners AA"), "Oak")
}

func TestFaultsOfTheServer(t *testing.T) {
	suite.Long(t)
	server := neotest.Own(t, local.Options{Heap: "256m"})
	s := newSeesaw(t, server.Server)
	for _, at := range []moment{{5, true}, {s.commits - 8, true}}[:sized(1, 2)] {
		s.suffer(t, fmt.Sprint("kill -9 at ", at), func(u user) {
			process, err := os.FindProcess(s.server.PID)
			require.NoError(u.t, err)
			p := s.strike(u, at, func(*child) bool { return process.Kill() != nil })
			require.Equal(u.t, exitNoDatabase, p.wait(), &p.stderr)
			eventually(u.t, func() bool { _, running := local.Running(server.Dir); return !running }, "the server to end")
			restarted, err := local.Start(u.t.Context(), server.Dir, server.Options)
			require.NoError(u.t, err)
			s.server.PID = restarted.PID
		})
	}

	t.Run("a heap too small for one transaction", func(t *testing.T) {
		neotest.Wipe(t, server.Server)
		u, stocks := newUser(t).on(server.Server), sized(500, 1414)
		for round := range sized(1, 2) {
			var edges strings.Builder
			edges.WriteString("stock_a,stock_b,correlation\n")
			for a := range stocks {
				for b := range a {
					fmt.Fprintf(&edges, "R%dS%d,R%dS%d,0.5\n", round, a, round, b)
				}
			}
			u.write("edges.csv", edges.String())
			u.run("run --mode replace --jobs correlation edges.csv")
			found := neotest.Query(t, server.Server, `MATCH (s)-[:CORRELATED_WITH]->() RETURN left(s.id, 2) AS round, count(*) AS links`, nil)
			require.Equal(t, []map[string]any{{"round": fmt.Sprint("R", round), "links": int64(stocks * (stocks - 1) / 2)}}, found)
		}
	})
}
