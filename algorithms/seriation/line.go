package seriation

import (
	"github.com/stakegraph/stakegraph/algorithms/graph"
)

// line is an order of a graph's nodes that can price every move of one node in a single pass.
//
// A node's balance is the weight of its edges to the right less that to the left. When v steps right past u, joined
// to it by weight w, the energy changes by balance(u) − balance(v) + 2w, and 2w moves from v's balance to u's.
type line struct {
	*graph.Graph
	node     []int32   // by position
	position []int32   // by node
	balance  []float64 // by position
	pull     []float64 // by position: twice the weight to the node being moved, and otherwise 0
	energy   float64
	// leastGain keeps rounding error from passing for an improvement.
	leastGain float64
}

func newLine(g *graph.Graph, order []int32) *line {
	n := len(order)
	l := &line{Graph: g, node: order, position: make([]int32, n), balance: make([]float64, n), pull: make([]float64, n)}
	l.recount()
	return l
}

// recount derives everything from node.
func (l *line) recount() {
	for at, u := range l.node {
		l.position[u] = int32(at)
	}
	l.energy = 0
	for at, u := range l.node {
		balance, weights := 0.0, l.NeighborWeights(u)
		for k, v := range l.Neighbors(u) {
			if distance := int(l.position[v]) - at; distance > 0 {
				balance += weights[k]
				l.energy += weights[k] * float64(distance)
			} else {
				balance -= weights[k]
			}
		}
		l.balance[at] = balance
	}
}

// reinsert takes a node out and puts it back, at most reach places away, where its change of energy less
// temperature·noise is least. With Gumbel noise, one value for each position, that is a draw from the Boltzmann
// distribution that needs no exponentials. It returns how far the node went.
func (l *line) reinsert(v int32, reach int, temperature float64, noise []float64) int {
	neighbours, weights := l.Neighbors(v), l.NeighborWeights(v)
	from := int(l.position[v])
	last := min(from+reach, len(l.node)-1)
	balance, pull, noise := l.balance[:last+1], l.pull[:last+1], noise[:last+1]
	for k, u := range neighbours {
		l.pull[l.position[u]] = 2 * weights[k]
	}

	to, best, change := from, -temperature*noise[from]-l.leastGain, 0.0
	for at, own, cost := from+1, balance[from], 0.0; at < len(balance); at++ {
		own -= pull[at]
		cost += balance[at] - own
		if score := cost - temperature*noise[at]; score < best {
			to, best, change = at, score, cost
		}
	}
	for at, own, cost := from-1, balance[from], 0.0; at >= max(0, from-reach); at-- {
		own += pull[at]
		cost += own - balance[at]
		if score := cost - temperature*noise[at]; score < best {
			to, best, change = at, score, cost
		}
	}

	step, own := 1, balance[from]
	if to < from {
		step = -1
	}
	for at := from; at != to; at += step {
		u, shift := l.node[at+step], float64(step)*pull[at+step]
		l.node[at], l.position[u], balance[at] = u, int32(at), balance[at+step]+shift
		own -= shift
		pull[at+step] = 0
	}
	l.node[to], l.position[v], balance[to] = v, int32(to), own
	l.energy += change
	for _, u := range neighbours {
		l.pull[l.position[u]] = 0
	}
	return (to - from) * step
}
