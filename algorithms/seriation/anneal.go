// Package seriation orders the nodes of a weighted graph so that heavy edges are short, which brings its matrix close
// to block-diagonal form, and cuts such an order into blocks.
package seriation

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

// DefaultSweeps is the length of the cooling schedule unless another is given.
const DefaultSweeps = 100

// Options control [Anneal].
type Options struct {
	// Start lists every node once. It is taken to be roughly right, and is heated less than the random order that
	// is used without it.
	Start  []int32
	Sweeps int // temperatures, at each of which every node is moved once; 0 means DefaultSweeps
	Seed   uint64
}

// Ordering is the result of [Anneal].
type Ordering struct {
	Order  []int32 // nodes, from the first position to the last
	Energy float64
	Curve  []float64 // the energy at the start, after each sweep, and at the end
}

// Energy returns Σ w·|l(u) − l(v)| over the edges, where l is a node's position in the order.
func Energy(g *graph.Graph, order []int32) float64 {
	return newLine(withWeights(g), order).energy
}

// Temperatures are in units of the mean weight, and the starting ones are multiplied by the number of edges: that
// is the order of what a node pays to cross the whole line.
const (
	hotForRandom = 1.0
	hotForSorted = 0.3
	cold         = 1
	// One move in farEvery may go anywhere, and the others only a few times as far as nodes have lately gone.
	farEvery = 8
)

// Anneal searches for the order of least [Energy] by simulated annealing, as Kim and Jeong (2005) do for stocks. The
// problem is NP-hard, so the result need not be the least. Connected components are contiguous, largest first, which
// puts the nodes without edges last.
//
// Moves of single nodes cannot carry one cluster past another once clusters have formed, so between sweeps whole
// stretches are moved and turned round where that lowers the energy.
func Anneal(ctx context.Context, g *graph.Graph, options Options) (Ordering, error) {
	if options.Sweeps < 0 {
		return Ordering{}, errors.New("the number of sweeps must not be negative")
	}
	if options.Start != nil && !isOrderOf(g, options.Start) {
		return Ordering{}, errors.New("the starting order must list every node once")
	}
	g = withWeights(g)
	unit := floats.Sum(g.Weights) / float64(max(1, len(g.Weights)))
	linked, original := g.Linked()
	a := newAnnealer(linked, original, cmp.Or(unit, 1), options)
	sweeps, hot := cmp.Or(options.Sweeps, DefaultSweeps), hotForRandom*float64(g.Edges())
	if options.Start != nil {
		hot = hotForSorted * float64(g.Edges())
	}
	hot = max(hot, 4*cold)

	curve, best, least := []float64{a.energy}, slices.Clone(a.node), a.energy
	for sweep := range sweeps {
		if err := ctx.Err(); err != nil {
			return Ordering{}, err
		}
		// The layout of the whole, which is most of the energy, settles while it is hot, so cooling starts slowly.
		progress := math.Pow(float64(sweep)/float64(sweeps), 3)
		a.sweep(a.unit * hot * math.Pow(cold/hot, progress))
		a.moveStretches(a.rng)
		curve = append(curve, a.energy)
		if a.energy < least {
			least = a.energy
			copy(best, a.node)
		}
	}
	a.node = best
	a.recount()
	for before := math.Inf(1); a.energy < before-a.leastGain && ctx.Err() == nil; {
		before, a.reach = a.energy, len(a.node)
		a.sweep(0)
		a.moveStretches(a.rng)
	}

	order := make([]int32, 0, g.Nodes())
	for _, u := range a.node {
		order = append(order, original[u])
	}
	order = byComponent(g, order)
	energy := Energy(g, order)
	return Ordering{order, energy, append(curve, energy)}, ctx.Err()
}

type annealer struct {
	*line
	rng   *rand.Rand
	unit  float64   // the mean weight
	noise []float64 // Gumbel; each move reads it from a random offset
	reach int
}

const noiseOffsets = 4096

// newAnnealer lays out the linked nodes, which had the numbers original in the graph that the options speak of.
func newAnnealer(g *graph.Graph, original []int32, unit float64, options Options) *annealer {
	n := g.Nodes()
	a := &annealer{rng: rand.New(rand.NewPCG(options.Seed, 0)), unit: unit, noise: make([]float64, n+noiseOffsets), reach: n}
	for i := range a.noise {
		a.noise[i] = -math.Log(a.rng.ExpFloat64() + math.SmallestNonzeroFloat64)
	}
	order := make([]int32, 0, n)
	for _, u := range options.Start {
		if at, linked := slices.BinarySearch(original, u); linked {
			order = append(order, int32(at))
		}
	}
	if options.Start == nil {
		for _, u := range a.rng.Perm(n) {
			order = append(order, int32(u))
		}
	}
	a.line = newLine(g, order)
	a.leastGain = 1e-9 * unit * float64(g.Edges())
	return a
}

func (a *annealer) sweep(temperature float64) {
	n, distance := len(a.node), 0
	for v := range int32(n) {
		reach := a.reach
		if a.rng.IntN(farEvery) == 0 {
			reach = n
		}
		distance += a.reinsert(v, reach, temperature, a.noise[a.rng.IntN(noiseOffsets):])
	}
	a.reach = 16 + 4*distance/max(1, n)
}

// byComponent completes an order of the linked nodes. Pulling interleaved components apart shortens every edge.
func byComponent(g *graph.Graph, order []int32) []int32 {
	labels, count := g.Components()
	sizes := make([]int, count)
	for u, label := range labels {
		sizes[label]++
		if g.Degree(int32(u)) == 0 {
			order = append(order, int32(u))
		}
	}
	slices.SortStableFunc(order, func(u, v int32) int {
		return cmp.Or(sizes[labels[v]]-sizes[labels[u]], int(labels[u]-labels[v]))
	})
	return order
}

func isOrderOf(g *graph.Graph, order []int32) bool {
	for i, u := range slices.Sorted(slices.Values(order)) {
		if int(u) != i {
			return false
		}
	}
	return len(order) == g.Nodes()
}

func withWeights(g *graph.Graph) *graph.Graph {
	if g.Weights != nil {
		return g
	}
	return &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: slices.Repeat([]float64{1}, len(g.Targets))}
}
