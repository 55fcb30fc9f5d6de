package kernel

// Matrix-vector products are bound by memory, so they read four rows at once and each element only once.

// fourRows describes one pass over four rows of a matrix, each n long and stride elements from the next.
type fourRows struct {
	a, x, y   []float64
	stride, n int
	weights   [4]float64 // combine adds Σ weights[r]·row r to y
	dots      [4]float64 // project sets dots[r] to row r·x
}

// rowPass says what is done with four rows.
type rowPass int

const (
	project rowPass = 1 << iota
	combine
)

func passRowsGo(pass rowPass, f *fourRows) {
	for r := range 4 {
		row := f.a[r*f.stride:][:f.n]
		if pass&project != 0 {
			f.dots[r] = dotGo(row, f.x)
		}
		if pass&combine != 0 {
			axpyGo(f.weights[r], row, f.y)
		}
	}
}

// Gemv sets y = alpha·a·x + beta·y. Pass a.T() for the transpose.
func Gemv(alpha float64, a Matrix[float64], x []float64, beta float64, y []float64) {
	gemv(widest(), alpha, a, x, beta, y)
}

func gemv(set instructionSet, alpha float64, a Matrix[float64], x []float64, beta float64, y []float64) {
	x, y = x[:a.Cols], y[:a.Rows]
	Scale(beta, y)
	if a.Rows == 0 || a.Cols == 0 {
		return
	}
	pass := project
	if a.ColStride != 1 {
		a, pass = a.T(), combine
	}
	_ = a.Row(a.Rows - 1)
	f := fourRows{x: x, y: y, stride: a.RowStride, n: a.Cols}
	i := 0
	for ; i+4 <= a.Rows; i += 4 {
		f.a = a.Data[i*a.RowStride:]
		if pass == combine {
			f.weights = [4]float64{alpha * x[i], alpha * x[i+1], alpha * x[i+2], alpha * x[i+3]}
		}
		passRows(set, pass, &f)
		if pass == project {
			for r, sum := range f.dots {
				y[i+r] += alpha * sum
			}
		}
	}
	for ; i < a.Rows; i++ {
		if pass == project {
			y[i] += alpha * dot(set, a.Row(i), x)
		} else {
			axpy(set, alpha*x[i], a.Row(i), y)
		}
	}
}
