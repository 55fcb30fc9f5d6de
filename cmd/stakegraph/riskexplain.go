package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/workspace"
)

func riskExplainCommand(a *app) *cobra.Command {
	var scoring workspace.Scoring
	var top uint
	command := &cobra.Command{
		Use:     "explain ISSUER [FILE...]",
		Short:   "Show what makes up an issuer's score",
		Long:    "Show each feature's part in an issuer's score. ISSUER is a code or a part of a name." + filesHelp,
		Example: "  stakegraph risk explain 600519\n  stakegraph risk explain 600519 issuers.csv --model risk.model",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			scoring.Files = args[1:]
			scorer, err := a.workspace.Scorer(command.Context(), scoring)
			if err != nil {
				return err
			}
			explanation, err := scorer.Explain(command.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printResult(explanation, func() {
				a.printFigure(scorer.Model.ExplanationTable(explanation, int(min(top, uint(len(explanation.Contributions))))))
				a.printItem(scorer.Origin)
			})
		},
	}
	addModelFlag(command, &scoring.Model)
	command.Flags().UintVar(&top, "top", 12, "list the `N` features with the largest parts")
	addRiskDataFlags(a, command, &scoring.Data)
	return command
}
