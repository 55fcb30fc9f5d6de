package temporal

import (
	"errors"
	"slices"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
)

// Order asks the workers for one run.
type Order struct {
	Command string         `json:"command"`
	Request enrich.Request `json:"request"`
	// Scheduled has the run load the workers' inputs first, and write the report last.
	Scheduled bool   `json:"scheduled"`
	Inputs    Inputs `json:"inputs,omitzero"`
	// Settings, if set, is the [enrich.SettingsDigest] that a worker must have, so that all compute alike.
	Settings  string        `json:"settings"`
	Heartbeat time.Duration `json:"heartbeat"` // how long a worker may be silent before it is taken for dead
	// After has the writes that the run must see.
	After graphdb.Bookmarks `json:"after,omitempty"`
}

// Inputs is what is known of the files that a schedule watches. Each run hands it on to the next.
type Inputs struct {
	Expected bool   `json:"expected,omitempty"` // the schedule has some
	Name     string `json:"name,omitempty"`     // a digest that stands for those of the last worker to find any
}

// Ticket names a run and the epoch of its lease, which is all that a worker needs to write for it.
type Ticket struct {
	Run   string `json:"run"`
	Epoch int64  `json:"epoch"`
}

// Receipt is what a run did.
type Receipt struct {
	Outcomes []enrich.Outcome   `json:"outcomes"`
	Seconds  map[string]float64 `json:"seconds"` // by stage, over all workers
	Inputs   Inputs             `json:"inputs,omitzero"`
	// Bookmarks are of the run's last write, for whoever reads its results.
	Bookmarks graphdb.Bookmarks `json:"bookmarks,omitempty"`
}

// task is the argument of every activity.
type task struct {
	Order  Order       `json:"order"`
	Ticket Ticket      `json:"ticket"`
	Step   enrich.Step `json:"step,omitzero"`
	// After has the writes that the activity must see, which other workers may have made.
	After graphdb.Bookmarks `json:"after,omitempty"`
}

const (
	workflowName = "stakegraph-run"
	attempts     = 10
	// stepsAtOnce keeps a long backfill under Temporal's limit on pending activities.
	stepsAtOnce = 500
)

// jobsQueue names the queue of the slow activities, of which a worker takes one at a time. The quick ones
// stay on the workflow's own queue, so that renewing the lease never waits behind a job.
func jobsQueue(queue string) string { return queue + "-jobs" }

// run is the state of one workflow.
type run struct {
	task
	Receipt
	activities *activities // always nil: Temporal uses a method value only for its name
}

func runWorkflow(ctx workflow.Context, order Order) (Receipt, error) {
	r := &run{task: task{Order: order, After: order.After}, Receipt: Receipt{Seconds: map[string]float64{}}}
	if last := lastReceipt(ctx); last.Inputs.Name != "" {
		r.knowInputs(last.Inputs)
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * 24 * time.Hour, HeartbeatTimeout: order.Heartbeat,
		RetryPolicy: &sdk.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: time.Minute},
	})
	// A cancelled run must still finish taking the lease and then give it up, so those two activities
	// get a context that cancelling does not reach.
	lasting, _ := workflow.NewDisconnectedContext(ctx)
	started := workflow.Now(ctx)
	r.Ticket.Run = workflow.GetInfo(ctx).WorkflowExecution.RunID
	if err := workflow.ExecuteActivity(lasting, r.activities.Begin, r.task).Get(lasting, &r.Ticket.Epoch); err != nil {
		return r.Receipt, r.failure(err)
	}
	holding, stopHolding := workflow.WithCancel(workflow.WithRetryPolicy(ctx, sdk.RetryPolicy{MaximumInterval: order.Heartbeat}))
	workflow.ExecuteActivity(holding, r.activities.Hold, r.task)

	err := r.work(ctx)
	stopHolding()
	r.Seconds["total"] = workflow.Now(ctx).Sub(started).Seconds()
	end := ending{Seconds: r.Seconds, Cancelled: ctx.Err() != nil}
	if err != nil {
		end.Failure = messageOf(err)
	}
	var finished progress
	if ended := workflow.ExecuteActivity(lasting, r.activities.Finish, r.task, end).Get(lasting, &finished); err == nil {
		err = ended
	}
	r.Bookmarks = finished.Bookmarks
	if ctx.Err() != nil { // any other error would have Temporal try a scheduled run again
		return r.Receipt, ctx.Err()
	}
	if err != nil {
		err = r.failure(err)
	}
	return r.Receipt, err
}

// failure puts the receipt into an error, since Temporal keeps no result of a run that fails.
func (r *run) failure(err error) error {
	return sdk.NewApplicationError(messageOf(err), kindOf(err), r.Receipt)
}

// lastReceipt is that of a schedule's last run. When Temporal tries a failed one again, it passes on only the failure.
func lastReceipt(ctx workflow.Context) (last Receipt) {
	if failure, ok := errors.AsType[*sdk.ApplicationError](workflow.GetLastError(ctx)); !ok || failure.Details(&last) != nil {
		_ = workflow.GetLastCompletionResult(ctx, &last) // the first run has none
	}
	return last
}

// knowInputs tells the run's later activities, and the next run.
func (r *run) knowInputs(inputs Inputs) { r.Order.Inputs, r.Inputs = inputs, inputs }

func (r *run) work(ctx workflow.Context) error {
	loaded, err := r.onJobsQueue(ctx, r.activities.Load, r.task)
	if err != nil {
		return err
	}
	r.After = loaded.Bookmarks
	r.knowInputs(loaded.Inputs)
	var steps []enrich.Step
	if err := workflow.ExecuteActivity(ctx, r.activities.Plan, r.task).Get(ctx, &steps); err != nil {
		return err
	}
	err = r.computeAll(ctx, steps)
	if r.Order.Scheduled && ctx.Err() == nil {
		// It needs no further bookmarks: taking its turn is a write, which comes after all the others.
		_, reportErr := r.onJobsQueue(ctx, r.activities.Report, r.task)
		err = errors.Join(err, reportErr)
	}
	return err
}

// computeAll starts each stale step once the steps that it reads have ended. A failed step stops only those that read it.
func (r *run) computeAll(ctx workflow.Context, steps []enrich.Step) error {
	r.Outcomes = make([]enrich.Outcome, len(steps))
	ended, failures := map[enrich.Ref]*enrich.Outcome{}, make([]error, len(steps))
	written := map[enrich.Ref]graphdb.Bookmarks{}
	slots, all := workflow.NewSemaphore(ctx, stepsAtOnce), workflow.NewWaitGroup(ctx)
	for i, step := range steps {
		outcome := &r.Outcomes[i]
		outcome.Step = step
		all.Go(ctx, func(ctx workflow.Context) {
			defer func() { ended[step.Ref()] = outcome }()
			compute := r.task
			compute.Step = step
			for _, need := range step.Needs() {
				if workflow.Await(ctx, func() bool { return ended[need] != nil }) != nil || ended[need].Failed {
					outcome.Failed = true
					return
				}
				compute.After = slices.Concat(compute.After, written[need])
			}
			if !step.Stale || slots.Acquire(ctx, 1) != nil {
				return
			}
			defer slots.Release(1)
			var done progress
			done, failures[i] = r.onJobsQueue(ctx, r.activities.Compute, compute)
			written[step.Ref()] = done.Bookmarks
			outcome.Seconds, outcome.Skipped, outcome.Failed = done.Seconds["compute"], done.Skipped, failures[i] != nil
		})
	}
	all.Wait(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(failures...)
}

func (r *run) onJobsQueue(ctx workflow.Context, activity any, t task) (done progress, err error) {
	options := workflow.GetActivityOptions(ctx)
	options.TaskQueue = jobsQueue(workflow.GetInfo(ctx).TaskQueueName)
	if t.Step.Job != "" {
		options.ActivityID = t.Step.Ref().String()
	}
	err = workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), activity, t).Get(ctx, &done)
	for stage, seconds := range done.Seconds {
		r.Seconds[stage] += seconds
	}
	return done, err
}
