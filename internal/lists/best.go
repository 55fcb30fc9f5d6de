package lists

import "slices"

// KeepBest adds a candidate to a short list that descends by score. The earlier wins a tie.
func KeepBest(best []int32, limit int, candidate int32, scores []float64) []int32 {
	if !Qualifies(best, limit, candidate, scores) {
		return best
	}
	best = best[:min(len(best), limit-1)]
	at := len(best)
	for at > 0 && scores[best[at-1]] < scores[candidate] {
		at--
	}
	return slices.Insert(best, at, candidate)
}

// Strongest has each node's strongest links, the strongest first.
type Strongest [][]int32

// StrongestOf keeps so many of some links for each node. Once a list is full, most links fail the first
// comparison, so this is far quicker than sorting each node's links.
func StrongestOf(nodes, each int, links, from, to []int32, strength []float64) Strongest {
	best := make(Strongest, nodes)
	for _, link := range links {
		for _, end := range [...]int32{from[link], to[link]} {
			best[end] = KeepBest(best[end], each, link, strength)
		}
	}
	return best
}

// Links returns those on any node's list, in order.
func (s Strongest) Links() []int32 {
	links := slices.Concat(s...)
	slices.Sort(links)
	return slices.Compact(links)
}

// Qualifies reports whether [KeepBest] would take a candidate.
func Qualifies(best []int32, limit int, candidate int32, scores []float64) bool {
	return len(best) < limit || scores[candidate] > scores[best[limit-1]]
}
