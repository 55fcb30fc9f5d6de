package tree

import (
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

// Explainer computes path-dependent TreeSHAP values (Lundberg et al. 2020) for a batch of rows.
//
// Along the path to a leaf of value v, let z_j be the share of training rows that
// pass the tests on feature j, and o_j be 1 if the explained row passes them, else 0.
// With f_j(t) = z_j(1−t) + o_j·t, the leaf adds to the Shapley value of feature i
//
//	v · ∫₀¹ (o_i − z_i) · ∏_{j≠i} f_j(t) dt.
//
// The integrand has a degree below the number d of distinct features on the path, so
// Gauss-Legendre quadrature with ⌈d/2⌉ points is exact. Each edge multiplies the
// product by a ratio on the way down, and on the way up collects its part from the
// sum over the leaves below, as in Linear TreeSHAP (Yu et al. 2022). That is O(d) a node
// where the original takes O(d²), and the divisions are shared by the whole batch.
type Explainer struct {
	// Values[j][i] is the value of feature j in the batch's row i, summed over the trees added.
	Values [][]float64

	data     Data
	from, to int
	tree     *Tree
	rule     rule
	rules    map[int]rule
	shares   []float64 // z of each feature on the current path
	passing  [][]uint8 // o of each feature, for each row
	all      []uint8
	uses     []int
	frames   []*frame
}

// rule is a quadrature on [0, 1], with a multiple of four points.
type rule struct{ points, weights []float64 }

// A row's route at a node: it failed an earlier test of this feature, or goes left or right.
const (
	strayed = iota
	wentLeft
	wentRight
	routeCount
)

// frame is the scratch space of one level of the tree.
type frame struct {
	routes, passing []uint8
	// ratios and weights hold, for each route, a vector for the left edge and one for the right.
	ratios, weights []float64
	right           []float64
}

// NewExplainer returns an explainer of a range of rows, for one goroutine.
func NewExplainer(data Data, from, to int) *Explainer {
	values := make([][]float64, len(data))
	for j := range values {
		values[j] = make([]float64, to-from)
	}
	all := slices.Repeat([]uint8{1}, to-from)
	return &Explainer{
		data: data, from: from, to: to, Values: values, rules: map[int]rule{}, all: all, uses: make([]int, len(data)),
		shares: slices.Repeat([]float64{1}, len(data)), passing: slices.Repeat([][]uint8{all}, len(data)),
	}
}

// Add adds one tree's values. For each row they sum to its prediction minus the tree's mean.
func (e *Explainer) Add(tree *Tree) {
	if tree.Nodes[0].Leaf() {
		return
	}
	e.tree = tree
	size := (e.distinctFeatures(0) + 7) / 8 * 4
	if _, known := e.rules[size]; !known {
		r := rule{make([]float64, size), make([]float64, size)}
		quad.Legendre{}.FixedLocations(r.points, r.weights, 0, 1)
		e.rules[size] = r
	}
	e.rule = e.rules[size]
	products := e.frame(0).right
	for i := range products {
		products[i] = 1
	}
	e.visit(&tree.Nodes[0], products, 1)
}

// distinctFeatures returns the most features, not yet in use, on any path down from a node.
func (e *Explainer) distinctFeatures(index int32) int {
	node := &e.tree.Nodes[index]
	if node.Leaf() {
		return 0
	}
	e.uses[node.Feature]++
	below := max(e.distinctFeatures(node.Left), e.distinctFeatures(node.Left+1))
	e.uses[node.Feature]--
	return below + oneIf(e.uses[node.Feature] == 0)
}

func (e *Explainer) frame(level int) *frame {
	rows, size := len(e.all), len(e.rule.points)
	if level == len(e.frames) {
		e.frames = append(e.frames, &frame{routes: make([]uint8, rows), passing: make([]uint8, rows)})
	}
	f := e.frames[level]
	f.right = resized(f.right, rows*size)
	f.ratios, f.weights = resized(f.ratios, routeCount*2*size), resized(f.weights, routeCount*2*size)
	return f
}

func resized(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }

// visit takes each row's product ∏f_j at a split, at every point of the rule, and
// replaces it by the sum of v·∏f_j over the leaves below.
func (e *Explainer) visit(node *Node, products []float64, level int) {
	f := e.frame(level)
	share, passing := e.shares[node.Feature], e.passing[node.Feature]
	e.route(node, passing, f.routes)
	e.tabulate(node, share, f)
	descend(products, f.right, f.ratios, f.routes)
	for side, below := range [2][]float64{products, f.right} {
		child := &e.tree.Nodes[int(node.Left)+side]
		if child.Leaf() {
			continue
		}
		for i, route := range f.routes {
			f.passing[i] = route >> side & 1
		}
		e.shares[node.Feature], e.passing[node.Feature] = share*float64(child.Cover)/float64(node.Cover), f.passing
		e.visit(child, below, level+1)
	}
	e.shares[node.Feature], e.passing[node.Feature] = share, passing
	ascend(products, f.right, f.weights, f.routes, e.Values[node.Feature])
}

func (e *Explainer) route(node *Node, passing, routes []uint8) {
	bins := e.data[node.Feature].Bins[e.from:e.to]
	passing, routes = passing[:len(bins)], routes[:len(bins)]
	test := *node
	for i, bin := range bins {
		routes[i] = passing[i] * uint8(wentLeft+e.tree.side(&test, bin))
	}
}

// tabulate fills in, for each route and edge, the ratio of f after the edge to f
// before it, and the weighted change in (o−z)/f. A leaf's value joins its ratio.
func (e *Explainer) tabulate(node *Node, before float64, f *frame) {
	size := len(e.rule.points)
	for side := range 2 {
		child := &e.tree.Nodes[int(node.Left)+side]
		kept, value := float64(child.Cover)/float64(node.Cover), 1.0
		if child.Leaf() {
			value = child.Value
		}
		after := before * kept
		off, taken, passed := (2*strayed+side)*size, (2*(wentLeft+side)+side)*size, (2*(wentRight-side)+side)*size
		for q, t := range e.rule.points {
			overBefore, onPath := 1/(before*(1-t)+t), after*(1-t)+t
			f.ratios[off+q], f.weights[off+q] = value*kept, 0
			f.ratios[taken+q] = value * onPath * overBefore
			f.weights[taken+q] = e.rule.weights[q] * ((1-after)/onPath - (1-before)*overBefore)
			f.ratios[passed+q] = value * after * (1 - t) * overBefore
			f.weights[passed+q] = -e.rule.weights[q] * overBefore / (1 - t)
		}
	}
}

// descendGo multiplies each row's products by its route's ratios, into left in place and into right.
func descendGo(left, right, ratios []float64, routes []uint8) {
	size := len(left) / len(routes)
	for i, route := range routes {
		l, r, ratio := left[i*size:][:size], right[i*size:][:size], ratios[int(route)*2*size:]
		for q, product := range l {
			l[q], r[q] = product*ratio[q], product*ratio[size+q]
		}
	}
}

// ascendGo adds each row's weighted sums to its value, and right to left.
func ascendGo(left, right, weights []float64, routes []uint8, values []float64) {
	size := len(left) / len(routes)
	for i, route := range routes {
		l, r, weight := left[i*size:][:size], right[i*size:][:size], weights[int(route)*2*size:]
		var sum float64
		for q := range l {
			sum += l[q]*weight[q] + r[q]*weight[size+q]
			l[q] += r[q]
		}
		values[i] += sum
	}
}
