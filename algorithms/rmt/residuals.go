package rmt

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/internal/eigen"
	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// residuals returns what is left of each stock's returns after a regression on the first mode, at length 1. Their
// products are the correlations of C − Cm, rescaled to a unit diagonal. Single precision is ample for a mean of them.
func (r *Returns) residuals(ctx context.Context) (kernel.Matrix[float32], error) {
	residuals, exposures := kernel.Zeros[float32](r.Stocks(), r.Days()), make([]float64, r.Stocks())
	// One mode that stands well apart takes so few steps that a Gram matrix would not pay.
	first, err := eigen.Leading(ctx, r.Days(), func(x, y []float64) {
		kernel.Gemv(1, r.z, x, 0, exposures)
		kernel.Gemv(1, r.z.T(), exposures, 0, y)
	}, eigen.Wanted{Count: 1, Tolerance: 1e-8})
	if err != nil {
		return residuals, err
	}
	market := first.Vectors.Row(0)
	return residuals, parallel.Chunks(ctx, r.Stocks(), stocksPerTask, func(_, from, to int) {
		for stock := from; stock < to; stock++ {
			exposure := kernel.Dot(r.z.Row(stock), market)
			if left := 1 - exposure*exposure; left > negligible {
				row, scale := residuals.Row(stock), 1/math.Sqrt(left)
				for day, value := range r.z.Row(stock) {
					row[day] = float32((value - exposure*market[day]) * scale)
				}
			}
		}
	})
}
