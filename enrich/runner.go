package enrich

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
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

// AnyFailed reports whether a job failed, as against the store.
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
	for _, step := range steps {
		outcome := Outcome{Step: step}
		outcome.Failed = slices.ContainsFunc(step.Needs(), func(ref Ref) bool { return failed[ref] })
		if step.Stale && !outcome.Failed {
			if r.Progress != nil {
				r.Progress(&step, done, len(stale))
			}
			done++
			result, err := r.Compute(ctx, &step)
			if ctx.Err() != nil {
				return outcomes, ctx.Err()
			}
			if err != nil {
				outcome.Failed, failures = true, append(failures, err)
			} else if err := r.Store.Publish(ctx, result, step.Placement); err != nil {
				return outcomes, step.failure(err)
			} else {
				outcome.Seconds, outcome.Skipped = result.Seconds, result.Skipped
			}
		}
		failed[step.Ref()] = outcome.Failed
		outcomes = append(outcomes, outcome)
	}
	return outcomes, errors.Join(failures...)
}

// Needs returns every result that the step reads.
func (s *Step) Needs() []Ref { return slices.Concat(s.Reads, s.ReadsBefore) }

// Compute runs one step's job. The results that it reads must have been published.
func (r *Runner) Compute(ctx context.Context, step *Step) (*market.Result, error) {
	j := findJob(r.Jobs, step.Job)
	if j == nil {
		return nil, checkJobs(r.Jobs, []string{step.Job})
	}
	input, err := r.Input(ctx, j, step)
	started := time.Now()
	var result *market.Result
	if err == nil {
		result, err = j.Run(ctx, input)
	}
	if skip, ok := errors.AsType[*job.Skip](err); ok {
		result = &market.Result{Skipped: skip.Reason}
	} else if err != nil {
		return nil, step.failure(err)
	}
	result.Sort()
	result.Job, result.AsOf, result.Fingerprint = j.Name, step.AsOf, step.Fingerprint
	result.Settings, result.Seconds = settingsOf(j, r.inputs.inventory, r.Settings), time.Since(started).Seconds()
	return result, nil
}
