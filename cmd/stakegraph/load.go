package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/workspace"
)

func loadCommand(a *app) *cobra.Command {
	var load workspace.Load
	command := &cobra.Command{
		Use:     "load FILE...",
		Short:   "Check files and write them to the database",
		Long:    "Check files and write them to the database. A refused file changes nothing, and nothing is deleted unasked.",
		Example: "  stakegraph load --dry-run export.xlsx\n  stakegraph load --mode replace corrected.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			load.Files = files
			loaded, err := a.workspace.Load(command.Context(), load)
			if err != nil {
				return err
			}
			return a.printLoad(loaded, load.DryRun)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&load.DryRun, "dry-run", false, "show how each file is understood and what it would change, and write nothing")
	flags.BoolVar(&load.Force, "force", false, "compare everything with the graph, which mends edits made by hand")
	flags.Var(dateFlag{&load.AsOf}, "as-of", "the date of undated rows")
	addLoadFlags(a, command)
	addReadFlags(a, command)
	return command
}

func (a *app) printLoad(loaded *workspace.Loaded, dryRun bool) error {
	return a.printResult(loaded, func() {
		if dryRun {
			a.printFileDetails(loaded)
			return
		}
		a.printFiles(loaded)
		if loaded.Written == 0 {
			a.printf("\nThe database had all of this already.\n")
		} else {
			a.printf("\n")
			a.printEffects(loaded.Effects)
			a.printf("Wrote %s. Next: %s\n", prose.Count(loaded.Written, "change", "changes"), a.workspace.CommandLine("run"))
		}
	})
}
