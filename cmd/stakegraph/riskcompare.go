package main

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/risk"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/result"
)

const comparisonPage = "risk-comparison.html"

func riskCompareCommand(a *app) *cobra.Command {
	var data riskData
	var options risk.Options
	var out string
	command := &cobra.Command{
		Use:   "compare [FILE...]",
		Short: "Find out whether ownership adds anything to the financials, and which model is best",
		Long: "Measure each feature set with each model for each label, and give the verdicts. By default it tries all\n" +
			"feature sets on random-forest and lightgbm, by 4-fold cross-validation inside a 4:1 split." + filesHelp,
		Example: "  stakegraph risk compare --models all\n  stakegraph risk compare issuers.csv holdings.csv --target default --folds 5",
		RunE: func(command *cobra.Command, files []string) error {
			ctx := command.Context()
			in, err := a.riskInput(ctx, &data, files, false)
			if err != nil {
				return err
			}
			comparison, err := risk.Compare(ctx, in, options)
			if err != nil {
				return err
			}
			// Printing comes first, so that a long comparison is not lost to a busy database.
			err = a.printResult(comparison, func() { a.printComparison(comparison) })
			return errors.Join(err, a.keepComparison(ctx, comparison, &data, in.AsOf, out))
		},
	}
	command.Flags().StringVar(&out, "out", "", "also write the tables and charts to "+comparisonPage+" in `DIR`")
	addFittingFlags(a, command, &data, &options)
	return command
}

// keepComparison writes the page if one is wanted, and stores a comparison of loaded data for the report.
func (a *app) keepComparison(ctx context.Context, comparison *risk.Comparison, data *riskData, asOf market.Date, out string) error {
	computed, err := comparison.Result(asOf)
	if err != nil {
		return err
	}
	computed.Settings = config.Describe([]any{a.settings.Risk, a.settings.Ego})
	if computed.Settings["seed"] = a.settings.Seed; out != "" {
		err = report.WritePage(ctx, filepath.Join(out, comparisonPage), &result.Analysis{
			Version: buildVersion(), CreatedAt: time.Now(), AsOf: asOf, Files: data.files,
			Snapshot: &market.Snapshot{}, Results: []*result.Result{computed},
		})
	}
	if err != nil || data.noDB {
		return err
	}
	return a.once(ctx, func(db *graphdb.DB) error {
		return a.writing(ctx, db, "risk compare", nil, func(writer *graphdb.Writer) error {
			return writer.Publish(ctx, computed, result.Placement{Current: true})
		})
	})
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
