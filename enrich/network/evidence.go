package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/svn"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// linksListed is the length of the table of the strongest links.
const linksListed = 20

func (p *projection) strongestLinks(among []int32) (best []int32) {
	for _, link := range among {
		best = lists.KeepBest(best, linksListed, link, p.evidence)
	}
	return best
}

func (p *projection) linkTable(best []int32) result.Figure {
	table := result.Figure{
		ID: "strongest-links", Title: "Strongest links",
		Caption: "Evidence is −log10 of the chance of such an overlap: 6 means one in a million. Mechanical links are left out.",
		Header:  []string{"One", "The other", capitalised(p.items) + " in common", "Evidence", "The most telling"},
	}
	for _, i := range best {
		link := p.Links[i]
		table.Rows = append(table.Rows, []string{
			p.node(link.From).Name, p.node(link.To).Name, prose.Comma(int(link.Overlap)), decimal(link.Evidence, 1), strings.Join(p.telling(i), "; "),
		})
	}
	return table
}

// telling returns a few of the names that make a link.
func (p *projection) telling(link int32) []string {
	const shown = 3
	return p.shared[link][:min(shown, len(p.shared[link]))]
}

// findings puts what the test found around the findings on the network's shape.
func (p *projection) findings(best []int32, deliberate int, onShape []string, settings config.SVN) []string {
	if len(p.Links) == 0 {
		return []string{p.whyEmpty(), fmt.Sprintf(
			"No link does not mean unrelated: one %s in common is not beyond chance, however large the stake. The control job follows such stakes.", p.item),
			p.method(settings)}
	}
	pairs := prose.Count(len(p.Links), "pair", "pairs")
	lead := fmt.Sprintf("The holdings show %s of %s that %s beyond chance.", pairs, p.noun, p.relation)
	if p.Test == svn.Overlapping {
		lead = fmt.Sprintf("The overlapping test links %s of %s, but validates nothing: it finds as many in shuffled holdings.", pairs, p.noun)
	}
	strongest := "The strongest"
	if mechanical := len(p.Links) - deliberate; mechanical > 0 {
		lead += fmt.Sprintf(" Of these, %s mechanical: the work of one house's funds, passive holders or nominees.", prose.Count(mechanical, "is", "are"))
		strongest += " of the rest"
	}
	if len(best) > 0 {
		link := p.Links[best[0]]
		lead += fmt.Sprintf(" %s is %s with %s, which have %s in common.",
			strongest, p.node(link.From).Name, p.node(link.To).Name, prose.Count(int(link.Overlap), p.item, p.items))
	}
	return slices.Concat([]string{lead}, onShape, []string{p.method(settings)})
}

func recodingFinding(recodings []market.Recoding) string {
	const shown = 5
	var pairs []string
	for _, r := range recodings[:min(shown, len(recodings))] {
		pairs = append(pairs, r.Old+","+r.New)
	}
	return fmt.Sprintf("%s two codes, to judge by the holders and their share counts, so the old code gets no link. "+
		"To join them, load a table with the heading alias,holder and a line for each: %s.",
		prose.Count(len(recodings), "company has", "companies have"), strings.Join(pairs, " and "))
}

func (p *projection) whyEmpty() string {
	none := fmt.Sprintf("No two %s %s beyond chance", p.noun, p.relation)
	switch {
	case p.Strongest == 0:
		return fmt.Sprintf("%s: they have no %s in common, or only ones that chance would give them as well.", none, p.item)
	case p.Test == svn.Combined:
		return fmt.Sprintf("%s: the strongest overlap has p = %s (evidence %.1f), and shuffled holdings reach p = %s (evidence %.1f).",
			none, probability(p.Strongest), p.Strongest, probability(p.Threshold), p.Threshold)
	}
	return fmt.Sprintf("%s: the smallest p is %s, and among so many pairs a link needs %s.", none, probability(p.Strongest), probability(p.Threshold))
}

func (p *projection) method(settings config.SVN) string {
	level := fmt.Sprintf("%.3g%%", 100*settings.Alpha)
	bound := "a false discovery rate of " + level
	if settings.Correction == svn.Bonferroni {
		bound = "a " + level + " chance of any false link (Bonferroni)"
	}
	var method string
	switch {
	case p.Test == svn.Combined:
		method = fmt.Sprintf("The test was combined, against %s shuffles of the holdings, at a false discovery rate of %s", prose.Comma(p.Shuffles), level)
	case p.Test == svn.Overlapping:
		method = "The test was overlapping, at a level of " + level
	case p.Binned:
		method = "The holdings are too dense or too many to shuffle, so the test was hypergeometric, with degrees in bins, at " + bound
	default:
		method = "The test was hypergeometric, at " + bound
	}
	if len(p.Links) == 0 {
		return method + "."
	}
	return fmt.Sprintf("%s; a link needs evidence of %.1f.", method, p.Threshold)
}
