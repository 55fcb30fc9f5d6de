package main

import (
	"context"
	"maps"
	"time"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich/temporal"
	"github.com/stakegraph/stakegraph/graphdb"
)

func workerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "worker",
		Short: "Compute jobs for runs that use --engine temporal",
		Long: "Compute jobs for runs that use --engine temporal, until it is stopped.\n\n" +
			"Start one on each machine, with the same database and settings.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withTemporal(command.Context(), func(client *temporal.Client, db *graphdb.DB) error {
				return client.Work(command.Context(), workerHost{a, db})
			})
		},
	}
}

// withTemporal runs work with a client for the database's workers.
func (a *app) withTemporal(ctx context.Context, work func(*temporal.Client, *graphdb.DB) error) error {
	return a.once(ctx, func(db *graphdb.DB) error {
		identity, err := db.Identity(ctx)
		if err != nil {
			return err
		}
		client, err := temporal.Dial(ctx, a.settings, identity, a.log)
		if err != nil {
			return err
		}
		defer client.Close()
		return work(client, db)
	})
}

// workerHost is a worker's [temporal.Host].
type workerHost struct {
	*app
	db *graphdb.DB
}

func (h workerHost) Begin(ctx context.Context, ticket temporal.Ticket, command string) (int64, error) {
	writer, err := h.db.Write(ctx, h.writeOptions(command, ticket.Run))
	if err != nil {
		return 0, err
	}
	return writer.Epoch(), nil
}

func (h workerHost) Join(ticket temporal.Ticket) temporal.Store {
	s := newSession()
	s.writer = h.db.Join(ticket.Epoch, h.writeOptions("", ticket.Run))
	s.Runner = h.newRunner(s.writer)
	return workerStore{s.writer, h.app, s}
}

func (workerHost) KindOf(err error) string { return failureKinds()[exitCode(err)] }

// workerStore is a worker's [temporal.Store].
type workerStore struct {
	*graphdb.Writer
	app     *app
	session *session
}

// Prepare waits for files that are being written, as Temporal's schedule cannot be asked for an extra run.
func (w workerStore) Prepare(ctx context.Context, scheduled bool) error {
	if !scheduled {
		return w.app.store(ctx, w.session, nil, false)
	}
	waiting, err := w.app.loadInbox(ctx, w.session)
	if waiting && err == nil {
		select {
		case <-ctx.Done():
		case <-time.After(w.app.settings.Schedule.Settle):
		}
		_, err = w.app.loadInbox(ctx, w.session)
	}
	return err
}

func (w workerStore) Report(ctx context.Context) error {
	return w.app.refreshReport(ctx, w.session, false)
}

func (w workerStore) TakeSeconds() map[string]float64 {
	seconds := maps.Clone(w.session.seconds)
	maps.Copy(seconds, w.Seconds)
	clear(w.Seconds)
	return seconds
}
