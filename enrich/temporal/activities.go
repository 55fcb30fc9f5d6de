package temporal

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/result"
)

// Host gives a worker its database and its files.
type Host interface {
	// Begin takes the lease for a ticket that has no epoch yet, and records the start of its run.
	Begin(ctx context.Context, ticket Ticket, command string) (epoch int64, err error)
	// Join returns the database under a ticket's lease.
	Join(ticket Ticket) Store
	// KindOf sorts an error, so that the client can tell what went wrong.
	KindOf(err error) string
}

// Store is a database under a lease that workers share. It is for one goroutine.
type Store interface {
	enrich.Store
	KeepLease(ctx context.Context)
	Finish(ctx context.Context, failure error, seconds map[string]float64) error
	// Supersede stops the earlier attempts at a task from writing.
	Supersede(ctx context.Context, task string, attempt int) error
	// InTurn runs work while no other worker writes.
	InTurn(ctx context.Context, task string, attempt int, work func() error) error
	// Prepare makes the data ready for the jobs, which for a scheduled run means loading its inputs.
	Prepare(ctx context.Context, scheduled bool) error
	// Report refreshes the report of scheduled runs.
	Report(ctx context.Context) error
	// TakeSeconds returns the time spent on each stage since the last call.
	TakeSeconds() map[string]float64
}

type activities struct {
	host     Host
	settings *config.Settings

	// The jobs queue runs one activity at a time, and those of one run share what they pull.
	ticket Ticket
	store  Store
	runner *enrich.Runner
}

// progress is the result of an activity on the jobs queue.
type progress struct {
	Skipped string             `json:"skipped,omitempty"`
	Seconds map[string]float64 `json:"seconds"`
}

type ending struct {
	Failure   string             `json:"failure,omitempty"`
	Cancelled bool               `json:"cancelled,omitempty"`
	Seconds   map[string]float64 `json:"seconds"`
}

// beating runs work while it tells Temporal that the worker lives. That is also how a cancellation arrives.
func (a *activities) beating(ctx context.Context, work func() error) error {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for beats := time.Tick(activity.GetInfo(ctx).HeartbeatTimeout / 4); ; {
			activity.RecordHeartbeat(ctx)
			select {
			case <-beats:
			case <-done:
				return
			}
		}
	}()
	err := work()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return a.forTemporal(err)
}

func (a *activities) Begin(ctx context.Context, t task) (epoch int64, err error) {
	err = a.beating(ctx, func() error {
		if t.Order.Settings != "" && t.Order.Settings != enrich.SettingsDigest(a.settings) {
			return errOtherSettings()
		}
		epoch, err = a.host.Begin(ctx, t.Ticket, t.Order.Command)
		return err
	})
	return epoch, err
}

func (a *activities) Hold(ctx context.Context, t task) error {
	return a.beating(ctx, func() error { a.host.Join(t.Ticket).KeepLease(ctx); return nil })
}

func (a *activities) Finish(ctx context.Context, t task, end ending) error {
	var failure error
	if end.Cancelled {
		failure = context.Canceled
	} else if end.Failure != "" {
		failure = errors.New(end.Failure)
	}
	return a.beating(ctx, func() error {
		if err := a.host.Join(t.Ticket).Finish(ctx, failure, end.Seconds); err != nil && a.host.KindOf(err) != KindBusy {
			return err
		}
		return nil // an earlier attempt may have given the lease up
	})
}

func (a *activities) Plan(ctx context.Context, t task) (steps []enrich.Step, err error) {
	err = a.beating(ctx, func() error {
		steps, err = enrich.NewRunner(a.host.Join(t.Ticket), a.settings).Plan(ctx, a.request(t))
		return err
	})
	return steps, err
}

func (a *activities) request(t task) enrich.Request {
	if t.Order.Scheduled {
		return enrich.Request{AllDates: a.settings.Schedule.AllDates}
	}
	return t.Order.Request
}

func (a *activities) Load(ctx context.Context, t task) (progress, error) {
	store := a.host.Join(t.Ticket)
	return a.attempt(ctx, store, nil, func() error { return store.Prepare(ctx, t.Order.Scheduled) })
}

func (a *activities) Report(ctx context.Context, t task) (progress, error) {
	store := a.host.Join(t.Ticket)
	return a.attempt(ctx, store, nil, func() error { return store.Report(ctx) })
}

func (a *activities) Compute(ctx context.Context, t task) (progress, error) {
	if a.ticket.Run != t.Ticket.Run {
		a.ticket, a.store = t.Ticket, a.host.Join(t.Ticket)
		a.runner = enrich.NewRunner(a.store, a.settings)
	}
	var computed *result.Result
	done, err := a.attempt(ctx, a.store, func() error {
		steps, err := a.runner.Plan(ctx, a.request(t))
		if err != nil {
			return err
		}
		steps = slices.DeleteFunc(steps, func(step enrich.Step) bool { return step.Job != t.Step.Job })
		if !slices.ContainsFunc(steps, func(step enrich.Step) bool { return step.Stored == t.Step.Stored }) {
			return errOtherSettings()
		}
		// The job's other dates may well come to this worker too, and one pull serves them all.
		if err := a.runner.Pull(ctx, slices.DeleteFunc(steps, func(step enrich.Step) bool { return !step.Stale })); err != nil {
			return err
		}
		computed, err = a.runner.Compute(ctx, &t.Step)
		return err
	}, func() error { return a.store.Publish(ctx, computed, t.Step.Placement) })
	if err == nil {
		done.Skipped, done.Seconds["compute"] = computed.Skipped, computed.Seconds
	}
	return done, err
}

// attempt fences off the earlier attempts at this activity, computes beside the other workers, and writes in its turn.
func (a *activities) attempt(ctx context.Context, store Store, compute, write func() error) (progress, error) {
	info := activity.GetInfo(ctx)
	err := a.beating(ctx, func() error {
		err := store.Supersede(ctx, info.ActivityID, int(info.Attempt))
		if err == nil && compute != nil {
			err = compute()
		}
		if err != nil {
			return err
		}
		return store.InTurn(ctx, info.ActivityID, int(info.Attempt), write)
	})
	return progress{Seconds: store.TakeSeconds()}, err
}
