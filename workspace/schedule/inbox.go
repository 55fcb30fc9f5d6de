package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
)

// retryAfter is for the faults that pass unseen: a date stops being in the future, or a disk comes back.
const retryAfter = time.Hour

// Inbox sorts the watched files by what a run should do with them, and keeps track of what became of them.
// It deals in sets of files that can only be read together; most sets have one file.
type Inbox struct {
	Ready   [][]string // new, changed or worth another try, and no longer being written
	Waiting []string   // new or changed, and perhaps still being written

	before        graphdb.ScheduleMemory
	circumstances string
	stamps        map[string]string           // of every file, as it was found
	loaded        map[string]string           // of those that are loaded, as they were then
	aside, former map[string]graphdb.SetAside // now and after the last run, by the set's first file
}

// Sort finds the sets that have changed since the last run. One that was set aside is also tried again when the
// circumstances differ, which stand for all else that decides whether a file is accepted. A set is ready once its
// files have been left alone for as long as settle and, where the system can tell, nothing has them open for writing.
func Sort(sets [][]string, memory graphdb.ScheduleMemory, circumstances string, settle time.Duration) *Inbox {
	i := &Inbox{
		before: memory, circumstances: circumstances, stamps: map[string]string{}, loaded: map[string]string{},
		aside: map[string]graphdb.SetAside{}, former: map[string]graphdb.SetAside{},
	}
	for _, entry := range memory.SetAside {
		i.former[entry.Files[0]] = entry
	}
	for _, set := range sets {
		for _, file := range set {
			i.stamps[file] = stampOf(file)
			if stamp, loaded := memory.Files[file]; loaded { // it holds until a later version is loaded
				i.loaded[file] = stamp
			}
		}
		entry, wasAside := i.former[set[0]]
		switch {
		case !slices.ContainsFunc(set, func(file string) bool { return i.stamps[file] != memory.Files[file] }):
			i.Loaded(set)
		case wasAside && entry.Stamp == i.stampOfSet(set) && entry.Circumstances == circumstances && time.Since(entry.Tried).Abs() < retryAfter:
			i.aside[set[0]] = entry
		case slices.ContainsFunc(set, func(file string) bool { return beingWritten(file, settle) }):
			i.wait(set)
		default:
			i.Ready = append(i.Ready, set)
		}
	}
	return i
}

func (i *Inbox) wait(set []string) {
	i.Waiting = append(i.Waiting, set...)
	if entry, wasAside := i.former[set[0]]; wasAside {
		i.aside[set[0]] = entry
	}
}

// Disturbed reports whether a ready set has changed since [Sort], and if so leaves it for later.
// What was read of it may be half a file, so neither that nor a fault in it counts.
func (i *Inbox) Disturbed(set []string) bool {
	changed := slices.ContainsFunc(set, func(file string) bool { return stampOf(file) != i.stamps[file] })
	if changed {
		i.wait(set)
	}
	return changed
}

// Beginnings returns the SHA-256 of each of a set's files, up to the size at which it was last loaded.
// It returns nil unless one of them has grown since.
func (i *Inbox) Beginnings(set []string) (digests []string) {
	grown := func(file string) bool {
		was := sizeIn(i.before.Files[file])
		return was > 0 && sizeIn(i.stamps[file]) > was
	}
	if !slices.ContainsFunc(set, grown) {
		return nil
	}
	for _, path := range set {
		digests = append(digests, digestOfStart(path, sizeIn(i.before.Files[path])))
	}
	return digests
}

// Loaded notes that a set need not be read again until it changes.
func (i *Inbox) Loaded(set []string) {
	for _, file := range set {
		i.loaded[file] = i.stamps[file]
	}
}

// SetAside notes that a set cannot be loaded, and reports whether that, or the reason, is news.
func (i *Inbox) SetAside(set []string, why error) (news bool) {
	former, now := i.former[set[0]], time.Now()
	i.aside[set[0]] = graphdb.SetAside{
		Files: set, Reason: why.Error(), Since: cmp.Or(former.Since, now),
		Tried: now, Stamp: i.stampOfSet(set), Circumstances: i.circumstances,
	}
	return former.Reason != why.Error()
}

// Unlisted is [Inbox.SetAside] for a folder or a file that cannot be looked into. No loaded file is then
// taken to be gone, or it would be loaded as a new one when the folder is back.
func (i *Inbox) Unlisted(path string, why error) (news bool) {
	for file, stamp := range i.before.Files {
		if _, found := i.stamps[file]; !found {
			i.loaded[file] = stamp
		}
	}
	return i.SetAside([]string{path}, why)
}

// Memory returns what the next run needs to know. Files that are gone are left out.
func (i *Inbox) Memory() graphdb.ScheduleMemory {
	memory := i.before
	memory.Files, memory.SetAside = i.loaded, nil
	for _, first := range slices.Sorted(maps.Keys(i.aside)) {
		memory.SetAside = append(memory.SetAside, i.aside[first])
	}
	return memory
}

// stampOfSet has the files' permissions too, since mending those changes neither size nor time.
func (i *Inbox) stampOfSet(set []string) (stamp string) {
	for _, file := range set {
		if info, err := os.Stat(file); err == nil {
			stamp += fmt.Sprintf("%s %s;", i.stamps[file], info.Mode())
		}
	}
	return stamp
}

func beingWritten(file string, settle time.Duration) bool {
	info, err := os.Stat(file)
	// Opening a named pipe would block.
	return err == nil && info.Mode().IsRegular() && (time.Since(info.ModTime()).Abs() < settle || openForWriting(file))
}
