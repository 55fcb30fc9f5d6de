package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// An Estimate is a measured value with its confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Draws holds a measure on the sample itself, at index 0, and on each resample.
type Draws []float64

// Estimate returns the value with its 95% percentile interval (Efron 1979).
func (d Draws) Estimate() Estimate { return d.Interval(0.95) }

// Interval returns the value with the percentile interval of the given coverage.
func (d Draws) Interval(coverage float64) Estimate {
	sorted := slices.Sorted(slices.Values(d[1:]))
	tail := (1 - coverage) / 2
	return Estimate{
		Value: d[0],
		Low:   min(d[0], stat.Quantile(tail, stat.Empirical, sorted, nil)),
		High:  max(d[0], stat.Quantile(1-tail, stat.Empirical, sorted, nil)),
	}
}

// Difference returns a − b on each resample. Both must come from one
// [Bootstrap]: what is luck of the sample then cancels, and the interval is
// far narrower than the two separate intervals suggest.
func Difference(a, b Draws) Draws {
	return floats.SubTo(make(Draws, len(a)), a, b)
}

// Mean averages one or more measures of one [Bootstrap], resample by resample.
func Mean(draws ...Draws) Draws {
	mean := make(Draws, len(draws[0]))
	for _, d := range draws {
		floats.AddScaled(mean, 1/float64(len(draws)), d)
	}
	return mean
}

// A Bootstrap is a fixed set of resamples of a sample, on which any number of
// predictions can be measured. It resamples whole groups, because the rows of
// one issuer are not independent, and it resamples the groups with a positive
// label apart from the others, so that every resample has both classes.
//
// The intervals cover the luck of which groups were tested. They do not cover
// the luck of training.
type Bootstrap struct {
	sample Sample
	width  int
	// counts[g*width+r] is how often resample r drew group g. A group's counts
	// are adjacent, so one pass over the sorted rows serves all resamples.
	counts []uint8
}

// The number of resamples falls from 1,000 to 200 as samples grow, since large
// samples have narrow intervals whose ends need less precision.
const (
	maxResamples   = 1000
	minResamples   = 200
	resampleBudget = 10_000_000
)

// NewBootstrap draws the resamples.
func NewBootstrap(s Sample, seed uint64) *Bootstrap {
	width := 1 + min(maxResamples, max(minResamples, resampleBudget/max(1, len(s.Truth))))
	b := &Bootstrap{sample: s, width: width, counts: make([]uint8, s.groupCount()*width)}
	random := rand.New(rand.NewPCG(seed, 0x626f6f74))
	const batch = 64 // resamples drawn before they are copied out, a cache line a group
	for _, groups := range s.strata() {
		n := len(groups)
		drawn := make([]uint8, batch*n)
		for first := 1; first < width; first += batch {
			size := min(batch, width-first)
			clear(drawn)
			for r := range size {
				for range n {
					drawn[r*n+random.IntN(n)]++
				}
			}
			for i, g := range groups {
				b.counts[g*width] = 1
				for r := range size {
					b.counts[g*width+first+r] = drawn[r*n+i]
				}
			}
		}
	}
	return b
}

// add adds value to each resample's sum, once for each time it drew the row.
func (b *Bootstrap) add(sums []float64, row int, value float64) {
	counts := b.counts[b.sample.group(row)*b.width:][:len(sums)]
	for r, count := range counts {
		sums[r] += float64(count) * value
	}
}

// total sums term over the rows of each resample.
func (b *Bootstrap) total(term func(row int) float64) Draws {
	sums := make(Draws, b.width)
	for row := range b.sample.Truth {
		if value := term(row); value != 0 {
			b.add(sums, row, value)
		}
	}
	return sums
}

// ratio divides a by b in place. A measure with nothing to divide by is 0.
func ratio(a, b Draws) Draws {
	for r := range a {
		if a[r] /= b[r]; math.IsNaN(a[r]) || math.IsInf(a[r], 0) {
			a[r] = 0
		}
	}
	return a
}
