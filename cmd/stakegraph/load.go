package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
)

func loadCommand(a *app) *cobra.Command {
	from := source{command: "load"}
	command := &cobra.Command{
		Use:     "load FILE...",
		Short:   "Check files and write them to the database",
		Long:    "Check files and write them to the database. A refused file changes nothing, and nothing is deleted unasked.",
		Example: "  stakegraph load --dry-run export.xlsx\n  stakegraph load --mode replace corrected.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			from.files, from.noDB = files, from.dryRun
			var done *session
			if err := a.withSession(command.Context(), from, func(s *session) error { done = s; return nil }); err != nil {
				return err
			}
			return a.printLoad(done, from.dryRun)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&from.dryRun, "dry-run", false, "show how each file is understood, and write nothing")
	flags.BoolVar(&from.force, "force", false, "compare everything with the graph, which mends edits made by hand")
	flags.Var(dateFlag{&from.asOf}, "as-of", "the date of undated rows")
	addLoadFlags(a, command)
	addReadFlags(a, command)
	return command
}

func (a *app) printLoad(s *session, dryRun bool) error {
	result := struct {
		*loader.Summary
		graphdb.LoadOutcome
		Seconds map[string]float64 `json:"seconds"`
	}{s.read, s.loaded, s.seconds}
	if s.writer != nil {
		result.Seconds["load"] = s.writer.Seconds["load"]
	}
	return a.printResult(result, func() {
		if dryRun {
			a.printFileDetails(s.read)
			return
		}
		a.printFiles(s.read)
		if s.loaded.Written == 0 {
			a.printf("\nThe database had all of this already.\n")
		} else {
			a.printf("\nWrote %s changes. Next: %s\n", prose.Comma(s.loaded.Written), a.commandLine("run"))
		}
	})
}
