package svn

import "slices"

// rows is one side's adjacency lists. Shuffles keep degrees, so the room for each row is fixed,
// and a row that is only partly filled ends early.
type rows struct {
	starts  []int32 // one more than there are rows; shared by copies
	ends    []int32
	entries []int32
}

func newRows(degrees []int32) rows {
	starts := make([]int32, len(degrees)+1)
	for i, degree := range degrees {
		starts[i+1] = starts[i] + degree
	}
	return (&rows{starts: starts}).blank()
}

// blank returns empty rows with the same room.
func (r *rows) blank() rows {
	return rows{r.starts, slices.Clone(r.starts[:r.count()]), make([]int32, r.starts[r.count()])}
}

func (r *rows) count() int32 { return int32(len(r.starts) - 1) }

func (r *rows) degree(row int32) int32 { return r.starts[row+1] - r.starts[row] }

func (r *rows) row(row int32) []int32 { return r.entries[r.starts[row]:r.ends[row]] }

func (r *rows) push(row, entry int32) {
	r.entries[r.ends[row]] = entry
	r.ends[row]++
}

// transpose refills the rows from first on, in ascending order, from the other side's rows from otherFirst on.
func (r *rows) transpose(first int32, other rows, otherFirst int32) {
	copy(r.ends[first:], r.starts[first:])
	for entry := otherFirst; entry < other.count(); entry++ {
		for _, row := range other.row(entry) {
			if row >= first {
				r.push(row, entry)
			}
		}
	}
}

// pairs counts the pairs of entries that share a row, from the given row on.
func (r *rows) pairs(first int32) float64 {
	sum := 0.0
	for row := first; row < r.count(); row++ {
		sum += pairsOf(int(r.degree(row)))
	}
	return sum
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }

// sortByKey returns the elements in stable order of their keys, which lie in [0, keys).
func sortByKey[T any](elements []T, keys int, key func(T) int32) []T {
	next := make([]int32, keys+1)
	for _, element := range elements {
		next[key(element)+1]++
	}
	for k := range keys {
		next[k+1] += next[k]
	}
	sorted := make([]T, len(elements))
	for _, element := range elements {
		k := key(element)
		sorted[next[k]] = element
		next[k]++
	}
	return sorted
}
