package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
)

// drawingLimits keep the page small, and its drawings quick to lay out and to move.
type drawingLimits struct {
	nodes        int // drawn in full up to this many
	sampledNodes int // drawn of a network with more
	links        int
}

func defaultLimits() drawingLimits {
	return drawingLimits{nodes: 40_000, sampledNodes: 10_000, links: 50_000}
}

// companions is how many of its strongest links a sampled node brings along. Without them, the
// best-linked nodes of a two-sided network could all be on one side and share no link.
const companions = 4

// sample returns the links to draw, in order, and a sentence on what was left out, if anything was.
func (n *network) sample(degrees []int32, limits drawingLimits) (links []int32, note string) {
	links = make([]int32, len(n.from))
	for link := range links {
		links[link] = int32(link)
	}
	nodes := linked(degrees)
	if len(nodes) <= limits.nodes && len(links) <= limits.links {
		return links, ""
	}
	strength := n.strengths()
	drawn := len(nodes)
	if drawn > limits.nodes {
		links, drawn = n.aroundHubs(links, nodes, degrees, strength, limits.sampledNodes)
		note = fmt.Sprintf("This is a sample of the %s nodes: those with the most links, each with its closest neighbours. ", prose.Comma(len(nodes)))
	}
	if len(links) > limits.links {
		perNode := max(1, limits.links/drawn)
		links = n.strongest(links, strength, perNode).all(len(n.from))
		note += fmt.Sprintf("Only each node's %s drawn. ", plural(perNode, "strongest link is", "strongest links are"))
	}
	return links, note + fmt.Sprintf("The drawing has %s of the %s links; the figures and the exports use all of them.", prose.Comma(len(links)), prose.Comma(len(n.from)))
}

// aroundHubs picks nodes by falling degree, each with its companions, and returns the links among them.
func (n *network) aroundHubs(links, nodes, degrees []int32, strength []float64, limit int) (among []int32, picked int) {
	best := n.strongest(links, strength, companions)
	slices.SortFunc(nodes, func(a, b int32) int {
		if degrees[a] != degrees[b] {
			return int(degrees[b] - degrees[a])
		}
		return int(a - b)
	})
	chosen := make([]bool, len(degrees))
	for _, hub := range nodes {
		if picked+1+companions > limit {
			break
		}
		for _, link := range best.of(hub) {
			for _, end := range []int32{n.from[link], n.to[link]} {
				if !chosen[end] {
					chosen[end] = true
					picked++
				}
			}
		}
	}
	return slices.DeleteFunc(links, func(link int32) bool { return !chosen[n.from[link]] || !chosen[n.to[link]] }), picked
}

// strengthField returns the most telling measure that the links have values for, or nil.
func (n *network) strengthField() *field {
	for _, name := range []string{"evidence", "groupCorrelation", "correlation", "percent", "value", "shares"} {
		for i := range n.fields {
			if f := &n.fields[i]; f.name == name && slices.ContainsFunc(f.column.Floats, finite) {
				return f
			}
		}
	}
	return nil
}

func (n *network) strengths() []float64 {
	strength := make([]float64, len(n.from))
	if f := n.strengthField(); f != nil {
		for link := range strength {
			if value := f.number(link); !math.IsNaN(value) {
				strength[link] = value
			}
		}
	}
	return strength
}

// shortlists holds up to size links for each node, the strongest first.
type shortlists struct {
	size   int
	slot   []int32 // by node; -1 for one with no link
	links  []int32 // size for each slot
	filled []int32 // by slot
}

// strongest finds each node's strongest links in one pass. Once a list is full, most links fail
// the first comparison, so this is far quicker than sorting each node's links.
func (n *network) strongest(links []int32, strength []float64, size int) *shortlists {
	s := &shortlists{size: size, slot: absent(n.nodes.size())}
	for _, link := range links {
		s.offer(n.from[link], link, strength)
		s.offer(n.to[link], link, strength)
	}
	return s
}

func (s *shortlists) offer(node, link int32, strength []float64) {
	if s.slot[node] < 0 {
		s.slot[node] = int32(len(s.filled))
		s.filled, s.links = append(s.filled, 0), append(s.links, make([]int32, s.size)...)
	}
	slot := s.slot[node]
	list, at := s.links[int(slot)*s.size:][:s.size], int(s.filled[slot])
	if at < s.size {
		s.filled[slot]++
	} else if at--; strength[link] <= strength[list[at]] {
		return
	}
	for ; at > 0 && strength[link] > strength[list[at-1]]; at-- {
		list[at] = list[at-1]
	}
	list[at] = link
}

func (s *shortlists) of(node int32) []int32 {
	slot := s.slot[node]
	if slot < 0 {
		return nil
	}
	return s.links[int(slot)*s.size:][:s.filled[slot]]
}

// all returns the links on any list, in order.
func (s *shortlists) all(links int) []int32 {
	listed := make([]int32, links)
	for node := range s.slot {
		for _, link := range s.of(int32(node)) {
			listed[link]++
		}
	}
	return linked(listed)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return prose.Comma(n) + " " + many
}
