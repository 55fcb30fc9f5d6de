package main

import (
	"context"
	"maps"
	"path/filepath"
	"time"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// source says where a command's data comes from.
type source struct {
	command string   // for the Run record
	files   []string // to load first; may be none
	asOf    market.Date
	noDB    bool
	dryRun  bool // its caller prints the warnings in full
	force   bool
}

// session is a command's hold on a store that has its files in it.
type session struct {
	*enrich.Runner
	writer  *graphdb.Writer // nil without a database
	read    *loader.Summary // nil without files
	loaded  graphdb.LoadOutcome
	files   []string
	started time.Time
	seconds map[string]float64
}

func newSession() *session { return &session{started: time.Now(), seconds: map[string]float64{}} }

// withSession loads the source's files into the database, or into memory, and runs work there.
func (a *app) withSession(ctx context.Context, from source, work func(*session) error) error {
	s := newSession()
	if from.noDB && len(from.files) == 0 {
		return market.BadInput("--no-db needs the files to read")
	}
	var err error
	if len(from.files) > 0 {
		if s.files, err = absoluteFiles(from.files); err != nil {
			return err
		}
	}
	connected := a.connectMeanwhile(ctx, !from.noDB)
	data, err := a.readFiles(ctx, s, from)
	db, dbErr := connected(err == nil)
	if db != nil {
		defer db.Close()
	}
	switch {
	case err != nil:
		return err
	case dbErr != nil:
		return dbErr
	case from.noDB:
		memory, err := enrich.NewMemory(data, a.loadRules())
		if err != nil {
			return err
		}
		s.loaded.Notes, s.Runner = memory.Notes, a.newRunner(memory)
		a.warn(s.loaded.Notes)
		return work(s)
	}
	return a.writing(ctx, db, from.command, s.seconds, func(writer *graphdb.Writer) error {
		s.writer, s.Runner = writer, a.newRunner(writer)
		if err := a.store(ctx, s, data, from.force); err != nil {
			return err
		}
		return work(s)
	})
}

// store writes the data of the session's files to its database. Without any, it only applies changed snapshot settings.
func (a *app) store(ctx context.Context, s *session, data *market.Dataset, force bool) error {
	if data == nil {
		return s.writer.Refresh(ctx, a.loadRules())
	}
	loaded, err := s.writer.Load(ctx, graphdb.Load{Data: data, Files: s.files, Rules: a.loadRules(), Force: force})
	if err == nil {
		s.loaded = *loaded
		a.warn(loaded.Notes)
	}
	return err
}

const filesHelp = "\n\nIt works on what is loaded. Given files, it works on those alone, with no database."

// withData runs work, which changes nothing, on the source's files if it has any, and else on the
// database. It takes no lease, and may run work again. The source's files become those that were read.
func (a *app) withData(ctx context.Context, from *source, work func(*enrich.Runner) error) error {
	if from.noDB = from.noDB || len(from.files) > 0; !from.noDB {
		return a.reading(ctx, func(db *graphdb.DB) error { return work(a.newRunner(enrich.ReadOnly(db))) })
	}
	return a.withSession(ctx, *from, func(s *session) error {
		from.files = s.files
		return work(s.Runner)
	})
}

// connectMeanwhile starts to connect, since a server takes seconds to start. The returned function
// waits for the outcome, or gives it up.
func (a *app) connectMeanwhile(ctx context.Context, wanted bool) func(wait bool) (*graphdb.DB, error) {
	ctx, cancel := context.WithCancel(ctx)
	var db *graphdb.DB
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if wanted {
			db, err = a.connect(ctx)
		}
	}()
	return func(wait bool) (*graphdb.DB, error) {
		defer cancel()
		if !wait {
			cancel()
		}
		<-done
		return db, err
	}
}

func absoluteFiles(paths []string) ([]string, error) {
	files, err := loader.Expand(paths)
	for i := 0; i < len(files) && err == nil; i++ {
		files[i], err = filepath.Abs(files[i])
	}
	return files, err
}

func (a *app) readFiles(ctx context.Context, s *session, from source) (data *market.Dataset, err error) {
	if len(from.files) == 0 {
		return nil, nil
	}
	started := time.Now()
	if data, s.read, err = loader.Read(ctx, from.files, a.readOptions(from.asOf)); err != nil {
		return nil, err
	}
	s.seconds["read"] = time.Since(started).Seconds()
	if !from.dryRun {
		a.warnOfData(s.read)
	}
	return data, nil
}

func (a *app) loadRules() market.LoadRules {
	const aheadOfUTC = 14 * time.Hour // it may be tomorrow already where the market is
	return market.LoadRules{
		SnapshotRules: a.settings.Holdings.Rules(), Mode: a.settings.Load.Mode, AcceptSmall: a.settings.Load.AcceptSmall,
		Today: market.DateOf(time.Now().UTC().Add(aheadOfUTC)),
	}
}

func (a *app) newRunner(store enrich.Store) *enrich.Runner {
	runner := enrich.NewRunner(store, a.settings)
	runner.Progress = func(step *enrich.Step, done, total int) {
		a.log.Debug().Stringer("step", step.Ref()).Msg("computing")
		a.progress.show("computing "+step.Ref().String(), done, total)
	}
	return runner
}

func (a *app) warn(notes []string) {
	for _, note := range notes {
		a.log.Warn().Msg(printable(note))
	}
}

// analysis gathers the session's results for a report or a summary.
func (s *session) analysis(ctx context.Context, asOf market.Date) (*result.Analysis, error) {
	var db *graphdb.DB
	if s.writer != nil {
		db = s.writer.DB
	}
	analysis, err := analyse(ctx, s.Runner, db, asOf)
	if err != nil {
		return nil, err
	}
	if db == nil {
		analysis.Files = s.files
	}
	maps.Copy(analysis.Seconds, s.seconds)
	analysis.Seconds["total"] = time.Since(s.started).Seconds()
	return analysis, nil
}

// analyse gathers what a report shows. The database, if any, is the runner's store.
func analyse(ctx context.Context, runner *enrich.Runner, db *graphdb.DB, asOf market.Date) (*result.Analysis, error) {
	analysis, err := runner.Analysis(ctx, asOf)
	if err != nil {
		return nil, err
	}
	analysis.Version, analysis.CreatedAt, analysis.Seconds = buildVersion(), time.Now(), map[string]float64{}
	if db != nil {
		state, err := db.State(ctx)
		if err != nil {
			return nil, err
		}
		analysis.Files = state.Files
		maps.Copy(analysis.Seconds, db.Seconds)
	}
	return analysis, nil
}
