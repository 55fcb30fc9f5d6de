// Package lists reorders and selects from slices by position, as tables that are kept by column need.
package lists

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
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
	if slices.IsSorted(ids) {
		return order
	}
	// With its first bytes beside it, an id is seldom fetched to be compared.
	type headed struct {
		high, low uint64
		position  int32
	}
	heads := make([]headed, len(ids))
	for i, id := range ids {
		var head [16]byte
		copy(head[:], id)
		heads[i] = headed{binary.BigEndian.Uint64(head[:]), binary.BigEndian.Uint64(head[8:]), int32(i)}
	}
	slices.SortFunc(heads, func(a, b headed) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		}
		return strings.Compare(ids[a.position], ids[b.position])
	})
	for i, head := range heads {
		order[i] = head.position
	}
	return order
}

// Commonest returns what was counted, the most first, and then by name.
func Commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// CountingSort copies items in the order of a key, which is under keys. It is stable, and takes time for each item and each key.
func CountingSort[T any](sorted, items []T, keys int, key func(*T) int32) {
	next := make([]int32, keys+1)
	for i := range items {
		next[key(&items[i])+1]++
	}
	for k := range keys {
		next[k+1] += next[k]
	}
	for i := range items {
		k := key(&items[i])
		sorted[next[k]] = items[i]
		next[k]++
	}
}
