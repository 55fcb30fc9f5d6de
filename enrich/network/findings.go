package network

import (
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/topology"
	"github.com/stakegraph/stakegraph/internal/prose"
)

func (d *Description) findings() []string {
	if d.linked.Edges() == 0 {
		return nil
	}
	findings := []string{d.communityFinding()}
	// Where every node has one link, none is more central than another.
	if central := d.names(d.top(3, d.ranks)); len(central) > 1 && 2*d.linked.Edges() > d.linked.Nodes() {
		findings = append(findings, fmt.Sprintf("The most central %s, by PageRank, are %s.", d.network.Noun, series(central)))
	}
	return findings
}

func (d *Description) communityFinding() string {
	const sectorsListed, leadersListed = 8, 3
	noun, largest := d.network.Noun, d.Communities[0]
	opening := fmt.Sprintf("The %s linked %s form %s (modularity %.2f)",
		prose.Comma(d.linked.Nodes()), noun, prose.Count(len(d.Communities), "community", "communities"), d.partition.Modularity)
	if d.network.NameBySector {
		var listed []string
		for _, c := range d.Communities[:min(sectorsListed, len(d.Communities))] {
			listed = append(listed, fmt.Sprintf("%s (%s %s)", c.Name, prose.Comma(c.Size), noun))
		}
		if rest := len(d.Communities) - len(listed); rest > 0 {
			listed = append(listed, prose.Count(rest, "smaller one", "smaller ones"))
		}
		return opening + ": " + strings.Join(listed, "; ") + "."
	}
	if len(largest.Leaders) == 0 {
		return opening + "."
	}
	return fmt.Sprintf("%s. The largest has %s, around %s.",
		opening, prose.Count(largest.Size, "member", "members"), series(largest.Leaders[:min(leadersListed, len(largest.Leaders))]))
}

// verdict says which model fits a distribution better.
func (d distribution) verdict() string {
	if !d.fitted {
		return "There are too few values to fit a model."
	}
	models := fmt.Sprintf("From %d up, the most likely power law has exponent %.2f and the most likely exponential has rate %.3g",
		d.fit.Min, d.fit.Exponent, d.fit.Rate)
	outcome := map[topology.Shape]string{
		topology.PowerLaw: "the power law fits better", topology.Exponential: "the exponential fits better",
		topology.Undecided: "neither fits significantly better",
	}[d.fit.Shape]
	if d.fit.P < 0.001 {
		return fmt.Sprintf("%s; %s (p < 0.001).", models, outcome)
	}
	return fmt.Sprintf("%s; %s (p = %.2g).", models, outcome, d.fit.P)
}
