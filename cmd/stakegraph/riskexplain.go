package main

import (
	"github.com/spf13/cobra"
)

func riskExplainCommand(a *app) *cobra.Command {
	var data riskData
	var path string
	var top uint
	command := &cobra.Command{
		Use:     "explain ISSUER [FILE...]",
		Short:   "Show what makes up an issuer's score",
		Long:    "Show each feature's part in an issuer's score. ISSUER is a code or a part of a name." + filesHelp,
		Example: "  stakegraph risk explain 600519\n  stakegraph risk explain 600519 issuers.csv --model risk.model",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			m, in, origin, err := a.riskModel(command.Context(), path, &data, args[1:])
			if err != nil {
				return err
			}
			explanation, err := m.Explain(command.Context(), in, args[0])
			if err != nil {
				return err
			}
			return a.printResult(explanation, func() {
				a.printFigure(m.ExplanationTable(explanation, int(min(top, uint(len(explanation.Contributions))))))
				a.printItem(origin)
			})
		},
	}
	addModelFlag(command, &path)
	command.Flags().UintVar(&top, "top", 12, "list the `N` features with the largest parts")
	addRiskDataFlags(a, command, &data)
	return command
}
