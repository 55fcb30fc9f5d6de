package community

import (
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

// Modularity returns Q = Σ_c (w_c/m − γ(s_c/2m)²), where m is the weight of all edges, w_c that
// of the edges inside community c, s_c the strength of its nodes and γ the resolution (Newman and
// Girvan, 2004). Labels, one a node, must not be negative. A graph without weight scores 0.
func Modularity(g *graph.Graph, labels []int32, resolution float64) float64 {
	return newLevel(g, resolution).modularity(labels)
}

// modularity counts the weight between communities, as a level has forgotten that inside its nodes.
func (l *level) modularity(labels []int32) float64 {
	if l.total == 0 {
		return 0
	}
	strengths := make([]float64, slices.Max(labels)+1)
	var cut, expected float64
	for u, label := range labels {
		strengths[label] += l.strengths[u]
		weights := l.NeighborWeights(int32(u))
		crossing := 0
		for i, v := range l.Neighbors(int32(u)) {
			if weights == nil {
				crossing += oneIf(labels[v] != label)
			} else {
				cut += weights[i] * float64(oneIf(labels[v] != label))
			}
		}
		cut += float64(crossing)
	}
	for _, strength := range strengths {
		expected += l.penalty * strength * strength
	}
	return 1 - (cut+expected)/l.total
}

// NMI returns the normalised mutual information of two labellings of the same items,
// 2·I(a;b) / (H(a) + H(b)): 1 where they group alike, and near 0 where they are unrelated.
// Two labellings that each have at most one group score 1.
func NMI[A, B comparable](a []A, b []B) float64 {
	type pair struct {
		a A
		b B
	}
	pairs := make([]pair, len(a))
	for i := range pairs {
		pairs[i] = pair{a[i], b[i]}
	}
	apart := entropy(a) + entropy(b)
	if apart == 0 {
		return 1
	}
	return max(0, 2*(apart-entropy(pairs))/apart)
}

// entropy adds in order of appearance, since a map's order would change the last digits.
func entropy[T comparable](labels []T) float64 {
	counts := map[T]int{}
	for _, label := range labels {
		counts[label]++
	}
	sum := 0.0
	for _, label := range labels {
		if count := counts[label]; count > 0 {
			share := float64(count) / float64(len(labels))
			sum -= share * math.Log(share)
			counts[label] = 0
		}
	}
	return sum
}

// oneIf compiles to a flag move, which spares tight loops an unpredictable branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
