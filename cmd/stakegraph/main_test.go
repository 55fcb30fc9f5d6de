package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/internal/suite"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"stakegraph": main})
}

// TestScripts runs the end-to-end tests in testdata/script. Beside testscript's own commands they have:
//
//	database      use the empty shared server
//	realdata      set $REAL_DATA_DIR; without the data, skip the script, or fail in CI
//	exits N ARG...  run stakegraph and expect the exit code N
//
// A long script begins with "[!long] skip".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("JAVA_HOME", os.Getenv("JAVA_HOME"))
			cache, err := os.UserCacheDir()
			env.Setenv("XDG_CACHE_HOME", cache)
			return err
		},
		Condition: condition,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"database": useDatabase, "realdata": useRealData, "exits": expectExit},
	})
}

type testKey struct{}

// condition refuses a name that it does not know, which would otherwise skip a script in silence.
func condition(name string) (bool, error) {
	if name != "long" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return suite.IsLong(), nil
}

func useRealData(ts *testscript.TestScript, _ bool, _ []string) {
	t, _ := ts.Value(testKey{}).(testing.TB)
	ts.Setenv("REAL_DATA_DIR", realdata.Path(t, "."))
}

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
