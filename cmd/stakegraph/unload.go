package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/workspace"
)

func unloadCommand(a *app) *cobra.Command {
	var unload workspace.Unload
	command := &cobra.Command{
		Use:   "unload FILE|ID...",
		Short: "Take a loaded file back",
		Long: "Leave the data as if a file had never been loaded: its rows go, and what it replaced comes back.\n\n" +
			"Give the file's name, or its id from 'stakegraph query sources'. The file itself is not needed, and is not touched.",
		Example: "  stakegraph unload --dry-run wrong.csv\n  stakegraph unload wrong.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			unload.Sources = names
			done, err := a.workspace.Unload(command.Context(), unload)
			if err != nil {
				return err
			}
			return a.printResult(done, func() { a.printUnload(done, unload.DryRun) })
		},
	}
	command.Flags().BoolVar(&unload.DryRun, "dry-run", false, "show what would change, and write nothing")
	command.Flags().BoolVar(&unload.Force, "force", false, "allow unloading the data that an earlier version stored")
	return command
}

func (a *app) printUnload(done *workspace.Unloaded, dryRun bool) {
	verb, last := "Unloaded", "Next: "+a.workspace.CommandLine("run")
	if dryRun {
		verb, last = "Would unload", "Nothing was written."
	}
	for _, source := range done.Sources {
		a.printf("%s %s (%s, %s).\n", verb, source.File, source.ID, prose.Count(source.Rows, "row", "rows"))
	}
	a.printf("\n")
	if a.printEffects(done.Effects); len(done.Effects) == 0 {
		a.printf("The data stays as it is, since other sources say the same or have replaced this.\n")
	}
	a.printf("%s\n", last)
}
