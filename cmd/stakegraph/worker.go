package main

import (
	"github.com/spf13/cobra"
)

func workerCommand(a *app) *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use:   "worker",
		Short: "Compute jobs for runs that use --engine temporal",
		Long: "Compute jobs for runs that use --engine temporal, until it is stopped.\n\n" +
			"Start one on each machine, with the same database and settings.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.workspace.Work(command.Context(), listen) },
	}
	command.Flags().StringVar(&listen, "listen", "", "serve /healthz at `HOST:PORT`")
	return command
}
