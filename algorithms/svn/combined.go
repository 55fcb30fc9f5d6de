package svn

import (
	"context"
	"maps"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

const (
	// chains is the number of independent series of shuffles. It is fixed, so that the result does
	// not depend on the number of threads.
	chains       = 4
	shuffleSteps = 10 // the cost of shuffling one edge, in steps
)

// combined returns the pairs that pass the test of that name, and fills in the network's thresholds.
func combined(ctx context.Context, l *layout, options Options, network *Network) ([]pair, error) {
	observed := newProjection(l)
	observed.index(l.byItem, 0, 0)
	tally, err := newTally(ctx, observed, options.Alpha*float64(network.Shuffles))
	if err != nil || len(tally.levels) == 0 {
		return nil, err
	}
	err = parallel.For(ctx, chains, func(_, chain int) {
		runChain(ctx, l, tally, (network.Shuffles+chain)/chains, newShuffler(l, options.Seed, uint64(chain)))
	})
	if err != nil {
		return nil, err
	}
	network.Strongest = tally.levels[len(tally.levels)-1].evidence()
	if tally.lowest == len(tally.levels) {
		network.Threshold = tally.bestByChance.evidence()
		return nil, nil
	}
	threshold := tally.levels[tally.lowest]
	network.Threshold = threshold.evidence()

	observed.index(l.byItem, l.firstReaching(threshold), 0)
	found := make([][]pair, parallel.Workers())
	err = observed.eachNode(ctx, func(worker int, s *scanner, node int32) {
		s.sumEvidence(observed, node, threshold, func(other int32, _ level) {
			found[worker] = append(found[worker], pair{other, node})
		})
	})
	return slices.Concat(found...), err
}

// runChain adds a series of shuffles to the tally.
func runChain(ctx context.Context, l *layout, tally *tally, shuffles int, series *shuffler) {
	shuffled, s := newProjection(l), newScanner(l)
	var found []level
	keep := func(_ int32, sum level) { found = append(found, sum) }
	floor := tally.add(nil)
	for ; shuffles > 0 && ctx.Err() == nil; shuffles-- {
		first := l.firstReaching(floor)
		shuffled.index(series.next(first), first, 0)
		for node := first; node < l.byNode.count(); node++ {
			s.sumEvidence(shuffled, node, floor, keep)
			if len(found) >= tallyBatch {
				floor, found = tally.add(found), found[:0]
			}
		}
		floor, found = tally.add(found), found[:0]
	}
}

// firstReaching returns the first node with enough items to reach a level: each gives at most
// log10 N. In lists of top holders this spares the nine in ten who hold one stock.
func (l *layout) firstReaching(least level) int32 {
	perItem := math.Log10(float64(l.largest))
	return int32(sort.Search(int(l.byNode.count()), func(node int) bool {
		return levelOf(float64(l.byNode.degree(int32(node)))*perItem)+1 >= least
	}))
}

// tallyBatch is how many pairs a chain gathers before it takes the tally's lock.
const tallyBatch = 1 << 16

// tally compares the real pairs with those of the shuffles, at each level that a real pair has.
// Chance only adds up, so a level that has failed stays failed, and later shuffles may ignore
// what lies below the lowest that has not. That saves most of their work and changes no result.
type tally struct {
	levels  []level // ascending
	allowed []int   // by level, the most pairs that chance may put at or above it

	mutex        sync.Mutex
	byChance     []int // pairs from each level up to the next
	lowest       int   // the lowest level that has not failed
	fromLowest   int   // pairs at or above it
	bestByChance level
}

// newTally counts the real pairs. A level passes while 1 + chance ≤ allowance × real.
func newTally(ctx context.Context, observed *projection, allowance float64) (*tally, error) {
	counts := make([]map[level]int, parallel.Workers())
	for worker := range counts {
		counts[worker] = map[level]int{}
	}
	err := observed.eachNode(ctx, func(worker int, s *scanner, node int32) {
		s.sumEvidence(observed, node, 1, func(_ int32, sum level) { counts[worker][sum]++ })
	})
	for _, more := range counts[1:] {
		for sum, count := range more {
			counts[0][sum] += count
		}
	}
	t := &tally{levels: slices.Sorted(maps.Keys(counts[0]))}
	t.allowed, t.byChance = make([]int, len(t.levels)), make([]int, len(t.levels))
	atOrAbove := 0
	for i, sum := range slices.Backward(t.levels) {
		atOrAbove += counts[0][sum]
		t.allowed[i] = int(allowance*float64(atOrAbove)*(1+slack)) - 1
	}
	return t, err
}

// add counts pairs of a shuffle, and returns the level below which pairs no longer matter.
func (t *tally) add(sums []level) level {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, sum := range sums {
		t.bestByChance = max(t.bestByChance, sum)
		if reached, _ := slices.BinarySearch(t.levels[t.lowest:], sum+1); reached > 0 {
			t.byChance[t.lowest+reached-1]++
			t.fromLowest++
		}
	}
	for t.lowest < len(t.levels) && t.fromLowest > t.allowed[t.lowest] {
		t.fromLowest -= t.byChance[t.lowest]
		t.lowest++
	}
	return t.levels[min(t.lowest, len(t.levels)-1)]
}
