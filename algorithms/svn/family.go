package svn

import (
	"math"
	"slices"
)

// family is a set of tests that are corrected together.
type family struct {
	alpha, tests float64
	// floor is evidence that a test must have to pass. It rises as more becomes known.
	floor float64
}

// needed returns the evidence that the test of a rank needs: −log10(alpha × rank / tests).
func (f *family) needed(rank float64) float64 {
	return -math.Log10(f.alpha * min(1, max(1, rank)/max(1, f.tests)))
}

// raise uses the knowledge that no more than so many tests pass.
func (f *family) raise(passing float64) { f.floor = max(f.floor, f.needed(passing)-slack) }

// stepUp settles the floor by the rule of Benjamini and Hochberg, given the evidence of all tests
// that reach it: everything passes down to the last test that has what its rank needs.
func (f *family) stepUp(evidence []float64) {
	slices.Sort(evidence)
	for len(evidence) > 0 && evidence[0] < f.needed(float64(len(evidence)))-slack {
		evidence = evidence[1:]
	}
	f.raise(float64(len(evidence)))
}

// histogram counts tests by evidence, in sixteenths.
type histogram [512]int

func bucketOf(evidence float64) int { return min(int(max(evidence, 0)*16), len(histogram{})-1) }

// narrow raises the floor as far as a histogram of the tests that reach it allows, and returns how
// many may still pass.
func (f *family) narrow(h *histogram) int {
	for {
		bucket, passing := bucketOf(f.floor), 0
		for _, count := range h[bucket:] {
			passing += count
		}
		if f.raise(float64(passing)); bucketOf(f.floor) == bucket {
			return passing
		}
	}
}
