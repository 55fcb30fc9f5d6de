// Package change compares the ownership of a market at two dates.
package change

import (
	"context"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Diff is what changed between two dates.
type Diff struct {
	From market.Date `json:"from"`
	To   market.Date `json:"to"`

	Holdings Holdings `json:"holdings"`
	Renames  []Rename `json:"renames"`
	// Transfers are stakes that are whole under another name, with nothing to tell a sale from a rename.
	Transfers   []Rename           `json:"transfers"`
	Recodings   []market.Recoding  `json:"recodings"`
	Controllers []ControllerChange `json:"controllers"`
	Networks    []Network          `json:"networks"`
	// Stocks has the changes company by company: of those asked about, or in the job of all.
	Stocks []StockChanges `json:"stocks,omitempty"`

	match *match
}

// Named is a shareholder or a company.
type Named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// reportRows is how many rows of each table the job keeps.
const reportRows = 20

// Job returns the job `change`, which compares the newest holdings with those before them.
func Job() job.Job {
	return job.Job{
		Name: "change", Version: 6, Needs: []market.Kind{market.KindHoldings},
		Uses: control.Uses(), After: []string{"holders", "stocks"}, Looks: job.AtPrevious,
		Method: job.With(func(s *config.Settings) config.Control { return s.Control }, run),
	}
}

func run(ctx context.Context, in *job.Input, settings config.Control) (*result.Result, error) {
	d, err := Compare(ctx, in.Before, in, settings, reportRows)
	if err != nil {
		return nil, err
	}
	d.Stocks = d.byStock(d.match, ownersKept)
	return &result.Result{Tables: []result.Table{d.stockTable()}, Links: d.renameLinks(), Summary: d.Summary(), Findings: d.Findings(), Figures: d.Figures(reportRows)}, nil
}

// Compare compares two inputs of the job, which have snapshots and the results of `holders` and `stocks`.
// Of entries, exits and changes of stake, which may be millions, it lists the largest, up to limit of each.
func Compare(ctx context.Context, before, after *job.Input, settings config.Control, limit int) (*Diff, error) {
	d := &Diff{From: before.Snapshot.AsOf, To: after.Snapshot.AsOf}
	d.Recodings = append([]market.Recoding{}, market.Recodings(before.Snapshot, after.Snapshot)...)
	before, after = underNewCodes(before, d.Recodings), underNewCodes(after, d.Recodings)
	m := matchRows(before.Snapshot, after.Snapshot)
	d.match = m
	d.Renames, d.Transfers = m.takeRenames()
	d.Holdings = m.holdings(limit)

	var err error
	if d.Controllers, err = d.compareControl(ctx, m, before, after, settings); err != nil {
		return nil, err
	}
	for _, name := range Job().After {
		d.Networks = append(d.Networks, d.compareNetworks(name, before, after))
	}
	return d, nil
}
