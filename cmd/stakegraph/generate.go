package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/workspace"
)

func generateCommand(a *app) *cobra.Command {
	options, scale := workspace.DefaultMarket(), 1.0
	command := &cobra.Command{
		Use:   "generate DIR",
		Short: "Write a synthetic market whose structure is known",
		Long: "Write a synthetic market to DIR: companies, top-ten holders, prices and financial statements.\n\n" +
			"What was planted in it goes to " + workspace.TruthFile + ", which a load of DIR passes over.",
		Example: "  stakegraph generate market\n  stakegraph generate large --scale 10 --quarters 1 --days 0",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.printGenerated(a.workspace.GenerateMarket(args[0], options, scale))
		},
	}
	command.PersistentFlags().Uint64Var(&options.Seed, "seed", options.Seed, "the same seed gives the same files")
	flags := command.Flags()
	flags.IntVar(&options.Stocks, "stocks", options.Stocks, "listed companies, each with ten holders")
	flags.Float64Var(&scale, "scale", scale, "multiply --stocks by this")
	flags.IntVar(&options.Quarters, "quarters", options.Quarters, "quarter ends with holdings, up to 2024-12-31")
	flags.IntVar(&options.Days, "days", options.Days, "weekdays with prices; 0 for no prices")
	flags.IntVar(&options.PricedStocks, "priced", options.PricedStocks, "stocks with prices; 0 for all")
	flags.Float64Var(&options.CoMovement, "co-movement", options.CoMovement, "share of a stock's own variance that its planted group has in common")
	flags.BoolVar(&options.Issuers, "issuers", options.Issuers, "write financial statements; --issuers=false for none")
	flags.Float64Var(&options.OwnershipRisk, "ownership-risk", options.OwnershipRisk, "weight of ownership in default risk, where the financials weigh 1")
	command.AddCommand(generateFilingsCommand(a, &options.Seed), generateRegisterCommand(a, &options.Seed))
	return command
}

func generateFilingsCommand(a *app, seed *uint64) *cobra.Command {
	options := workspace.DefaultFilings()
	command := &cobra.Command{
		Use:   "13f DIR",
		Short: "Write a quarter of Form 13F filings, as the SEC's zip",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options.Seed = *seed
			return a.printGenerated(a.workspace.GenerateFilings(args[0], options))
		},
	}
	command.Flags().IntVar(&options.Managers, "managers", options.Managers, "filers")
	command.Flags().IntVar(&options.Rows, "rows", options.Rows, "positions in all, roughly")
	command.Flags().BoolVar(&options.Shuffled, "shuffled", false, "deal the positions out again, so that no planted pair is left")
	return command
}

func generateRegisterCommand(a *app, seed *uint64) *cobra.Command {
	companies := 100_000
	command := &cobra.Command{
		Use:   "register DIR",
		Short: "Write a company register with deep groups and cross-holdings",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.printGenerated(a.workspace.GenerateRegister(args[0], companies, *seed))
		},
	}
	command.Flags().IntVar(&companies, "companies", companies, "companies, each with about two holders")
	return command
}

func (a *app) printGenerated(generated *workspace.Generated, err error) error {
	if err != nil {
		return err
	}
	return a.printResult(generated, func() {
		a.printf("Wrote to %s:\n  %s\n", generated.Folder, strings.Join(generated.Files, "\n  "))
		a.printf("What was planted is in %s.\n\nNext: %s\n", generated.Truth, a.workspace.CommandLine("run "+prose.ShellWord(generated.Folder)))
	})
}
