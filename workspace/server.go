package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/market"
)

// Server says how to reach the workspace's own Neo4j.
type Server = local.Server

const waysForward = "There are three ways forward:\n" +
	"  - install Java 17 or later, and Maven;\n" +
	"  - run 'docker compose up' in stakegraph's folder, and set NEO4J_URI and NEO4J_PASSWORD;\n" +
	"  - do without a database: stakegraph run --no-db FILE..."

// StartServer starts the workspace's own Neo4j unless it is running. The server outlives this process.
func (w *Workspace) StartServer(ctx context.Context) (Server, error) {
	if err := w.requireOwnServer(); err != nil {
		return Server{}, err
	}
	return w.startLocal(ctx)
}

// StopServer stops the workspace's own Neo4j, and reports whether it was running.
func (w *Workspace) StopServer(ctx context.Context) (bool, error) {
	w.progress("stopping Neo4j", 0, 0)
	return local.Stop(ctx, w.stateDir())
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

// startLocal returns the workspace's own server, and says so if it had to start it.
func (w *Workspace) startLocal(ctx context.Context) (Server, error) {
	server, err := local.Start(ctx, w.stateDir(), w.localOptions())
	_, badInput := errors.AsType[*market.InputError](err)
	switch {
	case errors.Is(err, local.ErrNoJava), errors.Is(err, local.ErrNoMaven):
		return server, fmt.Errorf("%w: %w. %s", ErrUnavailable, err, waysForward)
	case err != nil && !badInput:
		return server, fmt.Errorf("%w: %w", ErrUnavailable, err)
	case err == nil && server.Started:
		w.log.Info().Msgf("started Neo4j at %s; it runs until '%s'", server.URI, w.CommandLine("db stop"))
		w.prepareBrowser(server)
	}
	return server, err
}

func (w *Workspace) localOptions() local.Options {
	return local.Options{
		Version: w.settings.Neo4j.Version, Heap: w.settings.Neo4j.Heap, Conf: w.settings.Neo4j.Conf,
		Notify: func(step string) {
			w.log.Info().Msg(step)
			w.progress("waiting for Neo4j", 0, 0)
		},
	}
}
