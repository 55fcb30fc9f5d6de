package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace"
)

func statusCommand(a *app) *cobra.Command {
	var runs int
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is loaded, what is stale, and the last runs",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, err := a.workspace.Status(command.Context(), runs)
			if err != nil {
				return err
			}
			return a.printResult(found, func() { a.printStatus(&found) })
		},
	}
	command.Flags().IntVar(&runs, "runs", 5, "how many runs to show")
	return command
}

func (a *app) printStatus(s *workspace.Status) {
	if len(s.Rows) == 0 {
		a.printf("Nothing is loaded. Start with '%s', or 'stakegraph demo'.\n", a.workspace.CommandLine("run FILE..."))
	} else {
		a.printf("%s\n\n", describeInputs(s.Inputs, s.AsOf))
		a.printTable([]string{"loaded", "rows", "dates", "sources"}, loadedRows(s))
	}
	if s.Running != nil {
		a.printf("\nRunning now: %s.\n", s.Running)
	} else if s.Unfinished != "" {
		a.printf("\nUnfinished: %s. '%s' sees to it.\n", s.Unfinished, a.workspace.CommandLine("run"))
	}
	a.printSetAside(s)
	var jobs, runs [][]string
	for _, step := range s.Jobs {
		state := "up to date"
		if step.Stale {
			state = "stale"
		}
		jobs = append(jobs, []string{step.Job, step.AsOf.String(), state})
	}
	if len(jobs) > 0 {
		a.printf("\n")
		a.printTable([]string{"job", "date", "state"}, jobs)
	}
	for _, run := range s.Runs {
		var times []string
		for _, stage := range []string{"total", "read", "load", "pull", "compute", "publish"} {
			if seconds := run.Seconds[stage]; seconds >= 0.05 || stage == "total" && seconds > 0 {
				times = append(times, fmt.Sprintf("%s %.1f", stage, seconds))
			}
		}
		runs = append(runs, []string{run.StartedAt.Local().Format(time.DateTime), run.Command, run.Status, strings.Join(times, ", ")})
	}
	if len(runs) > 0 {
		a.printf("\n")
		a.printTable([]string{"started", "run", "outcome", "seconds"}, runs)
	}
	for _, run := range s.Runs {
		if run.Error != "" {
			a.printItem(run.StartedAt.Local().Format(time.DateTime) + ": " + run.Error)
		}
	}
}

func (a *app) printSetAside(s *workspace.Status) {
	const shown = 20
	if len(s.SetAside) > 0 {
		a.printf("\nSet aside by the schedule, and not loaded:\n")
	}
	for _, entry := range s.SetAside[:min(shown, len(s.SetAside))] {
		a.printItem(fmt.Sprintf("%s (since %s)", entry.Reason, entry.Since.Local().Format(time.DateTime)))
	}
	if more := len(s.SetAside) - shown; more > 0 {
		a.printItem(fmt.Sprintf("and %s more, which --json lists", prose.Comma(more)))
	}
}

func loadedRows(s *workspace.Status) (rows [][]string) {
	for _, kind := range market.Kinds() {
		dates := slices.Sorted(maps.Keys(s.Rows[kind]))
		if len(dates) == 0 {
			continue
		}
		total, span := 0, dates[len(dates)-1].String()
		for _, count := range s.Rows[kind] {
			total += count
		}
		switch {
		case kind == market.KindPrices:
			span = dates[0].Time().Format("2006-01") + " to " + span
		case len(dates) > 1:
			span = fmt.Sprintf("%d from %s to %s", len(dates), dates[0], span)
		}
		if kind == market.KindHoldings && dates[len(dates)-1] > s.AsOf {
			span += " (held back after " + s.AsOf.String() + ")"
		}
		rows = append(rows, []string{string(kind), prose.Comma(total), span, describeSources(s.Sources[kind])})
	}
	return rows
}

func describeSources(sources workspace.Sources) string {
	name := filepath.Base(sources.Last.File)
	switch sources.Count {
	case 0:
		return ""
	case 1:
		return name
	}
	return prose.Comma(sources.Count) + ", the last " + name
}
