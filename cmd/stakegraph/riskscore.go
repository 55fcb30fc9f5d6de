package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/workspace"
)

func riskScoreCommand(a *app) *cobra.Command {
	var scoring workspace.Scoring
	var out string
	var top uint
	command := &cobra.Command{
		Use:     "score [FILE...]",
		Short:   "Score each issuer's latest statement, and list the riskiest",
		Long:    "Score each issuer's latest statement, and list the riskiest with their drivers." + filesHelp,
		Example: "  stakegraph risk score --top 50\n  stakegraph risk score new-statements.csv --model risk.model --out scores.csv",
		RunE: func(command *cobra.Command, files []string) error {
			scoring.Files = files
			scorer, err := a.workspace.Scorer(command.Context(), scoring)
			if err != nil {
				return err
			}
			scores, err := scorer.Score(command.Context(), out)
			if err != nil {
				return err
			}
			cautions := scorer.Model.Cautions(scores)
			return a.printResult(map[string]any{"model": scorer.Model.Card, "scores": scores, "notes": cautions}, func() {
				a.printFigure(scorer.Model.ScoreTable(scores[:min(uint(len(scores)), top)]))
				a.printItems(append(append([]string{scorer.Origin}, scorer.Model.Findings()...), cautions...)...)
				if total := prose.Comma(len(scores)); out != "" {
					a.printf("Wrote %s scores to %s.\n", total, out)
				} else if uint(len(scores)) > top {
					a.printf("For all %s scores, add --out scores.csv or --json.\n", total)
				}
			})
		},
	}
	addModelFlag(command, &scoring.Model)
	command.Flags().UintVar(&top, "top", 20, "list the `N` highest scores")
	command.Flags().StringVar(&out, "out", "", "write every score to `FILE`, as CSV")
	addRiskDataFlags(a, command, &scoring.Data)
	return command
}
