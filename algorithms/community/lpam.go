package community

import (
	"context"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// Starts on the groups that all earlier starts agree on are cheap, so there are more of them:
// as many as fit in the work of one start on the whole graph, up to a limit.
const (
	maxConsensusStarts = 64
	minStartWork       = 5000 // in edges; a small graph gets more starts for no felt cost
)

// bestOfStarts runs LPAm+ several times. It then contracts the groups of nodes that every run
// kept firmly together, so that only the disputed choices remain, and runs it again on those (the core
// groups of Ovelgönne and Geyer-Schulz, 2013).
func bestOfStarts(ctx context.Context, l *level, starts int, seed uint64) []int32 {
	budget := max(l.Edges(), minStartWork)
	starts = max(starts, min(maxConsensusStarts, starts*budget/(l.Edges()+1)))
	runs := runStarts(ctx, l, starts, seed, 0)
	if ctx.Err() != nil {
		return nil
	}
	s := newSearch(ctx, l.Nodes(), seed, 1)
	groups := agreement(append(runs, s.wavering(l, runs[0])))
	coarse := s.contract(l, groups, renumber(groups))
	again := runStarts(ctx, coarse, min(maxConsensusStarts, budget/(coarse.Edges()+1)), seed, 1)
	if ctx.Err() != nil {
		return nil
	}
	for _, run := range runs {
		labels := make([]int32, coarse.Nodes())
		for u, group := range groups {
			labels[group] = run[u]
		}
		again = append(again, labels)
	}
	best, highest := again[0], coarse.modularity(again[0])
	for _, labels := range again[1:] {
		if q := coarse.modularity(labels); q > highest {
			best, highest = labels, q
		}
	}
	return s.lpamPlus(l, compose(groups, best))
}

func runStarts(ctx context.Context, l *level, starts int, seed, round uint64) [][]int32 {
	runs := make([][]int32, starts)
	// The caller asks the context itself whether it ended.
	_ = parallel.For(ctx, starts, func(_, start int) {
		s := newSearch(ctx, l.Nodes(), seed, uint64(start+1)<<1|round)
		runs[start] = s.lpamPlus(l, lists.InOrder(l.Nodes()))
	})
	return runs
}

// wavering gives a label of its own to each node that would lose little by moving, and -1 to the
// others. A few such nodes may gain by moving together where none gains alone.
func (s *search) wavering(l *level, labels []int32) []int32 {
	const little = 0.2 // of the node's strength
	strengths := make([]float64, l.Nodes())
	for u, label := range labels {
		strengths[label] += l.strengths[u]
	}
	marks := make([]int32, l.Nodes())
	for u, own := range labels {
		strength := l.strengths[u]
		price := l.penalty * strength
		s.tally.add(l, int32(u), labels)
		staying := s.tally.take(own) - price*(strengths[own]-strength)
		marks[u] = -1
		for _, label := range s.tally.drain() {
			if gain := s.tally.take(label) - price*strengths[label]; label != own && gain > staying-little*strength {
				marks[u] = int32(u)
			}
		}
	}
	return marks
}

// agreement labels alike the nodes that share a community in every run.
func agreement(runs [][]int32) []int32 {
	groups := make([]int32, len(runs[0]))
	for _, labels := range runs {
		first := map[[2]int32]int32{}
		for u, label := range labels {
			key := [2]int32{groups[u], label}
			if _, met := first[key]; !met {
				first[key] = int32(u)
			}
			groups[u] = first[key]
		}
	}
	return groups
}

// lpamPlus alternates moving nodes and merging communities until neither gains. The labels that
// it returns are renumbered.
func (s *search) lpamPlus(l *level, labels []int32) []int32 {
	s.moveNodes(l, labels)
	for {
		merged := s.merge(s.contract(l, labels, renumber(labels)))
		if merged == nil {
			return labels
		}
		s.moveNodes(l, compose(labels, merged))
	}
}

// merge returns the new label of each community, or nil where none gains by merging. Pairs take
// a round for each neighbour of a hub, so while communities are many they move as nodes do.
func (s *search) merge(communities *level) []int32 {
	const maxPaired = 256
	if communities.Nodes() <= maxPaired {
		return s.mergePairs(communities)
	}
	if labels := lists.InOrder(communities.Nodes()); s.moveNodes(communities, labels) {
		return labels
	}
	return nil
}

// mergePairs joins every two communities that are each other's best partner and gain by it.
// It returns the new label of each, or nil where there are no such two.
func (s *search) mergePairs(communities *level) []int32 {
	partner := lists.InOrder(communities.Nodes())
	for c := range int32(communities.Nodes()) {
		bestGain := 0.0
		weights := communities.NeighborWeights(c)
		for i, other := range communities.Neighbors(c) {
			gain := weights[i]*(1-tolerance) - communities.penalty*(communities.strengths[c]*communities.strengths[other])
			if gain > bestGain || gain == bestGain && gain > 0 && other < partner[c] {
				partner[c], bestGain = other, gain
			}
		}
	}
	labels, merged := lists.InOrder(communities.Nodes()), false
	for c, other := range partner {
		if int(other) < c && int(partner[other]) == c {
			labels[c], merged = other, true
		}
	}
	if !merged || s.ctx.Err() != nil {
		return nil
	}
	return labels
}
