// Package realdata finds real market data for tests. It is licensed to others, so the project holds none.
package realdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns a file or folder under REAL_DATA_DIR, and skips the test where that is not set.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("REAL_DATA_DIR")
	if dir == "" {
		t.Skip("REAL_DATA_DIR is not set")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}
