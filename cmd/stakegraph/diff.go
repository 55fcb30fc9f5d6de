package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/change"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
)

func diffCommand(a *app) *cobra.Command {
	var limit int
	var aliases string
	command := &cobra.Command{
		Use:     "diff DATE DATE [FILE...]",
		Short:   "Show what changed in ownership between two dates",
		Long:    "Show holders in and out, changes of stake and of controller, and links and communities that came or went." + filesHelp,
		Example: "  stakegraph diff 2024-09-30 2024-12-31\n  stakegraph diff 2024-09-30 2024-12-31 --aliases renames.csv",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			var from, to market.Date
			for i, date := range []*market.Date{&from, &to} {
				if err := date.UnmarshalText([]byte(args[i])); err != nil {
					return market.BadInput("%v", err)
				}
			}
			ctx, data := command.Context(), source{files: args[2:]}
			diff, err := a.diff(ctx, &data, min(from, to), max(from, to), max(0, limit))
			if err == nil && aliases != "" {
				err = a.writeAliases(ctx, aliases, data.files, diff)
			}
			if err != nil {
				return err
			}
			return a.printResult(diff, func() {
				a.printItems(diff.Findings()...)
				for _, figure := range diff.Figures(max(0, limit)) {
					a.printFigure(figure)
				}
			})
		},
	}
	command.Flags().IntVar(&limit, "limit", 10, "list up to `N` rows of each kind")
	command.Flags().StringVar(&aliases, "aliases", "", "write the probable renames to `FILE`, as an aliases table to check and load")
	addReadFlags(a, command)
	return command
}

func (a *app) diff(ctx context.Context, data *source, from, to market.Date, limit int) (*change.Diff, error) {
	side := change.Job()
	side.Name, side.Looks = "diff", job.AtSnapshot
	var before, after *job.Input
	err := a.withData(ctx, data, func(runner *enrich.Runner) (err error) {
		if before, err = runner.InputOf(ctx, side, from); err == nil {
			after, err = runner.InputOf(ctx, side, to)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if before.AsOf == after.AsOf {
		return nil, market.BadInput("no holdings are dated after %s and up to %s; '%s' shows the dates", from, to, a.commandLine("status"))
	}
	return change.Compare(ctx, before, after, limit)
}

func (a *app) writeAliases(ctx context.Context, path string, inputs []string, diff *change.Diff) error {
	var rows [][]any
	for _, names := range diff.Aliases() {
		rows = append(rows, []any{names[0], names[1]})
	}
	err := report.WriteFile(ctx, path, inputs, func(w io.Writer) error { return report.WriteCSV(w, []string{"alias", "holder"}, rows) })
	if err == nil {
		a.log.Info().Msgf("wrote %s renames to %s; delete the lines that are sales, then load it", prose.Comma(len(rows)), path)
	}
	return err
}
