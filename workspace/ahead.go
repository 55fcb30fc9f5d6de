package workspace

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/ledger"
)

// coresForBoth is how many cores it takes to start Java beside the jobs without holding up the report. With fewer, a
// new server starts after the report, which gains about the seconds that the graph then loses.
const coresForBoth = 4

// loadIntoDatabase writes the files, if there are any, and all that work publishes, as one run of the command.
//
// Work, which may be nil, starts as soon as the files are accepted, and runs ahead of the database. Where
// there is no database yet, nothing stored can refuse them, so it does not wait for the server either.
// If work fails, what it has published is still written. If a write fails, work is stopped.
func (w *Workspace) loadIntoDatabase(ctx context.Context, command string, load Load, work func(context.Context, *session) error) (*session, error) {
	s, isFirst := newSession(), !w.hasDatabase()
	ahead := &runningAhead{Workspace: w, session: s, work: work}
	defer ahead.stop()
	behind := w.clone()
	behind.progress = ahead.progressOfDatabase

	needed, need := context.WithCancel(ctx)
	defer need()
	if isFirst && work != nil && runtime.NumCPU() < coresForBoth {
		behind.holdServer = needed.Done()
	}

	connected := behind.connectMeanwhile(ctx)
	err := w.readFiles(ctx, s, load)
	accept := func(begin func(context.Context, graphdb.Load) (*graphdb.Backlog, *ledger.Change, error)) error {
		backlog, change, err := begin(ctx, graphdb.Load{Inputs: s.inputs(), Rules: w.loadRules(), Force: load.Force})
		if err == nil {
			backlog.OnWait = need
			ahead.start(ctx, backlog, change)
		}
		return err
	}
	if err == nil && isFirst {
		err = accept(func(ctx context.Context, load graphdb.Load) (*graphdb.Backlog, *ledger.Change, error) {
			defer s.timed("read")()
			return graphdb.FirstBacklog(ctx, load)
		})
	}
	db, dbErr := connected(err == nil)
	if db != nil {
		defer db.Close()
	}
	if err := cmp.Or(err, dbErr); err != nil {
		return s, err
	}
	err = behind.writing(ctx, db, command, s.seconds, func(writer *graphdb.Writer) error {
		if !isFirst {
			if err := accept(writer.Backlog); err != nil {
				return err
			}
		}
		err := s.backlog.Write(ctx, writer)
		ahead.stop()
		s.whole, s.loaded.Written = err == nil, s.backlog.Written
		maps.Copy(s.seconds, db.Seconds)
		return cmp.Or(err, ahead.err)
	})
	s.written = db.Bookmarks()
	return s, err
}

// runningAhead is the work that goes on while the database is written. It has the session to itself until it is stopped.
type runningAhead struct {
	*Workspace
	session *session
	work    func(context.Context, *session) error

	cancel  func()
	running sync.WaitGroup
	busy    atomic.Bool
	err     error
}

func (a *runningAhead) start(ctx context.Context, backlog *graphdb.Backlog, change *ledger.Change) {
	s := a.session
	s.backlog, s.runner = backlog, a.newRunner(backlog)
	s.record(change, 0)
	a.warnOfLoad(&s.loaded)
	ctx, a.cancel = context.WithCancel(ctx)
	a.busy.Store(true)
	a.running.Go(func() {
		defer backlog.Close()
		if a.err = withdrawOrphans(ctx, backlog); a.err == nil && a.work != nil {
			a.err = a.work(ctx, s)
		}
		a.busy.Store(false)
		a.progress("waiting for Neo4j", 0, 0)
	})
}

func (a *runningAhead) stop() {
	if a.cancel != nil {
		a.cancel()
	}
	a.running.Wait()
}

// progressOfDatabase gives way to that of the work, since one thing is shown at a time.
func (a *runningAhead) progressOfDatabase(what string, done, total int) {
	if !a.busy.Load() {
		a.progress(what, done, total)
	}
}
