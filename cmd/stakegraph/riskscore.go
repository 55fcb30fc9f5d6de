package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/risk"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/report"
)

func riskScoreCommand(a *app) *cobra.Command {
	var data riskData
	var path, out string
	var top uint
	command := &cobra.Command{
		Use:     "score [FILE...]",
		Short:   "Score each issuer's latest statement, and list the riskiest",
		Long:    "Score each issuer's latest statement, and list the riskiest with their drivers." + filesHelp,
		Example: "  stakegraph risk score --top 50\n  stakegraph risk score new-statements.csv --model risk.model --out scores.csv",
		RunE: func(command *cobra.Command, files []string) error {
			ctx := command.Context()
			m, in, origin, err := a.riskModel(ctx, path, &data, files)
			if err != nil {
				return err
			}
			a.progress.show("scoring", 0, 0)
			scores, err := m.Score(ctx, in)
			if err == nil && out != "" {
				err = report.WriteFile(ctx, out, append(data.files, path), func(w io.Writer) error { return writeScores(w, scores) })
			}
			if err != nil {
				return err
			}
			cautions := m.Cautions(scores)
			return a.printResult(map[string]any{"model": m.Card, "scores": scores, "notes": cautions}, func() {
				a.printFigure(m.ScoreTable(scores[:min(uint(len(scores)), top)]))
				a.printItems(append(append([]string{origin}, m.Findings()...), cautions...)...)
				if total := prose.Comma(len(scores)); out != "" {
					a.printf("Wrote %s scores to %s.\n", total, out)
				} else if uint(len(scores)) > top {
					a.printf("For all %s scores, add --out scores.csv or --json.\n", total)
				}
			})
		},
	}
	addModelFlag(command, &path)
	command.Flags().UintVar(&top, "top", 20, "list the `N` highest scores")
	command.Flags().StringVar(&out, "out", "", "write every score to `FILE`, as CSV")
	addRiskDataFlags(a, command, &data)
	return command
}

func writeScores(w io.Writer, scores []risk.Score) error {
	header, rows := []string{"id", "name", "date", "score", "heldOut", "noHoldings", "drivers"}, make([][]any, len(scores))
	for i, s := range scores {
		rows[i] = []any{s.Issuer, s.Name, s.Date.String(), s.Value, s.HeldOut, s.NoHoldings, strings.Join(s.Drivers, "; ")}
		if s.AtRisk != nil {
			rows[i] = append(rows[i], *s.AtRisk)
		}
	}
	if len(rows) > 0 && len(rows[0]) > len(header) {
		header = append(header, "atRisk")
	}
	return report.WriteCSV(w, header, rows)
}
