// Package centrality measures how central each node of a graph is.
package centrality

import (
	"cmp"
	"context"
	"fmt"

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
// and the residual is just the change that one more of those steps would make. Leaves are eliminated
// from the equations first.
func PageRank(ctx context.Context, g *graph.Graph, options PageRankOptions) ([]float64, error) {
	damping, tolerance := cmp.Or(options.Damping, 0.85), cmp.Or(options.Tolerance, 1e-10)
	if !(damping > 0 && damping < 1 && tolerance > 0) {
		return nil, fmt.Errorf("PageRank needs a damping between 0 and 1 and a positive tolerance, not %v and %v", damping, tolerance)
	}
	core, original, place := g.FoldLeaves()
	ranks := g.Strengths() // until they are scaled below
	s := system{core, damping, make([]float64, core.Nodes()), make([]float64, core.Nodes())}
	total := 0.0 // of the ranks, as solved for
	for u, strength := range ranks {
		switch at := place[u]; {
		case strength == 0:
			total += 1 - damping
			continue
		case original[at] == int32(u):
			s.diagonal[at], s.wanted[at] = s.diagonal[at]+strength, s.wanted[at]+1-damping
		default:
			s.diagonal[at], s.wanted[at] = s.diagonal[at]-damping*damping*strength, s.wanted[at]+damping*(1-damping)
		}
		total++
	}
	y, err := s.solve(ctx, tolerance*total)
	if err != nil {
		return nil, err
	}
	for u, strength := range ranks {
		if at := place[u]; strength > 0 && original[at] == int32(u) {
			ranks[u] = strength * y[at]
		} else {
			ranks[u] = 1 - damping + damping*strength*y[at]
		}
	}
	floats.Scale(1/floats.Sum(ranks), ranks)
	return ranks, nil
}

// system is the equations (diagonal − damping·A)y = wanted.
type system struct {
	graph            *graph.Graph
	damping          float64
	diagonal, wanted []float64
}

// solve stops once the residual's L1 norm is within the tolerance. It uses up wanted.
func (s *system) solve(ctx context.Context, tolerance float64) ([]float64, error) {
	n, residual := s.graph.Nodes(), s.wanted
	y, inverse, direction, product := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for u, d := range s.diagonal {
		if d > 0 {
			inverse[u] = 1 / d
		}
	}
	size := floats.Dot(residual, floats.MulTo(direction, residual, inverse))
	for range maxIterations {
		if floats.Norm(residual, 1) <= tolerance {
			return y, nil
		}
		if err := s.multiply(ctx, direction, product); err != nil {
			return nil, err
		}
		step, nextSize := size/floats.Dot(direction, product), 0.0
		for u, r := range residual {
			r -= step * product[u]
			residual[u], y[u], nextSize = r, y[u]+step*direction[u], nextSize+r*r*inverse[u]
		}
		keep := nextSize / size
		for u, r := range residual {
			direction[u] = r*inverse[u] + keep*direction[u]
		}
		size = nextSize
	}
	return nil, fmt.Errorf("PageRank did not settle in %d iterations", maxIterations)
}

func (s *system) multiply(ctx context.Context, x, product []float64) error {
	// A task must be worth the waking of a thread.
	const arcsPerTask = 100_000
	tasks := len(s.graph.Targets)/arcsPerTask + 1
	return parallel.Chunks(ctx, len(x), len(x)/tasks+1, func(_, from, to int) {
		for u := from; u < to; u++ {
			product[u] = s.diagonal[u]*x[u] - s.damping*sumAround(s.graph, int32(u), x)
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
