//go:build linux

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

const heldHeader = "holder,stock,date,shares\n"

func TestScheduleSetsBadFilesAside(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	checkSettingAside(newUser(t).on(server), server, func(u user, address string) *child {
		return u.start("schedule --listen "+address, "--cron", "@every 1s")
	})
}

// checkSettingAside takes a schedule through bad files of every kind. Start returns the process that loads them.
func checkSettingAside(u user, server local.Server, start func(u user, address string) *child) {
	t, address := u.t, freeAddress(u.t)
	u = u.with("STAKEGRAPH_SCHEDULE_INPUTS=in", "STAKEGRAPH_SCHEDULE_OUT=in/results", "STAKEGRAPH_SCHEDULE_SETTLE=0s")
	u.write("stored.csv", heldHeader+"Oak,TMB,2022-06-30,5\n")
	u.run("load stored.csv")
	bad := map[string]string{
		"in/a-word.csv": heldHeader + "Oak,QXB,2022-09-30,many\n", "in/broken.zip": "PK", "in/unknown.csv": "x,y\nup,down\n",
		"in/contradicts.csv": heldHeader + "Oak,TMB,2022-06-30,6\n", "in/future.csv": heldHeader + "Oak,TMB,2099-09-30,5\n",
		"in/good2.csv":         heldHeader + "Elm,TMB,2022-09-30,8\nAsh,TMB,2022-09-30,1\n",
		"in/q3/SUBMISSION.tsv": "ACCESSION_NUMBER\tFILING_DATE\tSUBMISSIONTYPE\tCIK\tPERIODOFREPORT\n1\t14-NOV-2022\t13F-HR\t42\t30-SEP-2022\n",
		"in/q3/COVERPAGE.tsv":  "ACCESSION_NUMBER\tAMENDMENTNO\tAMENDMENTTYPE\tFILINGMANAGER_NAME\n1\t\t\tFir Partners\n",
	}
	for name, content := range bad {
		u.write(name, content)
	}
	u.write("in/good.csv", heldHeader+"Elm,TMB,2022-09-30,7\n")
	u.write("in/more.csv", heldHeader+"Ash,TMB,2022-09-30,1\n") // the same report, so these two load only together
	require.NoError(t, os.Symlink("nowhere", u.path("in/link.csv")))
	require.NoError(t, syscall.Mkfifo(u.path("in/pipe.csv"), 0o600))

	p := start(u, address)
	await := func(aside, sources string) {
		t.Helper()
		var found transcript
		eventually(t, func() bool {
			var isAside, isLoaded []string
			for _, entry := range u.status().SetAside {
				isAside = append(isAside, strings.TrimSuffix(filepath.Base(entry.Files[0]), ".csv"))
			}
			for _, row := range neotest.Query(t, server, "MATCH (s:Source) RETURN s.file AS file", nil) {
				isLoaded = append(isLoaded, strings.TrimSuffix(filepath.Base(row["file"].(string)), ".csv"))
			}
			slices.Sort(isLoaded)
			now := strings.Join(isAside, " ") + " | " + strings.Join(isLoaded, " ")
			if !strings.HasSuffix(found.String(), now+"\n") {
				_, _ = found.Write([]byte(now + "\n"))
			}
			return now == aside+" | "+sources
		}, []any{&found, &p.stderr})
	}
	// awaitRun waits for a run that begins after now to succeed.
	awaitRun := func() {
		t.Helper()
		last := u.status().Runs[0].StartedAt
		eventually(t, func() bool {
			return slices.ContainsFunc(u.status().Runs, func(run graphdb.Run) bool { return run.StartedAt.After(last) && run.Status == "succeeded" })
		}, &p.stderr)
	}
	// between gets a command in between two runs.
	between := func(line string) {
		t.Helper()
		eventually(t, func() bool {
			command := u.start(line)
			require.Contains(t, []int{0, exitBusy}, command.wait(), &command.stderr)
			return command.wait() == 0
		}, line)
	}

	await("a-word broken.zip contradicts future good2 link pipe COVERPAGE.tsv unknown", "good more stored")
	awaitHealth(t, address, http.StatusServiceUnavailable, "files set aside: 9")
	awaitRun()
	require.FileExists(t, u.path("in/results/stocks.csv"))
	status := u.run("status")
	for _, place := range []string{"a-word.csv:2", "contradicts.csv:2", "future.csv:2", "good2.csv:2", "q3:"} {
		require.Contains(t, status, place)
		require.Equal(t, 1, strings.Count(p.stderr.String(), place), "%s is logged once: %s", place, &p.stderr)
	}
	require.NotContains(t, p.stderr.String(), "ERR")
	for name, content := range bad {
		require.Equal(t, content, u.read(name))
	}

	// A file is mended, a set becomes whole, and what a file contradicted is taken back.
	u.write("in/a-word.csv", heldHeader+"Oak,QXB,2022-09-30,3\n")
	u.write("in/q3/INFOTABLE.tsv", "ACCESSION_NUMBER\tNAMEOFISSUER\tCUSIP\tVALUE\tSSHPRNAMT\tSSHPRNAMTTYPE\tPUTCALL\n1\tAlder\t00000A101\t5\t1\tSH\t\n")
	for _, name := range []string{"broken.zip", "future.csv", "link.csv", "pipe.csv", "unknown.csv"} {
		require.NoError(t, os.Remove(u.path("in/"+name)))
	}
	between("unload stored.csv more.csv")
	await("good2", "INFOTABLE.tsv a-word contradicts good")

	// What was unloaded stays out, though it comes again under its own name and another.
	u.write("in/more.csv", u.read("in/more.csv"))
	u.write("in/renamed.csv", u.read("in/more.csv"))
	p.awaitLog(t, "more.csv was unloaded", 1)
	p.awaitLog(t, "renamed.csv was unloaded", 1)
	await("good2", "INFOTABLE.tsv a-word contradicts good")

	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	require.Zero(t, p.wait(), &p.stderr)
	p = start(u.with("STAKEGRAPH_LOAD_MODE=merge"), address)
	await("", "INFOTABLE.tsv a-word contradicts good good2")
	awaitHealth(t, address, http.StatusOK, "ok")
}
