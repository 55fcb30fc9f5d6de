package centrality

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// PathOptions control [ShortestPaths].
type PathOptions struct {
	// Sources is the most searches made in one component. 0 means as many as take a few
	// milliseconds, and at least 8.
	Sources int
	Seed    uint64
}

// Paths describes a graph's shortest paths, counted in edges, between nodes that are connected.
type Paths struct {
	// Betweenness is, for each node, the number of pairs of other nodes whose shortest path runs
	// through it; a pair with several such paths counts by their share.
	Betweenness []float64
	// Firm is Betweenness, but in a sampled component without the source that added most. It is the
	// one to rank by, since a node looks central to a source that is next to it.
	Firm       []float64
	MeanLength float64 // 0 without edges
	Diameter   int
	Components int
	// Sampled says that some component had more nodes than sources. Betweenness and MeanLength are
	// then unbiased estimates, and Diameter is a lower bound.
	Sampled bool
}

const (
	minSources = 8
	pathWork   = 400_000 // in edges visited
	// lanes is the number of separate sums. It is fixed, so that rounding does not depend on threads.
	lanes = 4
)

// ShortestPaths runs the algorithm of Brandes (2001) from every node, or from a sample. It ignores
// weights. Leaves are not searched but accounted for by arithmetic (Baglioni and others, 2012).
func ShortestPaths(ctx context.Context, g *graph.Graph, options PathOptions) (Paths, error) {
	if options.Sources < 0 {
		return Paths{}, fmt.Errorf("the number of sources must be positive, not %d", options.Sources)
	}
	core, original, place := g.FoldLeaves()
	mass := make([]float64, core.Nodes()) // a node with its leaves
	for _, u := range place {
		mass[u]++
	}
	component, count := core.Components()
	sources, sampled := chooseSources(component, count, cmp.Or(options.Sources, max(minSources, pathWork/(len(core.Targets)+1))), options.Seed)

	searches := make([]*search, lanes)
	err := parallel.For(ctx, lanes, func(_, lane int) {
		searches[lane] = newSearch(core, mass)
		for i := lane; i < len(sources) && ctx.Err() == nil; i += lanes {
			searches[lane].from(sources[i])
		}
	})
	if err != nil {
		return Paths{}, err
	}

	paths := Paths{Betweenness: make([]float64, g.Nodes()), Firm: make([]float64, g.Nodes()), Components: count, Sampled: sampled}
	var lengths, pairs float64 // both over ordered pairs
	for _, s := range searches {
		lengths, paths.Diameter = lengths+s.lengths, max(paths.Diameter, s.longest)
		for u, through := range s.through {
			paths.Betweenness[original[u]] += through / 2
		}
	}
	sizes := make([]float64, count)
	for u, c := range component {
		sizes[c] += mass[u]
	}
	for u, c := range component {
		leaves, others := mass[u]-1, sizes[c]-1
		paths.Betweenness[original[u]] += leaves*(others-leaves) + leaves*(leaves-1)/2
		paths.Diameter = max(paths.Diameter, int(min(leaves, 2)))
		most := 0.0
		for _, s := range searches {
			most = max(most, s.most[u])
		}
		paths.Firm[original[u]] = max(0, paths.Betweenness[original[u]]-most/2)
		lengths, pairs = lengths+2*leaves*others, pairs+mass[u]*others
	}
	if pairs > 0 {
		paths.MeanLength = lengths / pairs
	}
	return paths, nil
}

// source is a node to search from, and the number of nodes that it stands for.
type source struct {
	node  int32
	share float64
}

// chooseSources draws up to limit nodes from each component, so that small ones are exact.
func chooseSources(component []int32, count, limit int, seed uint64) (sources []source, sampled bool) {
	sizes := make([]int, count)
	for _, c := range component {
		sizes[c]++
	}
	unseen, drawn := slices.Clone(sizes), make([]int, count)
	random := rand.New(rand.NewPCG(seed, 0))
	for u, c := range component {
		if sizes[c] > 1 && random.IntN(unseen[c]) < limit-drawn[c] {
			sources = append(sources, source{int32(u), max(1, float64(sizes[c])/float64(limit))})
			drawn[c]++
		}
		unseen[c]--
		sampled = sampled || sizes[c] > limit
	}
	return sources, sampled
}

const unreached = math.MaxInt32

// search adds up the paths from several sources.
type search struct {
	graph   *graph.Graph
	mass    []float64
	through []float64
	most    []float64 // that one sampled source added
	lengths float64
	longest int

	depth      []int32
	routes     []float64
	dependency []float64
	queue      []int32
	forward    [][2]int32 // the edges that lie on shortest paths, nearest first
}

func newSearch(g *graph.Graph, mass []float64) *search {
	n := g.Nodes()
	return &search{
		graph: g, mass: mass, through: make([]float64, n), most: make([]float64, n),
		depth: slices.Repeat([]int32{unreached}, n), routes: make([]float64, n), dependency: make([]float64, n),
		queue: make([]int32, 0, n), forward: make([][2]int32, 0, g.Edges()),
	}
}

func (s *search) from(origin source) {
	const mostRoutes = 1e290 // keeps the count finite in a long ladder
	depth, routes, dependency := s.depth, s.routes, s.dependency
	queue, forward := append(s.queue[:0], origin.node), s.forward[:0]
	depth[origin.node], routes[origin.node] = 0, 1
	for head := 0; head < len(queue); head++ {
		u := queue[head]
		routes[u] = min(routes[u], mostRoutes)
		next, arriving := depth[u]+1, routes[u]
		for _, v := range s.graph.Neighbors(u) {
			if depth[v] < next {
				continue
			}
			if depth[v] == unreached {
				depth[v], queue = next, append(queue, v)
			}
			routes[v] += arriving
			forward = append(forward, [2]int32{u, v})
		}
	}
	// Dependencies are kept per route, which needs a division for each node and not for each edge.
	for _, v := range queue {
		dependency[v] = s.mass[v] / routes[v]
	}
	for _, edge := range slices.Backward(forward) {
		dependency[edge[0]] += dependency[edge[1]]
	}
	weight := origin.share * s.mass[origin.node]
	for _, v := range queue[1:] {
		hops, through := int(depth[v]), weight*(dependency[v]-s.mass[v]/routes[v])*routes[v]
		s.through[v] += through
		if origin.share > 1 {
			s.most[v] = max(s.most[v], through)
		}
		s.lengths += weight * s.mass[v] * float64(hops)
		s.longest = max(s.longest, hops+s.leafStep(origin.node)+s.leafStep(v))
	}
	for _, v := range queue {
		depth[v], routes[v] = unreached, 0
	}
	s.queue, s.forward = queue, forward
}

// leafStep is the edge that a path gains by going on to a leaf of u.
func (s *search) leafStep(u int32) int {
	if s.mass[u] > 1 {
		return 1
	}
	return 0
}
