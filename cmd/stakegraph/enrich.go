package main

import (
	"context"
	"errors"
	"maps"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/temporal"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

func enrichCommand(a *app) *cobra.Command {
	var request enrich.Request
	command := &cobra.Command{
		Use:       "enrich [JOB...]",
		Short:     "Compute what is out of date, and write it to the database",
		Example:   "  stakegraph enrich\n  stakegraph enrich holders stocks --all-dates",
		ValidArgs: enrich.JobNames(),
		RunE: func(command *cobra.Command, jobs []string) error {
			request.Jobs = jobs
			if err := enrich.CheckJobs(jobs); err != nil {
				return err
			}
			bring := a.enrichHere
			if a.settings.Engine == config.EngineTemporal {
				bring = a.enrichOnWorkers
			}
			receipt, err := bring(command.Context(), "enrich", request)
			if len(receipt.Outcomes) == 0 {
				return err
			}
			return errors.Join(err, a.printOutcomes(receipt.Outcomes, receipt.Seconds))
		},
	}
	command.Flags().Var(dateFlag{&request.AsOf}, "as-of", "use no data after this date; a past date leaves the current links and properties alone")
	addRequestFlags(command, &request)
	addEngineFlag(a, command)
	return command
}

func (a *app) enrichHere(ctx context.Context, command string, request enrich.Request) (receipt temporal.Receipt, err error) {
	err = a.withSession(ctx, source{command: command}, func(s *session) (err error) {
		receipt.Outcomes, err = s.compute(ctx, request)
		receipt.Seconds = maps.Clone(s.seconds)
		maps.Copy(receipt.Seconds, s.writer.Seconds)
		return requireOutcomes(receipt.Outcomes, err)
	})
	return receipt, err
}

func (a *app) enrichOnWorkers(ctx context.Context, command string, request enrich.Request) (receipt temporal.Receipt, err error) {
	err = a.withTemporal(ctx, func(client *temporal.Client, _ *graphdb.DB) (err error) {
		a.progress.show("waiting for the workers", 0, 0)
		receipt, err = client.Run(ctx, command, request)
		return requireOutcomes(receipt.Outcomes, err)
	})
	return receipt, err
}

// compute brings results up to date, and records the jobs' time with the run.
func (s *session) compute(ctx context.Context, request enrich.Request) ([]enrich.Outcome, error) {
	outcomes, err := s.Run(ctx, request)
	for _, outcome := range outcomes {
		s.seconds["compute"] += outcome.Seconds
	}
	return outcomes, err
}

func requireOutcomes(outcomes []enrich.Outcome, err error) error {
	if err == nil && len(outcomes) == 0 {
		return market.BadInput("there is nothing to compute until holdings, prices or issuers are loaded; give their files to 'stakegraph run', or try 'stakegraph demo'")
	}
	return err
}

func (a *app) printOutcomes(outcomes []enrich.Outcome, seconds map[string]float64) error {
	return a.printResult(map[string]any{"steps": outcomes, "seconds": seconds}, func() {
		var rows [][]string
		for _, outcome := range outcomes {
			rows = append(rows, []string{outcome.Job, outcome.AsOf.String(), describeOutcome(outcome)})
		}
		a.printTable([]string{"job", "date", "outcome"}, rows)
	})
}
