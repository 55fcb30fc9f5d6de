// Package job says what a job is: a pure function from declared inputs and settings to one generic result.
package job

import (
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
	// If one of them cannot run, for lack of data, neither does this one.
	After []string
	// Looks is how far back it reads holdings.
	Looks Horizon
	// CurrentOnly runs the job at one date even where all dates are asked for.
	CurrentOnly bool
	// Timed marks a job that reads Input.KnownBy and Input.Today, so that its result goes stale with them.
	Timed bool
	// Method is the computation and the settings that it reads. [With] makes one.
	Method
}

// Horizon is how much of the past a job reads.
type Horizon int

// The horizons of a job.
const (
	AtSnapshot Horizon = iota // Input.Snapshot alone
	AtHistory                 // Input.SnapshotAt too
	AtPrevious                // Input.Before too; the job is left out where there is no earlier date
)

// Input is the data that a job may read. Nothing in it is dated after AsOf, and a company that some file
// gave by name or CUSIP is under its code.
type Input struct {
	AsOf market.Date
	Past bool   // AsOf is not the newest date, so no report will draw the result's figures by default
	Seed uint64 // of everything random
	// KnownBy is the date that the run was asked for, if any, and Today the day of the run. Only a Timed job gets them.
	KnownBy, Today market.Date

	Companies    market.Companies
	Snapshot     *market.Snapshot // nil without holdings
	Prices       market.Prices
	Correlations []market.Correlation
	Issuers      market.Issuers
	// Records has the rows of the other kinds, under the ids that their files gave.
	Records map[market.Kind]*market.Rows

	// SnapshotRules are those that the snapshots were made by; zero without holdings.
	SnapshotRules market.SnapshotRules
	// SnapshotAt returns the snapshot at an earlier date; it has no rows where there were none.
	SnapshotAt func(market.Date) *market.Snapshot
	// Before is the same input at the holdings date before this one.
	Before *Input

	// Shared has what other jobs have worked out from the same data. See [Share].
	Shared *Shared

	Upstream map[string]*result.Result // the results of the jobs in Job.After, by name
	// Previous returns the job's last stored result, or nil. A job may use it to save work, such as
	// refitting a model, but must return the same result without it.
	Previous func() (*result.Result, error)
}

// Skip is returned by a job whose data gives it nothing to do, such as issuers without labels.
// The run goes on and says why.
type Skip struct{ Reason string }

func (s *Skip) Error() string { return s.Reason }
