package enrich

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/result"
)

// Runner brings a store's results up to date. Its data must not change while it is in use.
type Runner struct {
	Store    Store
	Settings *config.Settings
	Jobs     []job.Job
	// Progress, if set, is told of each stale step as it starts.
	Progress func(step *Step, done, total int)

	inputs inputs
}

// NewRunner returns a runner for every job.
func NewRunner(store Store, settings *config.Settings) *Runner {
	return &Runner{Store: store, Settings: settings, Jobs: Jobs()}
}

// Outcome is what became of a step.
type Outcome struct {
	Step
	Seconds float64 `json:"seconds"`
	Skipped string  `json:"skipped,omitempty"`
	Failed  bool    `json:"failed,omitempty"`
}

// AnyFailed reports whether a job failed. If [Runner.Run] returns an error and none did, the store failed.
func AnyFailed(outcomes []Outcome) bool {
	return slices.ContainsFunc(outcomes, func(outcome Outcome) bool { return outcome.Failed })
}

// Plan is [Plan] on the store as it is now.
func (r *Runner) Plan(ctx context.Context, request Request) ([]Step, error) {
	inventory, err := r.Store.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := r.Store.Stored(ctx)
	if err != nil {
		return nil, err
	}
	return Plan(r.Jobs, r.Settings, inventory, stored, request)
}

// Run computes and publishes the stale steps of a request. A job that fails does not stop those
// that do not read it; a failure of the store does.
func (r *Runner) Run(ctx context.Context, request Request) ([]Outcome, error) {
	steps, err := r.Plan(ctx, request)
	if err != nil {
		return nil, err
	}
	stale := slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return !step.Stale })
	if err := r.Pull(ctx, stale); err != nil {
		return nil, err
	}
	var outcomes []Outcome
	var failures []error
	failed, done := map[Ref]bool{}, 0
	blocked := func(step Step) bool {
		return slices.ContainsFunc(step.Needs(), func(ref Ref) bool { return failed[ref] })
	}
	for len(steps) > 0 {
		if outcome := (Outcome{Step: steps[0], Failed: blocked(steps[0])}); outcome.Failed || !outcome.Stale {
			failed[outcome.Ref()] = outcome.Failed
			outcomes, steps = append(outcomes, outcome), steps[1:]
			continue
		}
		if r.Progress != nil {
			r.Progress(&steps[0], done, len(stale))
		}
		count := 1
		for count < min(len(steps), runtime.GOMAXPROCS(0), mostAtOnce) && sideBySide(steps[0], steps[count]) && !blocked(steps[count]) {
			count++
		}
		results, errs := r.computeAll(ctx, steps[:count])
		if ctx.Err() != nil {
			return outcomes, ctx.Err()
		}
		for i, step := range steps[:count] {
			outcome := Outcome{Step: step, Failed: errs[i] != nil}
			if outcome.Failed {
				failed[step.Ref()], failures = true, append(failures, errs[i])
			} else if err := r.Store.Publish(ctx, results[i], step.Placement); err != nil {
				return outcomes, step.failure(err)
			} else {
				outcome.Seconds, outcome.Skipped = results[i].Seconds, results[i].Skipped
			}
			outcomes = append(outcomes, outcome)
		}
		steps, done = steps[count:], done+count
	}
	return outcomes, errors.Join(failures...)
}

// mostAtOnce bounds the memory of steps that are computed side by side.
const mostAtOnce = 4

// sideBySide reports whether another step may be computed beside the first. Only past dates of one job
// are: they are many and small, and never read each other.
func sideBySide(first, other Step) bool {
	return other.Stale && other.Job == first.Job && !first.Current && !other.Current
}

// Compute runs one step's job. The results that it reads must have been published.
func (r *Runner) Compute(ctx context.Context, step *Step) (*result.Result, error) {
	if err := checkJobs(r.Jobs, []string{step.Job}); err != nil {
		return nil, err
	}
	results, errs := r.computeAll(ctx, []Step{*step})
	return results[0], errs[0]
}

// computeAll gathers the inputs of steps of one job in turn, and then runs them side by side.
func (r *Runner) computeAll(ctx context.Context, steps []Step) ([]*result.Result, []error) {
	inputs, results, errs := make([]*job.Input, len(steps)), make([]*result.Result, len(steps)), make([]error, len(steps))
	j := findJob(r.Jobs, steps[0].Job)
	for i := range steps {
		inputs[i], errs[i] = r.Input(ctx, j, &steps[i])
	}
	var running sync.WaitGroup
	for i := range steps {
		running.Go(func() { results[i], errs[i] = r.runJob(ctx, j, &steps[i], inputs[i], errs[i]) })
	}
	running.Wait()
	return results, errs
}

// runJob runs a job and labels its result. It is given the error, if any, of gathering the input, since
// that may be a [job.Skip] too, which becomes a skipped result and not a failure.
func (r *Runner) runJob(ctx context.Context, j *job.Job, step *Step, input *job.Input, err error) (*result.Result, error) {
	started := time.Now()
	var computed *result.Result
	if err == nil {
		computed, err = j.Run(ctx, input, r.Settings)
	}
	if skip, ok := errors.AsType[*job.Skip](err); ok {
		computed = &result.Result{Skipped: skip.Reason}
	} else if err != nil {
		return nil, step.failure(err)
	}
	computed.Sort()
	computed.Job, computed.AsOf, computed.Fingerprint = j.Name, step.AsOf, step.Fingerprint
	computed.Settings, computed.Seconds = settingsOf(j, r.inputs.inventory, r.Settings), time.Since(started).Seconds()
	return computed, nil
}
