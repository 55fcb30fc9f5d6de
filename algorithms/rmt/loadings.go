package rmt

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// Loadings hold a part of a correlation matrix, Σ λ·u·uᵀ over some modes, as the rows √λ·u of its stocks.
type Loadings struct {
	Stocks, Modes int
	Values        []float64 // by stock, then mode
}

// Row returns a stock's loadings, sharing the values.
func (l Loadings) Row(stock int) []float64 { return l.Values[stock*l.Modes:][:l.Modes] }

// At returns the element of the matrix for two stocks.
func (l Loadings) At(i, j int) float64 { return kernel.Dot(l.Row(i), l.Row(j)) }

// tileRows is how many rows of the matrix are built at a time.
const tileRows = 16

// rowMaker builds rows of the matrix into a buffer of its own.
type rowMaker struct {
	byStock, byMode matrix
	buffer          []float64
}

func (l Loadings) rowMaker() *rowMaker {
	m := &rowMaker{kernel.Dense(l.Stocks, l.Modes, l.Values), kernel.Zeros[float64](l.Modes, l.Stocks), make([]float64, tileRows*l.Stocks)}
	m.byStock.T().CopyTo(m.byMode)
	return m
}

// upperRows visits up to tileRows rows of the matrix, each from just right of the diagonal.
func (m *rowMaker) upperRows(top, bottom int, visit func(stock int, row []float64)) {
	stocks, modes := m.byStock.Rows, m.byStock.Cols
	tile := kernel.Dense(bottom-top, stocks-top, m.buffer)
	kernel.Gemm(1, m.byStock.Slice(top, bottom, 0, modes), m.byMode.Slice(0, modes, top, stocks), 0, tile)
	for i := range tile.Rows {
		visit(top+i, tile.Row(i)[i+1:])
	}
}

// Links are pairs of stocks with From < To, in ascending order, and their elements of a matrix.
type Links struct {
	From, To []int32
	Values   []float64
}

// MaxLinks is the most links that [Loadings.Links] returns.
const MaxLinks = 20_000_000

// ErrTooManyLinks reports more than [MaxLinks].
var ErrTooManyLinks = fmt.Errorf("more than %d pairs of stocks pass the threshold, which is the limit", MaxLinks)

// Links returns the pairs whose element is above a threshold.
func (l Loadings) Links(ctx context.Context, threshold float64) (Links, error) {
	type worker struct {
		*rowMaker
		to     []int32
		values []float64
	}
	workers := make([]worker, parallel.Workers())
	to, values := make([][]int32, l.Stocks), make([][]float64, l.Stocks)
	var total atomic.Int64
	err := parallel.Chunks(ctx, l.Stocks, tileRows, func(id, top, bottom int) {
		w := &workers[id]
		if w.rowMaker == nil {
			*w = worker{l.rowMaker(), make([]int32, l.Stocks), make([]float64, l.Stocks)}
		}
		if total.Load() > MaxLinks {
			return
		}
		w.upperRows(top, bottom, func(stock int, row []float64) {
			found := above(row, threshold, w.to)
			for k, offset := range found {
				found[k], w.values[k] = int32(stock)+1+offset, row[offset]
			}
			to[stock], values[stock] = slices.Clone(found), slices.Clone(w.values[:len(found)])
			total.Add(int64(len(found)))
		})
	})
	if err != nil {
		return Links{}, err
	}
	if total.Load() > MaxLinks {
		return Links{}, ErrTooManyLinks
	}
	links := Links{make([]int32, 0, total.Load()), slices.Concat(to...), slices.Concat(values...)}
	for stock := range to {
		for range to[stock] {
			links.From = append(links.From, int32(stock))
		}
	}
	return links, nil
}

// above lists the positions of the values above a threshold. It writes each and keeps some, because a branch on
// the comparison could not be predicted.
func above(values []float64, threshold float64, positions []int32) []int32 {
	found := 0
	for i, value := range values {
		positions[found] = int32(i)
		passes := 0
		if value > threshold {
			passes = 1
		}
		found += passes
	}
	return positions[:found]
}
