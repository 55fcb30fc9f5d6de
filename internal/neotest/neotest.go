// Package neotest gives tests a real Neo4j.
//
// Without Java or Maven a test that asks for one is skipped with the reason,
// or fails if the variable CI is set.
package neotest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/suite"
)

// Shared returns an empty database, with no index or constraint, that is the
// test's alone until it ends. All the test packages of a checkout take turns on
// one server, so a test must not call Shared twice, nor under a parent that did.
//
// STAKEGRAPH_TEST_NEO4J_URI and STAKEGRAPH_TEST_NEO4J_PASSWORD name another
// server to use, which must be empty the first time; it has no BrowserURL. NEO4J_URI is never read.
func Shared(t testing.TB) local.Server {
	t.Helper()
	dir := sharedDir(t)
	takeTurn(t, dir)
	server := local.Server{
		URI:      os.Getenv("STAKEGRAPH_TEST_NEO4J_URI"),
		Username: "neo4j",
		Password: os.Getenv("STAKEGRAPH_TEST_NEO4J_PASSWORD"),
	}
	if server.URI == "" {
		startReaper(t, dir, sharedIdleLimit)
		server = start(t, dir, local.Options{Heap: "2g"})
	} else {
		require.NoError(t, claim(t, dir, server))
	}
	Erase(t, server)
	return server
}

// claim refuses a database that was not empty when the tests first met it. It remembers the others in dir.
func claim(t testing.TB, dir string, server local.Server) error {
	t.Helper()
	record := filepath.Join(dir, fmt.Sprint("claimed-", Query(t, server, "CALL db.info() YIELD id", nil)[0]["id"]))
	if _, err := os.Stat(record); err == nil {
		return nil
	}
	if len(Query(t, server, "MATCH (n) RETURN 1 LIMIT 1", nil))+len(Query(t, server, "SHOW INDEXES WHERE type <> 'LOOKUP'", nil)) > 0 {
		return errors.New("the database at STAKEGRAPH_TEST_NEO4J_URI is not empty, and the tests would erase it")
	}
	return os.WriteFile(record, nil, 0o600)
}

// Private is a server that one test may kill, restart or misconfigure.
type Private struct {
	local.Server
	// Dir and Options start it again through local.Start.
	Dir     string
	Options local.Options
}

// Own starts a new server for the test alone. It costs several seconds: prefer Shared.
func Own(t testing.TB, opts local.Options) Private {
	t.Helper()
	if opts.Heap == "" {
		opts.Heap = "512m"
	}
	dir := Workspace(t)
	return Private{Server: start(t, dir, opts), Dir: dir, Options: opts}
}

// Workspace returns an empty folder. A server that the test starts in it is
// stopped when the test ends, even if the test's process is killed.
func Workspace(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	StopAfter(t, dir)
	return dir
}

// StopAfter sees to it that a server started in the workspace dir does not outlive the test.
func StopAfter(t testing.TB, dir string) {
	t.Helper()
	takeTurn(t, dir)
	startReaper(t, dir, 0)
	t.Cleanup(func() {
		_, err := local.Stop(context.Background(), dir)
		require.NoError(t, err)
	})
}

// RequireJava is for a test that has the command start a server.
func RequireJava(t testing.TB) {
	t.Helper()
	tuneJava(t)
	for _, program := range []string{"java", "mvn"} {
		if _, err := exec.LookPath(program); err != nil {
			suite.Missing(t, err)
		}
	}
}

// tuneJava turns off Java's optimising compiler in the servers that the quick suite starts. They are too
// short-lived to repay its work. The long suite runs Java as users do.
func tuneJava(t testing.TB) {
	t.Helper()
	const variable = "JDK_JAVA_OPTIONS"
	if !suite.IsLong() && os.Getenv(variable) == "" {
		require.NoError(t, os.Setenv(variable, "-XX:TieredStopAtLevel=1")) //nolint:usetesting // t.Setenv refuses parallel tests
	}
}

func start(t testing.TB, dir string, opts local.Options) local.Server {
	t.Helper()
	tuneJava(t)
	server, err := local.Start(t.Context(), dir, opts)
	if errors.Is(err, local.ErrNoJava) || errors.Is(err, local.ErrNoMaven) {
		suite.Missing(t, err)
	}
	require.NoError(t, err)
	return server
}

// sharedDir is named after the path of this source file, so each checkout has its own.
func sharedDir(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	_, source, _, _ := runtime.Caller(0)
	checkout := sha256.Sum256([]byte(source))
	return filepath.Join(cache, "stakegraph", "tests", fmt.Sprintf("%x", checkout[:6]))
}
