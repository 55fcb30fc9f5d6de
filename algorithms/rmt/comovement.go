package rmt

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
)

// ComovementOptions control [Comovement].
type ComovementOptions struct {
	Permutations int // at least 1
	Seed         uint64
}

// Effect is how much more linked stocks move together than others of their sectors.
type Effect struct {
	Pairs            int     // the linked pairs that have an unlinked one to be compared with
	Linked, Unlinked float64 // mean residual correlations, the second over the same mix of sectors as the first
	Difference       float64
	Low, High        float64   // a 95% interval of the difference
	P                float64   // two-sided, for there being none
	Permuted         []float64 // the difference in each permutation, ascending
}

// ErrNothingToCompare reports that no linked pair has an unlinked pair in the same two sectors.
var ErrNothingToCompare = errors.New("no linked pair of stocks has an unlinked pair in the same sectors")

// Comovement compares the residual correlation, with the market mode taken out, of each linked pair with the mean of
// the unlinked pairs from the same two sectors. Sectors number the stocks' sectors from 0, and the links, whose
// values are not read, must be distinct pairs.
//
// Pairs that share a stock are not independent, so what is permuted is the stocks, within their sectors, under links
// that stay in place (Hubert and Schultz's quadratic assignment procedure). The interval is the difference less the
// quantiles of the permuted ones, and so assumes that a link shifts a correlation without widening its spread.
func Comovement(ctx context.Context, r *Returns, sectors []int32, links Links, options ComovementOptions) (Effect, error) {
	if len(sectors) != r.Stocks() || options.Permutations < 1 {
		return Effect{}, errors.New("co-movement needs a sector for each stock and at least one permutation")
	}
	if len(links.From) == 0 {
		return Effect{}, ErrNothingToCompare
	}
	residuals, err := r.residuals(ctx)
	if err != nil {
		return Effect{}, err
	}
	c := &comparison{correlations: kernel.Zeros[float32](r.Stocks(), r.Stocks()), members: make([][]int32, slices.Max(sectors)+1)}
	if err := kernel.UpperGemm(ctx, 1, residuals, residuals.T(), 0, c.correlations); err != nil {
		return Effect{}, err
	}
	unmoved := make([]int32, r.Stocks())
	for stock, sector := range sectors {
		unmoved[stock], c.members[sector] = int32(stock), append(c.members[sector], int32(stock))
	}
	if c.weigh(sectors, links); len(c.pairs) == 0 {
		return Effect{}, ErrNothingToCompare
	}

	effect := Effect{Pairs: len(c.pairs), Permuted: make([]float64, options.Permutations)}
	effect.Linked, effect.Difference = c.measure(unmoved)
	effect.Unlinked = effect.Linked - effect.Difference
	err = parallel.For(ctx, options.Permutations, func(_, trial int) {
		_, effect.Permuted[trial] = c.measure(c.permute(rand.New(rand.NewPCG(options.Seed, uint64(trial)))))
	})
	effect.judge()
	return effect, err
}

// comparison holds the difference as a weighted sum over the linked pairs alone. Where two sectors make P pairs of
// total S, of which L are linked with total s, these exceed the unlinked ones by s − L(S − s)/(P − L) in all, which
// is the sum over the links of (c − S/P)·P/(P − L); and no permutation within sectors changes P, L or S.
type comparison struct {
	correlations kernel.Matrix[float32] // upper triangle
	members      [][]int32              // by sector
	pairs        []weighedPair
}

type weighedPair struct {
	a, b         int32
	mean, weight float64
}

func (c *comparison) correlation(a, b int32) float64 {
	return float64(c.correlations.At(int(min(a, b)), int(max(a, b))))
}

func (c *comparison) weigh(sectors []int32, links Links) {
	type cell struct{ pairs, linked, total float64 }
	cells, cellOf := map[[2]int32]*cell{}, make([]*cell, len(links.From))
	for k, from := range links.From {
		key := [2]int32{min(sectors[from], sectors[links.To[k]]), max(sectors[from], sectors[links.To[k]])}
		if cells[key] == nil {
			all := new(cell)
			for _, a := range c.members[key[0]] {
				for _, b := range c.members[key[1]] {
					if key[0] != key[1] || a < b {
						all.pairs, all.total = all.pairs+1, all.total+c.correlation(a, b)
					}
				}
			}
			cells[key] = all
		}
		cellOf[k] = cells[key]
		cellOf[k].linked++
	}
	for k, all := range cellOf {
		if all.linked < all.pairs {
			c.pairs = append(c.pairs, weighedPair{links.From[k], links.To[k], all.total / all.pairs, all.pairs / (all.pairs - all.linked)})
		}
	}
}

// permute returns, for each stock, the one of its sector that takes its place.
func (c *comparison) permute(rng *rand.Rand) []int32 {
	replacement := make([]int32, c.correlations.Rows)
	for _, members := range c.members {
		for i, stock := range members {
			other := members[rng.IntN(i+1)]
			replacement[stock] = replacement[other]
			replacement[other] = stock
		}
	}
	return replacement
}

func (c *comparison) measure(replacement []int32) (linked, difference float64) {
	for _, pair := range c.pairs {
		value := c.correlation(replacement[pair.a], replacement[pair.b])
		linked += value
		difference += (value - pair.mean) * pair.weight
	}
	return linked / float64(len(c.pairs)), difference / float64(len(c.pairs))
}

func (e *Effect) judge() {
	slices.Sort(e.Permuted)
	e.Low = e.Difference - stat.Quantile(0.975, stat.Empirical, e.Permuted, nil)
	e.High = e.Difference - stat.Quantile(0.025, stat.Empirical, e.Permuted, nil)
	// A permutation that maps the links onto each other ties with the data, up to the order of a sum.
	const tie = 1e-12
	atMost, atLeast := 1.0, 1.0
	for _, value := range e.Permuted {
		if value <= e.Difference+tie {
			atMost++
		}
		if value >= e.Difference-tie {
			atLeast++
		}
	}
	e.P = min(1, 2*min(atMost, atLeast)/float64(len(e.Permuted)+1))
}
