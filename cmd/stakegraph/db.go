package main

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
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

func (a *app) startServer(ctx context.Context) error {
	server, err := a.workspace.StartServer(ctx)
	if err != nil {
		return err
	}
	return a.printResult(server, func() {
		a.printf("Neo4j %s is running, as process %d.\n", server.Version, server.PID)
		a.printf("  address   %s\n  user      %s\n  password  in %s\n", server.URI, server.Username, server.PasswordFile)
		a.printf("  Browser   %s\n'%s' opens Browser logged in.\n", server.BrowserURL, a.workspace.CommandLine("browse"))
	})
}

func (a *app) stopServer(ctx context.Context) error {
	stopped, err := a.workspace.StopServer(ctx)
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

func (a *app) backup(ctx context.Context, file string) error {
	size, err := a.workspace.Backup(ctx, file)
	if err != nil {
		return err
	}
	return a.printResult(map[string]any{"file": file, "bytes": size}, func() {
		a.printf("Wrote %s (%s).\n", file, humanize.Bytes(uint64(size)))
	})
}

func (a *app) restore(ctx context.Context, file string, replace bool) error {
	if err := a.workspace.Restore(ctx, file, replace); err != nil {
		return err
	}
	return a.printResult(map[string]string{"file": file}, func() {
		a.printf("Restored %s. '%s' shows what it holds.\n", file, a.workspace.CommandLine("status"))
	})
}
