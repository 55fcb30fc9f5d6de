package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/workspace"
)

func demoCommand(a *app) *cobra.Command {
	var noDB bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run everything on a generated market",
		Long: "Run everything on a generated market of 2,000 stocks, in the folder " + workspace.DemoFolder + ".\n\n" +
			"It has a database of its own, and never writes to a configured one.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			demo, err := a.workspace.Demo(command.Context(), noDB)
			if err != nil {
				return err
			}
			a.workspace = demo.Workspace // so that the suggested commands lead there
			if err := a.printRun(demo.Finished); err != nil || a.json {
				return err
			}
			a.printNextSteps(demo)
			return nil
		},
	}
	command.Flags().BoolVar(&noDB, "no-db", false, "do without a database")
	return command
}

func (a *app) printNextSteps(demo *workspace.Demo) {
	if demo.Missing != "" {
		a.printf("\nThis ran without a database, so there is nothing to query (%s).\n", demo.Missing)
	}
	a.printf("\nTo try next:\n")
	if !demo.Stored {
		a.printf("  stakegraph run --no-db YOUR-FILES\n")
		return
	}
	if os.Getenv("NEO4J_URI") != "" {
		a.printf("  (unset NEO4J_URI first, or these go to that server)\n")
	}
	for _, next := range []string{"browse", "query --list", "query riskiest", "diff 2024-09-30 2024-12-31", "risk compare", "db stop"} {
		a.printf("  %s\n", a.workspace.CommandLine(next))
	}
	a.printf("  stakegraph run YOUR-FILES\n")
}
