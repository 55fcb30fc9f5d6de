package result

import (
	"time"

	"github.com/stakegraph/stakegraph/market"
)

// Analysis is everything that a report or an export shows.
type Analysis struct {
	Version   string // of stakegraph
	CreatedAt time.Time
	AsOf      market.Date    // the holdings' date, or without holdings the newest result's
	Inputs    map[string]int // shareholders, stocks, holdings, companies, pricedStocks, tradingDays, issuers...
	Files     []string       // the files behind it, where known
	Seconds   map[string]float64

	Snapshot  *market.Snapshot // never nil; without rows where there are no holdings
	Companies market.Companies // every stock that any input names
	Results   []*Result        // one a job, in the jobs' order
	History   []Moment         // every stored date of every job, by job and then date
}

// Result returns a job's result, or nil.
func (a *Analysis) Result(job string) *Result {
	for _, result := range a.Results {
		if result.Job == job {
			return result
		}
	}
	return nil
}

// Moment is the outline of one job's result at one date, for timelines.
type Moment struct {
	Job         string
	AsOf        market.Date
	Summary     map[string]any
	Communities []Community
	Flows       []Flow // from the job's previous moment
}

// Flow counts the members that a community of one date shares with one of a later date.
type Flow struct {
	From, To int64 // community numbers
	Shared   int
}
