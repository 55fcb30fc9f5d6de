// Package topology describes the shape of a network: its clustering, and the distributions of its
// degrees and of its communities' sizes.
package topology

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// Local is a node's surroundings, in the whole graph or inside its own group.
type Local struct {
	Degree    int
	Triangles int
}

// Clustering is the share of the pairs of a node's neighbours that are linked, 2t / k(k − 1)
// (Watts and Strogatz, 1998). It is 0 below degree 2.
func (l Local) Clustering() float64 {
	if l.Degree < 2 {
		return 0
	}
	return 2 * float64(l.Triangles) / (float64(l.Degree) * float64(l.Degree-1))
}

// Surroundings returns each node's degree and triangles in the whole graph, and those that lie
// wholly inside its group. It ignores weights.
func Surroundings(ctx context.Context, g *graph.Graph, groups []int32) (whole, inside []Local, err error) {
	count := countByLists
	// A row of bits is then shorter than the average list.
	if n := g.Nodes(); n*(n/64) < len(g.Targets) {
		count = countByBits
	}
	counts, err := count(ctx, g, groups)
	if err != nil {
		return nil, nil, err
	}
	whole, inside = make([]Local, g.Nodes()), make([]Local, g.Nodes())
	for u := range int32(g.Nodes()) {
		whole[u].Degree = g.Degree(u)
		for _, v := range g.Neighbors(u) {
			if groups[v] == groups[u] {
				inside[u].Degree++
			}
		}
	}
	for _, part := range counts {
		for u, c := range part {
			whole[u].Triangles += c.whole
			inside[u].Triangles += c.inside
		}
	}
	for u := range whole {
		whole[u].Triangles /= 2
		inside[u].Triangles /= 2
	}
	return whole, inside, nil
}

// corners counts a node's triangles twice over, once for each of its edges in them.
type corners struct{ whole, inside int }

func (c *corners) add(whole, inside int) { c.whole, c.inside = c.whole+whole, c.inside+inside }

const nodesPerTask = 64

// countByLists finds each triangle once, along edges that point to the node of higher degree, so
// that a hub's list is short (Chiba and Nishizeki, 1985). It returns each worker's counts.
func countByLists(ctx context.Context, g *graph.Graph, groups []int32) ([][]corners, error) {
	up := &graph.Graph{Offsets: make([]int, 1, g.Nodes()+1), Targets: make([]int32, 0, g.Edges())}
	for u := range int32(g.Nodes()) {
		for _, v := range g.Neighbors(u) {
			if g.Degree(u) > 1 && before(g, u, v) {
				up.Targets = append(up.Targets, v)
			}
		}
		up.Offsets = append(up.Offsets, len(up.Targets))
	}
	counts, marks := make([][]corners, parallel.Workers()), make([][]int32, parallel.Workers())
	err := parallel.Chunks(ctx, g.Nodes(), nodesPerTask, func(worker, from, to int) {
		if counts[worker] == nil {
			counts[worker], marks[worker] = make([]corners, g.Nodes()), make([]int32, g.Nodes())
		}
		count, mark := counts[worker], marks[worker]
		for u := int32(from); u < int32(to); u++ {
			for _, v := range up.Neighbors(u) {
				mark[v] = u + 1
			}
			for _, v := range up.Neighbors(u) {
				for _, w := range up.Neighbors(v) {
					if mark[w] != u+1 {
						continue
					}
					inside := 0
					if groups[u] == groups[v] && groups[u] == groups[w] {
						inside = 2
					}
					count[u].add(2, inside)
					count[v].add(2, inside)
					count[w].add(2, inside)
				}
			}
		}
	})
	return counts, err
}

// countByBits intersects rows of bits, 64 nodes at a time. With the nodes in order of group, a
// node's neighbours crowd into a few words, and only those are compared.
func countByBits(ctx context.Context, g *graph.Graph, groups []int32) ([][]corners, error) {
	order, place := lists.InOrder(g.Nodes()), make([]int, g.Nodes())
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(groups[a], groups[b]) })
	for i, u := range order {
		place[u] = i
	}
	width := g.Nodes()/64 + 1
	matrix := make([]uint64, g.Nodes()*width)
	row := func(u int32) []uint64 { return matrix[int(u)*width:][:width] }
	for u := range int32(g.Nodes()) {
		words := row(u)
		for _, v := range g.Neighbors(u) {
			words[place[v]>>6] |= 1 << (place[v] & 63)
		}
	}
	counts := make([][]corners, parallel.Workers())
	err := parallel.Chunks(ctx, g.Nodes(), nodesPerTask, func(worker, from, to int) {
		if counts[worker] == nil {
			counts[worker] = make([]corners, g.Nodes())
		}
		count, own := counts[worker], make([]uint64, width)
		var near, far []word // a node's neighbours in its group, and the others
		for u := int32(from); u < int32(to); u++ {
			for _, v := range g.Neighbors(u) {
				if groups[v] == groups[u] {
					own[place[v]>>6] |= 1 << (place[v] & 63)
				}
			}
			near, far = near[:0], far[:0]
			for at, all := range row(u) {
				near, far, own[at] = appendWord(near, at, own[at]), appendWord(far, at, all&^own[at]), 0
			}
			all := g.Neighbors(u)
			later, _ := slices.BinarySearch(all, u)
			for _, v := range all[later:] {
				inside := shared(near, row(v))
				whole := inside + shared(far, row(v))
				if groups[u] != groups[v] {
					inside = 0
				}
				count[u].add(whole, inside)
				count[v].add(whole, inside)
			}
		}
	})
	return counts, err
}

// before orders nodes by degree, and then by number.
func before(g *graph.Graph, u, v int32) bool {
	return g.Degree(u) < g.Degree(v) || g.Degree(u) == g.Degree(v) && u < v
}

// word is a part of a row of bits.
type word struct {
	at   int
	bits uint64
}

func appendWord(words []word, at int, bits uint64) []word {
	if bits == 0 {
		return words
	}
	return append(words, word{at, bits})
}

func shared(words []word, row []uint64) (count int) {
	for _, w := range words {
		count += bits.OnesCount64(w.bits & row[w.at])
	}
	return count
}
