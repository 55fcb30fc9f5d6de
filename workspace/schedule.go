package workspace

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"slices"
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
	_, unlisted := loader.Present(w.watched())
	for _, fault := range unlisted {
		if slices.Contains(w.watched(), fault.File) { // at the start, that is most likely a slip of the pen
			return fault
		}
	}
	monitor := schedule.NewMonitor()
	stop, err := w.listen(ctx, settings.Listen, "/healthz and /metrics", monitor)
	if err != nil {
		return err
	}
	defer stop()
	var memory graphdb.ScheduleMemory
	// If the database is down, the last run is unknown and one starts at once. That run reports the failure and is retried.
	_ = w.withDBAsItIs(ctx, func(db *graphdb.DB) (err error) { memory, err = db.ScheduleMemory(ctx); return err })
	monitor.NoteSetAside(len(memory.SetAside))
	scheduler := schedule.Scheduler{
		Times: times, Retry: settings.Retry, Monitor: monitor, Log: w.log,
		Run: func(ctx context.Context) (schedule.Outcome, error) { return w.scheduledRun(ctx, monitor) },
	}
	scheduler.Serve(ctx, memory.LastRun)
	w.log.Info().Msg("stopped")
	return nil
}

// listen serves some pages at an address, if there is one, until the returned function is called.
func (w *Workspace) listen(ctx context.Context, address, pages string, handler http.Handler) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, market.BadInput("cannot serve %s (%v); choose another address with --listen", pages, err)
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // ends with Close
	w.log.Info().Msgf("serving http://%s%s", listener.Addr(), pages)
	return func() { _ = server.Close() }, nil
}

// ScheduleOnWorkers hands the setting schedule.cron to Temporal, and returns the time of the next run.
// The workers find the files, and write the report, by their own settings.
func (w *Workspace) ScheduleOnWorkers(ctx context.Context) (next time.Time, err error) {
	times, err := w.scheduleTimes()
	if err == nil {
		err = w.withTemporal(ctx, func(client *temporal.Client) error { return client.Schedule(ctx, times) })
	}
	if err != nil {
		return next, err
	}
	return times.Next(time.Now()), nil
}

// Unschedule deletes the schedule that Temporal has for this database.
func (w *Workspace) Unschedule(ctx context.Context) error {
	return w.withTemporal(ctx, func(client *temporal.Client) error { return client.Unschedule(ctx) })
}

func (w *Workspace) scheduleTimes() (schedule.Times, error) {
	if w.settings.Schedule.Cron == "" {
		return schedule.Times{}, market.BadInput("say when to run, as with --cron '30 2 * * 1-5'")
	}
	return schedule.Parse(w.settings.Schedule.Cron)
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
