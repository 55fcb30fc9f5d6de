package local

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

const homeFlag = "--home-dir="

// place says where a server's home is. Neo4j opens files by the path that it
// was told, but its working directory follows the folder when that is moved.
type place struct{ told, now string }

// placeOf reports false for a process that is not a Neo4j server.
func placeOf(pid int) (place, bool) {
	p := process.Process{Pid: int32(pid)}
	args, _ := p.CmdlineSlice()
	at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, homeFlag) })
	if at < 1 || !strings.HasPrefix(args[at-1], "org.neo4j.server.") {
		return place{}, false
	}
	told := strings.TrimPrefix(args[at], homeFlag)
	if now, err := p.Cwd(); err == nil && now != "" {
		return place{told, now}, true
	}
	return place{told, told}, true
}

func (p place) moved() bool { return !sameFolder(p.told, p.now) }

// deleted is how Linux shows a move to another disk, which copies the folder and removes it.
func (p place) deleted() bool { return strings.HasSuffix(p.now, " (deleted)") }

// owns reports whether pid is this home's server. The number alone would not
// do: after a reboot it may be anybody's, and a copied workspace carries it along.
func (h home) owns(pid int) bool {
	if pid <= 0 {
		return false
	}
	p, isServer := placeOf(pid)
	return isServer && sameFolder(p.now, string(h))
}

// servedBy reports whether pid is this home's server, and can still find its files.
func (h home) servedBy(pid int) bool {
	p, _ := placeOf(pid)
	return h.owns(pid) && !p.moved()
}

// killStrays ends the servers whose folder was moved to this home or away from it, and reports whether
// there was one. In an orderly shutdown they would write by the old path, to whatever is there now.
func (h home) killStrays(ctx context.Context, recorded int) (found bool, err error) {
	pids, err := process.PidsWithContext(ctx)
	if err != nil {
		return false, fmt.Errorf("listing processes: %w", err)
	}
	for _, pid := range pids {
		p, isServer := placeOf(int(pid))
		if !isServer || !p.moved() {
			continue
		}
		if sameFolder(p.now, string(h)) || sameFolder(p.told, string(h)) || int(pid) == recorded && p.deleted() {
			if err := kill(ctx, int(pid)); err != nil {
				return true, err
			}
			found = true
		}
	}
	return found, nil
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}
