package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// Load says which files to load. How they are read and merged is in the settings "read" and "load".
type Load struct {
	Files  []string    // files, folders or globs
	AsOf   market.Date // the date of undated rows
	DryRun bool        // check the files and write nothing; warnings are returned and not logged
	Force  bool        // compare everything with the graph, which mends edits made by hand
}

// Loaded says how files were understood, and what loading them changed.
type Loaded struct {
	*loader.Summary // nil where there were no files
	graphdb.LoadOutcome
	Seconds map[string]float64 `json:"seconds"`
}

type (
	// FileSummary says how one file was understood.
	FileSummary = loader.FileSummary
	// Reason says why some of a file's rows were skipped or merged.
	Reason = loader.Reason
)

// Load checks files and writes them to the database. A refused file changes nothing.
func (w *Workspace) Load(ctx context.Context, load Load) (*Loaded, error) {
	var s *session
	var err error
	if load.DryRun {
		s, err = w.loadIntoMemory(ctx, load)
	} else if s, err = w.loadIntoDatabase(ctx, "load", load, nil); err == nil {
		s.seconds["load"] = s.writer.Seconds["load"]
	}
	if err != nil {
		return nil, err
	}
	s.loaded.Seconds = s.seconds
	return &s.loaded, nil
}

// loadIntoMemory returns a session that has the files in it and no database.
func (w *Workspace) loadIntoMemory(ctx context.Context, load Load) (*session, error) {
	if len(load.Files) == 0 {
		return nil, market.BadInput("--no-db needs the files to read")
	}
	s, err := sessionOf(load.Files)
	if err != nil {
		return nil, err
	}
	data, err := w.readFiles(ctx, s, load)
	if err != nil {
		return nil, err
	}
	memory, err := enrich.NewMemory(data, w.loadRules())
	if err != nil {
		return nil, err
	}
	s.loaded.Notes, s.runner = memory.Notes, w.newRunner(memory)
	w.warn(s.loaded.Notes)
	return s, nil
}

// loadIntoDatabase writes the files, if there are any, and calls then, if it is not nil, before it gives
// up the lease. Both are recorded as one run of the command.
func (w *Workspace) loadIntoDatabase(ctx context.Context, command string, load Load, then func(*session) error) (*session, error) {
	s, err := sessionOf(load.Files)
	if err != nil {
		return nil, err
	}
	connected := w.connectMeanwhile(ctx)
	data, err := w.readFiles(ctx, s, load)
	db, dbErr := connected(err == nil)
	if db != nil {
		defer db.Close()
	}
	if err := cmp.Or(err, dbErr); err != nil {
		return nil, err
	}
	return s, w.writing(ctx, db, command, s.seconds, func(writer *graphdb.Writer) error {
		if err := w.store(ctx, w.attach(s, writer), data, load.Force); err != nil || then == nil {
			return err
		}
		return then(s)
	})
}

// sessionOf starts a session for the files that paths name.
func sessionOf(paths []string) (s *session, err error) {
	if s = newSession(); len(paths) > 0 {
		s.files, err = loader.Expand(paths)
	}
	for i := 0; i < len(s.files) && err == nil; i++ {
		s.files[i], err = filepath.Abs(s.files[i])
	}
	return s, err
}

// readFiles returns nil where there are no files.
func (w *Workspace) readFiles(ctx context.Context, s *session, load Load) (data *market.Dataset, err error) {
	if len(load.Files) == 0 {
		return nil, nil
	}
	options := w.settings.Read.Options()
	options.AsOf = cmp.Or(load.AsOf, options.AsOf)
	options.Progress = func(done, total int64) { w.progress("reading", int(done), int(total)) }
	started := time.Now()
	if data, s.loaded.Summary, err = loader.Read(ctx, load.Files, options); err != nil {
		return nil, err
	}
	s.seconds["read"] = time.Since(started).Seconds()
	if !load.DryRun {
		w.warnOfData(s.loaded.Summary)
	}
	return data, nil
}

// warnOfData logs what in the files could bend a result, with the worst few cases of each.
func (w *Workspace) warnOfData(summary *loader.Summary) {
	const casesShown = 2
	for _, warning := range summary.Warnings {
		text := warning.Message + ": " + strings.Join(warning.Cases[:min(casesShown, len(warning.Cases))], "; ")
		if warning.Count > casesShown {
			text += fmt.Sprintf("; and %s more ('load --dry-run' lists them)", prose.Comma(warning.Count-casesShown))
		}
		w.log.Warn().Msg(prose.Printable(text))
	}
}

// store writes data to the session's database. With nil, it only applies changes to the "holdings" settings.
func (w *Workspace) store(ctx context.Context, s *session, data *market.Dataset, force bool) error {
	if data == nil {
		return s.writer.Refresh(ctx, w.loadRules())
	}
	outcome, err := s.writer.Load(ctx, graphdb.Load{Data: data, Files: s.files, Rules: w.loadRules(), Force: force})
	if err == nil {
		s.loaded.LoadOutcome = *outcome
		w.warn(outcome.Notes)
	}
	return err
}

func (w *Workspace) loadRules() market.LoadRules {
	const aheadOfUTC = 14 * time.Hour // it may be tomorrow already where the market is
	return market.LoadRules{
		SnapshotRules: w.settings.Holdings.Rules(), Mode: w.settings.Load.Mode, AcceptSmall: w.settings.Load.AcceptSmall,
		Today: market.DateOf(time.Now().UTC().Add(aheadOfUTC)),
	}
}
