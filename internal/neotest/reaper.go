package neotest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/detach"
)

// No test knows that it is the last of a run, and a killed one cleans up
// nothing. So the test binary starts a copy of itself, the reaper, which stops
// a folder's server once no test has held that folder's turn for a while.
const (
	reaperArg       = "-neotest.reaper"
	turnLock        = "turn.lock"
	reaperLock      = "reaper.lock"
	sharedIdleLimit = 90 * time.Second
)

// The reaper must take over before the test binary's own main.
func init() {
	if len(os.Args) == 4 && os.Args[1] == reaperArg {
		idleLimit, _ := time.ParseDuration(os.Args[3])
		reap(os.Args[2], idleLimit)
		os.Exit(0)
	}
}

// takeTurn holds dir until the test ends, and dates the lock file with that moment.
func takeTurn(t testing.TB, dir string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(dir, 0o700))
	turn := flock.New(filepath.Join(dir, turnLock))
	require.NoError(t, turn.Lock())
	t.Cleanup(func() {
		_ = os.Chtimes(turn.Path(), time.Now(), time.Now())
		require.NoError(t, turn.Unlock())
	})
}

func startReaper(t testing.TB, dir string, idleLimit time.Duration) {
	t.Helper()
	binary, err := os.Executable()
	require.NoError(t, err)
	_, err = detach.Start(exec.Command(binary, reaperArg, dir, idleLimit.String()))
	require.NoError(t, err)
}

func reap(dir string, idleLimit time.Duration) {
	sole := flock.New(filepath.Join(dir, reaperLock))
	if first, _ := sole.TryLock(); !first {
		return
	}
	turn := flock.New(filepath.Join(dir, turnLock), flock.SetFlag(os.O_RDONLY))
	for {
		time.Sleep(time.Second)
		free, err := turn.TryLock()
		if err != nil {
			return // The test cleaned up, and its folder is gone.
		}
		if !free {
			continue
		}
		if lastTurn, err := os.Stat(turn.Path()); err != nil || time.Since(lastTurn.ModTime()) >= idleLimit {
			if _, err := local.Stop(context.Background(), dir); err == nil {
				_ = os.RemoveAll(filepath.Join(dir, "neo4j"))
			}
			// In this order, so that the test whose turn is next gets a reaper of its own.
			_ = sole.Unlock()
			_ = turn.Unlock()
			return
		}
		_ = turn.Unlock()
	}
}
