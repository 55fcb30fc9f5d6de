// Package job says what a job is: a pure function from declared inputs and settings to one generic result.
package job

import (
	"context"
	"time"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Job is one computation. It does no I/O, and never changes its input, which jobs share.
type Job struct {
	Name    string
	Version int // of the method; raising it makes stored results stale
	// Needs lists kinds of data of which at least one must be loaded. The first that is loaded gives the job its dates.
	Needs []market.Kind
	// Uses lists further kinds that it reads where they are loaded. Companies are always given.
	Uses []market.Kind
	// After names the jobs whose results it reads, each at its own newest date up to this job's.
	// The job is left out where one of them is.
	After []string
	// Looks is how far back it reads holdings.
	Looks Horizon
	// CurrentOnly leaves the job out of runs over all dates, but for the newest.
	CurrentOnly bool
	// Method is the computation and the settings that it reads. [With] makes one.
	Method
}

// Method is a computation that is tied to the settings that it may read.
type Method struct {
	settings func(*config.Settings) any
	run      func(context.Context, *Input, *config.Settings) (*result.Result, error)
}

// With returns a method whose run gets only the settings that choose picks. A stored result goes stale
// when one of those changes, so no job can depend on a setting that is not watched.
//
// S is a section of [config.Settings], or a struct of sections and of single values with `key` tags.
func With[S any](choose func(*config.Settings) S, run func(context.Context, *Input, S) (*result.Result, error)) Method {
	return Method{
		settings: func(all *config.Settings) any { return choose(all) },
		run: func(ctx context.Context, in *Input, all *config.Settings) (*result.Result, error) {
			return run(ctx, in, choose(all))
		},
	}
}

// Settings returns the method's part of the settings.
func (m Method) Settings(all *config.Settings) any { return m.settings(all) }

// Run computes a result, with the method's part of the settings.
func (m Method) Run(ctx context.Context, in *Input, all *config.Settings) (*result.Result, error) {
	return m.run(ctx, in, all)
}

// Horizon is how much of the past a job reads.
type Horizon int

// The horizons of a job.
const (
	AtSnapshot Horizon = iota // Input.Snapshot alone
	AtHistory                 // Input.SnapshotAt too
	AtPrevious                // Input.Before too; the job is left out where there is no earlier date
)

// Input is what a job may read. Nothing in it is dated after AsOf, and ids in it are resolved.
type Input struct {
	AsOf market.Date
	Past bool   // AsOf is not the newest date, so no report will draw the result's figures by default
	Seed uint64 // of everything random

	Companies    market.Companies
	Snapshot     *market.Snapshot // nil without holdings
	Prices       market.Prices
	Correlations []market.Correlation
	Issuers      market.Issuers

	// SnapshotRules are those that the snapshots were made by; zero without holdings.
	SnapshotRules market.SnapshotRules
	// SnapshotAt returns the snapshot at an earlier date; it has no rows where there were none.
	SnapshotAt func(market.Date) *market.Snapshot
	// Before is the same input at the holdings date before this one.
	Before *Input

	Upstream map[string]*result.Result
	// Previous returns the job's last stored result, or nil. It may only save work, such as a refit.
	Previous func() (*result.Result, error)
}

// Skip is returned by a job whose data gives it nothing to do, such as issuers without labels.
// The run goes on and says why.
type Skip struct{ Reason string }

func (s *Skip) Error() string { return s.Reason }

// Stopwatch times the stages of a job, for [result.Result.Stages].
type Stopwatch struct {
	Stages map[string]float64
	last   time.Time
}

// StartStopwatch starts the first stage.
func StartStopwatch() *Stopwatch { return &Stopwatch{map[string]float64{}, time.Now()} }

// Lap adds the time since the last lap to a stage.
func (s *Stopwatch) Lap(stage string) {
	now := time.Now()
	s.Stages[stage] += now.Sub(s.last).Seconds()
	s.last = now
}
