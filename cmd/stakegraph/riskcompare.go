package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/risk"
	"github.com/stakegraph/stakegraph/workspace"
)

func riskCompareCommand(a *app) *cobra.Command {
	var fit workspace.Fit
	var out string
	command := &cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Find out whether ownership adds anything to the financials, and which model is best",
		Long: "Measure each feature set with each model for each label, and give the verdicts. By default it tries all\n" +
			"feature sets on random-forest and lightgbm, by 4-fold cross-validation inside a 4:1 split." + filesHelp,
		Example: "  stakegraph risk compare --models all\n  stakegraph risk compare issuers.csv holdings.csv --target default --folds 5",
		RunE: func(command *cobra.Command, files []string) error {
			fit.Files = files
			comparison, err := a.workspace.CompareRisk(command.Context(), fit, out)
			if comparison == nil {
				return err
			}
			return errors.Join(a.printResult(comparison, func() { a.printComparison(comparison) }), err)
		},
	}
	command.Flags().StringVar(&out, "out", "", "also write the tables and charts to "+workspace.ComparisonPage+" in `DIR`")
	addFittingFlags(a, command, &fit)
	return command
}

func (a *app) printComparison(comparison *risk.Comparison) {
	a.printf("Features\n")
	a.printItems(append(comparison.Features(), comparison.Notes...)...)
	for _, task := range comparison.Tasks {
		for _, table := range task.Tables() {
			a.printFigure(table)
		}
	}
	a.printf("Verdicts\n")
	for _, verdict := range comparison.Verdicts {
		a.printItem(verdict.Text)
	}
}
