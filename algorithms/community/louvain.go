package community

import "github.com/stakegraph/stakegraph/internal/lists"

// louvain moves nodes, contracts the communities to nodes, and repeats on those. On the way back
// it lets each level's nodes move again (Rotta and Noack, 2011), which costs little as few do.
func (s *search) louvain(l *level) []int32 {
	labels := lists.InOrder(l.Nodes())
	if !s.moveNodes(l, labels) {
		return labels
	}
	coarse := s.contract(l, labels, renumber(labels))
	compose(labels, s.louvain(coarse))
	s.moveNodes(l, labels)
	return labels
}
