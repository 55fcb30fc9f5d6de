package seriation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

// Blocks is an order cut into contiguous parts.
type Blocks struct {
	Ends       []int // the position after each block's last, ascending
	Modularity float64
}

// Cut divides an order into the contiguous blocks of highest weighted modularity, exactly, by dynamic programming
// in time quadratic in the nodes. Nodes without edges at the end of the order are in no block.
func Cut(g *graph.Graph, order []int32) Blocks {
	g = withWeights(g)
	position, strengths := newLine(g, order).position, g.Strengths()
	total, n := floats.Sum(strengths), len(order)
	for n > 0 && strengths[order[n-1]] == 0 {
		n--
	}
	// For the first end positions, best[end] is the highest modularity and start[end] where its last block starts.
	best, start := make([]float64, n+1), make([]int, n+1)
	// inside[i] is the share of the weight on edges from position i to the later ones seen so far.
	inside := make([]float64, n)
	for end := 1; end <= n; end++ {
		u := order[end-1]
		for k, v := range g.Neighbors(u) {
			if int(position[v]) < end {
				inside[position[v]] += 2 * g.NeighborWeights(u)[k] / total
			}
		}
		best[end] = math.Inf(-1)
		var within, strength float64
		for i := end - 1; i >= 0; i-- {
			within += inside[i]
			strength += strengths[order[i]] / total
			if score := best[i] + within - strength*strength; score > best[end] {
				best[end], start[end] = score, i
			}
		}
	}
	blocks := Blocks{Modularity: best[n]}
	for end := n; end > 0; end = start[end] {
		blocks.Ends = append(blocks.Ends, end)
	}
	slices.Reverse(blocks.Ends)
	return blocks
}
