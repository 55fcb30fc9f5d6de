// Package suite decides which tests run. "go test ./..." runs the quick ones, and STAKEGRAPH_TEST_LONG=1 adds the long ones.
package suite

import (
	"os"
	"testing"
)

// IsLong reports whether the long tests were asked for.
func IsLong() bool { return os.Getenv("STAKEGRAPH_TEST_LONG") == "1" }

// Long marks a test as long: it is skipped unless the long tests were asked for.
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("a long test: set STAKEGRAPH_TEST_LONG=1")
	}
}

// Size returns how much a test should do: the first value, or the second if the long tests were asked for.
func Size[T any](quick, long T) T {
	if IsLong() {
		return long
	}
	return quick
}

// Missing skips a test for want of a program or of data. In CI nothing may be missing, so there the test fails.
func Missing(t testing.TB, reason any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
