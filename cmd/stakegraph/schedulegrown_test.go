//go:build linux

package main

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

// put has a file appear whole, with its writer gone. That is all that a schedule sees of a writer on another machine.
func (u user) put(name, content string) {
	u.write(".staged", content)
	require.NoError(u.t, os.Rename(u.path(".staged"), u.path(name)))
}

func TestAFileWhoseWriterPausedEndsAsIfItHadComeWhole(t *testing.T) {
	suite.Long(t)
	// Each is cut at the bar.
	files := map[string]string{
		"in/amount.csv":  heldHeader + "Oak,QXB,2024-12-31,7\nElm,QXB,2024-12-31,12|50\n",
		"in/name.csv":    "stock,date,shares,holder\nRLT,2024-12-31,3,Oak\nRLT,2024-12-31,4,Ash| Partners\n",
		"in/classes.csv": heldHeader + "Oak,VNE,2024-12-31,7\n|Oak,VNE,2024-12-31,2\n",
		"in/report.csv":  heldHeader + "Oak,TMB,2024-12-31,5\n|Elm,TMB,2024-12-31,6\n",
		"in/prices.csv":  "date,TMB,QXB\n2024-12-27,10,20\n2024-12-30,11,2|1\n2024-12-31,12,22\n",
	}
	for name, mode := range map[string]string{"no mode": "", "merge": " --mode merge", "replace": " --mode replace"} {
		t.Run(name, func(t *testing.T) {
			server, address := neotest.Shared(t), freeAddress(t)
			u := newUser(t).on(server).with("STAKEGRAPH_SCHEDULE_SETTLE=0s")
			u.write("stored.csv", heldHeader+"Elm,TMB,2024-12-31,6\nOak,TMB,2024-12-31,5\n")
			for name, content := range files {
				u.write(name, strings.Replace(content, "|", "", 1))
			}
			u.run("load stored.csv")
			u.run("run in" + mode)
			want := neotest.Dump(t, server)
			neotest.Wipe(t, server)

			u.run("load stored.csv")
			for name, content := range files {
				u.write(name, content[:strings.Index(content, "|")])
			}
			p := u.start("schedule in --listen "+address+mode, "--cron", "@every 1s")
			p.awaitLog(t, "nothing is stale", 1)
			require.Len(t, neotest.Query(t, server, "MATCH (:Shareholder {name: 'Ash'})-[r:HOLDS]->() RETURN r", nil), 1, "the cut files are loaded")
			for name, content := range files {
				u.put(name, strings.Replace(content, "|", "", 1))
			}
			p.awaitLog(t, "nothing is stale", strings.Count(p.stderr.String(), "nothing is stale")+2) // one may have been under way
			awaitHealth(t, address, http.StatusOK, "ok")
			neotest.RequireSameGraph(t, want, neotest.Dump(t, server))
			require.NotContains(t, p.stderr.String(), "ERR")
		})
	}
}

func TestOnlyAFileThatGrewAndIsAcceptedTakesThePlaceOfAnother(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := newUser(t).on(server).with("STAKEGRAPH_SCHEDULE_SETTLE=0s")
	sources := func() any {
		return neotest.Query(t, server, "MATCH (s:Source) WITH s.rows AS rows ORDER BY rows RETURN collect(rows) AS rows", nil)[0]["rows"]
	}
	const first = heldHeader + "Oak,TMB,2024-03-31,5\n"
	u.write("in/today.csv", first)
	p := u.start("schedule in --listen=", "--cron", "@every 1s")
	p.awaitLog(t, "new or changed files", 1)

	u.put("in/today.csv", first+"Oak,TMB,2099-06-30,6\n")
	p.awaitLog(t, "files set aside", 1)
	require.Equal(t, []any{int64(1)}, sources(), "what was loaded stays while the rest is refused")

	u.put("in/today.csv", first+"Oak,TMB,2024-06-30,6\n")
	p.awaitLog(t, "new or changed files", 2)
	require.Equal(t, []any{int64(2)}, sources())

	u.put("in/today.csv", heldHeader+"Oak,TMB,2024-09-30,7\nElm,TMB,2024-09-30,1\nAsh,TMB,2024-09-30,2\n")
	p.awaitLog(t, "new or changed files", 3)
	require.Equal(t, []any{int64(2), int64(3)}, sources(), "a longer file with other rows is added")

	u.put("in/today.csv", first)
	p.awaitLog(t, "new or changed files", 4)
	require.NotContains(t, p.stderr.String(), "was unloaded", "only what a person unloads is kept out")
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	require.Zero(t, p.wait(), &p.stderr)
}
