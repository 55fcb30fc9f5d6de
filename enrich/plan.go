package enrich

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Request says what to bring up to date.
type Request struct {
	Jobs     []string    `json:"jobs"`     // with the jobs that they read; empty means all that have data
	AsOf     market.Date `json:"asOf"`     // Undated means the newest data
	AllDates bool        `json:"allDates"` // every quarter end of holdings and month end of prices too
	Force    bool        `json:"force"`    // also what is up to date
}

// Step is one job at one date. It holds only names and dates, so that it can be sent to a worker.
type Step struct {
	result.Stored
	Stale bool `json:"stale"`
	// Reads lists the results of earlier steps that it reads. ReadsBefore lists the same jobs' results at Before.
	Reads       []Ref `json:"reads,omitempty"`
	ReadsBefore []Ref `json:"readsBefore,omitempty"`
	// Before is the previous holdings date, for a job that looks at it.
	Before market.Date `json:"before,omitempty"`
	// KnownBy and Today are set for a timed job. Today is set only while it matters: in the last year of a list of defaults.
	KnownBy market.Date `json:"knownBy,omitempty"`
	Today   market.Date `json:"today,omitempty"`
}

// Ref names a result.
type Ref struct {
	Job  string      `json:"job"`
	AsOf market.Date `json:"asOf"`
}

// Ref returns the name of the step's result.
func (s *Step) Ref() Ref { return Ref{s.Job, s.AsOf} }

func (r Ref) String() string {
	if r.AsOf == market.Undated {
		return r.Job
	}
	return r.Job + " at " + r.AsOf.String()
}

// planner works out steps from digests alone, so that a run with nothing to do reads no data.
type planner struct {
	jobs      []job.Job
	settings  *config.Settings
	inventory *market.Inventory
	stored    map[Ref]result.Stored
	steps     []Step
	planned   map[Ref]int
	knownBy   market.Date
}

// Plan returns the steps of a request, each after those that it reads.
func Plan(jobs []job.Job, settings *config.Settings, inventory *market.Inventory, stored []result.Stored, request Request) ([]Step, error) {
	p := planner{jobs, settings, inventory, map[Ref]result.Stored{}, nil, map[Ref]int{}, request.AsOf}
	for _, entry := range stored {
		p.stored[Ref{entry.Job, entry.AsOf}] = entry
	}
	if err := checkJobs(jobs, request.Jobs); err != nil {
		return nil, err
	}
	limit := cmp.Or(request.AsOf, market.Latest)
	for i := range jobs {
		j := &jobs[i]
		named := slices.Contains(request.Jobs, j.Name)
		if !named && len(request.Jobs) > 0 {
			continue
		}
		newest, missing := p.date(j, limit)
		if missing != "" {
			if named {
				return nil, market.BadInput("the job %s needs %s%s; load some first", j.Name, missing, upTo(request.AsOf))
			}
			continue
		}
		if request.AllDates && !j.CurrentOnly {
			for _, date := range p.pastDates(j, newest) {
				p.add(j, date)
			}
		}
		p.add(j, newest)
		for k := range p.steps {
			p.steps[k].Stale = p.steps[k].Stale || request.Force && p.steps[k].Job == j.Name
		}
	}
	if len(p.steps) == 0 && request.AsOf != market.Undated {
		return nil, market.BadInput("nothing is loaded%s", upTo(request.AsOf))
	}
	return p.steps, nil
}

func checkJobs(jobs []job.Job, names []string) error {
	for _, name := range names {
		if findJob(jobs, name) == nil {
			return market.BadInput("there is no job %q; the jobs are %s", name, strings.Join(jobNames(jobs), ", "))
		}
	}
	return nil
}

func upTo(date market.Date) string {
	if date == market.Undated {
		return ""
	}
	return " up to " + date.String()
}

// add plans a job at a date that it can run at, after the steps that it reads.
func (p *planner) add(j *job.Job, date market.Date) Ref {
	ref := Ref{j.Name, date}
	if _, done := p.planned[ref]; done {
		return ref
	}
	step := Step{Stored: result.Stored{Job: j.Name, AsOf: date}, Reads: p.addUpstream(j, date)}
	if j.Looks == job.AtPrevious {
		step.Before, _ = p.previousHoldings(date)
		step.ReadsBefore = p.addUpstream(j, step.Before)
	}
	if j.Timed {
		step.KnownBy = p.knownBy
		if last, found := p.newest(market.KindDefaults, date); found && last.Year() >= time.Now().Year() {
			step.Today = market.DateOf(time.Now())
		}
	}
	newest, _ := p.date(j, market.Latest)
	step.Current = date == newest
	step.Lasting = !step.Current || j.Needs[0] == market.KindHoldings && !j.CurrentOnly
	step.Fingerprint = p.fingerprint(j, &step)

	stored := p.stored[ref]
	if step.Current {
		step.Stale = !stored.Current || stored.Fingerprint != step.Fingerprint
	} else {
		step.Stale = !stored.Lasting || dataPart(stored.Fingerprint) != step.Fingerprint
	}
	p.planned[ref] = len(p.steps)
	p.steps = append(p.steps, step)
	return ref
}

func (p *planner) addUpstream(j *job.Job, limit market.Date) (refs []Ref) {
	for _, name := range j.After {
		upstream := findJob(p.jobs, name)
		date, _ := p.date(upstream, limit)
		refs = append(refs, p.add(upstream, date))
	}
	return refs
}

// date returns the date that a job would run at: that of the newest thing that it reads, up to a limit.
// If it cannot run, missing names what it lacks.
func (p *planner) date(j *job.Job, limit market.Date) (date market.Date, missing string) {
	kinds := kindsOf(j, p.inventory)
	if len(kinds) == 0 {
		return 0, string(j.Needs[0])
	}
	for i, kind := range kinds {
		newest, found := p.newest(kind, limit)
		if !found && i == 0 {
			return 0, string(kind)
		}
		date = max(date, newest)
	}
	before, hasBefore := p.previousHoldings(limit)
	if j.Looks == job.AtPrevious && !hasBefore {
		return 0, "holdings at two dates"
	}
	for _, name := range j.After {
		upstream, missing := p.date(findJob(p.jobs, name), limit)
		if missing == "" && j.Looks == job.AtPrevious {
			_, missing = p.date(findJob(p.jobs, name), before)
		}
		if missing != "" {
			return 0, missing
		}
		date = max(date, upstream)
	}
	return date, ""
}

// newest returns the last date of a kind of data up to a limit. The inventory has only each month's last
// day of prices, so for a limit earlier in such a month it returns the limit itself.
func (p *planner) newest(kind market.Kind, limit market.Date) (market.Date, bool) {
	dates := p.inventory.Dates(kind)
	after, _ := slices.BinarySearch(dates, limit+1)
	if kind == market.KindPrices && after < len(dates) && dates[after] <= limit.MonthEnd() {
		return limit, true
	}
	if after == 0 {
		return market.Undated, false
	}
	return dates[after-1], true
}

// previousHoldings returns the last quarter end before the newest holdings up to a limit, or
// failing that the last date. Scattered filing dates between quarters make poor comparisons.
func (p *planner) previousHoldings(limit market.Date) (market.Date, bool) {
	newest, _ := p.newest(market.KindHoldings, limit)
	for _, date := range slices.Backward(p.inventory.Dates(market.KindHoldings)) {
		if date < newest && date.IsQuarterEnd() {
			return date, true
		}
	}
	return p.newest(market.KindHoldings, newest-1)
}

func (p *planner) pastDates(j *job.Job, newest market.Date) (dates []market.Date) {
	kind := kindsOf(j, p.inventory)[0]
	for _, date := range p.inventory.Dates(kind) {
		if date < newest && (kind != market.KindHoldings || date.IsQuarterEnd()) {
			if _, missing := p.date(j, date); missing == "" {
				dates = append(dates, date)
			}
		}
	}
	return dates
}

// kindsOf returns the kinds of data that a job reads and that are loaded. The job takes its dates from the first.
func kindsOf(j *job.Job, inventory *market.Inventory) []market.Kind {
	loaded := func(kind market.Kind) bool { return len(inventory.Parts[kind]) > 0 }
	first := slices.IndexFunc(j.Needs, loaded)
	if first < 0 {
		return nil
	}
	kinds := []market.Kind{j.Needs[first]}
	for _, kind := range j.Uses {
		if loaded(kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func findJob(jobs []job.Job, name string) *job.Job {
	if i := slices.IndexFunc(jobs, func(j job.Job) bool { return j.Name == name }); i >= 0 {
		return &jobs[i]
	}
	return nil
}

func jobNames(jobs []job.Job) []string {
	names := make([]string, len(jobs))
	for i, j := range jobs {
		names[i] = j.Name
	}
	return names
}

// failure says which step went wrong.
func (s *Step) failure(err error) error { return fmt.Errorf("%s: %w", s.Ref(), err) }

// Needs returns every result that the step reads.
func (s *Step) Needs() []Ref { return slices.Concat(s.Reads, s.ReadsBefore) }
