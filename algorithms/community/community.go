// Package community finds groups of nodes that have more links among them than their degrees
// explain, by maximising modularity.
package community

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/lists"
)

// Algorithm names a way to search for communities.
type Algorithm string

// The algorithms.
const (
	// Louvain is that of Blondel, Guillaume, Lambiotte and Lefebvre (2008).
	Louvain Algorithm = "louvain"
	// Leiden is that of Traag, Waltman and van Eck (2019).
	Leiden Algorithm = "leiden"
	// LPAmPlus is that of Liu and Murata (2010), from several starts.
	LPAmPlus Algorithm = "lpam"
)

// DefaultStarts is how often LPAm+ starts afresh unless told otherwise.
const DefaultStarts = 4

// Options control [Detect]. The zero value is Louvain at resolution 1.
type Options struct {
	Algorithm  Algorithm
	Resolution float64 // larger gives smaller communities; 0 means 1
	Starts     int     // of LPAm+; 0 means DefaultStarts
	Seed       uint64
}

// Partition puts every node in one community.
type Partition struct {
	// Labels gives each node's community. Communities are numbered from 0, largest first, and
	// by their first nodes where sizes tie.
	Labels     []int32
	Sizes      []int   // by community
	Modularity float64 // at the resolution searched
}

// Detect searches for the partition of highest modularity. Every community is connected, so a
// node without links is one of its own. The result does not depend on the number of threads.
func Detect(ctx context.Context, g *graph.Graph, options Options) (Partition, error) {
	resolution := cmp.Or(options.Resolution, 1)
	if !(resolution > 0) || math.IsInf(resolution, 1) {
		return Partition{}, fmt.Errorf("the resolution must be positive and finite, not %v", resolution)
	}
	if options.Starts < 0 {
		return Partition{}, fmt.Errorf("the number of starts must be positive, not %d", options.Starts)
	}
	core, coreOf := foldLeaves(newLevel(g, resolution), resolution)
	var labels []int32
	switch options.Algorithm {
	case Louvain, "":
		labels = newSearch(ctx, core.Nodes(), options.Seed, 0).louvain(core)
	case Leiden:
		labels = newSearch(ctx, core.Nodes(), options.Seed, 0).leiden(core)
	case LPAmPlus:
		labels = bestOfStarts(ctx, core, cmp.Or(options.Starts, DefaultStarts), options.Seed)
	default:
		return Partition{}, fmt.Errorf("there is no community algorithm %q", options.Algorithm)
	}
	if err := ctx.Err(); err != nil {
		return Partition{}, err
	}
	labels, _ = core.ComponentsWithin(labels)
	partition := Partition{Labels: compose(coreOf, labels), Modularity: core.modularity(labels)}
	partition.numberBySize()
	return partition, nil
}

func (p *Partition) numberBySize() {
	sizes := make([]int, renumber(p.Labels))
	for _, label := range p.Labels {
		sizes[label]++
	}
	order := lists.InOrder(len(sizes))
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(sizes[b]-sizes[a], int(a-b)) })
	rank := make([]int32, len(sizes))
	p.Sizes = make([]int, len(sizes))
	for i, label := range order {
		rank[label], p.Sizes[i] = int32(i), sizes[label]
	}
	compose(p.Labels, rank)
}

// renumber makes labels, which are below their own count, 0, 1, 2... in order of appearance,
// and returns how many there are.
func renumber(labels []int32) int {
	next := make([]int32, len(labels))
	count := int32(0)
	for u, label := range labels {
		if next[label] == 0 {
			count++
			next[label] = count
		}
		labels[u] = next[label] - 1
	}
	return int(count)
}

// compose replaces each label by its own label in outer, in place.
func compose(labels, outer []int32) []int32 {
	for u, label := range labels {
		labels[u] = outer[label]
	}
	return labels
}
