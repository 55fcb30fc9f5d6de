package neotest

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/suite"
)

// Disk is the folder of a small file system that a test may fill.
type Disk string

// NewDisk mounts one until the test ends, which takes root.
func NewDisk(t testing.TB, bytes int) Disk {
	t.Helper()
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprint("size=", bytes)); err != nil {
		suite.Missing(t, fmt.Errorf("mounting a small disk: %w", err))
	}
	t.Cleanup(func() { require.NoError(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return Disk(dir)
}

// Fill takes all the room but some bytes, until Free.
func (d Disk) Fill(t testing.TB, leave int64) {
	t.Helper()
	ballast, err := os.Create(d.ballast())
	require.NoError(t, err)
	var size int64
	for block := make([]byte, 1<<20); err == nil; {
		var written int
		written, err = ballast.Write(block)
		size += int64(written)
	}
	require.ErrorIs(t, err, syscall.ENOSPC)
	require.NoError(t, ballast.Truncate(size-leave))
	require.NoError(t, ballast.Close())
}

// Free gives back what Fill took.
func (d Disk) Free(t testing.TB) {
	t.Helper()
	require.NoError(t, os.RemoveAll(d.ballast()))
}

func (d Disk) ballast() string { return filepath.Join(string(d), "ballast") }
