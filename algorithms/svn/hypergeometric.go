package svn

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// firstPassRoom is how many candidates the first pass keeps. With more, it only counts them, and
// a second pass keeps the few that the counts leave standing.
const firstPassRoom = 4_000_000

// candidate is one pair's test in one subsystem, with evidence enough that it may pass.
type candidate struct {
	pair
	family   int32
	evidence float64
}

// trial is the state of the Hypergeometric or the Overlapping test.
type trial struct {
	*projection
	families        []family
	pooled          bool
	onlyOverlapping bool
}

// run returns the pairs that pass in some subsystem, once for each, and fills in the network's thresholds.
func (t *trial) run(ctx context.Context, room int, network *Network) ([]pair, error) {
	candidates, err := t.candidates(ctx, room)
	if err != nil {
		return nil, err
	}
	evidence := make([][]float64, len(t.families))
	for _, c := range candidates {
		evidence[c.family] = append(evidence[c.family], c.evidence)
	}
	for i := range t.families {
		t.families[i].stepUp(evidence[i])
	}
	var pairs []pair
	threshold := math.Inf(1)
	for _, c := range candidates {
		if floor := t.families[c.family].floor; c.evidence >= floor {
			pairs, threshold = append(pairs, c.pair), min(threshold, floor)
			network.Strongest = max(network.Strongest, levelOf(c.evidence).evidence())
		}
	}
	if len(pairs) == 0 {
		best, err := t.strongest(ctx, candidates)
		if err != nil {
			return nil, err
		}
		network.Strongest, threshold = levelOf(best.evidence).evidence(), t.families[best.family].floor
	}
	network.Threshold = levelOf(threshold).evidence()
	return pairs, nil
}

func newTrial(l *layout, options Options) *trial {
	t := &trial{projection: newProjection(l), onlyOverlapping: options.Test == Overlapping}
	t.pooled = options.Scope == Pooled && !t.onlyOverlapping
	t.families = make([]family, 1)
	if !t.pooled {
		t.families = make([]family, max(1, len(l.subsystems)))
	}
	overlaps := make([]float64, len(t.families))
	for s, subsystem := range l.subsystems {
		if l.chosen[s] && !t.onlyOverlapping {
			t.families[t.familyOf(int32(s))].tests += pairsOf(subsystem.Nodes)
			overlaps[t.familyOf(int32(s))] += float64(subsystem.Items) * pairsOf(subsystem.MaxDegree)
		}
	}
	for i := range t.families {
		t.families[i].alpha = options.Alpha
		if options.Correction == Bonferroni {
			overlaps[i] = 1
		}
		// Only pairs that overlap can pass, which on sparse data rules out most nodes unseen.
		t.families[i].raise(overlaps[i])
	}
	return t
}

func (t *trial) familyOf(subsystem int32) int32 {
	if t.pooled {
		return 0
	}
	return subsystem
}

// candidates returns the tests that may pass, in no particular order.
func (t *trial) candidates(ctx context.Context, room int) ([]candidate, error) {
	floor := math.Inf(1)
	for _, f := range t.families {
		floor = min(floor, f.floor)
	}
	if t.onlyOverlapping {
		floor = 0 // every overlap must be counted
	}
	t.index(t.byItem, 0, floor)
	if err := checkWork(t.indexedSteps()); err != nil {
		return nil, err
	}
	found := make([][]candidate, parallel.Workers())
	histograms := make([]map[int32]*histogram, len(found))
	for worker := range histograms {
		histograms[worker] = map[int32]*histogram{}
	}
	var total atomic.Int64
	overlapping, err := t.scan(ctx, func(worker int, batch []candidate) {
		family := batch[0].family
		if histograms[worker][family] == nil {
			histograms[worker][family] = new(histogram)
		}
		h := histograms[worker][family]
		for _, c := range batch {
			h[bucketOf(c.evidence)]++
		}
		if total.Add(int64(len(batch))) <= int64(room) {
			found[worker] = append(found[worker], batch...)
		}
	})
	if err != nil {
		return nil, err
	}
	if t.onlyOverlapping {
		t.countOverlapping(overlapping)
	}
	if total.Load() <= int64(room) {
		return slices.Concat(found...), nil
	}
	passing := t.narrow(histograms)
	if passing > MaxPassing {
		return nil, fmt.Errorf("%w: about %d tests pass, and the limit is %d", ErrTooLarge, passing, MaxPassing)
	}
	return t.candidates(ctx, passing)
}

func (t *trial) narrow(histograms []map[int32]*histogram) (passing int) {
	for i := range t.families {
		var sum histogram
		for _, byFamily := range histograms {
			if h := byFamily[int32(i)]; h != nil {
				for bucket, count := range h {
					sum[bucket] += count
				}
			}
		}
		passing += t.families[i].narrow(&sum)
	}
	return passing
}

// scan hands over the tests that reach their family's floor, a node and a subsystem at a time. It
// returns the number of overlapping pairs that it met in each subsystem.
func (t *trial) scan(ctx context.Context, keep func(worker int, batch []candidate)) ([]atomic.Int64, error) {
	overlapping := make([]atomic.Int64, len(t.subsystems))
	err := t.eachNode(ctx, func(worker int, s *scanner, node int32) {
		for row := t.nodes.row(node); len(row) > 0; {
			subsystem, run, rest := t.cut(row)
			if row = rest; !t.matters(subsystem, len(run)) {
				continue
			}
			family, batch := t.familyOf(subsystem), s.candidates[:0]
			n, a, floor := int32(t.subsystems[subsystem].Items), int32(len(run)), t.families[family].floor
			met := s.overlaps(t.projection, node, run)
			for _, m := range met {
				// Two cheap bounds spare nearly all pairs of a dense graph the sum of a tail.
				x := s.takeOverlap(m.node)
				if floor > 0 && (!aboveMean(n, a, m.degree, x) || t.factorials.surprise(n, a, m.degree, x) < floor-slack) {
					continue
				}
				if evidence := s.tails.evidence(n, a, m.degree, x); evidence >= floor {
					batch = append(batch, candidate{pair{m.node, node}, family, evidence})
				}
			}
			overlapping[subsystem].Add(int64(len(met)))
			if s.candidates = batch; len(batch) > 0 {
				keep(worker, batch)
			}
		}
	})
	return overlapping, err
}

// countOverlapping sets each subsystem's tests to the pairs that were met, and those of the nodes
// that were skipped because they have all of its items and so overlap every other node.
func (t *trial) countOverlapping(met []atomic.Int64) {
	skipped := make([]int, len(t.subsystems))
	for node := range t.nodes.count() {
		for row := t.nodes.row(node); len(row) > 0; {
			subsystem, run, rest := t.cut(row)
			if row = rest; !t.matters(subsystem, len(run)) {
				skipped[subsystem]++
			}
		}
	}
	for i, subsystem := range t.subsystems {
		t.families[i].tests = float64(met[i].Load()) + pairsOf(subsystem.Nodes) - pairsOf(subsystem.Nodes-skipped[i])
	}
}

// strongest finds the test with the most evidence where none has passed. If the candidates do not
// tell, it looks again with lower and lower floors; it returns no evidence once that is too much work.
func (t *trial) strongest(ctx context.Context, candidates []candidate) (candidate, error) {
	best := make([]candidate, parallel.Workers())
	keep := func(worker int, batch []candidate) {
		for _, c := range batch {
			if c.evidence > best[worker].evidence || c.evidence == best[worker].evidence && c.family < best[worker].family {
				best[worker] = c
			}
		}
	}
	if t.pooled {
		keep(0, candidates)
	}
	for _, floor := range []float64{4, 1, 0} {
		if best[0].evidence > 0 {
			break
		}
		again := &trial{projection: t.projection, pooled: t.pooled, families: slices.Repeat([]family{{floor: floor}}, len(t.families))}
		if again.index(t.byItem, 0, floor); again.indexedSteps() > AutoWork {
			break
		}
		if _, err := again.scan(ctx, keep); err != nil {
			return candidate{}, err
		}
		keep(0, best)
	}
	return best[0], nil
}
