package schedule

import (
	"fmt"
	"io/fs"
	"os"
	"time"
)

// Inbox sorts the input files by what a run should do with them.
type Inbox struct {
	Ready   []string // new or changed, and no longer being written
	Waiting []string // new or changed, and perhaps still being written
	// Stamps has the size and time of change of each file that is loaded or ready, by path. It is what to
	// remember once the ready files are loaded. Files that are gone are left out.
	Stamps map[string]string
}

// Sort finds the files that are new or changed, given the [Inbox.Stamps] of the last run. Such a file is ready once it
// has been left alone for as long as settle and, where the system can tell, nothing has it open for writing.
func Sort(files []string, loaded map[string]string, settle time.Duration) (*Inbox, error) {
	inbox := &Inbox{Stamps: map[string]string{}}
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		switch stamp := stampOf(info); {
		case stamp == loaded[file]:
			inbox.Stamps[file] = stamp
		case time.Since(info.ModTime()).Abs() < settle || openForWriting(file):
			inbox.Waiting = append(inbox.Waiting, file)
		default:
			inbox.Ready, inbox.Stamps[file] = append(inbox.Ready, file), stamp
		}
	}
	return inbox, nil
}

// Disturbed reports whether a ready file has changed since [Sort], in which case only part of it may have been read.
func (i *Inbox) Disturbed() bool {
	for _, file := range i.Ready {
		if info, err := os.Stat(file); err != nil || stampOf(info) != i.Stamps[file] {
			return true
		}
	}
	return false
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano()) }
