// Package kernel holds the dense linear algebra that the correlation filter and the neural models spend their
// time in.
//
// Every assembly routine has a Go twin, which runs on other processors and under the build tag purego. The widest
// instruction set is chosen at run time. Sums are taken in an order that depends on the shapes alone, so on one
// machine a result never depends on the number of threads. Mismatched shapes are a programming error and panic.
package kernel

// Float is an element type that the matrix product supports.
type Float interface{ float32 | float64 }

// Matrix is a view of a slice: element (i, j) is Data[i*RowStride+j*ColStride]. One of the strides is 1.
type Matrix[T Float] struct {
	Data                 []T
	Rows, Cols           int
	RowStride, ColStride int
}

// Dense views data as a row-major matrix.
func Dense[T Float](rows, cols int, data []T) Matrix[T] {
	return Matrix[T]{Data: data[:rows*cols], Rows: rows, Cols: cols, RowStride: cols, ColStride: 1}
}

// Zeros returns a new row-major matrix.
func Zeros[T Float](rows, cols int) Matrix[T] {
	return Dense(rows, cols, make([]T, rows*cols))
}

// T returns the transpose, which shares the elements.
func (m Matrix[T]) T() Matrix[T] {
	return Matrix[T]{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStride: m.ColStride, ColStride: m.RowStride}
}

// At returns element (i, j).
func (m Matrix[T]) At(i, j int) T { return m.Data[i*m.RowStride+j*m.ColStride] }

// Row returns row i of a row-major matrix, sharing the elements.
func (m Matrix[T]) Row(i int) []T { return m.Data[i*m.RowStride:][:m.Cols] }

// Slice returns rows [top, bottom) and columns [left, right), sharing the elements.
func (m Matrix[T]) Slice(top, bottom, left, right int) Matrix[T] {
	m.Rows, m.Cols = bottom-top, right-left
	if m.Rows > 0 && m.Cols > 0 {
		m.Data = m.Data[top*m.RowStride+left*m.ColStride:]
	}
	return m
}

// CopyTo writes the elements into a row-major matrix of the same shape.
func (m Matrix[T]) CopyTo(dst Matrix[T]) { pack(widest(), dst.Data, dst.RowStride, m) }

// inBounds reports whether Data holds every element. The assembly checks nothing itself.
func (m Matrix[T]) inBounds() bool {
	return m.Rows == 0 || m.Cols == 0 || (m.Rows-1)*m.RowStride+(m.Cols-1)*m.ColStride < len(m.Data)
}
