package workspace

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/workspace/schedule"
	"github.com/stakegraph/stakegraph/workspace/temporal"
)

// Work computes jobs for the runs that go through Temporal, until ctx ends. If it is given an address,
// it serves /healthz there.
func (w *Workspace) Work(ctx context.Context, address string) error {
	return w.withTemporal(ctx, func(client *temporal.Client) error {
		pages := http.NewServeMux()
		pages.HandleFunc("GET /healthz", func(page http.ResponseWriter, request *http.Request) {
			sharedHealth(request.Context(), page, client.DB)
		})
		stop, err := w.listen(ctx, address, "/healthz", pages)
		if err != nil {
			return err
		}
		defer stop()
		own := w.inputsName()
		return client.Work(ctx, temporal.Host{
			Options: w.writeOptions(""),
			RequireInputs: func(ctx context.Context, known temporal.Inputs) (temporal.Inputs, error) {
				return w.requireInputs(ctx, client.DB, own, known)
			},
			Load: w.loadOnWorker,
			Report: func(ctx context.Context, writer *graphdb.Writer) error {
				return w.refreshReport(ctx, w.attach(newSession(), writer), false)
			},
		})
	})
}

// sharedHealth asks the database, since any worker may have done the schedule's last run.
func sharedHealth(ctx context.Context, page http.ResponseWriter, db *graphdb.DB) {
	const looked = 20
	memory, memoryErr := db.ScheduleMemory(ctx)
	runs, err := db.Runs(ctx, looked)
	if memoryErr != nil || err != nil {
		http.Error(page, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	last := slices.IndexFunc(runs, func(run graphdb.Run) bool { return run.Command == "schedule" && !run.FinishedAt.IsZero() })
	schedule.WriteHealth(page, last >= 0 && runs[last].Error != "", len(memory.SetAside))
}

// withTemporal runs work with a client for the database's workers.
func (w *Workspace) withTemporal(ctx context.Context, work func(*temporal.Client) error) error {
	return w.withDB(ctx, func(db *graphdb.DB) error {
		client, err := temporal.Dial(ctx, w.settings, db, w.log)
		if err != nil {
			return err
		}
		defer client.Close()
		return work(client)
	})
}

// loadOnWorker waits once for files that are still being written. A local schedule would run again
// soon for those, but Temporal's cannot be asked to.
func (w *Workspace) loadOnWorker(ctx context.Context, writer *graphdb.Writer, scheduled bool) error {
	s := w.attach(newSession(), writer)
	if !scheduled || len(w.watched()) == 0 { // a worker that watches nothing must not take the others' files to be gone
		return w.store(ctx, s, w.loadRules(), false)
	}
	inbox, err := w.loadInbox(ctx, s)
	if err == nil && len(inbox.Waiting) > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(w.settings.Schedule.Settle):
		}
		_, err = w.loadInbox(ctx, s)
	}
	maps.Copy(writer.Seconds, s.seconds) // the workflow records the writer's timings
	return err
}
