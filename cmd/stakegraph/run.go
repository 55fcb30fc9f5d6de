package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
)

// defaultOut is the folder of results, beside the workspace.
const defaultOut = "stakegraph-out"

func runCommand(a *app) *cobra.Command {
	from, request, out := source{command: "run"}, enrich.Request{}, ""
	command := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Load files, compute what is out of date, and write the report",
		Long: "Load files, compute what is out of date, and write the report and tables.\n\n" +
			"A FILE may be a folder or a glob. What it holds is read from its header.",
		Example: "  stakegraph run holdings.csv companies.csv prices/\n  stakegraph run --no-db --out results exports/",
		RunE: func(command *cobra.Command, files []string) error {
			from.files, from.asOf, from.force = files, request.AsOf, request.Force
			done, err := a.run(command.Context(), from, request, cmp.Or(out, filepath.Join(a.dir, defaultOut)))
			if done == nil {
				return err
			}
			return errors.Join(err, a.printRun(done))
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Jobs, "jobs", nil, "run only these `JOBS`, and those that they read")
	flags.StringVar(&out, "out", "", "write the report and tables to `DIR` (default "+defaultOut+")")
	flags.BoolVar(&from.noDB, "no-db", false, "go from the files to --out with no database")
	flags.Var(dateFlag{&request.AsOf}, "as-of", "use no data after this date, which undated rows take too")
	addRequestFlags(command, &request)
	addLoadFlags(a, command)
	addReadFlags(a, command)
	_ = command.RegisterFlagCompletionFunc("jobs", cobra.FixedCompletions(enrich.JobNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

// finishedRun is a run that got as far as its report, though a job may have failed.
type finishedRun struct {
	*session
	outcomes []enrich.Outcome
	analysis *market.Analysis
	out      string
}

// run is the main job: load, enrich, report.
func (a *app) run(ctx context.Context, from source, request enrich.Request, out string) (done *finishedRun, err error) {
	if err := enrich.CheckJobs(request.Jobs); err != nil {
		return nil, err
	}
	err = a.withSession(ctx, from, func(s *session) error {
		outcomes, jobErr := s.enrich(ctx, request)
		if jobErr != nil && !enrich.AnyFailed(outcomes) {
			return jobErr
		}
		analysis, err := s.analysis(ctx, request.AsOf)
		if err == nil {
			a.progress.show("writing the report", 0, 0)
			err = report.WriteDir(ctx, out, analysis)
		}
		if err == nil {
			done = &finishedRun{s, outcomes, analysis, out}
		}
		return errors.Join(jobErr, err)
	})
	return done, err
}

// enrich brings results up to date, and records each job's time with the run.
func (s *session) enrich(ctx context.Context, request enrich.Request) ([]enrich.Outcome, error) {
	outcomes, err := s.Run(ctx, request)
	for _, outcome := range outcomes {
		s.seconds["compute"] += outcome.Seconds
	}
	if err == nil && len(outcomes) == 0 {
		err = market.BadInput("there is nothing to compute until holdings, prices or issuers are loaded; give their files to 'stakegraph run', or try 'stakegraph demo'")
	}
	return outcomes, err
}
