package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace"
)

func scheduleCommand(a *app) *cobra.Command {
	var out string
	var remove bool
	command := &cobra.Command{
		Use:   "schedule --cron EXPRESSION [FILE...]",
		Short: "Load new files, compute what is stale and refresh the report, again and again",
		Long: "At each time of the schedule, load the new or changed files among FILE... (or schedule.inputs), compute what is\n" +
			"stale, and refresh the report. It runs until it is stopped.\n\n" +
			"With --engine temporal it hands the schedule to Temporal and ends; the workers then use their own settings.",
		Example: "  stakegraph schedule --cron '30 2 * * 1-5' exports/\n  stakegraph schedule --cron @daily --engine temporal",
		RunE: func(command *cobra.Command, files []string) error {
			ctx := command.Context()
			onTemporal := a.settings.Engine == config.EngineTemporal
			switch {
			case onTemporal && (len(files) > 0 || out != ""):
				return market.BadInput("on Temporal the workers read and write the files; set schedule.inputs and schedule.out for them")
			case remove && !onTemporal:
				return market.BadInput("--remove is for --engine temporal; a local schedule ends with its process")
			case remove:
				return a.unschedule(ctx)
			case onTemporal:
				return a.scheduleOnWorkers(ctx)
			}
			return a.workspace.Serve(ctx, workspace.Schedule{Files: files, Out: out})
		},
	}
	flags := command.Flags()
	flags.Func("cron", "when to run: five cron fields, or an `EXPRESSION` such as @daily or '@every 10m'", a.setter("schedule.cron"))
	flags.StringVar(&out, "out", "", "write the report and tables to `DIR` (default "+config.DefaultOut+")")
	flags.Func("listen", "serve /healthz and /metrics at `HOST:PORT` (default "+config.Default().Schedule.Listen+")", a.setter("schedule.listen"))
	flags.BoolFunc("all-dates", "keep every past date up to date too", a.setter("schedule.all_dates"))
	flags.BoolVar(&remove, "remove", false, "delete the schedule that Temporal has")
	addEngineFlag(a, command)
	addLoadFlags(a, command)
	addReadFlags(a, command)
	return command
}

func (a *app) scheduleOnWorkers(ctx context.Context) error {
	next, err := a.workspace.ScheduleOnWorkers(ctx)
	if err != nil {
		return err
	}
	return a.printResult(map[string]time.Time{"next": next}, func() {
		a.printf("Temporal has the schedule. The next run is at %s.\n", next.Local().Format(time.DateTime+" MST"))
	})
}

func (a *app) unschedule(ctx context.Context) error {
	if err := a.workspace.Unschedule(ctx); err != nil {
		return err
	}
	return a.printResult(map[string]bool{"removed": true}, func() { a.printf("The schedule is removed.\n") })
}
