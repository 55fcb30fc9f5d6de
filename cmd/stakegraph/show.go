package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
)

func showCommand(a *app) *cobra.Command {
	var all bool
	var kind string
	command := &cobra.Command{
		Use:   "show NAME",
		Short: "Show a company, a holder or a group on one screen",
		Long: "Show all that is known about a company, a holder or a group, given by a code, a name or a part of one.\n" +
			"Each part has its date and the files that it comes from. The report has the same pages.",
		Example: "  stakegraph show 600519\n  stakegraph show Acme Cement --all\n  stakegraph show 'Acme Holdings' --as group --json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var kinds []page.Kind
			if kind != "" {
				if kinds = []page.Kind{page.Kind(strings.ToLower(kind))}; !slices.Contains(page.SubjectKinds, kinds[0]) {
					return market.BadInput("--as takes company, holder or group, not %q", kind)
				}
			}
			shown, err := a.workspace.Show(command.Context(), strings.Join(args, " "), kinds...)
			if err != nil {
				return err
			}
			return a.printResult(shown, func() { a.printPage(shown, all) })
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list every row and column, as --json does")
	command.Flags().StringVar(&kind, "as", "", "look only for a `KIND` of subject: company, holder or group")
	return command
}
