package loader

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// keyed is a key's position, with eight of its bytes as a number.
type keyed struct {
	bytes uint64
	at    int32
}

// sortedOrder returns the positions of the keys in ascending order. Keys hold no NUL.
//
// Shareholders' names share long beginnings and lie all over a file, so comparing them as strings is
// slow. This sorts by eight bytes at a time, held beside the position, and then the runs that tie, in parallel.
func sortedOrder(keys []string) []int32 {
	if slices.IsSorted(keys) {
		return inOrder(len(keys))
	}
	items, spare := make([]keyed, len(keys)), make([]keyed, len(keys))
	for i := range items {
		items[i].at = int32(i)
	}
	sortByBytes(items, spare, keys, 0)
	const batch = 2048
	var cuts []int
	for at := 0; at < len(items); at = runEnd(items, min(at+batch, len(items)-1)) {
		cuts = append(cuts, at)
	}
	cuts = append(cuts, len(items))
	_ = parallel.For(context.Background(), len(cuts)-1, func(_, i int) { // it fails only when its context ends
		sortTies(items[cuts[i]:cuts[i+1]], spare[cuts[i]:cuts[i+1]], keys, 0)
	})
	order := make([]int32, len(items))
	for i, item := range items {
		order[i] = item.at
	}
	return order
}

func inOrder(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

func runEnd(items []keyed, start int) int {
	end := start + 1
	for end < len(items) && items[end].bytes == items[start].bytes {
		end++
	}
	return end
}

func sortTies(items, spare []keyed, keys []string, depth int) {
	for start, end := 0, 0; start < len(items); start = end {
		if end = runEnd(items, start); end-start > 1 && byte(items[start].bytes) != 0 {
			sortByBytes(items[start:end], spare[start:end], keys, depth+8)
			sortTies(items[start:end], spare[start:end], keys, depth+8)
		}
	}
}

func sortByBytes(items, spare []keyed, keys []string, depth int) {
	var varying uint64
	for i := range items {
		var word [8]byte
		key := keys[items[i].at]
		copy(word[:], key[min(depth, len(key)):])
		items[i].bytes = binary.BigEndian.Uint64(word[:])
		varying |= items[i].bytes ^ items[0].bytes
	}
	const fewestForRadix = 128
	if len(items) < fewestForRadix {
		slices.SortFunc(items, func(a, b keyed) int {
			if a.bytes < b.bytes {
				return -1
			}
			return int(min(a.bytes-b.bytes, 1))
		})
		return
	}
	from, to := items, spare
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [257]int32
		for _, item := range from {
			next[int(byte(item.bytes>>shift))+1]++
		}
		for b := range 256 {
			next[b+1] += next[b]
		}
		for _, item := range from {
			b := byte(item.bytes >> shift)
			to[next[b]] = item
			next[b]++
		}
		from, to = to, from
	}
	copy(items, from)
}

// orderBy sorts positions stably by their keys, which lie in [0, limit), into spare, and returns both lists.
func orderBy(order, spare, keys []int32, limit int) (sorted, free []int32) {
	next := make([]int32, limit+1)
	for _, key := range keys {
		next[key+1]++
	}
	for key := range limit {
		next[key+1] += next[key]
	}
	for _, at := range order {
		spare[next[keys[at]]] = at
		next[keys[at]]++
	}
	return spare, order
}
