package tree

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/stakegraph/stakegraph/models"
)

// Encoder writes the parts of a model as unsigned varints.
type Encoder struct{ Bytes []byte }

// Int writes a number that is not negative.
func (e *Encoder) Int(n int) { e.Bytes = binary.AppendUvarint(e.Bytes, uint64(n)) }

// Float writes a number with its bytes reversed, which makes round ones short.
func (e *Encoder) Float(x float64) {
	e.Bytes = binary.AppendUvarint(e.Bytes, bits.ReverseBytes64(math.Float64bits(x)))
}

// Binner writes a feature's edges and levels.
func (e *Encoder) Binner(b Binner) {
	e.Int(len(b.Edges))
	for _, edge := range b.Edges {
		e.Float(edge)
	}
	e.Int(len(b.Levels))
	for _, level := range b.Levels {
		e.Int(level)
	}
}

// Tree writes the root's cover and then the nodes, in order. A split gives its left
// child's index and cover; the right child's follow from those.
func (e *Encoder) Tree(t *Tree) {
	e.Int(len(t.Nodes))
	e.Int(int(t.Nodes[0].Cover))
	for i, node := range t.Nodes {
		e.Float(node.Value)
		if node.Leaf() {
			e.Int(0)
			continue
		}
		e.Int(int(node.Left) - i)
		e.Int(int(t.Nodes[node.Left].Cover))
		e.Int(int(node.Feature))
		if node.Set == 0 {
			e.Int(int(node.High)*2 + int(node.Low))
			continue
		}
		for _, word := range t.Sets[node.Set-1] {
			e.Bytes = binary.AppendUvarint(e.Bytes, word)
		}
	}
}

// Decoder reads what an [Encoder] wrote, and checks all that prediction and
// explanation rely on. After a fault it returns values that mean nothing.
type Decoder struct {
	rest   []byte
	failed bool
}

// NewDecoder returns a decoder of the bytes.
func NewDecoder(data []byte) *Decoder { return &Decoder{rest: data} }

// Require records a fault unless the condition holds, and reports whether all is still well.
func (d *Decoder) Require(condition bool) bool {
	d.failed = d.failed || !condition
	return !d.failed
}

// Done reports whether every byte was read with no fault.
func (d *Decoder) Done() bool { return d.Require(len(d.rest) == 0) }

func (d *Decoder) word() uint64 {
	word, size := binary.Uvarint(d.rest)
	if !d.Require(size > 0) {
		return 0
	}
	d.rest = d.rest[size:]
	return word
}

// Int reads a number from 0 to most.
func (d *Decoder) Int(most int) int {
	if word := d.word(); d.Require(most >= 0 && word <= uint64(most)) {
		return int(word)
	}
	return 0
}

// Count reads the length of a list, which the remaining bytes must be able to hold.
func (d *Decoder) Count() int { return d.Int(len(d.rest)) }

// Float reads a finite number.
func (d *Decoder) Float() float64 {
	x := math.Float64frombits(bits.ReverseBytes64(d.word()))
	d.Require(math.Abs(x) <= math.MaxFloat64)
	return x
}

// Binner reads the binner of a feature.
func (d *Decoder) Binner(feature models.Feature) (b Binner) {
	for i := range d.Int(valueBins - 1) {
		b.Edges = append(b.Edges, d.Float())
		d.Require(!feature.Categorical() && (i == 0 || b.Edges[i-1] < b.Edges[i]))
	}
	for i := range d.Int(valueBins) {
		b.Levels = append(b.Levels, d.Int(len(feature.Levels)-1))
		d.Require(i == 0 || b.Levels[i-1] < b.Levels[i])
	}
	return b
}

// Tree reads a tree over features with the given binners.
func (d *Decoder) Tree(binners []Binner) Tree {
	t := Tree{Nodes: make([]Node, d.Count())}
	if !d.Require(len(t.Nodes) > 0) {
		return t
	}
	t.Nodes[0].Cover = int32(d.Int(MaxRows))
	// Only a parent gives a node its cover, and only once: so the nodes form one tree.
	for i := 0; i < len(t.Nodes) && d.Require(t.Nodes[i].Cover > 0); i++ {
		node := &t.Nodes[i]
		node.Value = d.Float()
		left := i + d.Int(len(t.Nodes))
		if left == i || !d.Require(left+1 < len(t.Nodes) && t.Nodes[left].Cover == 0 && t.Nodes[left+1].Cover == 0) {
			continue
		}
		cover := int32(d.Int(int(node.Cover) - 1))
		d.Require(cover > 0 && node.Value >= 0)
		node.Left, t.Nodes[left].Cover, t.Nodes[left+1].Cover = int32(left), cover, node.Cover-cover
		node.Feature = uint16(d.Int(len(binners) - 1))
		d.test(&t, node, &binners[node.Feature])
	}
	return t
}

func (d *Decoder) test(t *Tree, node *Node, binner *Binner) {
	if !binner.categorical() {
		span := d.Int(2*len(binner.Edges) + 1)
		node.Low, node.High = uint8(span%2), uint8(span/2)
		d.Require(node.Low <= node.High)
		return
	}
	var set BinSet
	for i := range set {
		set[i] = d.word()
	}
	d.Require(!set.Has(missingBin))
	t.Sets = append(t.Sets, set)
	node.Set = int32(len(t.Sets))
}
