package kernel

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// Products with a symmetric matrix read its upper triangle only, and use each element for its mirror image too
// while it is in cache.

const (
	// sharedRows sets how finely a product is shared out: a matrix has two parts for each this many rows.
	sharedRows = 800
	// A block of symmRows × symmCols is small enough to be used in place, and is still cached for its second use.
	symmRows, symmCols = 48, 240
)

// Symv sets y = a·x for a symmetric a, of which it reads the upper triangle. Large ones use all processors.
func Symv(a Matrix[float64], x, y []float64) { symv(widest(), a, x, y) }

func symv(set instructionSet, a Matrix[float64], x, y []float64) {
	overTriangle(a.Rows, y[:a.Rows], func(sum []float64, top, bottom int) { symvRows(set, a, x[:a.Rows], sum, top, bottom) })
}

// Symm sets y = a·x for a symmetric a, of which it reads the upper triangle, and a narrow x. The rows of y must
// follow each other without a gap. Large ones use all processors.
func Symm(a, x, y Matrix[float64]) {
	n, width := a.Rows, x.Cols
	overTriangle(n, y.Data[:n*width], func(data []float64, first, last int) {
		sum, diagonal := Dense(n, width, data), Zeros[float64](symmRows, symmRows)
		for top := first; top < last; top += symmRows {
			bottom := min(top+symmRows, last)
			xBand, sumBand := x.Slice(top, bottom, 0, width), sum.Slice(top, bottom, 0, width)
			square := a.Slice(top, bottom, top, bottom)
			pack(widest(), diagonal.Data, symmRows, square.T())
			for i := range square.Rows {
				copy(diagonal.Row(i)[i:], square.Row(i)[i:])
			}
			Gemm(1, diagonal.Slice(0, square.Rows, 0, square.Cols), xBand, 1, sumBand)
			for left := bottom; left < n; left += symmCols {
				right := min(left+symmCols, n)
				block := a.Slice(top, bottom, left, right)
				Gemm(1, block, x.Slice(left, right, 0, width), 1, sumBand)
				Gemm(1, block.T(), xBand, 1, sum.Slice(left, right, 0, width))
			}
		}
	})
}

// overTriangle sets total to the sum of what add contributes for bands of rows of an upper triangle. The bands have
// equal areas, and each has a sum of its own so that the order of addition is fixed.
func overTriangle(n int, total []float64, add func(sum []float64, top, bottom int)) {
	clear(total)
	parts := n / sharedRows * 2
	if parts == 0 {
		add(total, 0, n)
		return
	}
	firstRow := func(part int) int { return n - int(float64(n)*math.Sqrt(1-float64(part)/float64(parts))) }
	sums := make([][]float64, parts)
	_ = parallel.For(context.Background(), parts, func(_, part int) {
		sums[part] = total
		if part > 0 {
			sums[part] = make([]float64, len(total))
		}
		add(sums[part], firstRow(part), firstRow(part+1))
	})
	for _, sum := range sums[1:] {
		Axpy(1, sum, total)
	}
}

// symvRows adds to y what rows [top, bottom) of the upper triangle and their mirror images contribute.
func symvRows(set instructionSet, a Matrix[float64], x, y []float64, top, bottom int) {
	f := fourRows{stride: a.RowStride}
	for i := top; i < bottom; i += 4 {
		rows, right := min(4, bottom-i), a.Cols
		if rows == 4 && i+4 < a.Cols {
			_ = a.Row(i + 3)
			right = i + 4
			f.a, f.x, f.y, f.n = a.Data[i*a.RowStride+right:], x[right:], y[right:], a.Cols-right
			f.weights = [4]float64(x[i:])
			passRows(set, project|combine, &f)
		} else {
			f.dots = [4]float64{}
		}
		for r := i; r < i+rows; r++ {
			row := a.Row(r)
			sum := f.dots[r-i] + row[r]*x[r]
			for j := r + 1; j < right; j++ {
				sum += row[j] * x[j]
				y[j] += row[j] * x[r]
			}
			y[r] += sum
		}
	}
}
