package local

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"
)

// reserve is left free for a batch, a checkpoint or a recovery. Neo4j halts at the first write that fails.
const reserve = 32_000_000

// ErrDiskFull reports that the server's disk has too little room.
var ErrDiskFull = errors.New("the database's disk is too full")

// RequireRoom returns [ErrDiskFull] unless the server can write that many bytes and keep a reserve.
func (s Server) RequireRoom(bytes uint64) error { return s.home.requireRoom(bytes) }

func (h home) requireRoom(bytes uint64) error {
	folder, free, known := h.freeSpace()
	if !known || free >= bytes+reserve {
		return nil
	}
	return fmt.Errorf("%w: %s has %s free, and needs at least %s; make room and run the command again",
		ErrDiskFull, folder, humanize.Bytes(free), humanize.Bytes(bytes+reserve))
}

// freeSpace asks about the data folder first, since that may be a link to another disk.
func (h home) freeSpace() (folder string, free uint64, known bool) {
	for _, folder := range []string{h.path(dataDir), string(h)} {
		// Some network file systems report no size at all.
		if usage, err := disk.Usage(folder); err == nil && usage.Total > 0 {
			return folder, usage.Free, true
		}
	}
	return "", 0, false
}
