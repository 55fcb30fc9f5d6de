package tree

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// This file holds the greedy grower's passes over rows. When the context ends they
// skip work but leave every index valid, and Grow reports it.

const (
	// tileRows is how many rows stay in cache through several passes over them.
	tileRows = 1 << 11
	// sharedCount is the number of histogram updates that repays waking other threads.
	sharedCount = 1 << 19
	// fixedPointBits bounds any sum of gradients, leaving room in 31 bits for rounding.
	fixedPointBits = 30
)

// quantise turns the gradients to fixed point, at the finest power of two at which no
// sum can overflow, and returns their total. No Hessian rounds to 0, so every row weighs something.
func (g *GreedyGrower) quantise(ctx context.Context, gradients []Gradient, rows []int32) sums {
	sizes := make([]sums, (len(gradients)+chunkRows-1)/chunkRows)
	_ = parallel.Chunks(ctx, len(gradients), chunkRows, func(_, from, to int) {
		sizes[from/chunkRows] = absoluteSums(gradients[from:to])
	})
	var size sums
	for _, part := range sizes {
		size = size.plus(part)
	}
	g.gUnit, g.hUnit = unitFor(size.g), unitFor(size.h)
	gUnit, hUnit := g.gUnit, g.hUnit
	if g.options.FirstOrder {
		g.hUnit, hUnit = 1, 0
	}
	totals := make([]packed, parallel.Workers())
	_ = parallel.Chunks(ctx, len(rows), chunkRows, func(worker, from, to int) {
		totals[worker] += packRows(g.gradients, gradients, rows[from:to], gUnit, hUnit)
	})
	var total packed
	for _, part := range totals {
		total += part
	}
	return total.sums()
}

func packRows(into []packed, gradients []Gradient, rows []int32, gUnit, hUnit float64) (total packed) {
	into = into[:len(gradients)]
	for _, row := range rows {
		fixed := pack(nearest(gradients[row].G*gUnit), max(1, nearest(gradients[row].H*hUnit)))
		into[row] = fixed
		total += fixed
	}
	return total
}

// absoluteSums adds in pairs, which halves the wait for each addition.
func absoluteSums(gradients []Gradient) (size sums) {
	for ; len(gradients) >= 2; gradients = gradients[2:] {
		size = size.plus(sums{math.Abs(gradients[0].G) + math.Abs(gradients[1].G), gradients[0].H + gradients[1].H})
	}
	for _, last := range gradients {
		size = size.plus(sums{math.Abs(last.G), last.H})
	}
	return size
}

func unitFor(size float64) float64 {
	const finest = 500 // keeps the square of a unit finite
	_, exponent := math.Frexp(size)
	return math.Ldexp(1, min(fixedPointBits-exponent, finest))
}

// nearest rounds by adding a number so large that the fraction falls off the mantissa.
func nearest(x float64) int32 { return int32(math.Float64bits(x + 3<<51)) }

// count returns the histogram of some rows.
func (g *GreedyGrower) count(ctx context.Context, rows []int32) []block {
	histogram := g.blank()
	if len(rows)*len(g.data) < sharedCount {
		g.addRows(histogram, rows)
		return histogram
	}
	parts := [][]block{histogram}
	for range min(parallel.Workers(), (len(rows)+tileRows-1)/tileRows) - 1 {
		parts = append(parts, g.blank())
	}
	_ = parallel.Chunks(ctx, len(rows), tileRows, func(worker, from, to int) { g.addRows(parts[worker], rows[from:to]) })
	for _, part := range parts[1:] {
		for k, height := range g.heights {
			for bin := range height {
				whole, share := &histogram[k][bin], &part[k][bin]
				for lane := range lanes {
					whole[lane] += share[lane]
				}
			}
		}
		g.release(part)
	}
	return histogram
}

func (g *GreedyGrower) addRows(histogram []block, rows []int32) {
	for j := 0; j < len(g.data); j += passWidth {
		accumulate(histogram[j/lanes:], g.byRow[j:], len(g.data), min(passWidth, len(g.data)-j), rows, g.gradients)
	}
}

func (g *GreedyGrower) blank() []block {
	if len(g.spare) == 0 {
		return make([]block, len(g.heights))
	}
	histogram := g.spare[len(g.spare)-1]
	g.spare = g.spare[:len(g.spare)-1]
	for k, height := range g.heights {
		clear(histogram[k][:height])
	}
	return histogram
}

func (g *GreedyGrower) release(histogram []block) {
	if histogram != nil {
		g.spare = append(g.spare, histogram)
	}
}

// partition moves the rows that go left to the front, keeping the order on each
// side, and returns their number.
func (g *GreedyGrower) partition(ctx context.Context, rows []int32, s *split) int {
	bins, sides := g.data[s.feature].Bins, s.sides()
	if len(rows) <= chunkRows {
		middle := sift(rows, g.spill, bins, &sides)
		copy(rows[middle:], g.spill)
		return middle
	}
	lefts := make([]int, (len(rows)+chunkRows-1)/chunkRows)
	_ = parallel.Chunks(ctx, len(rows), chunkRows, func(_, from, to int) {
		lefts[from/chunkRows] = sift(rows[from:to], g.spill[from:to], bins, &sides)
	})
	middle := 0
	for chunk, count := range lefts {
		middle += copy(rows[middle:], rows[chunk*chunkRows:][:count])
	}
	end := middle
	for chunk, count := range lefts {
		from := chunk * chunkRows
		end += copy(rows[end:], g.spill[from:min(from+chunkRows, len(rows))-count])
	}
	return middle
}

// siftGo keeps the rows that go left and spills the others. Writing each row to both
// places costs less than a branch that cannot be predicted.
func siftGo(rows, spill []int32, bins []uint8, sides *[binCount]uint8) int {
	kept := 0
	for i, row := range rows {
		rows[kept], spill[i-kept] = row, row
		kept += int(sides[bins[row]])
	}
	return kept
}
