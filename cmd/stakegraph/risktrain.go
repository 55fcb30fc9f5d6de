package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/risk"
	"github.com/stakegraph/stakegraph/report"
)

func riskTrainCommand(a *app) *cobra.Command {
	var data riskData
	var options risk.Options
	var learner, out string
	command := &cobra.Command{
		Use:   "train [FILE...]",
		Short: "Pick a model by cross-validation, calibrate it and save it",
		Long: "Pick a model by cross-validation, calibrate it and save it for score and explain. By default it tries all seven\n" +
			"models in 5 folds, on the financials with and without the graph features." + filesHelp,
		Example: "  stakegraph risk train\n  stakegraph risk train issuers.csv --model lightgbm --target mean_return --out yields.model",
		RunE: func(command *cobra.Command, files []string) error {
			ctx, path := command.Context(), cmp.Or(out, a.trainedModelPath())
			if learner != "" {
				options.Models = []string{learner}
			}
			in, err := a.riskInput(ctx, &data, files, false)
			if err != nil {
				return err
			}
			m, err := risk.Train(ctx, in, options)
			if err != nil {
				return err
			}
			saved, err := m.MarshalBinary()
			if err != nil {
				return err
			}
			if err := report.WriteFile(ctx, path, data.files, func(w io.Writer) error { _, err := w.Write(saved); return err }); err != nil {
				return err
			}
			return a.printTraining(&m.Card, path)
		},
	}
	command.Flags().StringVar(&learner, "model", "", "use this `MODEL` instead of picking one")
	command.Flags().StringVar(&out, "out", "", "save the model as `FILE` (default .stakegraph/risk.model)")
	addFittingFlags(a, command, &data, &options)
	command.MarkFlagsMutuallyExclusive("model", "models")
	return command
}

func (a *app) printTraining(card *risk.Card, path string) error {
	result := struct {
		*risk.Card
		File string `json:"file"`
	}{card, path}
	return a.printResult(result, func() {
		if card.Measures != nil {
			a.printFigure(card.CandidateTable())
		}
		a.printItems(append([]string{card.Describe(), "Features: " + strings.Join(card.Columns, ", ") + "."}, card.Findings()...)...)
		next := "risk score"
		if path != a.trainedModelPath() {
			next += " --model " + shellWord(path)
		}
		a.printf("Saved as %s. Next: %s\n", path, a.commandLine(next))
	})
}
