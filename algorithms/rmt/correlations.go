package rmt

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// cachedBytes is how much of the returns the second-level cache is trusted to hold.
const cachedBytes = 512 << 10

// Correlations returns the unfiltered correlation of each link.
func (m *Modes) Correlations(ctx context.Context, links Links) ([]float64, error) {
	z, values := m.returns.z, make([]float64, len(links.From))
	if m.returns.byStock() {
		for k, i := range links.From {
			values[k] = min(1, m.gram.At(int(i), int(links.To[k])))
		}
		return values, nil
	}
	// A band of stocks stays in cache while the stocks that they link to pass by, a few at a time.
	const passing = 8
	return values, parallel.Chunks(ctx, z.Rows, max(passing, cachedBytes/(8*z.Cols)), func(_, top, bottom int) {
		next := make([]int, bottom-top+1)
		for i := range next {
			next[i], _ = slices.BinarySearch(links.From, int32(top+i))
		}
		ends := slices.Clone(next[1:])
		for reach := top + passing; reach < z.Rows+passing; reach += passing {
			for i, end := range ends {
				for ; next[i] < end && int(links.To[next[i]]) < reach; next[i]++ {
					values[next[i]] = min(1, kernel.Dot(z.Row(top+i), z.Row(int(links.To[next[i]]))))
				}
			}
		}
	})
}

// PairCorrelations returns the correlation of every pair among some stocks, given in ascending order, in the order
// (0, 1), (0, 2)... (1, 2)...
func (m *Modes) PairCorrelations(ctx context.Context, stocks []int) ([]float64, error) {
	if m.returns.byStock() {
		return pairsOf(len(stocks), func(i, j int) float64 { return m.gram.At(stocks[i], stocks[j]) }), nil
	}
	return pairProducts(ctx, m.returns.z, stocks)
}

// Pairs is [Modes.PairCorrelations] for the part of the correlations that the loadings hold.
func (l Loadings) Pairs(ctx context.Context, stocks []int) ([]float64, error) {
	return pairProducts(ctx, kernel.Dense(l.Stocks, l.Modes, l.Values), stocks)
}

func pairProducts(ctx context.Context, rows matrix, stocks []int) ([]float64, error) {
	n := len(stocks)
	chosen, products := kernel.Zeros[float64](n, rows.Cols), kernel.Zeros[float64](n, n)
	for i, stock := range stocks {
		copy(chosen.Row(i), rows.Row(stock))
	}
	err := kernel.UpperGemm(ctx, 1, chosen, chosen.T(), 0, products)
	pairs := products.Data[:0]
	for i := range n {
		pairs = append(pairs, products.Row(i)[i+1:]...)
	}
	return pairs, err
}

func pairsOf(n int, value func(i, j int) float64) []float64 {
	pairs := make([]float64, 0, n*(n-1)/2)
	for i := range n {
		for j := i + 1; j < n; j++ {
			pairs = append(pairs, value(i, j))
		}
	}
	return pairs
}

// Sample returns up to size of the positions [0, n), evenly spread and in ascending order.
func Sample(n, size int) []int {
	positions := make([]int, min(n, size))
	for i := range positions {
		positions[i] = i * n / len(positions)
	}
	return positions
}
