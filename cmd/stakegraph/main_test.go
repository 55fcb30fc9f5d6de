package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/stakegraph/stakegraph/internal/neotest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stakegraph": main})
}

// TestScripts runs the end-to-end tests in testdata/script. Beside testscript's own commands they have:
//
//	database      use the empty shared server
//	exits N ARG...  run stakegraph and expect the exit code N
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("REAL_DATA_DIR", os.Getenv("REAL_DATA_DIR"))
			env.Setenv("JAVA_HOME", os.Getenv("JAVA_HOME"))
			cache, err := os.UserCacheDir()
			env.Setenv("XDG_CACHE_HOME", cache)
			return err
		},
		Condition: func(name string) (bool, error) { return name == "realdata" && os.Getenv("REAL_DATA_DIR") != "", nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"database": useDatabase, "exits": expectExit},
	})
}

type testKey struct{}

func useDatabase(ts *testscript.TestScript, _ bool, _ []string) {
	t, _ := ts.Value(testKey{}).(testing.TB)
	server := neotest.Shared(t)
	ts.Setenv("NEO4J_URI", server.URI)
	ts.Setenv("NEO4J_PASSWORD", server.Password)
}

func expectExit(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("stakegraph", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}
