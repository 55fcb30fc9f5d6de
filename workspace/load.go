package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// Load says which files to load. How they are read and merged is in the settings "read" and "load".
type Load struct {
	Files  []string    // files, folders or globs
	AsOf   market.Date // the date of undated rows
	DryRun bool        // check the files against what is stored, and write nothing; warnings are returned and not logged
	Force  bool        // compare everything with the graph, which mends edits made by hand
}

// Loaded says how files were understood, and what loading them changed.
type Loaded struct {
	*loader.Summary // nil where there were no files
	Changes
	Seconds map[string]float64 `json:"seconds"`
}

// Changes is what a load or an unload did to the data, or in a dry run what it would do.
type Changes struct {
	Effects  []Effect  `json:"effects"`
	Holdings *Standing `json:"holdings,omitempty"`
	Written  int       `json:"written"` // rows of the graph; 0 when the database had it all
	Notes    []string  `json:"notes,omitempty"`
}

type (
	// FileSummary says how one file was understood.
	FileSummary = loader.FileSummary
	// Guess is something about a file that no known header says.
	Guess = loader.Guess
	// Effect counts the rows of one kind that were added, changed and removed.
	Effect = ledger.Effect
	// Standing says how many of a load's holdings are current, and where the others are.
	Standing = ledger.Standing
)

// Load checks files and writes them to the database. A refused file changes nothing.
func (w *Workspace) Load(ctx context.Context, load Load) (*Loaded, error) {
	var s *session
	var err error
	if load.DryRun {
		s, err = w.rehearseLoad(ctx, load)
	} else {
		s, err = w.loadIntoDatabase(ctx, "load", load, nil)
	}
	if err != nil {
		return nil, err
	}
	s.loaded.Seconds = s.seconds
	return &s.loaded, nil
}

// rehearseLoad works out what a load would do. Where there is no database, it checks the files by themselves.
func (w *Workspace) rehearseLoad(ctx context.Context, load Load) (*session, error) {
	s := newSession()
	if err := w.readFiles(ctx, s, load); err != nil {
		return nil, err
	}
	var change *ledger.Change
	var err error
	if w.hasDatabase() {
		err = w.readingLedger(ctx, func(stored *ledger.Ledger) (err error) {
			change, err = stored.Load(ctx, s.inputs(), w.loadRules())
			return err
		})
	}
	if errors.Is(err, ErrUnavailable) {
		w.log.Warn().Msgf("checking the files by themselves, and not against what is stored: %v", err)
	}
	if !w.hasDatabase() || errors.Is(err, ErrUnavailable) {
		change, err = w.mergeAlone(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	s.record(change, 0)
	w.warn(change.Notes)
	return s, nil
}

// loadIntoMemory returns a session that has the files in it and no database.
func (w *Workspace) loadIntoMemory(ctx context.Context, load Load) (*session, error) {
	if len(load.Files) == 0 {
		return nil, market.BadInput("--no-db needs the files to read")
	}
	s := newSession()
	if err := w.readFiles(ctx, s, load); err != nil {
		return nil, err
	}
	change, err := w.mergeAlone(ctx, s)
	if err != nil {
		return nil, err
	}
	s.record(change, 0)
	memory, err := enrich.NewMemory(ctx, change)
	if err != nil {
		return nil, err
	}
	s.runner = w.newRunner(memory)
	w.warnOfLoad(&s.loaded)
	return s, nil
}

// mergeAlone loads a session's files into an empty ledger. The time counts as reading.
func (w *Workspace) mergeAlone(ctx context.Context, s *session) (*ledger.Change, error) {
	defer s.timed("read")()
	return ledger.New().Load(ctx, s.inputs(), w.loadRules())
}

// readFiles gives a session the files of a load, which may have none.
func (w *Workspace) readFiles(ctx context.Context, s *session, load Load) (err error) {
	if len(load.Files) == 0 {
		return nil
	}
	s.files, err = loader.Expand(load.Files)
	for i := 0; i < len(s.files) && err == nil; i++ {
		s.files[i], err = filepath.Abs(s.files[i])
	}
	if err != nil {
		return err
	}
	options := w.settings.Read.Options()
	options.AsOf = cmp.Or(load.AsOf, options.AsOf)
	options.Progress = func(done, total int64) { w.progress("reading", int(done), int(total)) }
	defer s.timed("read")()
	s.read, err = loader.Read(ctx, load.Files, options)
	return err
}

// store writes the session's files to its database. With none, it still applies changes to the "holdings" settings.
func (w *Workspace) store(ctx context.Context, s *session, rules ledger.Rules, force bool) error {
	stored, err := s.writer.Load(ctx, graphdb.Load{Inputs: s.inputs(), Rules: rules, Force: force})
	if err != nil {
		return err
	}
	s.record(stored.Change, stored.Written)
	w.warnOfLoad(&s.loaded)
	return withdrawOrphans(ctx, s.writer) // an unload may have been cut off before it did
}

func (w *Workspace) warnOfLoad(loaded *Loaded) {
	if loaded.Summary != nil {
		w.logWarnings(loaded.Warnings, " ('load --dry-run' lists them)")
	}
	w.warn(loaded.Notes)
}

// logWarnings logs what in the data could bend a result, with the worst few cases of each, and a hint where there are more.
func (w *Workspace) logWarnings(warnings market.Warnings, hint string) {
	const casesShown = 2
	for _, warning := range warnings {
		text := warning.Message + ": " + strings.Join(warning.Cases[:min(casesShown, len(warning.Cases))], "; ")
		if warning.Count > casesShown {
			text += fmt.Sprintf("; and %s more%s", prose.Comma(warning.Count-casesShown), hint)
		}
		w.log.Warn().Msg(prose.Printable(text))
	}
}

func (w *Workspace) loadRules() ledger.Rules {
	return ledger.Rules{SnapshotRules: w.settings.Holdings.Rules(), Mode: w.settings.Load.Mode, AcceptSmall: w.settings.Load.AcceptSmall, Now: time.Now()}
}
