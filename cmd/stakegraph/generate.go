package main

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
)

// mostGenerated bounds the holdings, and the closes, of one generated market, which is built in memory.
const mostGenerated = 50_000_000

func generateCommand(a *app) *cobra.Command {
	options, scale := synth.Defaults(), 1.0
	command := &cobra.Command{
		Use:   "generate DIR",
		Short: "Write a synthetic market whose structure is known",
		Long: "Write a synthetic market to DIR: companies, top-ten holders, prices and financial statements.\n\n" +
			"What was planted in it goes to " + synth.TruthFile + ", which a load of DIR passes over.",
		Example: "  stakegraph generate market\n  stakegraph generate large --scale 10 --quarters 1 --days 0",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			stocks := math.Round(scale * float64(options.Stocks))
			priced := min(stocks, cmp.Or(float64(options.PricedStocks), stocks))
			if err := cmp.Or(
				within("--stocks times --scale", stocks, 1, mostGenerated/10),
				within("--quarters", options.Quarters, 1, min(400, int(mostGenerated/10/stocks))),
				within("--priced", options.PricedStocks, 0, mostGenerated),
				within("--days", options.Days, 0, min(25_000, int(mostGenerated/priced))),
				within("--co-movement", options.CoMovement, 0, 1),
				within("--ownership-risk", options.OwnershipRisk, 0, 10),
			); err != nil {
				return err
			}
			options.Stocks = int(stocks)
			a.progress.show("generating", 0, 0)
			generated := synth.Generate(options)
			return a.saveGenerated(args[0], generated.Truth(), generated.Files()...)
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
	options := synth.DefaultFilings()
	command := &cobra.Command{
		Use:   "13f DIR",
		Short: "Write a quarter of Form 13F filings, as the SEC's zip",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := cmp.Or(
				within("--managers", options.Managers, 1, 100_000),
				within("--rows", options.Rows, options.Managers, min(mostGenerated, 5000*options.Managers)),
			); err != nil {
				return err
			}
			options.Seed = *seed
			a.progress.show("generating", 0, 0)
			filings := synth.GenerateFilings(options)
			return a.saveGenerated(args[0], filings.Truth(), filings.File())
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
			if err := within("--companies", companies, 1, mostGenerated/5); err != nil {
				return err
			}
			a.progress.show("generating", 0, 0)
			register := synth.Register(companies, *seed)
			return a.saveGenerated(args[0], register.Truth(), register.Files()...)
		},
	}
	command.Flags().IntVar(&companies, "companies", companies, "companies, each with about two holders")
	return command
}

func within[Number int | float64](flag string, value, least, most Number) error {
	if value >= least && value <= most {
		return nil
	}
	return market.BadInput("%s must be from %.0f to %.0f here, not %v", flag, float64(least), float64(most), value)
}

func (a *app) saveGenerated(dir string, truth synth.Truth, files ...synth.File) error {
	a.progress.show("writing", 0, 0)
	if err := synth.SaveWithTruth(dir, truth, files...); err != nil {
		return err
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	truthPath := filepath.Join(dir, synth.TruthFile)
	return a.printResult(map[string]any{"folder": dir, "files": names, "truth": truthPath}, func() {
		a.printf("Wrote to %s:\n  %s\n", dir, strings.Join(names, "\n  "))
		a.printf("What was planted is in %s.\n\nNext: %s\n", truthPath, a.commandLine("run "+shellWord(dir)))
	})
}
