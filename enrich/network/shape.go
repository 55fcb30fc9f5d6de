package network

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/algorithms/centrality"
	"github.com/stakegraph/stakegraph/algorithms/community"
	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/algorithms/topology"
)

// shape is the topology of a graph whose every node has a link.
type shape struct {
	all         totals
	communities []totals // each as a network of its own
	paths       centrality.Paths

	degrees, sizes, degreesInLargest distribution

	largest        []int32   // the nodes of the largest community
	ranksInLargest []float64 // their PageRank in it alone
}

// totals adds up nodes' surroundings.
type totals struct {
	nodes, degrees int
	clustering     float64
}

func (t *totals) add(local topology.Local) {
	t.nodes, t.degrees, t.clustering = t.nodes+1, t.degrees+local.Degree, t.clustering+local.Clustering()
}

func (t totals) meanDegree() float64     { return float64(t.degrees) / float64(max(1, t.nodes)) }
func (t totals) meanClustering() float64 { return t.clustering / float64(max(1, t.nodes)) }

type distribution struct {
	topology.Distribution
	fit    topology.Fit
	fitted bool
}

func newDistribution(values []int) distribution {
	d := distribution{Distribution: topology.Tabulate(values)}
	d.fit, d.fitted = d.Fit()
	return d
}

func measure(ctx context.Context, g *graph.Graph, partition community.Partition, seed uint64) (*shape, error) {
	whole, inside, err := topology.Surroundings(ctx, g, partition.Labels)
	if err != nil {
		return nil, err
	}
	s := &shape{communities: make([]totals, len(partition.Sizes))}
	degrees := make([]int, g.Nodes())
	var degreesInLargest []int
	for u, label := range partition.Labels {
		s.all.add(whole[u])
		s.communities[label].add(inside[u])
		if degrees[u] = whole[u].Degree; label == 0 {
			degreesInLargest = append(degreesInLargest, inside[u].Degree)
		}
	}
	s.degrees, s.sizes, s.degreesInLargest = newDistribution(degrees), newDistribution(partition.Sizes), newDistribution(degreesInLargest)
	if s.paths, err = centrality.ShortestPaths(ctx, g, centrality.PathOptions{Seed: seed}); err != nil {
		return nil, err
	}
	var largest *graph.Graph
	largest, s.largest = g.Subgraph(func(u int32) bool { return partition.Labels[u] == 0 })
	s.ranksInLargest, err = centrality.PageRank(ctx, largest, centrality.PageRankOptions{})
	return s, err
}

// shareOfPaths turns a betweenness into a share of the pairs of other nodes.
func (s *shape) shareOfPaths(betweenness float64) float64 {
	others := float64(s.all.nodes - 1)
	return betweenness / math.Max(1, others*(others-1)/2)
}

func (s *shape) meanBetweenness() float64 {
	return s.shareOfPaths(floats.Sum(s.paths.Betweenness) / float64(s.all.nodes))
}
