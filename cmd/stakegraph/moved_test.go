//go:build linux

package main

import (
	"context"
	"os"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

func TestAMovedWorkspaceKeepsItsServer(t *testing.T) {
	suite.Long(t)
	neotest.RequireJava(t)
	u := newUser(t).with("STAKEGRAPH_NEO4J_HEAP=512m", "JDK_JAVA_OPTIONS=-XX:TieredStopAtLevel=1")
	alive := func(pid int) bool {
		commandLine, _ := (&process.Process{Pid: int32(pid)}).Cmdline()
		return commandLine != ""
	}
	// start also checks that the graph has come along.
	start := func(name string) (pid int) {
		require.Contains(t, u.run("-C "+name+" query", "MATCH (n:Kept) RETURN n.name"), "Oak")
		return decode[local.Server](t, u.run("-C "+name+" db start --json")).PID
	}
	move := func(from, to string) { require.NoError(t, os.Rename(u.path(from), u.path(to))) }
	duplicate := func(from, to string) { require.NoError(t, os.CopyFS(u.path(to), os.DirFS(u.path(from)))) }
	// Under whichever name it was started.
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		t.Cleanup(func() { _, _ = local.Stop(context.Background(), u.path(name+"/.stakegraph")) })
	}

	u.run("-C a query --write", "CREATE (:Kept {name: 'Oak'})")
	first := start("a")
	move("a", "b")
	duplicate("b", "copy")
	require.Contains(t, u.run("-C copy db stop"), "not running")
	require.True(t, alive(first), "a copy has stopped the original's server")
	second := start("b")
	require.False(t, alive(first), "two servers have the same files")
	require.NoDirExists(t, u.path("a"))

	move("b", "c")
	duplicate("c", "b")
	_, claimed := local.Running(u.path("b/.stakegraph"))
	require.False(t, claimed, "a copy under the old name has claimed the server")
	require.Contains(t, u.run("-C c db stop"), "has stopped")
	require.False(t, alive(second))

	third := start("c")
	move("c", "d")
	require.Contains(t, u.run("-C c db stop"), "has stopped", "under the old name")
	require.False(t, alive(third))

	fourth := start("d")
	duplicate("d", "e") // as a move to another disk does
	require.NoError(t, os.RemoveAll(u.path("d")))
	start("e")
	require.False(t, alive(fourth))
}
