// Package graph holds the undirected graph that every algorithm works on.
package graph

import (
	"fmt"
	"iter"
	"math"
	"slices"
)

// Graph is an undirected simple graph in compressed sparse rows. Nodes are 0..Nodes()-1 and
// every edge is stored at both its ends. The fields are exported for tight loops; they must
// not be changed once the graph is shared.
type Graph struct {
	// Offsets has one entry more than there are nodes: the neighbours of u are
	// Targets[Offsets[u]:Offsets[u+1]], in ascending order.
	Offsets []int
	Targets []int32
	// Weights runs beside Targets. It is nil when every edge weighs 1.
	Weights []float64
}

// New builds a graph from the edges from[i]–to[i], in linear time. Self-loops are dropped and
// repeated edges become one, with their weights added. weights may be nil; otherwise each
// must be finite and not negative.
func New(nodes int, from, to []int32, weights []float64) (*Graph, error) {
	if err := check(nodes, from, to, weights); err != nil {
		return nil, err
	}
	offsets := make([]int, nodes+1)
	for i, u := range from {
		if v := to[i]; u != v {
			offsets[u+1]++
			offsets[v+1]++
		}
	}
	for u := range nodes {
		offsets[u+1] += offsets[u]
	}
	g := allocate(offsets, weights != nil)
	next := slices.Clone(offsets)
	for i, u := range from {
		v := to[i]
		if u == v {
			continue
		}
		g.Targets[next[u]], g.Targets[next[v]] = v, u
		if weights != nil {
			g.Weights[next[u]], g.Weights[next[v]] = weights[i], weights[i]
		}
		next[u]++
		next[v]++
	}
	if !g.ascending() {
		g = g.transposed()
		g.mergeRepeats()
	}
	return g, nil
}

func check(nodes int, from, to []int32, weights []float64) error {
	if nodes < 0 || nodes > math.MaxInt32 {
		return fmt.Errorf("a graph cannot have %d nodes", nodes)
	}
	if len(from) != len(to) || weights != nil && len(weights) != len(from) {
		return fmt.Errorf("edge columns differ in length: %d, %d and %d weights", len(from), len(to), len(weights))
	}
	for i, u := range from {
		if v := to[i]; u < 0 || v < 0 || int(u) >= nodes || int(v) >= nodes {
			return fmt.Errorf("edge %d joins %d and %d, but the graph has %d nodes", i, u, v, nodes)
		}
	}
	for i, w := range weights {
		if !(w >= 0) || math.IsInf(w, 1) {
			return fmt.Errorf("edge %d has weight %v; weights must be finite and not negative", i, w)
		}
	}
	return nil
}

func allocate(offsets []int, weighted bool) *Graph {
	g := &Graph{Offsets: offsets, Targets: make([]int32, offsets[len(offsets)-1])}
	if weighted {
		g.Weights = make([]float64, len(g.Targets))
	}
	return g
}

func (g *Graph) ascending() bool {
	for u := range int32(g.Nodes()) {
		last := int32(-1)
		for _, v := range g.Neighbors(u) {
			if v <= last {
				return false
			}
			last = v
		}
	}
	return true
}

// transposed is the same graph, since it is symmetric, but with every row sorted.
func (g *Graph) transposed() *Graph {
	sorted := allocate(g.Offsets, g.Weights != nil)
	next := slices.Clone(g.Offsets)
	for u := range int32(g.Nodes()) {
		for at := g.Offsets[u]; at < g.Offsets[u+1]; at++ {
			v := g.Targets[at]
			sorted.Targets[next[v]] = u
			if g.Weights != nil {
				sorted.Weights[next[v]] = g.Weights[at]
			}
			next[v]++
		}
	}
	return sorted
}

func (g *Graph) mergeRepeats() {
	kept, at := 0, 0
	for u := range g.Nodes() {
		for last := int32(-1); at < g.Offsets[u+1]; at++ {
			v := g.Targets[at]
			if v == last {
				if g.Weights != nil {
					g.Weights[kept-1] += g.Weights[at]
				}
				continue
			}
			g.Targets[kept], last = v, v
			if g.Weights != nil {
				g.Weights[kept] = g.Weights[at]
			}
			kept++
		}
		g.Offsets[u+1] = kept
	}
	g.Targets = g.Targets[:kept]
	if g.Weights != nil {
		g.Weights = g.Weights[:kept]
	}
}

// Nodes returns the number of nodes, linked or not.
func (g *Graph) Nodes() int { return len(g.Offsets) - 1 }

// Edges returns the number of edges, each counted once.
func (g *Graph) Edges() int { return len(g.Targets) / 2 }

// Degree returns the number of neighbours of u.
func (g *Graph) Degree(u int32) int { return g.Offsets[u+1] - g.Offsets[u] }

// Neighbors returns the neighbours of u in ascending order. The slice is the graph's own.
func (g *Graph) Neighbors(u int32) []int32 { return g.Targets[g.Offsets[u]:g.Offsets[u+1]] }

// NeighborWeights returns the weights beside Neighbors(u), or nil in an unweighted graph.
func (g *Graph) NeighborWeights(u int32) []float64 {
	if g.Weights == nil {
		return nil
	}
	return g.Weights[g.Offsets[u]:g.Offsets[u+1]]
}

// Strengths returns the total weight of each node's edges: its degree in an unweighted graph.
func (g *Graph) Strengths() []float64 {
	strengths := make([]float64, g.Nodes())
	for u := range int32(g.Nodes()) {
		if g.Weights == nil {
			strengths[u] = float64(g.Degree(u))
		}
		for _, w := range g.NeighborWeights(u) {
			strengths[u] += w
		}
	}
	return strengths
}

// HasEdge reports whether u and v are neighbours.
func (g *Graph) HasEdge(u, v int32) bool {
	_, found := slices.BinarySearch(g.Neighbors(u), v)
	return found
}

// AllEdges yields every edge once, smaller end first, in ascending order.
func (g *Graph) AllEdges() iter.Seq2[int32, int32] {
	return func(yield func(u, v int32) bool) {
		for u := range int32(g.Nodes()) {
			for _, v := range g.Neighbors(u) {
				if u < v && !yield(u, v) {
					return
				}
			}
		}
	}
}
