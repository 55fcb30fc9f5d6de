package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/community"
	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Ownership is the job on the holdings themselves, as one undirected graph of shareholders and companies.
func Ownership() job.Job {
	return job.Job{
		Name: "ownership", Version: 2, Needs: []market.Kind{market.KindHoldings},
		Method: job.With(func(s *config.Settings) config.Community { return s.Community }, runOwnership),
	}
}

func runOwnership(ctx context.Context, in *job.Input, settings config.Community) (*result.Result, error) {
	watch, s := job.StartStopwatch(), in.Snapshot
	nodeOf, nodes := s.HolderNodes()
	holderAt := make([]int32, nodes)
	for holder, u := range nodeOf {
		holderAt[u] = int32(holder)
	}
	from, to, percents := make([]int32, len(s.Rows)), make([]int32, len(s.Rows)), make([]float64, len(s.Rows))
	withoutPercent := 0
	for i, row := range s.Rows {
		from[i], to[i], percents[i] = row.Stock, nodeOf[row.Holder], row.Percent
		if !(row.Percent >= 0) {
			withoutPercent++
		}
	}
	if withoutPercent > 0 {
		percents = nil
	}
	g, err := graph.New(nodes, from, to, percents)
	if err != nil {
		return nil, err
	}
	watch.Lap("links")

	holders, stocks := holderSide(s), stockSide(s)
	holders.members.Nodes = nodeOf
	d, err := Describe(ctx, &Network{
		Graph: g, Members: []Members{holders.members, stocks.members},
		Prefix: "ownership", Noun: "shareholders and companies", Algorithm: community.Louvain,
		Node: func(u int32) Node {
			if int(u) >= len(s.Stocks) {
				return holders.node(holderAt[u])
			}
			return stocks.node(u)
		},
	}, settings, in.Seed, watch)
	if err != nil {
		return nil, err
	}
	d.Summary["weighted"] = percents != nil
	d.Findings = slices.Insert(d.Findings, min(1, len(d.Findings)), spreadFinding(s))
	if withoutPercent > 0 && withoutPercent < len(s.Rows) {
		d.Findings = append(d.Findings, fmt.Sprintf("The percent is missing for %s of the %s holdings, so all count alike, whatever their size.",
			prose.Comma(withoutPercent), prose.Comma(len(s.Rows))))
	}
	return d.Result, nil
}

// spreadFinding tells how widely the shareholders invest.
func spreadFinding(s *market.Snapshot) string {
	held := make([]float64, len(s.Holders))
	for _, row := range s.Rows {
		held[row.Holder]++
	}
	single := 0
	var widest []int32
	for holder, stocks := range held {
		if stocks == 1 {
			single++
		} else if !s.Holders[holder].Nominee {
			widest = lists.KeepBest(widest, 3, int32(holder), held)
		}
	}
	finding := fmt.Sprintf("Of %s, %s hold a single company.",
		prose.Count(len(s.Holders), "shareholder", "shareholders"), percent(float64(single)/float64(max(1, len(s.Holders)))))
	if len(widest) == 0 {
		return finding
	}
	var names []string
	for _, holder := range widest {
		names = append(names, fmt.Sprintf("%s (%s)", s.Holders[holder].Name, prose.Comma(int(held[holder]))))
	}
	return finding + " Nominees aside, the most companies are held by " + series(names) + "."
}
