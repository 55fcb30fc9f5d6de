package market

import "iter"

// Align walks two sorted lists together, and yields each key's position in both, or -1 where it is absent.
func Align[T any](a, b []T, compare func(T, T) int) iter.Seq2[int, int] {
	return AlignBy(len(a), len(b), func(i, j int) int { return compare(a[i], b[j]) })
}

// AlignBy is [Align] for lists given by their lengths and a comparison of positions.
func AlignBy(a, b int, compare func(i, j int) int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i, j := 0, 0; i < a || j < b; {
			var order int
			switch {
			case i == a:
				order = 1
			case j == b:
				order = -1
			default:
				order = compare(i, j)
			}
			inA, inB := -1, -1
			if order <= 0 {
				inA = i
				i++
			}
			if order >= 0 {
				inB = j
				j++
			}
			if !yield(inA, inB) {
				return
			}
		}
	}
}
