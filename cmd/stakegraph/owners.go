package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/workspace"
)

func ownersCommand(a *app) *cobra.Command {
	var data workspace.Data
	var limit int
	command := &cobra.Command{
		Use:     "owners COMPANY [FILE...]",
		Short:   "Show who controls a company, and who owns it through every chain of stakes",
		Long:    "Show who controls a company, given by its code or part of its name, and each owner's stake through every chain." + filesHelp,
		Example: "  stakegraph owners 000001\n  stakegraph owners 'Acme Cement' register.xlsx",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			data.Files = args[1:]
			owners, err := a.workspace.Owners(command.Context(), data, args[0])
			if err != nil {
				return err
			}
			return a.printResult(owners, func() { a.printOwners(owners, max(1, limit)) })
		},
	}
	command.Flags().IntVar(&limit, "limit", 20, "list up to `N` owners; --json has them all")
	command.Flags().Var(dateFlag{&data.AsOf}, "as-of", "use no data after this date, which undated rows take too")
	addReadFlags(a, command)
	return command
}

func (a *app) printOwners(owners *control.Owners, limit int) {
	percent := func(value float64) string {
		if value == 0 {
			return ""
		}
		return fmt.Sprintf("%6.2f%%", value)
	}
	a.printf("%s\n\n", owners.Verdict)
	var chain, stakes [][]string
	for _, step := range owners.Chain {
		chain = append(chain, []string{step.Company.Name, step.Controller.Name, percent(step.Percent), step.Tier})
	}
	if len(chain) > 0 {
		a.printTable([]string{"company", "is controlled by", "bloc", "tier"}, chain)
		a.printf("\n")
	}
	for _, stake := range owners.Stakes[:min(limit, len(owners.Stakes))] {
		row := []string{stake.Name, percent(stake.Direct), percent(stake.LookThrough), ""}
		if stake.Intermediate {
			row[3] = "counted again in its own owners"
		}
		stakes = append(stakes, row)
	}
	a.printTable([]string{"owner", "direct", "through all chains", ""}, stakes)
	if left := len(owners.Stakes) - limit; left > 0 {
		a.printItem(prose.Comma(left) + " smaller owners are not shown; --limit shows more.")
	}
	a.printItem(fmt.Sprintf("%.2f%% is traced to a final owner. The rest is held through nominees, or by holders too small to be listed.", owners.Traced))
	for _, note := range owners.Notes {
		a.printItem(note)
	}
}
