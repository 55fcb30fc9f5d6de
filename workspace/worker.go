package workspace

import (
	"context"
	"maps"
	"time"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/workspace/temporal"
)

// Work computes jobs for the runs that go through Temporal, until ctx ends.
func (w *Workspace) Work(ctx context.Context) error {
	return w.withTemporal(ctx, func(client *temporal.Client) error {
		return client.Work(ctx, temporal.Host{
			Options: w.writeOptions(""),
			Load:    w.loadOnWorker,
			Report: func(ctx context.Context, writer *graphdb.Writer) error {
				return w.refreshReport(ctx, w.attach(newSession(), writer), false)
			},
		})
	})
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
	if !scheduled {
		return w.store(ctx, s, w.loadRules(), false)
	}
	waiting, err := w.loadInbox(ctx, s)
	if waiting && err == nil {
		select {
		case <-ctx.Done():
		case <-time.After(w.settings.Schedule.Settle):
		}
		_, err = w.loadInbox(ctx, s)
	}
	maps.Copy(writer.Seconds, s.seconds) // the workflow records the writer's timings
	return err
}
