// Package ego is the job that describes each company by the ownership graph around it.
package ego

import (
	"context"
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/features"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// The properties that the job writes.
const (
	StructureColumn = "egoStructure"
	DistanceColumn  = "egoDistance"
)

// Job returns the job `ego`.
func Job() job.Job {
	return job.Job{
		Name: "ego", Version: 1, Needs: []market.Kind{market.KindHoldings}, CurrentOnly: true,
		Method: job.With(func(s *config.Settings) config.Ego { return s.Ego }, run),
	}
}

func run(ctx context.Context, in *job.Input, settings config.Ego) (*result.Result, error) {
	tables, err := measure(ctx, in.Snapshot, settings)
	if err != nil {
		return nil, err
	}
	out := &result.Result{Tables: tables}
	describe(out, in.Snapshot, settings.Hops)
	return out, nil
}

// Features returns the features of the snapshot's stocks, in its order.
// Where they would take too long, the error is a [job.Skip].
func Features(ctx context.Context, s *market.Snapshot, settings config.Ego) (result.Table, error) {
	settings.Nodes = config.EgoStocks
	tables, err := measure(ctx, s, settings)
	if err != nil {
		return result.Table{}, err
	}
	return tables[0], nil
}

// measure returns the stocks' table and the shareholders', which has rows only when all nodes are asked for.
func measure(ctx context.Context, s *market.Snapshot, settings config.Ego) ([]result.Table, error) {
	nodeOf, nodes := s.HolderNodes()
	from, to, loops := make([]int32, len(s.Rows)), make([]int32, len(s.Rows)), make([]bool, nodes)
	for i, row := range s.Rows {
		from[i], to[i] = nodeOf[row.Holder], row.Stock
		if from[i] == to[i] {
			loops[row.Stock] = true
		}
	}
	g, err := graph.New(nodes, from, to, nil)
	if err != nil {
		return nil, err
	}

	egos, ids := make([]int32, len(s.Stocks)), make([]string, len(s.Stocks))
	for i, stock := range s.Stocks {
		egos[i], ids[i] = int32(i), stock.ID
	}
	if settings.Nodes == config.EgoAll {
		egos = append(egos, nodeOf...)
		for _, holder := range s.Holders {
			ids = append(ids, holder.ID)
		}
	}
	v, err := features.Ego(ctx, g, loops, egos, features.Options{Hops: settings.Hops, MaxWork: settings.MaxWork})
	if tooMuch, ok := errors.AsType[*features.WorkError](err); ok {
		return nil, &job.Skip{Reason: fmt.Sprintf("the holdings are too dense: %v; %s", tooMuch, remedy(tooMuch.Hops))}
	} else if err != nil {
		return nil, err
	}

	table := func(label result.Label, from, to int) result.Table {
		return result.Table{Label: label, IDs: ids[from:to], Columns: []market.Column{
			market.VectorColumn(StructureColumn, features.StructureColumns(settings.Hops), v.Structure[from:to]),
			market.VectorColumn(DistanceColumn, features.DistanceColumns(settings.Hops), v.Distance[from:to]),
		}}
	}
	return []result.Table{table(result.Stock, 0, len(s.Stocks)), table(result.Shareholder, len(s.Stocks), len(ids))}, nil
}

func remedy(tooFar int) string {
	if tooFar == 1 {
		return "raise ego.max_work to compute them all the same"
	}
	return fmt.Sprintf("try --set ego.hops=%d, or raise ego.max_work", tooFar-1)
}
