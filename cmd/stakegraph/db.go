package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/market"
)

func dbCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "db",
		Short: "Start, stop, back up or restore the workspace's own Neo4j",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	start := &cobra.Command{
		Use:   "start",
		Short: "Start the local server if it is not running, and show its address",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.startServer(command.Context()) },
	}
	stop := &cobra.Command{
		Use:   "stop",
		Short: "Stop the local server; its data stays",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.stopServer(command.Context()) },
	}
	backup := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the whole graph to a new file, stopping the server meanwhile",
		Args:  cobra.ExactArgs(1),
		RunE:  func(command *cobra.Command, args []string) error { return a.backup(command.Context(), args[0]) },
	}
	var replace bool
	restore := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a backup this workspace's graph",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.restore(command.Context(), args[0], replace)
		},
	}
	restore.Flags().BoolVar(&replace, "replace", false, "replace the database that the workspace has")
	command.AddCommand(start, stop, backup, restore)
	return command
}

// requireLocal keeps a user from backing up one database in the belief that it is another.
func (a *app) requireLocal() error {
	if a.settings.Neo4j.URI != "" {
		return market.BadInput("this command is for the workspace's own server, but NEO4J_URI or neo4j.uri names another; unset it, or use that server's own tools")
	}
	return nil
}

func (a *app) startServer(ctx context.Context) error {
	if err := a.requireLocal(); err != nil {
		return err
	}
	server, err := a.startLocal(ctx)
	if err != nil {
		return err
	}
	return a.printResult(server, func() {
		a.printf("Neo4j %s is running, as process %d.\n", server.Version, server.PID)
		a.printf("  address   %s\n  user      %s\n  password  in %s\n", server.URI, server.Username, server.PasswordFile)
		a.printf("  Browser   %s\n'%s' opens Browser logged in.\n", server.BrowserURL, a.commandLine("browse"))
	})
}

func (a *app) stopServer(ctx context.Context) error {
	a.progress.show("stopping Neo4j", 0, 0)
	stopped, err := local.Stop(ctx, a.workspace())
	if err != nil {
		return err
	}
	return a.printResult(map[string]bool{"stopped": stopped}, func() {
		if stopped {
			a.printf("Neo4j has stopped.\n")
		} else {
			a.printf("This workspace's Neo4j is not running.\n")
		}
	})
}

// requireIdle refuses to stop the server under a run.
func (a *app) requireIdle(ctx context.Context) error {
	if err := a.requireLocal(); err != nil {
		return err
	}
	if _, running := local.Running(a.workspace()); !running {
		return nil
	}
	return a.once(ctx, func(db *graphdb.DB) error {
		state, err := db.State(ctx)
		if err == nil && state.Running() {
			return fmt.Errorf("%w (%s); try again when it has ended", graphdb.ErrBusy, state.Writer)
		}
		return err
	})
}

func (a *app) backup(ctx context.Context, file string) error {
	if err := a.requireIdle(ctx); err != nil {
		return err
	}
	a.progress.show("backing up", 0, 0)
	if err := local.Backup(ctx, a.workspace(), file, a.localOptions()); err != nil {
		return explainBackup(err, file)
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	return a.printResult(map[string]any{"file": file, "bytes": info.Size()}, func() {
		a.printf("Wrote %s (%s).\n", file, humanize.Bytes(uint64(info.Size())))
	})
}

func (a *app) restore(ctx context.Context, file string, replace bool) error {
	if err := a.requireIdle(ctx); err != nil {
		return err
	}
	a.progress.show("restoring", 0, 0)
	if err := local.Restore(ctx, a.workspace(), file, replace, a.localOptions()); err != nil {
		return explainBackup(err, file)
	}
	return a.printResult(map[string]string{"file": file}, func() {
		a.printf("Restored %s. '%s' shows what it holds.\n", file, a.commandLine("status"))
	})
}

// explainBackup gives the failures of a backup or a restore their exit codes and remedies.
func explainBackup(err error, file string) error {
	switch {
	case errors.Is(err, local.ErrNoJava), errors.Is(err, local.ErrNoMaven), errors.Is(err, local.ErrNoDatabase):
		return fmt.Errorf("%w: %w", graphdb.ErrUnavailable, err)
	case errors.Is(err, local.ErrHasDatabase):
		return market.BadInput("%v; pass --replace, or restore into another with -C DIR", err)
	case errors.Is(err, local.ErrBadDump):
		return &market.InputError{File: file, Message: err.Error()}
	case errors.Is(err, fs.ErrExist):
		return &market.InputError{File: file, Message: "it exists, and a backup overwrites nothing"}
	case errors.Is(err, fs.ErrNotExist):
		return &market.InputError{File: file, Message: "no such file or folder"}
	}
	return err
}
