package workspace

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/market"
)

// Server says how to reach the workspace's own Neo4j.
type Server = local.Server

const waysForward = "There are three ways forward:\n" +
	"  - install Java 17 or later, and Maven;\n" +
	"  - run 'docker compose up' in stakegraph's folder, and set NEO4J_URI and NEO4J_PASSWORD;\n" +
	"  - do without a database: stakegraph run --no-db FILE..."

// StartServer starts the workspace's own Neo4j unless it is running, and waits until its database answers.
// The server outlives this process.
func (w *Workspace) StartServer(ctx context.Context) (Server, error) {
	if err := w.requireOwnServer(); err != nil {
		return Server{}, err
	}
	return w.startLocal(ctx)
}

// StopServer stops the workspace's own Neo4j, and reports whether it was running.
func (w *Workspace) StopServer(ctx context.Context) (bool, error) {
	w.progress("stopping Neo4j", 0, 0)
	server, running := local.Running(w.stateDir())
	if running {
		// A server that has halted must not shut down in good order, and only a query tells.
		asking, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if db, err := w.openLocal(asking, server, 0); err == nil {
			db.Close()
		}
	}
	stopped, err := local.Stop(ctx, w.stateDir())
	if stopped && err == nil {
		options := w.localOptions()
		options.Notify = func(step string) { w.progress(step, 0, 0) }
		if err := local.ArchiveClasses(ctx, w.stateDir(), options); err != nil {
			w.log.Debug().Err(err).Msg("later starts will be no faster")
		}
	}
	return running || stopped, err
}

func (w *Workspace) usesOwnServer() bool { return w.settings.Neo4j.URI == "" }

func (w *Workspace) ownServerRuns() bool {
	_, running := local.Running(w.stateDir())
	return running
}

// requireOwnServer keeps a user from backing up one database in the belief that it is another.
func (w *Workspace) requireOwnServer() error {
	if !w.usesOwnServer() {
		return market.BadInput("this command is for the workspace's own server, but NEO4J_URI or neo4j.uri names another; unset it, or use that server's own tools")
	}
	return nil
}

// startLocal returns the workspace's own server once its database answers.
func (w *Workspace) startLocal(ctx context.Context) (Server, error) {
	server, db, err := w.connectLocal(ctx)
	if err == nil {
		db.Close()
	}
	return server, err
}

// connectLocal opens the workspace's own database, and says so if it had to start the server.
func (w *Workspace) connectLocal(ctx context.Context) (Server, *graphdb.DB, error) {
	for {
		server, err := local.Start(ctx, w.stateDir(), w.localOptions())
		if err != nil {
			return server, nil, explainStart(err)
		}
		db, err := w.openLocal(ctx, server, w.settings.Neo4j.Wait)
		switch {
		case err == nil && server.Started:
			w.log.Info().Msgf("started Neo4j at %s; it runs until '%s'", server.URI, w.CommandLine("db stop"))
			w.prepareBrowser(server)
		case err != nil && !server.Started && ctx.Err() == nil && !w.ownServerRuns():
			continue // It had halted, and a start recovers it.
		}
		return server, db, err
	}
}

// openLocal kills the server if it finds that its database has halted.
func (w *Workspace) openLocal(ctx context.Context, server Server, wait time.Duration) (*graphdb.DB, error) {
	return graphdb.Open(ctx, graphdb.Options{URI: server.URI, Username: server.Username, Password: server.Password, Wait: wait, Log: w.log, Local: &server})
}

func explainStart(err error) error {
	if _, badInput := errors.AsType[*market.InputError](err); badInput {
		return err
	}
	if errors.Is(err, local.ErrNoJava) || errors.Is(err, local.ErrNoMaven) {
		return fmt.Errorf("%w: %w. %s", ErrUnavailable, err, waysForward)
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func (w *Workspace) localOptions() local.Options {
	return local.Options{
		Version: w.settings.Neo4j.Version, Heap: w.settings.Neo4j.Heap, Conf: w.settings.Neo4j.Conf, Hold: w.holdServer,
		Notify: func(step string) {
			w.log.Info().Msg(step)
			w.progress("waiting for Neo4j", 0, 0)
		},
	}
}
