package seriation

import (
	"math"
	"math/rand/v2"
	"slices"
)

// maxStretches is how many stretches a line is cut into at most. The work of arranging them grows with its fifth power.
const maxStretches = 10

// stretch is a run of consecutive positions that moves as one.
type stretch struct {
	id, start, size int
	turned          bool
}

// stretchEdges sums up the edges between stretches, which is enough to price any arrangement of them exactly.
type stretchEdges struct {
	weight [maxStretches][maxStretches]float64
	// moment[a][b] is the weight of the edges between a and b, each times how far past a's centre it ends in a.
	moment [maxStretches][maxStretches]float64
}

// moveStretches cuts the line at weak places, and rearranges the stretches for as long as that lowers the energy.
func (l *line) moveStretches(rng *rand.Rand) {
	stretches := l.cutAtWeakPlaces(rng)
	edges := l.sumEdges(stretches)
	moved := false
	for edges.improve(stretches, l.leastGain) {
		moved = true
	}
	if !moved {
		return
	}
	before, at := slices.Clone(l.node), 0
	for _, s := range stretches {
		nodes := l.node[at:][:s.size]
		at += copy(nodes, before[s.start:])
		if s.turned {
			slices.Reverse(nodes)
		}
	}
	l.recount()
}

// cutAtWeakPlaces divides the line at random, then moves each cut to where the least weight crosses nearby.
func (l *line) cutAtWeakPlaces(rng *rand.Rand) (stretches []stretch) {
	n := len(l.node)
	if n == 0 {
		return nil
	}
	crossing := make([]float64, n+1) // just before each position
	for at, balance := range l.balance {
		crossing[at+1] = crossing[at] + balance
	}
	cuts := []int{0, n}
	for range maxStretches - 1 {
		centre, radius := rng.IntN(n), rng.IntN(1+n/maxStretches)
		weakest, least := centre, math.Inf(1)
		for at := max(1, centre-radius); at <= min(n-1, centre+radius); at++ {
			if crossing[at] < least && !slices.Contains(cuts, at) {
				weakest, least = at, crossing[at]
			}
		}
		cuts = append(cuts, weakest)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for id, end := range cuts[1:] {
		stretches = append(stretches, stretch{id: id, start: cuts[id], size: end - cuts[id]})
	}
	return stretches
}

func (l *line) sumEdges(stretches []stretch) *stretchEdges {
	edges, idOf := new(stretchEdges), make([]uint8, len(l.node))
	for _, s := range stretches {
		for _, u := range l.node[s.start:][:s.size] {
			idOf[u] = uint8(s.id)
		}
	}
	for u, id := range idOf {
		var toward [maxStretches]float64
		weights := l.NeighborWeights(int32(u))
		for k, v := range l.Neighbors(int32(u)) {
			toward[idOf[v]] += weights[k]
		}
		offset := float64(int(l.position[u])-stretches[id].start) - float64(stretches[id].size-1)/2
		for other, weight := range toward {
			edges.weight[id][other] += weight
			edges.moment[id][other] += weight * offset
		}
	}
	return edges
}

// improve makes the best move of one kind, if it gains: carrying a run of stretches past the next run, or turning
// a run round. Each arrangement is priced with every stretch facing its better way.
func (e *stretchEdges) improve(stretches []stretch, leastGain float64) bool {
	_, current := e.energy(stretches)
	var buffer, best [maxStretches]stretch
	trial, least := buffer[:len(stretches)], current-leastGain
	try := func() {
		if energy, _ := e.energy(trial); energy < least {
			least, best = energy, buffer
		}
	}
	for from := range stretches {
		for to := from + 1; to <= len(stretches); to++ {
			copy(trial, stretches)
			slices.Reverse(trial[from:to])
			try()
			for split := from + 1; split < to; split++ {
				copy(trial[from+copy(trial[from:], stretches[split:to]):], stretches[from:split])
				try()
			}
		}
	}
	if least >= current-leastGain {
		return false
	}
	copy(stretches, best[:])
	for i := range stretches {
		stretches[i].turned = e.lean(stretches, i) > 0
	}
	return true
}

// energy returns that of the edges between stretches: with each facing its better way, and as they face now.
func (e *stretchEdges) energy(stretches []stretch) (best, now float64) {
	var centres [maxStretches]float64
	end, between := 0.0, 0.0
	for i, s := range stretches {
		centres[i], end = end+float64(s.size)/2, end+float64(s.size)
		for j, earlier := range stretches[:i] {
			between += e.weight[s.id][earlier.id] * (centres[i] - centres[j])
		}
		lean := e.lean(stretches, i)
		best -= math.Abs(lean)
		if s.turned {
			lean = -lean
		}
		now += lean
	}
	return between + best, between + now
}

// lean returns how much longer a stretch's edges are than if they ended at its centre. Turning it negates that.
func (e *stretchEdges) lean(stretches []stretch, i int) (lean float64) {
	moments := &e.moment[stretches[i].id]
	for _, earlier := range stretches[:i] {
		lean += moments[earlier.id]
	}
	for _, later := range stretches[i+1:] {
		lean -= moments[later.id]
	}
	return lean
}
