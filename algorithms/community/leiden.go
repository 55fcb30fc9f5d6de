package community

import "github.com/stakegraph/stakegraph/internal/lists"

// leidenPasses is how often Leiden runs, each time from the partition before.
const leidenPasses = 2

func (s *search) leiden(l *level) []int32 {
	labels := lists.InOrder(l.Nodes())
	for range leidenPasses {
		labels = s.leidenPass(l, labels)
	}
	return labels
}

// leidenPass contracts well-connected parts of communities rather than whole ones, so that a
// part can still leave for another community at the next level.
func (s *search) leidenPass(l *level, labels []int32) []int32 {
	s.moveNodes(l, labels)
	renumber(labels)
	parts := s.refine(l, labels)
	count := renumber(parts)
	if count == l.Nodes() || s.ctx.Err() != nil {
		return labels
	}
	coarse := make([]int32, count)
	for u, part := range parts {
		coarse[part] = labels[u]
	}
	return compose(parts, s.leidenPass(s.contract(l, parts, count), coarse))
}

// refine splits each community into parts. In random order, each node that is still alone joins
// the part of its own community that gains most. The paper draws among the parts that gain; the
// greedy choice does as well and is faster (Sahu, 2024).
func (s *search) refine(l *level, labels []int32) []int32 {
	parts := lists.InOrder(l.Nodes())
	strengths, joined := s.strengths[:l.Nodes()], s.queued[:l.Nodes()]
	copy(strengths, l.strengths)
	clear(joined)
	order := s.shuffled(l.Nodes())
	for i, u := range order {
		if i%readAhead == 0 {
			s.fetch(l, order[i:min(len(order), i+readAhead)], labels)
		}
		if joined[u] {
			continue
		}
		price := l.penalty * l.strengths[u]
		best, bestGain := u, 0.0
		s.tally.add(l, u, parts)
		for _, part := range s.tally.drain() {
			// A part is named after a node that never leaves it.
			if gain := s.tally.take(part) - price*strengths[part]; gain > bestGain && labels[part] == labels[u] {
				best, bestGain = part, gain
			}
		}
		if best != u {
			parts[u], joined[best] = best, true
			strengths[best] += l.strengths[u]
		}
	}
	return parts
}
