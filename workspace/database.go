package workspace

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
)

// connect opens the configured database, or else the workspace's own.
func (w *Workspace) connect(ctx context.Context) (*graphdb.DB, error) {
	settings := w.settings.Neo4j
	options := graphdb.Options{
		URI: settings.URI, Username: settings.Username, Password: settings.Password, Database: settings.Database, Wait: settings.Wait, Log: w.log,
	}
	if w.usesOwnServer() {
		server, err := w.startLocal(ctx)
		if err != nil {
			return nil, err
		}
		options.URI, options.Username, options.Password, options.Database = server.URI, server.Username, server.Password, ""
	}
	return graphdb.Open(ctx, options)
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

// withDB connects, and runs work exactly once.
func (w *Workspace) withDB(ctx context.Context, work func(*graphdb.DB) error) error {
	db, err := w.connect(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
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
