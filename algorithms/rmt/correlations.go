package rmt

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// cachedBytes is how much of the returns the second-level cache is trusted to hold.
const cachedBytes = 512 << 10

// A matrix product is about this many times as fast, for each pair, as taking the pairs one by one.
const productAdvantage = 8

// Correlations returns the unfiltered correlation of each link. Groups, such as communities, give each stock a
// number from 0, or a negative one for none. They may be nil, and only save time: the links inside a group come from
// one matrix product.
func (m *Modes) Correlations(ctx context.Context, links Links, groups []int32) ([]float64, error) {
	values := make([]float64, len(links.From))
	if m.byStock {
		for k, i := range links.From {
			values[k] = min(1, m.gram.At(int(i), int(links.To[k])))
		}
		return values, nil
	}
	products, place, err := m.denseGroups(ctx, links, groups)
	if err != nil {
		return nil, err
	}
	correlation := func(i, j int) float64 {
		if place[i] >= 0 && groups[i] == groups[j] {
			return products[groups[i]].At(place[i], place[j])
		}
		return kernel.Dot(m.z.Row(i), m.z.Row(j))
	}
	// A band of stocks stays in cache while the stocks that they link to pass by, a few at a time.
	const passing = 32
	return values, parallel.Chunks(ctx, m.z.Rows, max(8, cachedBytes/(8*m.z.Cols)), func(_, top, bottom int) {
		next := make([]int, bottom-top+1)
		for i := range next {
			next[i], _ = slices.BinarySearch(links.From, int32(top+i))
		}
		ends := slices.Clone(next[1:])
		for reach := top + passing; reach < m.z.Rows+passing; reach += passing {
			for i, end := range ends {
				for ; next[i] < end && int(links.To[next[i]]) < reach; next[i]++ {
					values[next[i]] = min(1, correlation(top+i, int(links.To[next[i]])))
				}
			}
		}
	})
}

// denseGroups returns C within each group that has enough links to repay it, and each stock's place there, or -1.
func (m *Modes) denseGroups(ctx context.Context, links Links, groups []int32) (products []matrix, place []int, err error) {
	place = slices.Repeat([]int{-1}, m.z.Rows)
	if groups == nil {
		return nil, place, nil
	}
	count := max(0, slices.Max(groups)+1)
	members, inside := make([][]int, count), make([]int, count)
	for stock, group := range groups {
		if group >= 0 {
			members[group] = append(members[group], stock)
		}
	}
	for k, i := range links.From {
		if group := groups[i]; group >= 0 && group == groups[links.To[k]] {
			inside[group]++
		}
	}
	products = make([]matrix, count)
	for group, stocks := range members {
		if 2*productAdvantage*inside[group] < len(stocks)*len(stocks) {
			continue
		}
		if products[group], err = productsAmong(ctx, m.z, stocks); err != nil {
			return nil, nil, err
		}
		for i, stock := range stocks {
			place[stock] = i
		}
	}
	return products, place, nil
}

// PairCorrelations returns the correlation of every pair among some stocks, given in ascending order, in the order
// (0, 1), (0, 2)... (1, 2)...
func (c *correlationMatrix) PairCorrelations(ctx context.Context, stocks []int) ([]float64, error) {
	if !c.byStock {
		return pairProducts(ctx, c.z, stocks)
	}
	pairs := make([]float64, 0, len(stocks)*(len(stocks)-1)/2)
	for i, stock := range stocks {
		row := c.gram.Row(stock)
		for _, other := range stocks[i+1:] {
			pairs = append(pairs, row[other])
		}
	}
	return pairs, nil
}

// Pairs is [Modes.PairCorrelations] for the part of the correlations that the loadings hold.
func (l Loadings) Pairs(ctx context.Context, stocks []int) ([]float64, error) {
	return pairProducts(ctx, kernel.Dense(l.Stocks, l.Modes, l.Values), stocks)
}

func pairProducts(ctx context.Context, rows matrix, stocks []int) ([]float64, error) {
	products, err := productsAmong(ctx, rows, stocks)
	pairs := products.Data[:0]
	for i := range stocks {
		pairs = append(pairs, products.Row(i)[i+1:]...)
	}
	return pairs, err
}

// productsAmong returns the upper triangle of the Gram matrix of some rows.
func productsAmong(ctx context.Context, rows matrix, stocks []int) (matrix, error) {
	chosen, products := kernel.Zeros[float64](len(stocks), rows.Cols), kernel.Zeros[float64](len(stocks), len(stocks))
	for i, stock := range stocks {
		copy(chosen.Row(i), rows.Row(stock))
	}
	return products, kernel.UpperGemm(ctx, 1, chosen, chosen.T(), 0, products)
}

// Sample returns up to size of the positions [0, n), evenly spread and in ascending order.
func Sample(n, size int) []int {
	positions := make([]int, min(n, size))
	for i := range positions {
		positions[i] = i * n / len(positions)
	}
	return positions
}
