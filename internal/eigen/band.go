package eigen

import (
	"context"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// reduceToBand clears everything more than bandwidth to the right of the diagonal, keeping the eigenvalues.
//
// The reflections that clear one panel of rows make Q = I − VᵀTV. With X = TᵀVA and W = X − ½(XVᵀT)V, the rest of
// the matrix becomes QᵀAQ = A − VᵀW − WᵀV, which is the single product [V; W]ᵀ·[W; V].
func reduceToBand(ctx context.Context, a matrix) error {
	const b = bandwidth
	n := a.Rows
	stack, tall, product := make([]float64, 3*b*n), make([]float64, b*n), make([]float64, b*n)
	t, s := kernel.Zeros[float64](b, b), kernel.Zeros[float64](b, b)
	for top := 0; top+b+1 < n; top += b {
		m := n - top - b
		vwv := kernel.Dense(3*b, m, stack)
		v, w := vwv.Slice(0, b, 0, m), vwv.Slice(b, 2*b, 0, m)
		u, x, rest := kernel.Dense(m, b, tall), kernel.Dense(m, b, product), a.Slice(top+b, n, top+b, n)

		clearPanel(a.Slice(top, top+b, top+b, n), v, t)
		kernel.Gemm(1, v.T(), t, 0, u)
		kernel.Symm(rest, u, x)
		x.T().CopyTo(w)
		kernel.Gemm(1, w, u, 0, s)
		kernel.Gemm(-0.5, s, v, 1, w)
		v.CopyTo(vwv.Slice(2*b, 3*b, 0, m))
		if err := kernel.UpperGemm(ctx, -1, vwv.Slice(0, 2*b, 0, m).T(), vwv.Slice(b, 3*b, 0, m), 1, rest); err != nil {
			return err
		}
	}
	return nil
}

// clearPanel makes a panel lower triangular by reflections from the right, and writes their product as I − VᵀTV.
func clearPanel(panel, v, t matrix) {
	var overlaps, column [bandwidth]float64
	clear(v.Data[:v.Rows*v.Cols])
	clear(t.Data)
	for i := range min(panel.Rows, panel.Cols) {
		normal := v.Row(i)[i:]
		tau := reflect(panel.Row(i)[i:], normal)
		for j := i + 1; j < panel.Rows; j++ {
			row := panel.Row(j)[i:]
			kernel.Axpy(-tau*kernel.Dot(row, normal), normal, row)
		}
		kernel.Gemv(1, v.Slice(0, i, i, v.Cols), normal, 0, overlaps[:])
		kernel.Gemv(-tau, t.Slice(0, i, 0, i), overlaps[:], 0, column[:])
		column[i] = tau
		for j := range i + 1 {
			t.Row(j)[i] = column[j]
		}
	}
}

// chaseBulges reduces the band in the upper triangle of a to a tridiagonal. Clearing a row spills a bulge outside
// the band, whose own first row is cleared in turn, and so on down to the corner.
func chaseBulges(ctx context.Context, a matrix) (tridiagonal, error) {
	const b = bandwidth
	n := a.Rows
	// With this stride, the elements from b left of the diagonal to 2b right of it do not overlap.
	band := matrix{Data: make([]float64, n*(3*b+1)), Rows: n, Cols: n, RowStride: 3 * b, ColStride: 1}
	for i := range n {
		for j := i; j < min(n, i+b+1); j++ {
			band.Data[i*band.RowStride+j], band.Data[j*band.RowStride+i] = a.At(i, j), a.At(i, j)
		}
	}
	t := tridiagonal{make([]float64, n), make([]float64, n)}
	c := chaser{band: band, left: kernel.Zeros[float64](3, b), right: kernel.Zeros[float64](3, 2*b)}
	for i := range n {
		if i+1 < n {
			tau := reflect(band.Row(i)[i+1:min(n, i+1+b)], c.left.Row(0))
			for top := i + 1; top < n; top += b {
				tau = c.step(top, tau)
			}
			t.beside[i] = band.At(i, i+1)
		}
		t.diagonal[i] = band.At(i, i)
		if err := ctx.Err(); err != nil {
			return t, err
		}
	}
	return t, nil
}

// chaser holds the factors of one step's update: left = [v; w; z] and right = [w p; v 0; 0 u].
type chaser struct{ band, left, right matrix }

// step applies the reflection (v, tau) to both sides of the diagonal block D at top and to the rows of the block B
// beside it. It then finds the reflection u that clears B's first row, applies it to B's columns, and leaves it for
// the next step. All three make one update of rank three: [D B] −= leftᵀ·right.
func (c *chaser) step(top int, tau float64) (nextTau float64) {
	n := c.band.Rows
	rows, width := min(bandwidth, n-top), min(2*bandwidth, n-top)
	blocks := c.band.Slice(top, top+rows, top, top+width)
	// D is kept whole. Its last column belonged to B in the sweep before, so that has no mirror image yet.
	for i, last := 0, blocks.Row(rows-1); i < rows-1; i++ {
		last[i] = blocks.Data[i*blocks.RowStride+rows-1]
	}

	v, z, wp := c.left.Row(0)[:rows], c.left.Row(2)[:rows], c.right.Row(0)[:width]
	w, p, u := wp[:rows], wp[rows:], c.right.Row(2)[rows:width]
	kernel.Gemv(tau, blocks.T(), v, 0, wp)
	kernel.Axpy(-tau/2*kernel.Dot(w, v), v, w)
	copy(c.left.Row(1), w)
	copy(c.right.Row(1), v)
	if len(p) > 0 {
		var buffer [bandwidth]float64
		first := buffer[:copy(buffer[:], blocks.Row(0)[rows:])]
		kernel.Axpy(-1, p, first)
		nextTau = reflect(first, u)
		kernel.Gemv(nextTau, blocks.Slice(0, rows, rows, width), u, 0, z)
		kernel.Axpy(-nextTau*kernel.Dot(p, u), v, z)
	}
	kernel.Gemm(-1, c.left.Slice(0, 3, 0, rows).T(), c.right.Slice(0, 3, 0, width), 1, blocks)
	if len(p) > 0 {
		clear(blocks.Row(0)[rows+1:])
		copy(c.left.Row(0), u)
	}
	return nextTau
}
