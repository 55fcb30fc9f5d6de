package control

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Job returns the job `control`.
func Job() job.Job {
	return job.Job{
		Name: "control", Version: 6, Needs: []market.Kind{market.KindHoldings}, Uses: Uses(),
		Method: job.With(func(s *config.Settings) config.Control { return s.Control }, run),
	}
}

func run(ctx context.Context, in *job.Input, settings config.Control) (*result.Result, error) {
	if in.Records[market.KindControllers] == nil && !HasPercentages(in.Snapshot) {
		return nil, &job.Skip{Reason: "the holdings give no percentages, and control cannot be told from share counts alone"}
	}
	watch := job.StartStopwatch()
	s, err := AnalyseInput(ctx, in, settings)
	if err != nil {
		return nil, err
	}
	watch.Lap("control")
	table, err := s.table(ctx)
	if err != nil {
		return nil, err
	}
	out := &result.Result{Tables: []result.Table{table}, Links: s.links(), Stages: watch.Stages}
	s.describe(out)
	watch.Lap("tables")
	return out, nil
}

func (s *Structure) table(ctx context.Context) (result.Table, error) {
	n := len(s.snapshot.Stocks)
	texts := func() []string { return make([]string, n) }
	ids, largest, tiers, nearest, top, topIDs, ends := texts(), texts(), texts(), texts(), texts(), texts(), texts()
	verdicts := texts()
	err := parallel.Chunks(ctx, n, 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			d := &s.Decisions[i]
			ultimate := s.Party(d.Ultimate)
			ids[i], largest[i] = s.snapshot.Stocks[i].ID, s.Party(largestOf(s.register, int32(i))).Name
			tiers[i], nearest[i] = d.Tier.String(), s.Party(d.Controller).Name
			top[i], topIDs[i], ends[i] = ultimate.Name, ultimate.ID, d.End.String()
			verdicts[i] = s.verdict(int32(i))
		}
	})
	return result.Table{Label: result.Stock, IDs: ids, Columns: []market.Column{
		market.TextColumn("largestHolder", largest),
		market.TextColumn("controlTier", tiers),
		market.TextColumn("controller", nearest),
		market.TextColumn("ultimateController", top),
		market.TextColumn("ultimateControllerId", topIDs),
		market.TextColumn("controlChainEnd", ends),
		market.TextListColumn("controlChain", s.companiesAbove()),
		market.TextColumn("controlVerdict", verdicts),
	}}, err
}

func largestOf(register *control.Register, stock int32) int32 {
	largest := control.Stake{Owner: control.None}
	for _, stake := range register.Owners(stock) {
		if stake.Percent > largest.Percent && stake.Owner != stock {
			largest = stake
		}
	}
	return largest.Owner
}

// companiesAbove lists the stocks in each stock's chain. The subsidiaries of one parent share a list.
func (s *Structure) companiesAbove() [][]string {
	lists, under := make([][]string, len(s.snapshot.Stocks)), make([][]string, len(s.snapshot.Stocks))
	for stock := range lists {
		parent := s.Decisions[stock].Controller
		if !s.isStock(parent) {
			continue
		}
		if under[parent] == nil || s.declarations != nil { // declarations may give one parent several tops
			chain := s.Chain(int32(stock))
			under[parent] = make([]string, 0, len(chain))
			for _, node := range chain {
				if s.isStock(node) {
					under[parent] = append(under[parent], s.snapshot.Stocks[node].ID)
				}
			}
		}
		lists[stock] = under[parent]
	}
	return lists
}

// links places the links in the order of their ids by counting, which spares sorting a million texts.
func (s *Structure) links() *result.Links {
	decisions := s.Decisions[:len(s.snapshot.Stocks)]
	next := make([]int32, len(s.snapshot.Holders)+1)
	for i := range decisions {
		if controller := decisions[i].Controller; s.isShareholder(controller) {
			next[s.holderOf[controller]+1]++
		}
	}
	for holder := range s.snapshot.Holders {
		next[holder+1] += next[holder]
	}
	n := next[len(next)-1]
	sources, targets, tiers, percents := make([]string, n), make([]string, n), make([]string, n), make([]float64, n)
	for stock, d := range decisions {
		if !s.isShareholder(d.Controller) {
			continue
		}
		holder := s.holderOf[d.Controller]
		at := next[holder]
		next[holder]++
		sources[at], targets[at] = s.snapshot.Holders[holder].ID, s.snapshot.Stocks[stock].ID
		tiers[at], percents[at] = d.Tier.String(), Rounded(d.Percent)
		if d.Percent == 0 { // it is declared, and has no stake on file
			percents[at] = math.NaN()
		}
	}
	return &result.Links{
		Type: "CONTROLS", From: result.Shareholder, To: result.Stock, Sources: sources, Targets: targets,
		Columns: []market.Column{market.FloatColumn("percent", percents), market.TextColumn("tier", tiers)},
	}
}

func (s *Structure) isShareholder(node int32) bool {
	return node != control.None && s.holderOf[node] != control.None
}

// Rounded drops the error that adding floats leaves in a percentage.
func Rounded(percent float64) float64 { return math.Round(percent*1e8) / 1e8 }
