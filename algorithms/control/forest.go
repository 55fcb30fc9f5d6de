package control

// A forest is who controls whom, numbered so that "is under" is a comparison.
// Each loop of control is cut at its weakest link.
type forest struct {
	nodes []treeNode
	order []int32 // children before their parents
}

type treeNode struct {
	parent, root int32
	// The node and those under it have the numbers from first up to first+size.
	first, size int32
	// jump is an ancestor chosen as in Myers's random-access stack (1983), so that a search up a chain takes
	// a logarithmic number of steps.
	jump, depth int32
	pending     int32 // while building: the children not yet ordered, then the next free number
}

func (f *forest) build(decisions []Decision) {
	nodes := f.nodes
	for u := range nodes {
		nodes[u] = treeNode{parent: None, size: 1}
	}
	for u := range decisions {
		if parent := decisions[u].Controller; parent != None {
			nodes[u].parent = parent
			nodes[parent].pending++
		}
	}
	f.order = f.order[:0]
	for u := range int32(len(nodes)) {
		f.climb(u)
	}
	for u := range int32(len(nodes)) {
		if nodes[u].pending > 0 { // only loops are left
			weakest := u
			for v := nodes[u].parent; v != u; v = nodes[v].parent {
				if decisions[v].Percent < decisions[weakest].Percent {
					weakest = v
				}
			}
			lowest := nodes[weakest].parent
			nodes[weakest].parent = None
			nodes[lowest].pending--
			f.climb(lowest)
		}
	}
	f.number()
}

// climb orders the node if all its children are, and then each ancestor for which it was the last.
func (f *forest) climb(u int32) {
	for n := &f.nodes[u]; n.pending == 0; n = &f.nodes[u] {
		f.order, n.pending = append(f.order, u), None
		if u = n.parent; u == None {
			return
		}
		f.nodes[u].size += n.size
		f.nodes[u].pending--
	}
}

func (f *forest) number() {
	free := int32(0)
	for i := len(f.order) - 1; i >= 0; i-- {
		u := f.order[i]
		n := &f.nodes[u]
		if n.parent == None {
			n.root, n.jump, n.first = u, u, free
			free += n.size
		} else {
			p := &f.nodes[n.parent]
			n.root, n.jump, n.first, n.depth = p.root, n.parent, p.pending, p.depth+1
			p.pending += n.size
			if j := &f.nodes[p.jump]; p.depth-j.depth == j.depth-f.nodes[j.jump].depth {
				n.jump = j.jump
			}
		}
		n.pending = n.first + 1
	}
}

func (n *treeNode) covers(number int32) bool { return number >= n.first && number < n.first+n.size }

// lowest returns the first node from u upwards that passes a test which, once passed, holds all the way up.
// Some node must pass it.
func (f *forest) lowest(u int32, passes func(*treeNode) bool) int32 {
	for n := &f.nodes[u]; !passes(n); n = &f.nodes[u] {
		if u = n.jump; passes(&f.nodes[u]) {
			u = n.parent
		}
	}
	return u
}
