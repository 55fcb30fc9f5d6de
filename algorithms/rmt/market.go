package rmt

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Market is the portfolio whose weights are the first mode's components, scaled to sum to 1.
type Market struct {
	// Returns has its log return on each day. A stock that has none that day counts with its mean.
	Returns []float64
	// Betas has the least-squares slope of each stock's returns on the portfolio's, over the days that it has. It is
	// NaN where the portfolio does not vary on those.
	Betas []float64
}

// Market returns the market portfolio, or nil where the first mode is no market: where it sets stocks against each
// other, with more than a quarter of its weight on the smaller side, weights that sum to 1 are meaningless.
func (m *Modes) Market() *Market {
	if len(m.Values) == 0 || floats.Sum(m.Vectors[0]) < floats.Norm(m.Vectors[0], 1)/2 {
		return nil
	}
	r, total := m.returns, floats.Sum(m.Vectors[0])
	market := &Market{make([]float64, r.Days()), make([]float64, r.Stocks())}
	weights, drift := make([]float64, r.Stocks()), 0.0
	for stock, s := range r.series {
		share := m.Vectors[0][stock] / total
		weights[stock] = share * s.length
		drift += share * s.mean
	}
	kernel.Gemv(1, r.z.T(), weights, 0, market.Returns)
	kernel.Gemv(1, r.z, market.Returns, 0, market.Betas)
	allSquares := kernel.Dot(market.Returns, market.Returns)
	for stock, s := range r.series {
		sum, squares := 0.0, allSquares
		for _, day := range s.gaps {
			sum -= market.Returns[day]
			squares -= market.Returns[day] * market.Returns[day]
		}
		if squares -= sum * sum / float64(r.Days()-len(s.gaps)); squares > negligible*allSquares {
			market.Betas[stock] *= s.length / squares
		} else {
			market.Betas[stock] = math.NaN()
		}
	}
	floats.AddConst(drift, market.Returns)
	return market
}
