// Package topology describes the shape of a network: its clustering, and the distributions of its
// degrees and of its communities' sizes.
package topology

import (
	"context"
	"math/bits"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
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
		degree := g.Degree(u)
		for _, v := range g.Neighbors(u) {
			if other := g.Degree(v); degree > 1 && (other > degree || other == degree && v > u) {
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

// countByBits intersects rows of bits, 64 nodes at a time. With the nodes in order of group, the
// neighbours that an edge's ends share inside their group are one stretch of the same intersection.
func countByBits(ctx context.Context, g *graph.Graph, groups []int32) ([][]corners, error) {
	order := make([]int32, g.Nodes())
	for u := range order {
		order[u] = int32(u)
	}
	slices.SortFunc(order, func(a, b int32) int { return int(groups[a]) - int(groups[b]) })
	place, stretch := make([]int, g.Nodes()), map[int32][2]int{}
	for i, u := range order {
		place[u] = i
		span, met := stretch[groups[u]]
		if !met {
			span[0] = i
		}
		stretch[groups[u]] = [2]int{span[0], i + 1}
	}
	words := g.Nodes()/64 + 1
	matrix := make([]uint64, g.Nodes()*words)
	row := func(u int32) []uint64 { return matrix[int(u)*words:][:words] }
	for u := range int32(g.Nodes()) {
		bitsOf := row(u)
		for _, v := range g.Neighbors(u) {
			bitsOf[place[v]>>6] |= 1 << (place[v] & 63)
		}
	}
	counts := make([][]corners, parallel.Workers())
	err := parallel.Chunks(ctx, g.Nodes(), nodesPerTask, func(worker, from, to int) {
		if counts[worker] == nil {
			counts[worker] = make([]corners, g.Nodes())
		}
		for u := int32(from); u < int32(to); u++ {
			span := stretch[groups[u]]
			for _, v := range g.Neighbors(u) {
				if v > u {
					break
				}
				whole, inside := sharedAround(row(u), row(v), span[0], span[1])
				if groups[u] != groups[v] {
					inside = 0
				}
				counts[worker][u].add(whole, inside)
				counts[worker][v].add(whole, inside)
			}
		}
	})
	return counts, err
}

// sharedAround counts the bits that two rows share: all, and those in [from, to).
func sharedAround(a, b []uint64, from, to int) (whole, inside int) {
	first, last := from>>6, to>>6
	below := func(word, bit int) int { return bits.OnesCount64(a[word] & b[word] & (1<<(bit&63) - 1)) }
	middle := shared(a[first:last], b[first:])
	return shared(a[:first], b) + middle + shared(a[last:], b[last:]), middle - below(first, from) + below(last, to)
}

func shared(a, b []uint64) (count int) {
	b = b[:len(a)]
	for i, word := range a {
		count += bits.OnesCount64(word & b[i])
	}
	return count
}
