package svn

import "math"

// slack absorbs rounding where two quantities are equal in exact arithmetic.
const slack = 1e-9

// logFactorials holds log10 n! for n from 0 up.
type logFactorials []float64

func newLogFactorials(n int) logFactorials {
	f := make(logFactorials, n+1)
	for i := range f {
		f[i], _ = math.Lgamma(float64(i + 1))
		f[i] *= math.Log10E
	}
	return f
}

// choose returns log10 of n choose k.
func (f logFactorials) choose(n, k int32) float64 { return f[n] - f[k] - f[n-k] }

// surprise returns −log10 P[X = x], which is at least the evidence of x.
func (f logFactorials) surprise(n, a, b, x int32) float64 {
	return f.choose(n, b) - f.choose(a, x) - f.choose(n-a, b-x)
}

// evidence returns −log10 P[X ≥ x], where X is the overlap of random sets of a and b out of n.
// It sums the smaller tail as multiples of its first term, so that no p is too small for it.
func (f logFactorials) evidence(n, a, b, x int32) float64 {
	a, b = min(a, b), max(a, b)
	least := max(0, a-(n-b))
	if x <= least {
		return 0
	}
	// ratio is P[X = k+1] / P[X = k].
	ratio := func(k int32) float64 {
		return float64(a-k) * float64(b-k) / (float64(k+1) * float64(n-a-b+k+1))
	}
	const negligible = 1e-17
	sum, term := 1.0, 1.0
	if aboveMean(n, a, b, x) {
		for k := x; k < a && term > negligible*sum; k++ {
			term *= ratio(k)
			sum += term
		}
		return max(0, f.surprise(n, a, b, x)-math.Log10(sum))
	}
	for k := x - 2; k >= least && term > negligible*sum; k-- {
		term /= ratio(k)
		sum += term
	}
	return -math.Log1p(-sum*math.Pow(10, -f.surprise(n, a, b, x-1))) * math.Log10E
}

// aboveMean reports whether an overlap is more than expected. If not, its p is at least a half.
func aboveMean(n, a, b, x int32) bool { return int64(x)*int64(n) > int64(a)*int64(b) }

// tailCache remembers recent evidence by (n, a, b, x). Sparse graphs ask for the same few hundred
// values millions of times. A newcomer evicts what was in its place, so the size is fixed.
type tailCache struct {
	factorials logFactorials
	entries    [1 << tailCacheBits]struct {
		sizes, overlap uint64
		evidence       float64
	}
}

const tailCacheBits = 12

func (c *tailCache) evidence(n, a, b, x int32) float64 {
	sizes, overlap := uint64(a)<<32|uint64(b), uint64(n)<<32|uint64(x)
	entry := &c.entries[(sizes*0x9e3779b97f4a7c15+overlap*0xc2b2ae3d27d4eb4f)>>(64-tailCacheBits)]
	if entry.sizes != sizes || entry.overlap != overlap {
		entry.sizes, entry.overlap, entry.evidence = sizes, overlap, c.factorials.evidence(n, a, b, x)
	}
	return entry.evidence
}

// level is evidence in millionths, so that sums which are equal but for rounding tie.
type level int64

const levelsPerUnit = 1e6

func levelOf(evidence float64) level { return level(evidence*levelsPerUnit + 0.5) }

func (l level) evidence() float64 { return float64(l) / levelsPerUnit }
