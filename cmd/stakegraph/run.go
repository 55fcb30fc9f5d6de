package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/result"
)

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
			done, err := a.run(command.Context(), from, request, cmp.Or(out, filepath.Join(a.dir, config.DefaultOut)))
			if done == nil {
				return err
			}
			return errors.Join(err, a.printRun(done))
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Jobs, "jobs", nil, "run only these `JOBS`, and those that they read")
	flags.StringVar(&out, "out", "", "write the report and tables to `DIR` (default "+config.DefaultOut+")")
	flags.BoolVar(&from.noDB, "no-db", false, "go from the files to --out with no database")
	flags.Var(dateFlag{&request.AsOf}, "as-of", "use no data after this date, which undated rows take too")
	addRequestFlags(command, &request)
	addEngineFlag(a, command)
	addLoadFlags(a, command)
	addReadFlags(a, command)
	_ = command.RegisterFlagCompletionFunc("jobs", cobra.FixedCompletions(enrich.JobNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

// finishedRun is a run that got as far as its report, though a job may have failed.
type finishedRun struct {
	*session
	outcomes []enrich.Outcome
	analysis *result.Analysis
	out      string
}

// run is the main job: load, enrich, report.
func (a *app) run(ctx context.Context, from source, request enrich.Request, out string) (done *finishedRun, err error) {
	if err := enrich.CheckJobs(request.Jobs); err != nil {
		return nil, err
	}
	if a.settings.Engine == config.EngineTemporal && !from.noDB {
		return a.runOnWorkers(ctx, from, request, out)
	}
	err = a.withSession(ctx, from, func(s *session) error {
		outcomes, jobErr := s.compute(ctx, request)
		if jobErr = requireOutcomes(outcomes, jobErr); jobErr != nil && !enrich.AnyFailed(outcomes) {
			return jobErr
		}
		analysis, err := a.writeReport(ctx, s, request, out)
		if err == nil {
			done = &finishedRun{s, outcomes, analysis, out}
		}
		return errors.Join(jobErr, err)
	})
	return done, err
}

// runOnWorkers loads and reports here, and gives up the lease in between for the workflow to take.
func (a *app) runOnWorkers(ctx context.Context, from source, request enrich.Request, out string) (*finishedRun, error) {
	done := &finishedRun{out: out}
	if err := a.withSession(ctx, from, func(s *session) error { done.session = s; return nil }); err != nil {
		return nil, err
	}
	receipt, jobErr := a.enrichOnWorkers(ctx, from.command, request)
	if done.outcomes = receipt.Outcomes; jobErr != nil && !enrich.AnyFailed(done.outcomes) {
		return nil, jobErr
	}
	var err error
	if done.analysis, err = a.storedAnalysis(ctx, request.AsOf); err == nil {
		maps.Copy(done.analysis.Seconds, receipt.Seconds)
		err = report.WriteDir(ctx, out, done.analysis)
	}
	if err != nil {
		return nil, errors.Join(jobErr, err)
	}
	return done, jobErr
}

func (a *app) writeReport(ctx context.Context, s *session, request enrich.Request, out string) (*result.Analysis, error) {
	analysis, err := s.analysis(ctx, request.AsOf)
	if err != nil {
		return nil, err
	}
	a.progress.show("writing the report", 0, 0)
	return analysis, report.WriteDir(ctx, out, analysis)
}
