package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// twoSided links a few hubs to many stocks, with distinct strengths.
func twoSided(seed uint64, hubs, stocks, links int) *network {
	random := rand.New(rand.NewPCG(seed, 0))
	linked := &result.Result{Links: &result.Links{From: result.Shareholder, To: result.Stock}}
	var percent []float64
	for _, strength := range random.Perm(links) {
		linked.Links.Sources = append(linked.Links.Sources, fmt.Sprint(random.IntN(hubs)))
		linked.Links.Targets = append(linked.Links.Targets, fmt.Sprint(random.IntN(stocks)))
		percent = append(percent, float64(strength))
	}
	linked.Links.Columns = []market.Column{market.FloatColumn("percent", percent)}
	analysis := &result.Analysis{Snapshot: &market.Snapshot{}, Results: []*result.Result{linked}}
	return networkOf(linked, analysis.Snapshot, newDirectory(analysis))
}

func TestShortlistsAgreeWithSorting(t *testing.T) {
	suite.Check(t, func(t *rapid.T) {
		n, size := twoSided(rapid.Uint64().Draw(t, "seed"), 5, 20, 60), rapid.IntRange(1, 8).Draw(t, "size")
		all, note := n.sample(n.degrees(), defaultLimits())
		require.Empty(t, note)
		strength := n.strengths()
		best := n.strongest(all, strength, size)
		for _, node := range linked(n.degrees()) {
			own := slices.DeleteFunc(slices.Clone(all), func(link int32) bool { return n.from[link] != node && n.to[link] != node })
			slices.SortFunc(own, func(a, b int32) int { return cmp.Compare(strength[b], strength[a]) })
			require.Equal(t, own[:min(size, len(own))], best[node])
		}
	})
}

func TestALargeNetworkIsSampledAndSaysSo(t *testing.T) {
	n := twoSided(1, 300, 3000, 20_000)
	nodes, itself := len(linked(n.degrees())), func(node int32) int { return int(node) }

	dense := n.draw(drawingLimits{nodes: 4000, links: 8000}, itself)
	require.Len(t, dense.Nodes, nodes, "dropping links drops no node")
	require.LessOrEqual(t, len(dense.From), 8000)
	require.Contains(t, dense.Note, fmt.Sprintf("2 strongest links are drawn. The drawing has %s of the 20,000 links", prose.Comma(len(dense.From))))

	// The 200 nodes with most links are all hubs, and share none.
	wide := n.draw(drawingLimits{nodes: 1000, sampledNodes: 200, links: 8000}, itself)
	require.InDelta(t, 198, len(wide.Nodes), 2)
	require.Equal(t, slices.Max(n.degrees()), slices.Max(wide.Degrees))
	require.Contains(t, wide.Note, "a sample of the "+prose.Comma(nodes)+" nodes")
}
