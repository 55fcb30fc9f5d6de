package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
)

const waysForward = "There are three ways forward:\n" +
	"  - install Java 17 or later, and Maven;\n" +
	"  - run 'docker compose up' in stakegraph's folder, and set NEO4J_URI and NEO4J_PASSWORD;\n" +
	"  - do without a database: stakegraph run --no-db FILE..."

func (a *app) localOptions() local.Options {
	return local.Options{
		Version: a.settings.Neo4j.Version, Heap: a.settings.Neo4j.Heap, Conf: a.settings.Neo4j.Conf,
		Notify: func(step string) {
			a.log.Info().Msg(step)
			a.progress.show("waiting for Neo4j", 0, 0)
		},
	}
}

// startLocal returns the workspace's own server, and says so if it had to start it.
func (a *app) startLocal(ctx context.Context) (local.Server, error) {
	server, err := local.Start(ctx, a.workspace(), a.localOptions())
	switch {
	case errors.Is(err, local.ErrNoJava), errors.Is(err, local.ErrNoMaven):
		return server, fmt.Errorf("%w: %w. %s", graphdb.ErrUnavailable, err, waysForward)
	case err != nil && exitCode(err) == exitFailure:
		return server, fmt.Errorf("%w: %w", graphdb.ErrUnavailable, err)
	case err == nil && server.Started:
		a.log.Info().Msgf("started Neo4j at %s; it runs until '%s'", server.URI, a.commandLine("db stop"))
	}
	return server, err
}

// commandLine returns how to type a command for this workspace.
func (a *app) commandLine(command string) string {
	if a.dir == "." {
		return "stakegraph " + command
	}
	return fmt.Sprintf("stakegraph -C %s %s", shellWord(a.dir), command)
}

// connect opens the configured database, or else the workspace's own.
func (a *app) connect(ctx context.Context) (*graphdb.DB, error) {
	settings := a.settings.Neo4j
	options := graphdb.Options{
		URI: settings.URI, Username: settings.Username, Password: settings.Password, Database: settings.Database, Wait: settings.Wait, Log: a.log,
	}
	if settings.URI == "" {
		server, err := a.startLocal(ctx)
		if err != nil {
			return nil, err
		}
		options.URI, options.Username, options.Password, options.Database = server.URI, server.Username, server.Password, ""
	}
	return graphdb.Open(ctx, options)
}

// once is for work that must not be repeated, as [app.reading] may do.
func (a *app) once(ctx context.Context, work func(*graphdb.DB) error) error {
	db, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}

// reading runs read on a graph that holds still, or else warns that it did not. It may run read again.
func (a *app) reading(ctx context.Context, read func(*graphdb.DB) error) error {
	return a.once(ctx, func(db *graphdb.DB) error {
		caveat, err := db.Steadily(ctx, func() error { return read(db) })
		if caveat != "" {
			a.log.Warn().Msg(caveat)
		}
		return err
	})
}

// writing runs work under the lease, as one recorded run. Work may add its own timings to seconds.
func (a *app) writing(ctx context.Context, db *graphdb.DB, command string, seconds map[string]float64, work func(*graphdb.Writer) error) error {
	started := time.Now()
	writer, err := db.Write(ctx, a.writeOptions(command, ""))
	if err != nil {
		return err
	}
	err = work(writer)
	recorded := map[string]float64{"total": time.Since(started).Seconds()}
	maps.Copy(recorded, seconds)
	maps.Copy(recorded, db.Seconds)
	return cmp.Or(err, writer.Finish(ctx, err, recorded))
}

func (a *app) writeOptions(command, workflow string) graphdb.WriteOptions {
	settings := a.settings.Neo4j
	return graphdb.WriteOptions{
		Command: command, Version: buildVersion(), Workflow: workflow,
		Lease: settings.Lease, Batch: settings.Batch, Lanes: settings.Writers, KeepRuns: settings.KeepRuns, Progress: a.progress.show,
	}
}
