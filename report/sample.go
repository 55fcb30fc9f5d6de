package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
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
	links = lists.InOrder(len(n.from))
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
		links = n.strongest(links, strength, perNode).Links()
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
		for _, link := range best[hub] {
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

func (n *network) strongest(links []int32, strength []float64, each int) lists.Strongest {
	return lists.StrongestOf(n.nodes.size(), each, links, n.from, n.to, strength)
}
