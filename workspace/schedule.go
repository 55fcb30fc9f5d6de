package workspace

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace/schedule"
	"github.com/stakegraph/stakegraph/workspace/temporal"
)

// Schedule replaces some of the "schedule" settings. Relative paths start from the working directory,
// whereas those in the settings start from the workspace.
type Schedule struct {
	Files []string // the files, folders or globs to watch
	Out   string   // the folder for the report and tables
}

// Serve loads new files, computes what is stale and refreshes the report, at each time of the setting
// schedule.cron, until ctx ends.
func (w *Workspace) Serve(ctx context.Context, given Schedule) error {
	times, err := w.scheduleTimes()
	if err != nil {
		return err
	}
	w = w.clone()
	settings := &w.settings.Schedule
	if len(given.Files) > 0 {
		settings.Inputs = resolved(".", given.Files...)
	}
	if given.Out != "" {
		settings.Out = resolved(".", given.Out)[0]
	}
	if _, err := w.watchedFiles(); err != nil {
		return err
	}
	scheduler := schedule.Scheduler{Times: times, Retry: settings.Retry, Run: w.scheduledRun, Monitor: schedule.NewMonitor(), Log: w.log}
	if settings.Listen != "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Listen)
		if err != nil {
			return market.BadInput("cannot serve /healthz and /metrics (%v); choose another address with --listen", err)
		}
		server := &http.Server{Handler: scheduler.Monitor, ReadHeaderTimeout: 10 * time.Second}
		defer server.Close()
		go func() { _ = server.Serve(listener) }() // ends with Close
		w.log.Info().Msgf("serving http://%s/healthz and /metrics", listener.Addr())
	}
	var memory graphdb.ScheduleMemory
	// If the database is down, the last run is unknown and one starts at once. That run reports the failure and is retried.
	_ = w.withDBAsItIs(ctx, func(db *graphdb.DB) (err error) { memory, err = db.ScheduleMemory(ctx); return err })
	scheduler.Serve(ctx, memory.LastRun)
	w.log.Info().Msg("stopped")
	return nil
}

// ScheduleOnWorkers hands the setting schedule.cron to Temporal, and returns the time of the next run.
// The workers find the files, and write the report, by their own settings.
func (w *Workspace) ScheduleOnWorkers(ctx context.Context) (next time.Time, err error) {
	if _, err := w.scheduleTimes(); err != nil {
		return next, err
	}
	err = w.withTemporal(ctx, func(client *temporal.Client) (err error) {
		next, err = client.Schedule(ctx, w.settings.Schedule.Cron)
		return err
	})
	return next, err
}

// Unschedule deletes the schedule that Temporal has for this database.
func (w *Workspace) Unschedule(ctx context.Context) error {
	return w.withTemporal(ctx, func(client *temporal.Client) error { return client.Unschedule(ctx) })
}

func (w *Workspace) scheduleTimes() (schedule.Times, error) {
	if w.settings.Schedule.Cron == "" {
		return nil, market.BadInput("say when to run, as with --cron '30 2 * * 1-5'")
	}
	return schedule.Parse(w.settings.Schedule.Cron)
}

// watchedFiles lists the files of the schedule that exist now.
func (w *Workspace) watchedFiles() ([]string, error) {
	return loader.Present(resolved(w.dir, w.settings.Schedule.Inputs...))
}

// resolved makes paths absolute. Relative ones start from the folder.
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
