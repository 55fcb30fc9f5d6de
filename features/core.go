package features

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// A core is a graph without its leaves, which are nine tenths of an ownership graph and are kept as
// counts on their neighbours. Its nodes are numbered by rising degree, so that a walk over only the
// higher neighbours of a node is short even at a hub.
type core struct {
	*graph.Graph
	original []int32 // by core node
	anchor   []int32 // by original node: itself in the core, or for a leaf its neighbour
	firstUp  []int   // where each node's higher neighbours start in Targets
	attached []attachments
}

type attachments struct {
	leaves, leafLoops, ownLoop int32
}

func foldLeaves(g *graph.Graph, loops []bool) (*core, error) {
	// The ends of a lone edge both stay, so that every leaf has an anchor.
	isLeaf := func(u int32) bool { return g.Degree(u) == 1 && g.Degree(g.Neighbors(u)[0]) > 1 }
	inner, original := g.Subgraph(func(u int32) bool { return !isLeaf(u) })

	keys := make([]int64, len(original))
	for u := range keys {
		keys[u] = int64(inner.Degree(int32(u)))<<32 | int64(original[u])
	}
	slices.Sort(keys)
	c := &core{
		original: make([]int32, len(keys)), anchor: make([]int32, g.Nodes()),
		firstUp: make([]int, len(keys)), attached: make([]attachments, len(keys)),
	}
	for rank, key := range keys {
		u := int32(key)
		c.original[rank], c.anchor[u] = u, int32(rank)
		c.attached[rank].ownLoop = int32(count(loops[u]))
	}
	for u := range int32(g.Nodes()) {
		if isLeaf(u) {
			c.anchor[u] = c.anchor[g.Neighbors(u)[0]]
			c.attached[c.anchor[u]].leaves++
			c.attached[c.anchor[u]].leafLoops += int32(count(loops[u]))
		}
	}

	from, to := make([]int32, 0, inner.Edges()), make([]int32, 0, inner.Edges())
	for u, v := range inner.AllEdges() {
		from, to = append(from, c.anchor[original[u]]), append(to, c.anchor[original[v]])
	}
	var err error
	if c.Graph, err = graph.New(len(keys), from, to, nil); err != nil {
		return nil, err
	}
	for u := range int32(len(keys)) {
		lower, _ := slices.BinarySearch(c.Neighbors(u), u)
		c.firstUp[u] = c.Offsets[u] + lower
	}
	return c, nil
}

func (c *core) higher(u int32) []int32 { return c.Targets[c.firstUp[u]:c.Offsets[u+1]] }
func (c *core) lower(u int32) []int32  { return c.Targets[c.Offsets[u]:c.firstUp[u]] }

// anchorsOf lists, once each, the core nodes whose ego-nets give those of the egos.
func (c *core) anchorsOf(egos []int32) []int32 {
	var anchors []int32
	listed := make([]bool, c.Nodes())
	for _, ego := range egos {
		if a := c.anchor[ego]; !listed[a] {
			anchors, listed[a] = append(anchors, a), true
		}
	}
	return anchors
}

// cycleCounts is the short cycles through one node.
type cycleCounts struct {
	triangleEnds int64 // twice its triangles
	squares      int64
	nearSquares  int64 // the squares whose far corner is a neighbour too
}

// cycleWork is the number of steps that countCycles takes.
func (c *core) cycleWork() float64 {
	work := 0.0
	for u := range int32(c.Nodes()) {
		work += 2 * float64(c.Degree(u)) * float64(len(c.higher(u)))
	}
	return work
}

// countCycles finds each square from its highest corner and each edge's triangles from its higher end
// (Chiba and Nishizeki, 1985), so it never walks through a hub.
func countCycles(ctx context.Context, c *core) ([]cycleCounts, error) {
	counters := make([]*cycleCounter, parallel.Workers())
	err := parallel.Chunks(ctx, c.Nodes(), 64, func(worker, from, to int) {
		if counters[worker] == nil {
			n := c.Nodes()
			counters[worker] = &cycleCounter{c, make([]cycleCounts, n), make([]int32, n), make([]int32, n)}
		}
		for top := from; top < to; top++ {
			counters[worker].countFrom(int32(top))
		}
	})
	total := make([]cycleCounts, c.Nodes())
	for _, counter := range counters {
		if counter == nil {
			continue
		}
		for u, part := range counter.counts {
			total[u].triangleEnds += part.triangleEnds
			total[u].squares += part.squares
			total[u].nearSquares += part.nearSquares
		}
	}
	return total, err
}

type cycleCounter struct {
	*core
	counts []cycleCounts
	paths  []int32 // two-step paths from the top to each node, through lower nodes
	nextTo []int32 // the last top that each node neighboured, plus one
}

func (c *cycleCounter) countFrom(top int32) {
	for _, u := range c.Neighbors(top) {
		c.nextTo[u] = top + 1
	}
	for _, u := range c.lower(top) {
		var common int64
		for _, w := range c.Neighbors(u) {
			common += count(c.nextTo[w] == top+1)
			c.paths[w]++
		}
		for _, end := range [2]int32{top, u} {
			c.counts[end].triangleEnds += common
			c.counts[end].nearSquares += pairs(common)
		}
	}
	for _, u := range c.lower(top) {
		for _, w := range c.Neighbors(u) {
			if w < top {
				c.counts[u].squares += int64(c.paths[w] - 1)
			}
		}
	}
	for _, u := range c.lower(top) {
		for _, w := range c.Neighbors(u) {
			if w < top {
				squares := pairs(int64(c.paths[w]))
				c.counts[top].squares += squares
				c.counts[w].squares += squares
			}
			c.paths[w] = 0
		}
	}
}
