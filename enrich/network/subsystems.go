package network

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/algorithms/community"
	"github.com/stakegraph/stakegraph/algorithms/svn"
	"github.com/stakegraph/stakegraph/algorithms/topology"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/result"
)

func degreeRange(from, to int) string {
	if from == to {
		return prose.Comma(from)
	}
	return prose.Comma(from) + " to " + prose.Comma(to)
}

func (p *projection) subsystemTable() result.Figure {
	const shown = 60
	table := result.Figure{
		ID: "subsystems", Title: "Subsystems",
		Caption: fmt.Sprintf("The %s are split by their number of %s, so that like is compared with like. "+
			"A link is counted in the subsystem that gives it most evidence.", p.items, p.noun),
		Header: []string{"Degree", capitalised(p.items), capitalised(p.noun), "Links"},
	}
	for _, s := range p.Subsystems[:min(shown, len(p.Subsystems))] {
		table.Rows = append(table.Rows, []string{degreeRange(s.MinDegree, s.MaxDegree), prose.Comma(s.Items), prose.Comma(s.Nodes), prose.Comma(s.Links)})
	}
	if len(p.Subsystems) > shown {
		rest := p.Subsystems[shown:]
		items, links := 0, 0
		for _, s := range rest {
			items, links = items+s.Items, links+s.Links
		}
		degrees := fmt.Sprintf("%s (%d more)", degreeRange(rest[0].MinDegree, rest[len(rest)-1].MaxDegree), len(rest))
		table.Rows = append(table.Rows, []string{degrees, prose.Comma(items), "", prose.Comma(links)})
	}
	return table
}

// outline is what the comparison of a part with the whole shows of each.
type outline struct {
	totals
	classes topology.SizeClasses
}

// compareWithPart sets the network of the subsystems in svn.degrees, tested alone, beside the
// whole. Without that setting it takes the links of the subsystem that has most, which costs no second test.
func (p *projection) compareWithPart(ctx context.Context, d *Description, holdings svn.Bipartite, settings validatedSettings, seed uint64) error {
	part, name, err := p.part(ctx, holdings, settings.SVN, seed)
	if err != nil || part == nil {
		return err
	}
	g, err := part.graph()
	if err != nil {
		return err
	}
	g, original := g.Linked()
	partition, err := community.Detect(ctx, g, settings.Community.Options(d.network.Algorithm, seed))
	if err != nil {
		return err
	}
	locals, _, err := topology.Surroundings(ctx, g, partition.Labels)
	if err != nil {
		return err
	}
	alone := outline{classes: topology.ClassifySizes(partition.Sizes, len(p.members.IDs))}
	for _, local := range locals {
		alone.add(local)
	}
	whole := outline{classes: d.sizeClasses()}
	if d.shape != nil {
		whole.totals = d.shape.all
	}
	comparison := fmt.Sprintf("Links from %s: %s, against %s from all.", name, prose.Comma(g.Edges()), prose.Comma(len(p.Links)))
	if g.Edges() > 0 {
		comparison += fmt.Sprintf(" Their communities agree with the whole network's to %.2f (normalised mutual information; 1 is alike).",
			community.NMI(partition.Labels, lists.Pick(d.Community, original)))
	}
	d.Figures = append(d.Figures, comparisonTable(whole, alone, comparison))
	if len(settings.SVN.Degrees) > 0 {
		d.Findings = append(d.Findings, comparison)
		d.Summary["chosenSubsystemLinks"] = g.Edges()
	}
	return nil
}

// part returns nil where there is nothing to compare.
func (p *projection) part(ctx context.Context, holdings svn.Bipartite, settings config.SVN, seed uint64) (*projection, string, error) {
	if degrees := settings.Degrees; len(degrees) > 0 {
		options := settings.Options(seed)
		options.Degrees = degrees
		network, err := svn.Validate(ctx, holdings, options)
		if err != nil {
			return nil, "", err
		}
		var names []string
		for _, degree := range degrees {
			names = append(names, strconv.Itoa(degree))
		}
		return p.project(network), fmt.Sprintf("the %s of degree %s alone", p.items, series(names)), nil
	}
	if len(p.Links) == 0 {
		return nil, "", nil
	}
	busiest := slices.MaxFunc(p.Subsystems, func(a, b svn.Subsystem) int { return a.Links - b.Links })
	if busiest.Links == len(p.Links) {
		return nil, "", nil
	}
	links := make([]svn.Link, 0, busiest.Links)
	for _, link := range p.Links {
		if p.Subsystems[link.Subsystem] == busiest {
			links = append(links, link)
		}
	}
	name := fmt.Sprintf("mainly the %s of degree %s", p.items, degreeRange(busiest.MinDegree, busiest.MaxDegree))
	return p.project(&svn.Network{Links: links}), name, nil
}

func comparisonTable(whole, part outline, caption string) result.Figure {
	row := func(name string, show func(outline) string) []string { return []string{name, show(whole), show(part)} }
	return result.Figure{
		ID: "part-and-whole", Title: "A part of the network against the whole", Caption: caption,
		Header: []string{"Measure", "Whole", "Part"},
		Rows: [][]string{
			row("Nodes with a link", func(o outline) string { return prose.Comma(o.nodes) }),
			row("Links", func(o outline) string { return prose.Comma(o.degrees / 2) }),
			row("Mean degree", func(o outline) string { return decimal(o.meanDegree(), 2) }),
			row("Mean clustering", func(o outline) string { return decimal(o.meanClustering(), 3) }),
			row("Communities, with single nodes", func(o outline) string { return prose.Comma(o.classes.All.Count) }),
			row("Single nodes", func(o outline) string { return prose.Comma(o.classes.Single.Count) }),
			row("Small communities", func(o outline) string { return prose.Comma(o.classes.Small.Count) }),
			row("Large communities", func(o outline) string { return prose.Comma(o.classes.Large.Count) }),
		},
	}
}
