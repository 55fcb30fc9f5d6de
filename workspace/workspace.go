// Package workspace does what stakegraph's commands do: it loads files, runs the jobs, and answers
// questions about the result.
//
// A workspace is a folder. It may hold the settings file, stakegraph.yaml, and its subfolder .stakegraph
// holds a Neo4j server that is started on first use, unless the settings name another server.
//
// Only one run writes to a database at a time. That right is called the lease: a run takes it, renews it
// while it works, and gives it up at the end. Methods that only read take no lease, so they keep nobody waiting.
//
// An error that the user can mend, such as a bad file or an unknown company, is a [market.InputError].
package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
)

var (
	// ErrUnavailable marks a database that cannot be started, reached or used.
	ErrUnavailable = graphdb.ErrUnavailable
	// ErrBusy marks a run that could not write because another was writing.
	ErrBusy = graphdb.ErrBusy
)

// Options shape a workspace. The zero value is a good default.
type Options struct {
	// Settings, if nil, come from the folder's stakegraph.yaml and the environment.
	// Their Threads and Log apply to a whole process, so they are left to the caller.
	Settings *config.Settings
	// Log, if nil, prints warnings to standard error.
	Log *zerolog.Logger
	// Progress, if set, is told how far slow work is, from any goroutine. A total of 0 is unknown.
	Progress func(what string, done, total int)
	// Version names the program in reports and in the records of runs.
	Version string
}

// Workspace is a folder with its settings. It connects to the database for each call, so it needs no closing.
type Workspace struct {
	dir        string
	settings   *config.Settings
	log        zerolog.Logger
	progress   func(what string, done, total int)
	version    string
	bookmarks  graphdb.Bookmarks // see [Workspace.after]
	holdServer <-chan struct{}   // see [local.Options]
}

// Open returns the workspace in a folder, which need not exist yet.
func Open(dir string, options Options) (*Workspace, error) {
	w := &Workspace{dir: cmp.Or(dir, "."), settings: options.Settings, progress: options.Progress, version: cmp.Or(options.Version, "development")}
	if options.Log != nil {
		w.log = *options.Log
	} else {
		w.log = zerolog.New(zerolog.ConsoleWriter{Out: os.Stderr, NoColor: true, TimeFormat: time.TimeOnly}).Level(zerolog.WarnLevel).With().Timestamp().Logger()
	}
	if w.progress == nil {
		w.progress = func(string, int, int) {}
	}
	var err error
	if w.settings == nil {
		w.settings, err = config.FromSources(filepath.Join(dir, config.FileName), nil)
	} else {
		err = w.settings.Validate()
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// CommandLine returns how to type a command for this workspace, for messages that say what to do next.
func (w *Workspace) CommandLine(command string) string {
	if w.dir == "." {
		return "stakegraph " + command
	}
	return fmt.Sprintf("stakegraph -C %s %s", prose.ShellWord(w.dir), command)
}

// stateDir holds the local server and whatever else the user need not see.
func (w *Workspace) stateDir() string { return filepath.Join(w.dir, ".stakegraph") }

func (w *Workspace) defaultOut() string { return filepath.Join(w.dir, config.DefaultOut) }

// clone returns a workspace whose settings can be replaced for one call without changing the caller's.
func (w *Workspace) clone() *Workspace {
	other := *w
	other.settings = new(*w.settings)
	return &other
}

func (w *Workspace) warn(notes []string) {
	for _, note := range notes {
		w.log.Warn().Msg(prose.Printable(note))
	}
}
