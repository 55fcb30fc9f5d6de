package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/workspace"
)

func enrichCommand(a *app) *cobra.Command {
	var request workspace.Request
	command := &cobra.Command{
		Use:       "enrich [JOB...]",
		Short:     "Compute what is out of date, and write it to the database",
		Example:   "  stakegraph enrich\n  stakegraph enrich holders stocks --all-dates",
		ValidArgs: workspace.JobNames(),
		RunE: func(command *cobra.Command, jobs []string) error {
			request.Jobs = jobs
			done, err := a.workspace.Enrich(command.Context(), request)
			if len(done.Outcomes) == 0 {
				return err
			}
			return errors.Join(err, a.printOutcomes(done))
		},
	}
	command.Flags().Var(dateFlag{&request.AsOf}, "as-of", "use no data after this date; a past date leaves the current links and properties alone")
	addRequestFlags(command, &request.AllDates, &request.Force)
	addEngineFlag(a, command)
	return command
}

func (a *app) printOutcomes(done workspace.Enriched) error {
	return a.printResult(done, func() {
		var rows [][]string
		for _, outcome := range done.Outcomes {
			rows = append(rows, []string{outcome.Job, outcome.AsOf.String(), describeOutcome(outcome)})
		}
		a.printTable([]string{"job", "date", "outcome"}, rows)
	})
}
