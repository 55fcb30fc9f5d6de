package workspace

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

// connect opens the configured database, or else the workspace's own.
func (w *Workspace) connect(ctx context.Context) (*graphdb.DB, error) {
	if w.usesOwnServer() {
		_, db, err := w.connectLocal(ctx)
		return db, err
	}
	settings := w.settings.Neo4j
	return graphdb.Open(ctx, graphdb.Options{
		URI: settings.URI, Username: settings.Username, Password: settings.Password, Database: settings.Database, Wait: settings.Wait, Log: w.log,
	})
}

// connectMeanwhile starts to connect in the background, since a server takes seconds to start.
// The returned function waits for the connection, or with wait false abandons it.
func (w *Workspace) connectMeanwhile(ctx context.Context) func(wait bool) (*graphdb.DB, error) {
	ctx, cancel := context.WithCancel(ctx)
	var db *graphdb.DB
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		db, err = w.connect(ctx)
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

// hasDatabase reports whether there is one to connect to, without creating it.
func (w *Workspace) hasDatabase() bool { return !w.usesOwnServer() || local.Exists(w.stateDir()) }

// withDBAsItIs connects, and runs work exactly once.
func (w *Workspace) withDBAsItIs(ctx context.Context, work func(*graphdb.DB) error) error {
	db, err := w.connect(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.Await(ctx, w.bookmarks); err != nil {
		return err
	}
	return work(db)
}

// withDB is [Workspace.withDBAsItIs] on a graph that has been upgraded, if an earlier version wrote it.
func (w *Workspace) withDB(ctx context.Context, work func(*graphdb.DB) error) error {
	return w.withDBAsItIs(ctx, func(db *graphdb.DB) error {
		if err := w.upgrade(ctx, db); err != nil {
			return err
		}
		return work(db)
	})
}

// upgrade is no error where it cannot write, since the graph can still be read.
func (w *Workspace) upgrade(ctx context.Context, db *graphdb.DB) error {
	state, err := db.State(ctx)
	if err != nil || !state.Behind {
		return err
	}
	err = w.writing(ctx, db, "upgrade", nil, func(writer *graphdb.Writer) error {
		return w.store(ctx, w.attach(newSession(), writer), w.loadRules(), false)
	})
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrBusy) {
		w.log.Warn().Msgf("could not upgrade the database, so it is read as it is: %s", prose.Printable(err.Error()))
	}
	return ctx.Err()
}

// readingLedger is [Workspace.reading] for the ledger.
func (w *Workspace) readingLedger(ctx context.Context, read func(*ledger.Ledger) error) error {
	return w.reading(ctx, func(db *graphdb.DB) error {
		stored, err := db.Ledger(ctx)
		if err != nil {
			return err
		}
		return read(stored)
	})
}

// reading connects and runs read, and runs it again if the graph changed meanwhile. If the graph
// does not hold still, the last reading stands, with a warning.
func (w *Workspace) reading(ctx context.Context, read func(*graphdb.DB) error) error {
	return w.withDB(ctx, func(db *graphdb.DB) error {
		caveat, err := db.Steadily(ctx, func() error { return read(db) })
		if caveat != "" {
			w.log.Warn().Msg(caveat)
		}
		return err
	})
}

// writing takes the lease, runs work, and records it as one run. Work may add its own timings to seconds.
func (w *Workspace) writing(ctx context.Context, db *graphdb.DB, command string, seconds map[string]float64, work func(*graphdb.Writer) error) error {
	started := time.Now()
	writer, err := db.Write(ctx, w.writeOptions(command))
	if err != nil {
		return err
	}
	err = work(writer)
	recorded := map[string]float64{"total": time.Since(started).Seconds()}
	maps.Copy(recorded, seconds)
	maps.Copy(recorded, db.Seconds)
	return cmp.Or(err, writer.Finish(ctx, err, recorded))
}

func (w *Workspace) writeOptions(command string) graphdb.WriteOptions {
	settings := w.settings.Neo4j
	return graphdb.WriteOptions{
		Command: command, Version: w.version,
		Lease: settings.Lease, Batch: settings.Batch, Lanes: settings.Writers, KeepRuns: settings.KeepRuns, Progress: w.progress,
	}
}

// withLoaded is [Workspace.withDB] for work that would be in vain on an empty database, which it does not create.
func (w *Workspace) withLoaded(ctx context.Context, work func(*graphdb.DB) error) error {
	if !w.hasDatabase() {
		return w.nothingLoaded()
	}
	return w.withDB(ctx, func(db *graphdb.DB) error {
		if state, err := db.State(ctx); err != nil {
			return err
		} else if !state.Exists {
			return w.nothingLoaded()
		}
		return work(db)
	})
}

func (w *Workspace) nothingLoaded() error {
	return market.BadInput("nothing is loaded; start with '%s'", w.CommandLine("run FILE..."))
}
