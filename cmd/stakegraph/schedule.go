package main

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/schedule"
	"github.com/stakegraph/stakegraph/enrich/temporal"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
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
			ctx, settings := command.Context(), &a.settings.Schedule
			onTemporal := a.settings.Engine == config.EngineTemporal
			switch {
			case onTemporal && (len(files) > 0 || out != ""):
				return market.BadInput("on Temporal the workers read and write the files; set schedule.inputs and schedule.out for them")
			case remove && !onTemporal:
				return market.BadInput("--remove is for --engine temporal; a local schedule ends with its process")
			case remove:
				return a.unschedule(ctx)
			case settings.Cron == "":
				return market.BadInput("say when to run, as with --cron '30 2 * * 1-5'")
			}
			times, err := schedule.Parse(settings.Cron)
			if err != nil {
				return err
			}
			if onTemporal {
				return a.scheduleOnTemporal(ctx)
			}
			if len(files) > 0 {
				settings.Inputs = resolved(".", files...)
			}
			if out != "" {
				settings.Out = resolved(".", out)[0]
			}
			return a.serveSchedule(ctx, times)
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

// resolved returns paths as absolute ones, taking those that are not from a folder.
func resolved(folder string, paths ...string) (absolute []string) {
	if full, err := filepath.Abs(folder); err == nil {
		folder = full
	}
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		absolute = append(absolute, path)
	}
	return absolute
}

func (a *app) serveSchedule(ctx context.Context, times schedule.Times) error {
	settings := a.settings.Schedule
	if _, err := loader.Present(resolved(a.dir, settings.Inputs...)); err != nil {
		return err
	}
	scheduler := schedule.Scheduler{Times: times, Retry: settings.Retry, Run: a.scheduledRun, Monitor: schedule.NewMonitor(), Log: a.log}
	if settings.Listen != "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
		if err != nil {
			return market.BadInput("cannot serve /healthz and /metrics (%v); choose another address with --listen", err)
		}
		server := &http.Server{Handler: scheduler.Monitor, ReadHeaderTimeout: 10 * time.Second}
		defer server.Close()
		go func() { _ = server.Serve(listener) }() // ends with Close
		a.log.Info().Msgf("serving http://%s/healthz and /metrics", listener.Addr())
	}
	var memory graphdb.ScheduleMemory
	// Without a database the last run is unknown, so one is due; it reports the failure and is retried.
	_ = a.once(ctx, func(db *graphdb.DB) (err error) { memory, err = db.ScheduleMemory(ctx); return err })
	scheduler.Serve(ctx, memory.LastRun)
	a.log.Info().Msg("stopped")
	return nil
}

func (a *app) scheduleOnTemporal(ctx context.Context) error {
	return a.withTemporal(ctx, func(client *temporal.Client, _ *graphdb.DB) error {
		next, err := client.Schedule(ctx, a.settings.Schedule.Cron)
		if err != nil {
			return err
		}
		return a.printResult(map[string]time.Time{"next": next}, func() {
			a.printf("Temporal has the schedule. The next run is at %s.\n", next.Local().Format(time.DateTime+" MST"))
		})
	})
}

func (a *app) unschedule(ctx context.Context) error {
	err := a.withTemporal(ctx, func(client *temporal.Client, _ *graphdb.DB) error { return client.Unschedule(ctx) })
	if err != nil {
		return err
	}
	return a.printResult(map[string]bool{"removed": true}, func() { a.printf("The schedule is removed.\n") })
}
