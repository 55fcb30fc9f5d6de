package graph

// Components labels each node with its connected component and returns their number.
// Components are numbered in the order of their first nodes; a lone node is a component.
func (g *Graph) Components() (labels []int32, count int) {
	return g.ComponentsWithin(make([]int32, g.Nodes()))
}

// ComponentsWithin is Components over only those edges whose ends share a group.
func (g *Graph) ComponentsWithin(groups []int32) (labels []int32, count int) {
	labels = make([]int32, g.Nodes())
	for u := range labels {
		labels[u] = -1
	}
	queue := make([]int32, 0, g.Nodes())
	for start := range int32(g.Nodes()) {
		if labels[start] >= 0 {
			continue
		}
		labels[start] = int32(count)
		queue = append(queue[:0], start)
		for head := 0; head < len(queue); head++ {
			for _, v := range g.Neighbors(queue[head]) {
				if labels[v] < 0 && groups[v] == groups[start] {
					labels[v] = int32(count)
					queue = append(queue, v)
				}
			}
		}
		count++
	}
	return labels, count
}

// Subgraph returns the graph induced by the nodes that keep accepts, and for each of its
// nodes the number that it has in g. Nodes keep their order. When all are kept, it is g itself.
func (g *Graph) Subgraph(keep func(u int32) bool) (sub *Graph, original []int32) {
	position := make([]int32, g.Nodes())
	arcs := 0
	for u := range int32(g.Nodes()) {
		position[u] = -1
		if keep(u) {
			position[u] = int32(len(original))
			original = append(original, u)
			arcs += g.Degree(u)
		}
	}
	if len(original) == g.Nodes() {
		return g, original
	}
	sub = &Graph{Offsets: make([]int, 1, len(original)+1), Targets: make([]int32, 0, arcs)}
	if g.Weights != nil {
		sub.Weights = make([]float64, 0, arcs)
	}
	for _, u := range original {
		weights := g.NeighborWeights(u)
		for i, v := range g.Neighbors(u) {
			if position[v] < 0 {
				continue
			}
			sub.Targets = append(sub.Targets, position[v])
			if weights != nil {
				sub.Weights = append(sub.Weights, weights[i])
			}
		}
		sub.Offsets = append(sub.Offsets, len(sub.Targets))
	}
	return sub, original
}

// Linked is the Subgraph of the nodes that have a neighbour.
func (g *Graph) Linked() (sub *Graph, original []int32) {
	return g.Subgraph(func(u int32) bool { return g.Degree(u) > 0 })
}

// FoldLeaves is the Subgraph without the nodes of degree 1; of two that have only each other, the
// first stays. place gives each node of g its own number in the result, or else its neighbour's.
// Where leaves are too few to be worth a copy of the graph, none is folded.
func (g *Graph) FoldLeaves() (core *Graph, original, place []int32) {
	leaves := 0
	for u := range int32(g.Nodes()) {
		if g.Degree(u) == 1 {
			leaves++
		}
	}
	folds := func(u int32) bool {
		if g.Degree(u) != 1 || 50*leaves < g.Edges() {
			return false
		}
		anchor := g.Neighbors(u)[0]
		return g.Degree(anchor) > 1 || anchor < u
	}
	core, original = g.Subgraph(func(u int32) bool { return !folds(u) })
	place = make([]int32, g.Nodes())
	for i, u := range original {
		place[u] = int32(i)
	}
	for u := range int32(g.Nodes()) {
		if folds(u) {
			place[u] = place[g.Neighbors(u)[0]]
		}
	}
	return core, original, place
}
