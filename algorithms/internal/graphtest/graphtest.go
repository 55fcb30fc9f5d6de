// Package graphtest makes graphs for the tests and benchmarks of the algorithms.
package graphtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

// KarateClub is the friendships among 34 club members that Zachary recorded (1977).
const KarateClub = `
0-1 0-2 0-3 0-4 0-5 0-6 0-7 0-8 0-10 0-11 0-12 0-13 0-17 0-19 0-21 0-31 1-2 1-3 1-7 1-13 1-17 1-19 1-21 1-30
2-3 2-7 2-8 2-9 2-13 2-27 2-28 2-32 3-7 3-12 3-13 4-6 4-10 5-6 5-10 5-16 6-16 8-30 8-32 8-33 9-33 13-33 14-32
14-33 15-32 15-33 18-32 18-33 19-33 20-32 20-33 22-32 22-33 23-25 23-27 23-29 23-32 23-33 24-25 24-27 24-31
25-31 26-29 26-33 27-33 28-31 28-33 29-32 29-33 30-32 30-33 31-32 31-33 32-33`

// Parse builds a graph from edges written as "0-1 1-2".
func Parse(t testing.TB, nodes int, edges string) *graph.Graph {
	var from, to []int32
	for edge := range strings.FieldsSeq(edges) {
		var u, v int32
		_, err := fmt.Sscanf(edge, "%d-%d", &u, &v)
		require.NoError(t, err)
		from, to = append(from, u), append(to, v)
	}
	return build(t, nodes, from, to, nil)
}

// Draw returns a graph of any density, weighted or not, often with leaves and lone nodes.
func Draw(t *rapid.T, maxNodes int) *graph.Graph {
	nodes := rapid.IntRange(1, maxNodes).Draw(t, "nodes")
	edges := rapid.IntRange(0, 4*nodes).Draw(t, "edges")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	from, to, weights := make([]int32, edges), make([]int32, edges), make([]float64, edges)
	for i := range edges {
		from[i], to[i], weights[i] = random.Int32N(int32(nodes)), random.Int32N(int32(nodes)), 0.01+random.ExpFloat64()
	}
	if rapid.Bool().Draw(t, "unweighted") {
		weights = nil
	}
	return build(t, nodes, from, to, weights)
}

// Planted returns a graph of equal groups, and each node's group. Every node draws some
// neighbours in its own group and some anywhere.
func Planted(t testing.TB, groups, size, inside, anywhere int) (*graph.Graph, []int32) {
	random := rand.New(rand.NewPCG(1, 0))
	labels := make([]int32, groups*size)
	var from, to []int32
	for u := range labels {
		labels[u] = int32(u % groups)
		for i := range inside + anywhere {
			v := random.IntN(len(labels))
			if i < inside {
				v += u%groups - v%groups
			}
			from, to = append(from, int32(u)), append(to, int32(v))
		}
	}
	return build(t, len(labels), from, to, nil), labels
}

// Gonum copies a graph for gonum's algorithms, which the tests compare with.
func Gonum(g *graph.Graph) *simple.WeightedUndirectedGraph {
	twin := simple.NewWeightedUndirectedGraph(0, 0)
	for u := range g.Nodes() {
		twin.AddNode(simple.Node(u))
	}
	for u := range int32(g.Nodes()) {
		for i, v := range g.Neighbors(u) {
			weight := 1.0
			if g.Weights != nil {
				weight = g.NeighborWeights(u)[i]
			}
			twin.SetWeightedEdge(twin.NewWeightedEdge(simple.Node(u), simple.Node(v), weight))
		}
	}
	return twin
}

func build(t require.TestingT, nodes int, from, to []int32, weights []float64) *graph.Graph {
	g, err := graph.New(nodes, from, to, weights)
	require.NoError(t, err)
	return g
}
