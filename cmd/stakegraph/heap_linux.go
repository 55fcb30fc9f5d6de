package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// tuneHeap takes a quarter off a short run. It uses addresses and no memory, so it is left out where
// those are limited. The caller keeps the ballast alive, which spares a small heap from being
// collected at every few megabytes.
func tuneHeap() (ballast []byte) {
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY {
			return nil
		}
	}
	ballast = make([]byte, 32<<20)
	// Linux often gives huge pages only on request. The advice stays with the addresses, which the
	// heap uses again once they are collected.
	_ = unix.Madvise(make([]byte, 384<<20), unix.MADV_HUGEPAGE)
	runtime.GC()
	return ballast
}
