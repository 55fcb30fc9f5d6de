package rmt

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/eigen"
	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Half describes the correlations over one half of the days.
type Half struct {
	From, To        int // the returns [From, To)
	MeanCorrelation float64
	// Vectors are its leading eigenvectors, to the few digits that a chart shows.
	Vectors [][]float64

	correlationMatrix
}

// Half finds up to count leading modes over the first or the second half of the days. The returns are centred and
// scaled anew, with missing ones at the stock's mean over the whole period; so where C was formed, that of each half
// follows from its two parts without another pass over the days. A stock that is still throughout the half is
// uncorrelated with every other.
func (m *Modes) Half(ctx context.Context, second bool, count int) (h *Half, err error) {
	n, days := m.returns.Stocks(), m.returns.Days()
	if days < 4 || count < 1 {
		return nil, errors.New("halves need at least four returns and one mode")
	}
	h = &Half{To: days / 2}
	if second {
		h.From, h.To = days/2, days
	}
	z, length := m.returns.z.Slice(0, n, h.From, h.To), float64(h.To-h.From)
	ones, means, scales := slices.Repeat([]float64{1}, z.Cols), make([]float64, n), make([]float64, n)
	total, moving := make([]float64, z.Cols), 0.0
	for stock := range n {
		row := z.Row(stock)
		means[stock] = kernel.Dot(row, ones) / length
		if squares := kernel.Dot(row, row) - length*means[stock]*means[stock]; squares > negligible {
			scales[stock], moving = 1/math.Sqrt(squares), moving+1
			kernel.Axpy(scales[stock], row, total)
		}
	}
	kernel.Axpy(-kernel.Dot(means, scales), ones, total)
	h.MeanCorrelation = (kernel.Dot(total, total) - moving) / float64(n*(n-1))

	if m.byStock {
		h.correlationMatrix = correlationMatrix{gram: aligned(n, n), byStock: true}
		for i := range n {
			row := h.gram.Row(i)[i:]
			if copy(row, m.early.Row(i)[i:]); second {
				kernel.Scale(-1, row)
				kernel.Axpy(1, m.gram.Row(i)[i:], row)
			}
			kernel.Axpy(-length*means[i], means[i:], row)
			for k, scale := range scales[i:] {
				row[k] *= scale * scales[i]
			}
		}
	} else {
		scaled := aligned(n, z.Cols)
		for stock, scale := range scales {
			kernel.Axpy(scale, z.Row(stock), scaled.Row(stock))
			kernel.Axpy(-scale*means[stock], ones, scaled.Row(stock))
		}
		if h.correlationMatrix, err = byDay(ctx, scaled); err != nil {
			return nil, err
		}
	}
	_, h.Vectors, err = h.leading(ctx, eigen.Wanted{Count: count, Tolerance: 1e-6})
	return h, err
}
