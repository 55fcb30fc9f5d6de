package main

import (
	"errors"
	"maps"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich"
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
			ctx := command.Context()
			var outcomes []enrich.Outcome
			seconds := map[string]float64{}
			err := a.withSession(ctx, source{command: "enrich"}, func(s *session) (err error) {
				outcomes, err = s.enrich(ctx, request)
				maps.Copy(seconds, s.seconds)
				maps.Copy(seconds, s.writer.Seconds)
				return err
			})
			if len(outcomes) == 0 {
				return err
			}
			return errors.Join(err, a.printOutcomes(outcomes, seconds))
		},
	}
	command.Flags().Var(dateFlag{&request.AsOf}, "as-of", "use no data after this date; a past date leaves the current links and properties alone")
	addRequestFlags(command, &request)
	return command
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
