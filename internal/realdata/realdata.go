// Package realdata finds real market data for tests. It is licensed to others, so the project holds none.
package realdata

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stakegraph/stakegraph/internal/suite"
)

// Path returns a file or folder under REAL_DATA_DIR. Where that is not set the test is skipped, or fails in CI.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("REAL_DATA_DIR")
	if dir == "" {
		suite.Missing(t, "REAL_DATA_DIR is not set")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
