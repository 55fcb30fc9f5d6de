// Package centrality measures how central each node of a graph is.
package centrality

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// PageRankOptions control [PageRank]. The zero value gives the usual ones.
type PageRankOptions struct {
	Damping   float64 // below 1; 0 means 0.85
	Tolerance float64 // the L1 change at which to stop; 0 means 1e-10
}

const maxIterations = 10_000

// PageRank returns the share of its time that a walker spends at each node, if it follows an edge,
// chosen by weight, with probability d and otherwise jumps anywhere (Brin and Page, 1998). From a
// node without weight it always jumps. The ranks add up to 1.
//
// With strengths D and weights A, the ranks are proportional to Dy where (D − dA)y = 1 − d. That
// matrix is symmetric, so conjugate gradients solve it in a quarter of the steps of power iteration,
// and the residual is just the change that one more of those steps would make.
func PageRank(ctx context.Context, g *graph.Graph, options PageRankOptions) ([]float64, error) {
	damping, tolerance := cmp.Or(options.Damping, 0.85), cmp.Or(options.Tolerance, 1e-10)
	if !(damping > 0 && damping < 1 && tolerance > 0) {
		return nil, fmt.Errorf("PageRank needs a damping between 0 and 1 and a positive tolerance, not %v and %v", damping, tolerance)
	}
	n, strengths := g.Nodes(), g.Strengths()
	ranks, residual, inverse := make([]float64, n), make([]float64, n), make([]float64, n)
	direction, product := make([]float64, n), make([]float64, n)
	for u, strength := range strengths {
		if strength > 0 {
			residual[u], inverse[u] = 1-damping, 1/strength
		} else {
			ranks[u] = 1 - damping
		}
	}
	floats.MulTo(direction, residual, inverse)
	size := floats.Dot(residual, direction)
	for range maxIterations {
		if size == 0 {
			return normalised(ranks), nil
		}
		if err := multiply(ctx, g, strengths, damping, direction, product); err != nil {
			return nil, err
		}
		step := size / floats.Dot(direction, product)
		var change, total, nextSize float64
		for u, r := range residual {
			r -= step * product[u]
			residual[u] = r
			ranks[u] += step * direction[u] * strengths[u]
			change, total, nextSize = change+math.Abs(r), total+ranks[u], nextSize+r*r*inverse[u]
		}
		if change <= tolerance*total {
			return normalised(ranks), nil
		}
		keep := nextSize / size
		for u, r := range residual {
			direction[u] = r*inverse[u] + keep*direction[u]
		}
		size = nextSize
	}
	return nil, fmt.Errorf("PageRank did not settle within %v in %d iterations", tolerance, maxIterations)
}

// multiply sets product to (D − dA)x.
func multiply(ctx context.Context, g *graph.Graph, strengths []float64, damping float64, x, product []float64) error {
	// A task must be worth the waking of a thread.
	const arcsPerTask = 100_000
	tasks := len(g.Targets)/arcsPerTask + 1
	return parallel.Chunks(ctx, len(x), len(x)/tasks+1, func(_, from, to int) {
		for u := from; u < to; u++ {
			product[u] = strengths[u]*x[u] - damping*sumAround(g, int32(u), x)
		}
	})
}

func sumAround(g *graph.Graph, u int32, x []float64) float64 {
	neighbors := g.Neighbors(u)
	var a, b, c, d float64
	if weights := g.NeighborWeights(u); weights != nil {
		for i, v := range neighbors {
			a += weights[i] * x[v]
		}
		return a
	}
	// Four sums do not wait for each other.
	for ; len(neighbors) >= 4; neighbors = neighbors[4:] {
		a, b, c, d = a+x[neighbors[0]], b+x[neighbors[1]], c+x[neighbors[2]], d+x[neighbors[3]]
	}
	for _, v := range neighbors {
		a += x[v]
	}
	return (a + b) + (c + d)
}

func normalised(ranks []float64) []float64 {
	floats.Scale(1/floats.Sum(ranks), ranks)
	return ranks
}
