package temporal

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/result"
)

// Host is the part of a worker that deals with files.
type Host struct {
	Options graphdb.WriteOptions // each run fills in Command and Workflow
	// RequireInputs returns [ErrNoInputs] unless this worker has a schedule's inputs, and otherwise what is then known of them.
	RequireInputs func(ctx context.Context, known Inputs) (Inputs, error)
	// Load makes the data ready for the jobs. For a scheduled run that means loading the watched files.
	Load func(ctx context.Context, writer *graphdb.Writer, scheduled bool) error
	// Report refreshes the report of a scheduled run.
	Report func(ctx context.Context, writer *graphdb.Writer) error
}

// activities are what a worker does for a workflow. Temporal calls each by its method's name.
type activities struct {
	host     Host
	db       *graphdb.DB
	settings *config.Settings

	// These are kept from one Compute to the next of the same run, so that its data is pulled once.
	// They need no lock, as a worker computes one step at a time.
	ticket Ticket
	writer *graphdb.Writer
	runner *enrich.Runner
}

func (a *activities) writeOptions(t task) graphdb.WriteOptions {
	options := a.host.Options
	options.Command, options.Workflow = t.Order.Command, t.Ticket.Run
	return options
}

// join returns a writer that shares the workflow's lease.
func (a *activities) join(t task) *graphdb.Writer {
	return a.db.Join(t.Ticket.Epoch, a.writeOptions(t))
}

// progress is the result of an activity that has written.
type progress struct {
	Bookmarks graphdb.Bookmarks  `json:"bookmarks,omitempty"`
	Inputs    Inputs             `json:"inputs,omitzero"`
	Skipped   string             `json:"skipped,omitempty"`
	Seconds   map[string]float64 `json:"seconds"`
}

// ending is how a run ended, for its record in the database.
type ending struct {
	Failure   string             `json:"failure,omitempty"`
	Cancelled bool               `json:"cancelled,omitempty"`
	Seconds   map[string]float64 `json:"seconds"`
}

// beatsPerTimeout is how many heartbeats a worker sends in the time for which it may be silent.
const beatsPerTimeout = 4

// perform runs work once the writes that the task follows can be read. Meanwhile it sends Temporal heartbeats:
// without them Temporal takes the worker for dead, and a cancellation arrives only in answer to one.
func (a *activities) perform(ctx context.Context, t task, work func() error) error {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for beats := time.Tick(activity.GetInfo(ctx).HeartbeatTimeout / beatsPerTimeout); ; {
			select {
			case <-beats:
				activity.RecordHeartbeat(ctx)
			case <-done:
				return
			}
		}
	}()
	err := a.db.Await(ctx, t.After)
	if err == nil {
		err = work()
	}
	if ctx.Err() != nil { // every run ends Hold so, and the SDK would log that as an error
		return sdk.NewApplicationErrorWithOptions("the worker was interrupted", "", sdk.ApplicationErrorOptions{Category: sdk.ApplicationErrorCategoryBenign})
	}
	return forTemporal(err)
}

// Begin takes the lease for the workflow, records the start of the run, and returns the lease's epoch.
func (a *activities) Begin(ctx context.Context, t task) (epoch int64, err error) {
	err = a.perform(ctx, t, func() error {
		if t.Order.Settings != "" && t.Order.Settings != enrich.SettingsDigest(a.settings) {
			return errOtherSettings()
		}
		writer, err := a.db.Write(ctx, a.writeOptions(t))
		if err == nil {
			epoch = writer.Epoch()
		}
		return err
	})
	return epoch, err
}

// Hold renews the lease until the workflow cancels it.
func (a *activities) Hold(ctx context.Context, t task) error {
	return a.perform(ctx, t, func() error { a.join(t).KeepLease(ctx); return nil })
}

// Finish records how the run ended, and gives up the lease.
func (a *activities) Finish(ctx context.Context, t task, end ending) (progress, error) {
	var failure error
	if end.Cancelled {
		failure = context.Canceled
	} else if end.Failure != "" {
		failure = errors.New(end.Failure)
	}
	err := a.perform(ctx, t, func() error {
		if err := a.join(t).Finish(ctx, failure, end.Seconds); err != nil && !errors.Is(err, graphdb.ErrBusy) {
			return err
		}
		return nil // an earlier attempt may have given the lease up
	})
	return progress{Bookmarks: a.db.Bookmarks()}, err
}

// Plan lists the steps of the run, once its data is loaded.
func (a *activities) Plan(ctx context.Context, t task) (steps []enrich.Step, err error) {
	err = a.perform(ctx, t, func() error {
		steps, err = enrich.NewRunner(a.join(t), a.settings).Plan(ctx, a.request(t))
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
	return a.withFiles(ctx, t, func(writer *graphdb.Writer) error { return a.host.Load(ctx, writer, t.Order.Scheduled) })
}

func (a *activities) Report(ctx context.Context, t task) (progress, error) {
	return a.withFiles(ctx, t, func(writer *graphdb.Writer) error { return a.host.Report(ctx, writer) })
}

// withFiles is an attempt that, in a scheduled run, only a worker with the schedule's inputs may make.
func (a *activities) withFiles(ctx context.Context, t task, write func(*graphdb.Writer) error) (progress, error) {
	writer, inputs := a.join(t), t.Order.Inputs
	check := func() (err error) {
		if t.Order.Scheduled {
			inputs, err = a.host.RequireInputs(ctx, inputs)
		}
		return err
	}
	done, err := a.attempt(ctx, t, writer, check, func() error { return write(writer) })
	done.Inputs = inputs
	return done, err
}

// Compute runs one step and publishes its result. It plans the step again first: a worker with other
// settings gets another fingerprint, and must not store its result under this one.
func (a *activities) Compute(ctx context.Context, t task) (progress, error) {
	if a.ticket.Run != t.Ticket.Run {
		a.ticket, a.writer = t.Ticket, a.join(t)
		a.runner = enrich.NewRunner(a.writer, a.settings)
	}
	var computed *result.Result
	done, err := a.attempt(ctx, t, a.writer, func() error {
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
	}, func() error { return a.writer.Publish(ctx, computed, t.Step.Placement) })
	if err == nil {
		done.Skipped, done.Seconds["compute"] = computed.Skipped, computed.Seconds
	}
	return done, err
}

// attempt is one try at an activity that writes. It first has the database refuse the writes of earlier
// tries, then computes, if there is anything to, and then waits for its turn to write.
func (a *activities) attempt(ctx context.Context, t task, writer *graphdb.Writer, compute, write func() error) (progress, error) {
	info := activity.GetInfo(ctx)
	err := a.perform(ctx, t, func() error {
		err := writer.Supersede(ctx, info.ActivityID, int(info.Attempt))
		if err == nil && compute != nil {
			err = compute()
		}
		if err != nil {
			return err
		}
		return writer.InTurn(ctx, info.ActivityID, int(info.Attempt), write)
	})
	done := progress{Bookmarks: a.db.Bookmarks(), Seconds: maps.Clone(writer.Seconds)}
	clear(writer.Seconds) // the workflow adds them up, so each is reported once
	return done, err
}
