// Package loadtest reads and merges files for tests, with no database.
package loadtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// Inputs reads files.
func Inputs(t testing.TB, paths ...string) []*market.Input {
	t.Helper()
	files, err := loader.Read(t.Context(), paths, loader.Options{})
	require.NoError(t, err)
	return files.Inputs
}

// Change loads files into an empty ledger, under the default settings.
func Change(t testing.TB, paths ...string) *ledger.Change {
	t.Helper()
	change, err := ledger.New().Load(t.Context(), Inputs(t, paths...), ledger.Rules{SnapshotRules: config.Default().Holdings.Rules(), Now: time.Now()})
	require.NoError(t, err)
	return change
}

// Dataset returns the merged data of files.
func Dataset(t testing.TB, paths ...string) *market.Dataset {
	t.Helper()
	data, err := Change(t, paths...).Ledger.Pull(t.Context(), market.Selection{Kinds: market.Kinds(), To: market.Latest})
	require.NoError(t, err)
	return data
}
