// Package features describes a node by the shape of the graph around it.
//
// The ego-net of a node at k hops is the subgraph induced by the nodes within k hops of it.
// Ownership graphs have a few hubs that put most of the market in most ego-nets, so one search
// a node would take quadratic time. Here leaves are folded into their neighbours, and nodes
// near the same hubs build that part of their ego-nets once; see core.go and plan.go.
package features

import (
	"cmp"
	"context"
	"fmt"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// Defaults and bounds of Options.
const (
	DefaultHops    = 3
	MaxHops        = 50
	DefaultMaxWork = 2e10
)

// Options configures Ego.
type Options struct {
	// Hops is K, the radius of the largest ego-net; 0 means DefaultHops.
	Hops int
	// MaxWork is the most steps along edges that the estimate may come to; 0 means DefaultMaxWork.
	MaxWork float64
}

// WorkError says that the ego-nets are too large and too unalike to measure within Options.MaxWork.
type WorkError struct {
	Hops            int // the smallest radius at which the estimate passes the limit
	Estimate, Limit float64
}

func (e *WorkError) Error() string {
	return fmt.Sprintf("ego-nets of %d hops would take about %.3g steps, and the limit is %.3g", e.Hops, e.Estimate, e.Limit)
}

// Vectors holds one row of each kind of feature for each ego, in the order of
// StructureColumns and DistanceColumns.
type Vectors struct {
	Structure, Distance [][]float64
}

// Ego measures the ego-nets of the given nodes at 1..K hops. loops marks the nodes that have an
// edge to themselves, which counts in the self-loop columns and nowhere else; it may be nil.
// Edge weights are ignored, and whatever is undefined, such as the clustering of a leaf, is 0.
func Ego(ctx context.Context, g *graph.Graph, loops []bool, egos []int32, o Options) (*Vectors, error) {
	hops := cmp.Or(o.Hops, DefaultHops)
	if loops == nil {
		loops = make([]bool, g.Nodes())
	}
	if err := check(g, loops, egos, hops); err != nil {
		return nil, err
	}
	c, err := foldLeaves(g, loops)
	if err != nil {
		return nil, err
	}
	plans, err := planSearches(ctx, c, c.anchorsOf(egos), hops, cmp.Or(o.MaxWork, DefaultMaxWork))
	if err != nil {
		return nil, err
	}
	cycles, err := countCycles(ctx, c)
	if err != nil {
		return nil, err
	}
	nets, err := measure(ctx, c, cycles, plans)
	if err != nil {
		return nil, err
	}

	v := &Vectors{rows(len(egos), len(StructureColumns(hops))), rows(len(egos), len(DistanceColumns(hops)))}
	err = parallel.Chunks(ctx, len(egos), 1024, func(_, from, to int) {
		own := make([]tally, hops)
		for i := from; i < to; i++ {
			ego, anchor := egos[i], c.anchor[egos[i]]
			var local localShape
			if c.original[anchor] == ego {
				local = shapeAround(g, ego, cycles[anchor])
				for k := range own {
					own[k] = nets[k][anchor]
				}
			} else {
				// A leaf sees its one edge, and then whatever its neighbour saw a hop earlier.
				local.degree = 1
				own[0] = tally{nodes: 2, edges: 1, loops: count(loops[ego]) + count(loops[c.original[anchor]])}
				for k := 1; k < hops; k++ {
					own[k] = nets[k-1][anchor]
				}
			}
			fillStructure(v.Structure[i], local, own)
			fillDistance(v.Distance[i], own)
		}
	})
	return v, err
}

func check(g *graph.Graph, loops []bool, egos []int32, hops int) error {
	if hops < 1 || hops > MaxHops {
		return fmt.Errorf("ego-nets have from 1 to %d hops, not %d", MaxHops, hops)
	}
	if len(loops) != g.Nodes() {
		return fmt.Errorf("%d self-loop flags for %d nodes", len(loops), g.Nodes())
	}
	for _, ego := range egos {
		if ego < 0 || int(ego) >= g.Nodes() {
			return fmt.Errorf("there is no node %d in a graph of %d", ego, g.Nodes())
		}
	}
	return nil
}

// measure returns, for each radius, the tally of every planned ego by its number in the core.
func measure(ctx context.Context, c *core, cycles []cycleCounts, plans [][]search) ([][]tally, error) {
	nets := make([][]tally, len(plans))
	balls := make([]*ball, parallel.Workers())
	for k, searches := range plans {
		nets[k] = make([]tally, c.Nodes())
		err := parallel.Chunks(ctx, len(searches), 64, func(worker, from, to int) {
			if balls[worker] == nil {
				balls[worker] = newBall(c, cycles)
			}
			for _, s := range searches[from:to] {
				if ctx.Err() == nil {
					nets[k][s.ego] = balls[worker].measure(s, int32(k+1))
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return nets, nil
}

func rows(n, width int) [][]float64 {
	flat, all := make([]float64, n*width), make([][]float64, n)
	for i := range all {
		all[i] = flat[i*width : (i+1)*width : (i+1)*width]
	}
	return all
}

func count(flag bool) int64 {
	if flag {
		return 1
	}
	return 0
}
