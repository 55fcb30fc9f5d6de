package market

import (
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// numbering gives consecutive positions, in order of id, to the things that some rows refer to.
// Several old positions may stand for one thing.
type numbering[T any] struct {
	position []int32 // new by old; -1 where unused
	thing    func(old int32) T
	id       func(T) string
}

func newNumbering[T any](n int, thing func(int32) T, id func(T) string) *numbering[T] {
	return &numbering[T]{slices.Repeat([]int32{-1}, n), thing, id}
}

func (n *numbering[T]) use(old int32) { n.position[old] = 0 }

// number fills in the positions and returns the things.
func (n *numbering[T]) number() []T {
	things, olds := make([]T, 0, len(n.position)), make([]int32, 0, len(n.position))
	ids := make([]string, 0, len(n.position))
	for old, position := range n.position {
		if position >= 0 {
			thing := n.thing(int32(old))
			things, ids, olds = append(things, thing), append(ids, n.id(thing)), append(olds, int32(old))
		}
	}
	order := lists.SortedOrder(ids)
	if !slices.IsSorted(order) { // they are in order unless aliases have renamed some
		things = lists.Pick(things, order)
	}
	distinct := things[:0]
	for k, i := range order {
		if k == 0 || ids[i] != ids[order[k-1]] {
			distinct = append(distinct, things[k])
		}
		n.position[olds[i]] = int32(len(distinct) - 1)
	}
	return distinct
}
