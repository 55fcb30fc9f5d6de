// Package lists reorders and selects from slices by position, as tables that are kept by column need.
package lists

import (
	"cmp"
	"slices"
)

// Pick returns the items at the given positions. A nil list stays nil.
func Pick[T any, P int | int32](items []T, positions []P) []T {
	if items == nil {
		return nil
	}
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// InOrder returns the positions 0 to n-1.
func InOrder(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// SortedOrder returns the positions of the ids in ascending order of id.
func SortedOrder(ids []string) []int32 {
	order := InOrder(len(ids))
	if !slices.IsSorted(ids) {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(ids[a], ids[b]) })
	}
	return order
}
