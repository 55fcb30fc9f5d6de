package rmt

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

func meanClustering(g *graph.Graph) (mean float64) {
	for u := range int32(g.Nodes()) {
		neighbours := g.Neighbors(u)
		for k, v := range neighbours {
			for _, w := range neighbours[:k] {
				if g.HasEdge(v, w) {
					mean += 2 / float64(len(neighbours)*(len(neighbours)-1)*g.Nodes())
				}
			}
		}
	}
	return mean
}

func TestSweepEqualsBuildingEachNetwork(t *testing.T) {
	rng, l := rand.New(rand.NewPCG(4, 4)), Loadings{Stocks: 130, Modes: 6}
	for range l.Stocks * l.Modes {
		l.Values = append(l.Values, 0.2*rng.NormFloat64())
	}
	clear(l.Row(0)) // exactly on the threshold 0
	levels, err := l.Sweep(t.Context(), 1)
	require.NoError(t, err)
	require.Equal(t, []float64{-0.2, 0.4}, []float64{levels[0].Threshold, levels[len(levels)-1].Threshold})
	for _, level := range levels {
		links, err := l.Links(t.Context(), level.Threshold)
		require.NoError(t, err)
		g, err := graph.New(l.Stocks, links.From, links.To, nil)
		require.NoError(t, err)
		g, _ = g.Linked()
		labels, components := g.Components()
		sizes, largest := make([]int, components), 0
		for _, label := range labels {
			sizes[label]++
			largest = max(largest, sizes[label])
		}
		require.Equal(t, Level{level.Threshold, g.Edges(), g.Nodes(), components, largest, level.Clustering}, level)
		require.InDelta(t, meanClustering(g), level.Clustering, 0.04)
	}
}
