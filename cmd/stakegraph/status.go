package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
)

// status is what is loaded, what is stale and what ran.
type status struct {
	AsOf       market.Date                         `json:"asOf"`
	Inputs     map[string]int                      `json:"inputs"`
	Rows       map[market.Kind]map[market.Date]int `json:"rows"`
	Unfinished string                              `json:"unfinished,omitempty"`
	Running    *graphdb.LeaseHolder                `json:"running,omitempty"`
	Jobs       []enrich.Step                       `json:"jobs"`
	Runs       []graphdb.Run                       `json:"runs"`
}

func statusCommand(a *app) *cobra.Command {
	var runs int
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is loaded, what is stale, and the last runs",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var found status
			if a.settings.Neo4j.URI != "" || local.Exists(a.workspace()) {
				err = a.once(command.Context(), func(db *graphdb.DB) (err error) {
					found, err = a.readStatus(command.Context(), db, max(0, runs))
					return err
				})
				if err != nil {
					return err
				}
			}
			return a.printResult(found, func() { a.printStatus(&found) })
		},
	}
	command.Flags().IntVar(&runs, "runs", 5, "how many runs to show")
	return command
}

func (a *app) readStatus(ctx context.Context, db *graphdb.DB, runs int) (found status, err error) {
	state, err := db.State(ctx)
	if err != nil {
		return found, err
	}
	found = status{AsOf: state.Inventory.Current, Inputs: state.Inventory.Counts, Unfinished: state.Unfinished(), Rows: map[market.Kind]map[market.Date]int{}}
	for kind, parts := range state.Inventory.Parts {
		found.Rows[kind] = map[market.Date]int{}
		for date, part := range parts {
			found.Rows[kind][date] = part.Rows
		}
	}
	if state.Running() {
		found.Running = state.Writer
	}
	if found.Runs, err = db.Runs(ctx, runs); err != nil || state.Inventory.Unfinished {
		return found, err
	}
	stored, err := db.Stored(ctx)
	if err == nil {
		found.Jobs, err = enrich.Plan(enrich.Jobs(), a.settings, &state.Inventory, stored, enrich.Request{})
	}
	return found, err
}

func (a *app) printStatus(s *status) {
	if len(s.Rows) == 0 {
		a.printf("Nothing is loaded. Start with '%s', or 'stakegraph demo'.\n", a.commandLine("run FILE..."))
	} else {
		a.printf("%s\n\n", describeInputs(s.Inputs, s.AsOf))
		a.printTable([]string{"loaded", "rows", "dates"}, loadedRows(s))
	}
	if s.Running != nil {
		a.printf("\nRunning now: %s.\n", s.Running)
	} else if s.Unfinished != "" {
		a.printf("\nUnfinished: %s. Run it again.\n", s.Unfinished)
	}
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

func loadedRows(s *status) (rows [][]string) {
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
		rows = append(rows, []string{string(kind), prose.Comma(total), span})
	}
	return rows
}
