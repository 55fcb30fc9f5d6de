// Package tree is the histogram engine behind every tree learner. It bins a
// table to one byte a value, grows trees on those bytes, and evaluates, explains
// and stores them. Bin 0 holds missing values, and each split sends it one way.
package tree

import "math"

// Limits of the engine. Rows are bounded by the 32-bit sums in a histogram.
const (
	MaxRows     = 1 << 24
	MaxFeatures = 10_000
)

// BinSet is a set of bins.
type BinSet [binCount / 64]uint64

// Has reports whether the bin is in the set.
func (s *BinSet) Has(bin uint8) bool { return s.bit(bin) != 0 }

func (s *BinSet) bit(bin uint8) int { return int(s[bin/64] >> (bin % 64) & 1) }
func (s *BinSet) add(bin uint8)     { s[bin/64] |= 1 << (bin % 64) }

// Node is a split or a leaf.
type Node struct {
	// Value is a leaf's output, or a split's gain.
	Value float64
	// Left is the index of the left child, with the right one after it; 0 in a leaf.
	Left int32
	// Cover is the number of training rows that came here, counting repeats.
	Cover int32
	// Set is 0 in a numeric split. A categorical one sends Sets[Set-1] left.
	Set     int32
	Feature uint16
	// A numeric split sends the bins from Low to High left. Low is 0 when missing
	// values go left and 1 when they go right.
	Low, High uint8
}

// Leaf reports whether the node has no children.
func (n *Node) Leaf() bool { return n.Left == 0 }

// Tree is a binary decision tree. Its root is node 0, and children follow their parent.
type Tree struct {
	Nodes []Node
	Sets  []BinSet
}

// side returns 0 when the node sends the bin left and 1 when right.
func (t *Tree) side(node *Node, bin uint8) int32 {
	if node.Set != 0 {
		return int32(1 - t.Sets[node.Set-1].bit(bin))
	}
	return int32(oneIf(bin-node.Low > node.High-node.Low))
}

// Predict returns the value of the leaf that a row reaches.
func (t *Tree) Predict(data Data, row int) float64 {
	node := &t.Nodes[0]
	for !node.Leaf() {
		node = &t.Nodes[node.Left+t.side(node, data[node.Feature].Bins[row])]
	}
	return node.Value
}

// Mean returns the mean output over the training rows.
func (t *Tree) Mean() float64 {
	var sum float64
	for _, node := range t.Nodes {
		if node.Leaf() {
			sum += node.Value * float64(node.Cover)
		}
	}
	return sum / float64(t.Nodes[0].Cover)
}

// AddGains adds the gain of every split to its feature's total.
func (t *Tree) AddGains(totals []float64) {
	for _, node := range t.Nodes {
		if !node.Leaf() {
			totals[node.Feature] += node.Value
		}
	}
}

// gainMask keeps six digits of a gain, which is enough for importances and halves its saved size.
const gainMask = 0xffff_ffff_0000_0000

// branch turns a leaf into the split, and returns the index of its new left child.
func (t *Tree) branch(index int32, s *split) int32 {
	node := &t.Nodes[index]
	node.Value = math.Float64frombits(math.Float64bits(max(s.gain, 0)) & gainMask)
	node.Feature, node.Low, node.High = uint16(s.feature), s.low, s.high
	if s.categorical {
		t.Sets = append(t.Sets, s.set)
		node.Set = int32(len(t.Sets))
	}
	left := int32(len(t.Nodes))
	node.Left = left
	t.Nodes = append(t.Nodes, Node{}, Node{})
	return left
}

// oneIf compiles to no branch, which matters where the condition is a coin toss.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
