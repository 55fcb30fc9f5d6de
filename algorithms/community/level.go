package community

import (
	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/lists"
)

// level is a graph whose nodes may stand for groups of the original's. Edges inside a node count
// in its strength only, since no move changes them. Neighbours are in no particular order.
type level struct {
	graph.Graph
	strengths []float64
	total     float64 // of the strengths: 2m
	penalty   float64 // γ/2m: joining two groups gains their weight − penalty × their strengths' product
}

func newLevel(g *graph.Graph, resolution float64) *level {
	l := &level{Graph: *g, strengths: g.Strengths()}
	for _, strength := range l.strengths {
		l.total += strength
	}
	if l.total > 0 {
		l.penalty = resolution / l.total
	}
	return l
}

// foldLeaves makes each node of degree 1 part of its neighbour, and gives each node's place in
// the result. Up to resolution 1 a best partition never parts the two, and in an ownership graph
// four nodes in five are leaves.
func foldLeaves(l *level, resolution float64) (core *level, coreOf []int32) {
	if resolution > 1 {
		return l, lists.InOrder(l.Nodes())
	}
	sub, _, coreOf := l.FoldLeaves()
	core = &level{Graph: *sub, strengths: make([]float64, sub.Nodes()), total: l.total, penalty: l.penalty}
	for u, strength := range l.strengths {
		core.strengths[coreOf[u]] += strength
	}
	return core, coreOf
}

// contract returns the level whose nodes are the groups, which are numbered 0..count-1.
func (s *search) contract(l *level, groups []int32, count int) *level {
	next := &level{strengths: make([]float64, count), total: l.total, penalty: l.penalty}
	first, following := s.first[:count], s.following
	for group := range first {
		first[group] = -1
	}
	for u := int32(l.Nodes()) - 1; u >= 0; u-- {
		group := groups[u]
		following[u], first[group] = first[group], u
		next.strengths[group] += l.strengths[u]
	}
	room := min(len(l.Targets), count*count)
	next.Offsets, next.Targets, next.Weights = make([]int, count+1), make([]int32, 0, room), make([]float64, 0, room)
	for group := range int32(count) {
		for u := first[group]; u >= 0; u = following[u] {
			s.tally.add(l, u, groups)
		}
		for _, other := range s.tally.drain() {
			if weight := s.tally.take(other); other != group {
				next.Targets, next.Weights = append(next.Targets, other), append(next.Weights, weight)
			}
		}
		next.Offsets[group+1] = len(next.Targets)
	}
	return next
}

// tally adds up the weight of edges by the label at their far end.
type tally struct {
	// Unweighted edges are only counted: adding to one integer again and again is several times
	// as fast as adding to one float.
	counts  []int32
	weights []float64
	met     []int32
	size    int
}

func newTally(labels int) tally {
	return tally{counts: make([]int32, labels), weights: make([]float64, labels), met: make([]int32, labels+1)}
}

func (t *tally) add(l *level, u int32, labels []int32) {
	counts, met, size := t.counts, t.met, t.size
	if l.Weights == nil {
		for _, v := range l.Neighbors(u) {
			label := labels[v]
			count := counts[label]
			if count == 0 {
				met[size] = label
				size++
			}
			counts[label] = count + 1
		}
	} else {
		// Weighted rows are short, so whether a label is new is a coin toss, and no branch depends on it.
		neighbours, sums := l.Neighbors(u), t.weights
		for i, weight := range l.NeighborWeights(u)[:len(neighbours)] {
			label := labels[neighbours[i]]
			met[size], size = label, size+1+int(counts[label])
			counts[label] = weighted
			sums[label] += weight
		}
	}
	t.size = size
}

// weighted in counts marks a label whose total is in weights.
const weighted = -1

// drain returns the labels met. Each must be taken before the tally is used again.
func (t *tally) drain() []int32 {
	met := t.met[:t.size]
	t.size = 0
	return met
}

// take returns a label's total and clears it.
func (t *tally) take(label int32) float64 {
	count := t.counts[label]
	t.counts[label] = 0
	if count != weighted {
		return float64(count)
	}
	weight := t.weights[label]
	t.weights[label] = 0
	return weight
}
