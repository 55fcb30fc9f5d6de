package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages has the start of the heap backed by huge pages where Linux gives them only on request.
// Page faults are otherwise a quarter of a short run. The advice stays with the addresses, which the
// heap uses again once they are collected; until then they take no memory.
func preferHugePages() {
	_ = unix.Madvise(make([]byte, 384<<20), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
