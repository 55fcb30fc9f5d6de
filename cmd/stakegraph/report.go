package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/result"
)

func reportCommand(a *app) *cobra.Command {
	var asOf market.Date
	var out string
	command := &cobra.Command{
		Use:     "report",
		Short:   "Write the stored results as one HTML file that works offline",
		Example: "  stakegraph report\n  stakegraph report --as-of 2024-09-30 --out third-quarter.html",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			path := cmp.Or(out, filepath.Join(a.dir, config.DefaultOut))
			if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
				path = filepath.Join(path, report.PageFile)
			}
			analysis, err := a.storedAnalysis(command.Context(), asOf)
			if err != nil {
				return err
			}
			a.progress.show("writing the report", 0, 0)
			if err := report.WritePage(command.Context(), path, analysis); err != nil {
				return err
			}
			return a.printWritten(path)
		},
	}
	command.Flags().StringVar(&out, "out", "", "write to `PATH`, an .html file or a folder (default "+config.DefaultOut+")")
	command.Flags().Var(dateFlag{&asOf}, "as-of", "show each job's newest stored result up to this date")
	return command
}

func exportCommand(a *app) *cobra.Command {
	var asOf market.Date
	var out string
	names := []string{string(report.CSV), string(report.Parquet), string(report.GEXF)}
	command := &cobra.Command{
		Use:     "export",
		Short:   "Write the stored results as CSV, Parquet, and GEXF for Gephi",
		Example: "  stakegraph export\n  stakegraph export --format gexf --out networks",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			formats, err := report.ParseFormats(names)
			if err != nil {
				return err
			}
			analysis, err := a.storedAnalysis(command.Context(), asOf)
			if err != nil {
				return err
			}
			a.progress.show("exporting", 0, 0)
			paths, err := report.Export(command.Context(), cmp.Or(out, filepath.Join(a.dir, config.DefaultOut, "export")), analysis, formats...)
			if err != nil {
				return err
			}
			return a.printWritten(paths...)
		},
	}
	command.Flags().StringSliceVar(&names, "format", names, "write only these `FORMATS`")
	command.Flags().StringVar(&out, "out", "", "write to `DIR` (default "+config.DefaultOut+"/export)")
	command.Flags().Var(dateFlag{&asOf}, "as-of", "export each job's newest stored result up to this date")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	_ = command.MarkFlagDirname("out")
	return command
}

// storedAnalysis reads the results in the database, and computes none.
func (a *app) storedAnalysis(ctx context.Context, asOf market.Date) (analysis *result.Analysis, err error) {
	var steps []enrich.Step
	err = a.reading(ctx, func(db *graphdb.DB) error {
		runner := a.newRunner(enrich.ReadOnly(db))
		if steps, err = runner.Plan(ctx, enrich.Request{AsOf: asOf}); err == nil {
			analysis, err = analyse(ctx, runner, db, asOf)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	remedy := "enrich"
	if asOf != market.Undated {
		remedy += " --as-of " + asOf.String()
	}
	switch {
	case len(steps) == 0 && asOf != market.Undated:
		return nil, market.BadInput("nothing is loaded up to %s; '%s' shows the dates", asOf, a.commandLine("status"))
	case len(steps) == 0:
		return nil, market.BadInput("nothing is loaded; start with '%s'", a.commandLine("run FILE..."))
	}
	var stale []string
	for _, step := range steps {
		if step.Stale && !slices.Contains(stale, step.Job) {
			stale = append(stale, step.Job)
		}
	}
	if len(stale) > 0 {
		a.log.Warn().Msgf("out of date or never computed: %s; '%s' computes them", strings.Join(stale, ", "), a.commandLine(remedy))
	}
	return analysis, nil
}

func (a *app) printWritten(paths ...string) error {
	return a.printResult(map[string][]string{"files": append([]string{}, paths...)}, func() {
		for _, path := range paths {
			a.printf("Wrote %s\n", path)
		}
		if len(paths) == 0 {
			a.printf("There is no network to write.\n")
		}
	})
}
