package features

import (
	"cmp"
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// An ego-net is mostly the neighbourhoods of the hubs near the ego. A plan lists those neighbourhoods for
// each ego, the costliest first, and sorts the egos by their lists. Egos that follow each other then begin
// with the same ones, so the ball keeps them and builds only the rest.
const (
	hubDegree = 48
	maxParts  = 12 // cheaper ones are left to the remainder
)

// A part is everything within radius hops of a hub.
type part struct {
	hub, radius int32
}

type search struct {
	ego   int32
	parts []part
	// remainder estimates the steps that are this ego's own whatever it shares.
	remainder float64
}

type planner struct {
	*core
	firstHub int32
	// The steps to grow a ball of each radius from each node, from counts of walks and so too high rather than
	// too low: in all, and stopping at hubs. None is above whole, the cost of the entire graph.
	cost, hubFreeCost [][]float64
	whole             float64
}

// planSearches returns the searches for each radius from 1 to hops, or a WorkError.
func planSearches(ctx context.Context, c *core, egos []int32, hops int, limit float64) ([][]search, error) {
	p := newPlanner(c)
	work := c.cycleWork()
	var plans [][]search
	for radius := 1; radius <= hops; radius++ {
		p.extendCosts()
		for _, ego := range egos {
			work += p.hubFreeCost[radius][ego]
		}
		if work <= limit { // finding the hubs takes these steps too
			searches, err := p.plan(ctx, egos, int32(radius))
			if err != nil {
				return nil, err
			}
			plans, work = append(plans, searches), work+p.hubWork(searches)
		}
		if work > limit {
			return nil, &WorkError{Hops: radius, Estimate: work, Limit: limit}
		}
	}
	return plans, nil
}

func newPlanner(c *core) *planner {
	p := &planner{core: c}
	join := make([]float64, c.Nodes())
	for u := range int32(c.Nodes()) {
		if c.Degree(u) < hubDegree {
			p.firstHub = u + 1
		}
		join[u] = float64(1 + 2*len(c.higher(u)))
		p.whole += join[u] + float64(c.Degree(u))
	}
	p.cost, p.hubFreeCost = [][]float64{join}, [][]float64{join}
	return p
}

// extendCosts adds the costs of the next radius.
func (p *planner) extendCosts() {
	inner, hubFreeInner := p.cost[len(p.cost)-1], p.hubFreeCost[len(p.cost)-1]
	cost, hubFree := make([]float64, p.Nodes()), make([]float64, p.Nodes())
	for u := range int32(p.Nodes()) {
		all := p.cost[0][u] + float64(p.Degree(u))
		own := all
		for _, v := range p.Neighbors(u) {
			all += inner[v]
			if v < p.firstHub {
				own += hubFreeInner[v]
			}
		}
		cost[u], hubFree[u] = min(all, p.whole), min(own, p.whole)
	}
	p.cost, p.hubFreeCost = append(p.cost, cost), append(p.hubFreeCost, hubFree)
}

func (p *planner) costOf(x part) float64 { return p.cost[x.radius][x.hub] }

func (p *planner) dearestFirst(a, b part) int {
	if a == b {
		return 0
	}
	if a.radius > 0 || b.radius > 0 { // the cost of a hub on the rim lies in its edges, so there its degree decides
		if order := cmp.Or(cmp.Compare(min(b.radius, 1), min(a.radius, 1)), cmp.Compare(p.costOf(b), p.costOf(a))); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(b.hub, a.hub), cmp.Compare(b.radius, a.radius))
}

func (p *planner) plan(ctx context.Context, egos []int32, radius int32) ([]search, error) {
	searches := make([]search, len(egos))
	seen := make([][]int32, parallel.Workers()) // the last ego to meet each node, plus one
	err := parallel.Chunks(ctx, len(egos), 256, func(worker, from, to int) {
		if seen[worker] == nil {
			seen[worker] = make([]int32, p.Nodes())
		}
		var queue []int32
		var parts []part
		for i := from; i < to; i++ {
			start := len(parts)
			parts, queue = p.appendParts(parts, queue, seen[worker], egos[i], radius)
			slices.SortFunc(parts[start:], p.dearestFirst)
			end := min(len(parts), start+maxParts)
			searches[i] = search{ego: egos[i], parts: parts[start:end]}
			for _, dropped := range parts[end:] {
				searches[i].remainder += p.costOf(dropped)
			}
			parts = parts[:end]
		}
	})
	slices.SortFunc(searches, func(a, b search) int {
		if order := slices.CompareFunc(a.parts, b.parts, p.dearestFirst); order != 0 {
			return order
		}
		return cmp.Compare(a.ego, b.ego)
	})
	return searches, err
}

// appendParts searches outwards from the ego, stopping at hubs.
func (p *planner) appendParts(parts []part, queue, seen []int32, ego, radius int32) ([]part, []int32) {
	queue, seen[ego] = append(queue[:0], ego), ego+1
	for head, left := 0, radius-1; left >= 0; left-- {
		for end := len(queue); head < end; head++ {
			for _, v := range p.Neighbors(queue[head]) {
				switch {
				case seen[v] == ego+1:
				case v >= p.firstHub:
					parts = append(parts, part{v, left})
				default:
					queue = append(queue, v)
				}
				seen[v] = ego + 1
			}
		}
	}
	return parts, queue
}

// hubWork estimates the steps spent on hubs: each search pays for the parts that the one before did not have.
func (p *planner) hubWork(searches []search) float64 {
	work := 0.0
	var previous []part
	for _, s := range searches {
		own := s.remainder
		for _, x := range s.parts[commonPrefix(previous, s.parts):] {
			own += p.costOf(x)
		}
		work, previous = work+min(own, p.whole), s.parts
	}
	return work
}

func commonPrefix(a, b []part) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
