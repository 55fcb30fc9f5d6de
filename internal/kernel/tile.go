package kernel

import "unsafe"

// instructionSet names a family of routines. Each includes those before it.
type instructionSet int

const (
	portable instructionSet = iota
	avx2                    // with FMA
	avx512
)

// tileShape returns the largest part of c that the set keeps in registers: its rows, and the bytes of one row.
func (s instructionSet) tileShape() (rows, bytes int) {
	switch s {
	case avx512:
		return 8, 3 * 64
	case avx2:
		return 6, 2 * 32
	default:
		return 8, 64
	}
}

// tile describes c = alpha·a·b + beta·c for a c within the tile shape. Strides are in bytes, and the rows of b and c
// are contiguous. Free strides and masked edges let small operands be used where they lie.
type tile struct {
	a, b, c                unsafe.Pointer
	rows, cols, depth      int
	aRowStride, aColStride int
	bStride, cStride       int
	alpha, beta            float64
}

func element[T Float](base unsafe.Pointer, offset int) *T { return (*T)(unsafe.Add(base, offset)) }

// multiplyTileGo works on 4 × 2 elements at a time, which fit the scalar registers of every processor. At an edge
// it computes the last row or column again instead of branching.
func multiplyTileGo[T Float](t *tile) {
	size := sizeOf[T]()
	for i := 0; i < t.rows; i += 4 {
		rows := min(4, t.rows-i)
		row1, row2, row3 := min(1, rows-1)*t.aRowStride, min(2, rows-1)*t.aRowStride, (rows-1)*t.aRowStride
		for j := 0; j < t.cols; j += 2 {
			cols := min(2, t.cols-j)
			col1 := (cols - 1) * size
			var s00, s01, s10, s11, s20, s21, s30, s31 T
			for k := range t.depth {
				a, b := unsafe.Add(t.a, i*t.aRowStride+k*t.aColStride), unsafe.Add(t.b, j*size+k*t.bStride)
				b0, b1 := *(*T)(b), *element[T](b, col1)
				a0, a1, a2, a3 := *(*T)(a), *element[T](a, row1), *element[T](a, row2), *element[T](a, row3)
				s00, s01 = s00+a0*b0, s01+a0*b1
				s10, s11 = s10+a1*b0, s11+a1*b1
				s20, s21 = s20+a2*b0, s21+a2*b1
				s30, s31 = s30+a3*b0, s31+a3*b1
			}
			sums := [4][2]T{{s00, s01}, {s10, s11}, {s20, s21}, {s30, s31}}
			for r := range rows {
				for c, sum := range sums[r][:cols] {
					target := element[T](t.c, (i+r)*t.cStride+(j+c)*size)
					if t.beta == 0 {
						*target = T(t.alpha) * sum
					} else {
						*target = T(t.alpha)*sum + T(t.beta)**target
					}
				}
			}
		}
	}
}

// transposeGo writes the transpose of a row-major m into dst, row-major with the given stride.
func transposeGo[T Float](dst []T, stride int, m Matrix[T]) {
	if m.Cols == 0 {
		return
	}
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			dst[j*stride+i] = value
		}
	}
}
