package network

import (
	"fmt"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Above maxStoredLinks, a network stores only each node's strongest links.
const (
	maxStoredLinks = 1_000_000
	linksPerNode   = 50
)

// SetLinks gives the result of a network of one label its links, from[i] < to[i], with their
// columns. Above a million it keeps those among the 50 strongest of either end, and says so.
func (d *Description) SetLinks(linkType string, from, to []int32, strength []float64, columns ...market.Column) {
	members := d.network.Members[0]
	d.Links = &result.Links{Type: linkType, From: members.Label, To: members.Label, Columns: columns}
	if all := len(from); all > maxStoredLinks {
		rows := lists.StrongestOf(len(members.IDs), linksPerNode, lists.InOrder(all), from, to, strength).Links()
		from, to = lists.Pick(from, rows), lists.Pick(to, rows)
		*d.Links = d.Links.Pick(rows)
		if len(rows) < all {
			d.Findings = append(d.Findings, fmt.Sprintf(
				"Of the %s links, %s are stored: the %d strongest of each of the %s. Communities, PageRank and topology use them all.",
				prose.Comma(all), prose.Comma(len(rows)), linksPerNode, d.network.Noun))
		}
	}
	d.Links.Sources, d.Links.Targets = lists.Pick(members.IDs, from), lists.Pick(members.IDs, to)
	d.Summary["storedLinks"] = len(from)
}
