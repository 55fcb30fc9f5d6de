package features

// A ball is a union of neighbourhoods in the core, with its tally kept up to date as it grows.
// Every change goes on a trail, so it can shrink back to any earlier state at the cost of what was added since.
type ball struct {
	*core
	cycles []cycleCounts
	tally
	state []nodeState
	// waiting lists, in each node's own stretch of the adjacency array, its lower neighbours that joined
	// before it. A hub that joins then finds its edges without reading its whole row.
	waiting []int32
	trail   []change
	parts   []part       // those in place
	before  []checkpoint // the state before each of them

	queue, inside []int32
	marked        []bool
}

type nodeState struct {
	// reach is 0 outside the ball, 1 on its rim, and r+1 where everything within r hops is inside too.
	reach   int32
	degree  int32 // within the ball
	waiting int32
}

type change struct {
	node int32
	was  nodeState
}

type checkpoint struct {
	trail int
	tally tally
}

func newBall(c *core, cycles []cycleCounts) *ball {
	return &ball{
		core: c, cycles: cycles, state: make([]nodeState, c.Nodes()),
		waiting: make([]int32, len(c.Targets)), marked: make([]bool, c.Nodes()),
	}
}

// measure tallies one ego-net, keeping whichever of its shared parts the search before left in place.
func (b *ball) measure(s search, radius int32) tally {
	kept := commonPrefix(b.parts, s.parts)
	if kept < len(b.parts) {
		b.restore(b.before[kept])
	}
	b.parts, b.before = s.parts, b.before[:kept]
	for _, p := range s.parts[kept:] {
		b.before = append(b.before, b.checkpoint())
		b.grow(p.hub, p.radius)
	}
	shared := b.checkpoint()
	b.grow(s.ego, radius)
	net := b.tally
	b.restore(shared)
	return net
}

func (b *ball) checkpoint() checkpoint { return checkpoint{len(b.trail), b.tally} }

func (b *ball) restore(to checkpoint) {
	for i := len(b.trail) - 1; i >= to.trail; i-- {
		b.state[b.trail[i].node] = b.trail[i].was
	}
	b.trail, b.tally = b.trail[:to.trail], to.tally
}

func (b *ball) edit(u int32) *nodeState {
	b.trail = append(b.trail, change{u, b.state[u]})
	return &b.state[u]
}

// grow adds everything within radius hops of the centre. It stops at nodes that already reach as far.
func (b *ball) grow(centre, radius int32) {
	b.queue = b.queue[:0]
	if b.state[centre].reach <= radius {
		b.raise(centre, radius+1)
	}
	for head := 0; head < len(b.queue); head++ { //nolint:intrange // raise appends to the queue
		u := b.queue[head]
		reach := b.state[u].reach - 1
		for _, v := range b.Neighbors(u) {
			if b.state[v].reach < reach {
				b.raise(v, reach)
			}
		}
	}
}

func (b *ball) raise(u, reach int32) {
	s := b.edit(u)
	if s.reach == 0 {
		b.join(u)
	}
	if reach > 1 {
		if s.reach <= 1 {
			leaves := b.attached[u].leaves
			b.nodes += int64(leaves)
			b.edges += int64(leaves)
			b.loops += int64(b.attached[u].leafLoops)
			b.addDegree(s, leaves)
		}
		b.queue = append(b.queue, u)
	}
	s.reach = reach
}

func (b *ball) addDegree(s *nodeState, edges int32) {
	b.wedges += int64(s.degree)*int64(edges) + pairs(int64(edges))
	s.degree += edges
}

// join adds u and its edges to the nodes already inside.
func (b *ball) join(u int32) {
	b.inside = append(b.inside[:0], b.waiting[b.Offsets[u]:][:b.state[u].waiting]...)
	for _, v := range b.inside {
		b.addDegree(b.edit(v), 1)
	}
	for _, v := range b.higher(u) {
		if s := b.edit(v); s.reach > 0 {
			b.addDegree(s, 1)
			b.inside = append(b.inside, v)
		} else {
			b.waiting[b.Offsets[v]+int(s.waiting)] = u
			s.waiting++
		}
	}
	b.nodes++
	b.edges += int64(len(b.inside))
	b.loops += int64(b.attached[u].ownLoop)
	b.addDegree(&b.state[u], int32(len(b.inside)))
	if b.cycles[u].triangleEnds > 0 {
		b.triangles += b.edgesAmong(b.inside)
	}
}

func (b *ball) edgesAmong(nodes []int32) (edges int64) {
	for _, v := range nodes {
		b.marked[v] = true
	}
	for _, v := range nodes {
		for _, w := range b.higher(v) {
			edges += count(b.marked[w])
		}
	}
	for _, v := range nodes {
		b.marked[v] = false
	}
	return edges
}
