package control

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/result"
)

const (
	tableRows = 15
	examples  = 3
	blocWidth = 5 // percentage points to a bar
)

// A census counts the stocks by what was decided about them.
type census struct {
	tiers           [control.Majority + 1]int
	ends            [control.TopInLoop + 1]int
	blocs           [100 / blocWidth]float64
	tied, unsettled int
	viaCompany      []int32 // stocks whose controller is a stock
	groupSize       []int32 // by ultimate controller
}

func (s *Structure) census() *census {
	c := &census{groupSize: make([]int32, len(s.Decisions))}
	for stock, d := range s.Decisions[:len(s.snapshot.Stocks)] {
		c.tiers[d.Tier]++
		c.ends[d.End]++
		if d.Tier != control.Unknown {
			c.blocs[min(int(d.Percent/blocWidth), len(c.blocs)-1)]++
		}
		switch {
		case d.Tied:
			c.tied++
		case d.Unsettled:
			c.unsettled++
		case d.Controller != control.None:
			c.groupSize[d.Ultimate]++
			if s.isStock(d.Controller) {
				c.viaCompany = append(c.viaCompany, int32(stock))
			}
		}
	}
	return c
}

func (s *Structure) describe(r *result.Result, dominant float64) {
	c := s.census()
	groups := c.largestGroups()
	r.Summary = map[string]any{
		"stocks": len(s.snapshot.Stocks), "links": len(r.Links.Sources),
		"majority": c.tiers[control.Majority], "dominant": c.tiers[control.Dominant], "dispersed": c.tiers[control.Dispersed],
		"withoutPercentages": c.tiers[control.Unknown], "tied": c.tied, "unsettled": c.unsettled,
		"controlledByCompanies": len(c.viaCompany), "underLoops": c.ends[control.TopInLoop],
		"indirectStakes": s.register.Indirect, "scaledCompanies": len(s.register.Scaled),
	}
	r.Findings = s.findings(c, groups, dominant)
	r.Figures = []result.Figure{c.blocChart(dominant)}
	if len(groups) > 0 {
		r.Figures = append(r.Figures, s.groupTable(c, groups))
	}
	if len(c.viaCompany) > 0 {
		r.Figures = append(r.Figures, s.chainTable(c.viaCompany, r.Tables[0].Column("controlChain").TextLists))
	}
}

func (c *census) largestGroups() []int32 {
	var groups []int32
	for node, size := range c.groupSize {
		if size > 1 {
			groups = append(groups, int32(node))
		}
	}
	slices.SortFunc(groups, func(a, b int32) int { return int(cmp.Or(c.groupSize[b]-c.groupSize[a], a-b)) })
	return groups[:min(len(groups), tableRows)]
}

func (s *Structure) findings(c *census, groups []int32, dominant float64) []string {
	findings := []string{fmt.Sprintf("Of %s companies, %s have a majority owner, %s a dominant one with %g%% or more, and %s are dispersed.",
		prose.Comma(len(s.snapshot.Stocks)), prose.Comma(c.tiers[control.Majority]), prose.Comma(c.tiers[control.Dominant]), dominant, prose.Comma(c.tiers[control.Dispersed]))}
	if len(groups) > 0 {
		findings = append(findings, fmt.Sprintf("The largest group is that of %s, with %s companies.",
			s.Party(groups[0]).Name, prose.Comma(int(c.groupSize[groups[0]]))))
	}
	for _, note := range []struct {
		count int
		text  string
	}{
		{len(c.viaCompany), "Companies controlled by another company whose own holders are loaded: %s."},
		{c.ends[control.TopUnowned], "Chains of control that stop at a holder whose own owners are not loaded, and so may go higher: %s."},
		{c.ends[control.TopInLoop], "Companies in or under a loop of companies that control each other: %s."},
		{c.tied, "Companies counted as dispersed because their two largest blocs are equal: %s."},
		{c.unsettled, "Companies counted as dispersed because cross-holdings leave their control undecidable: %s."},
		{c.tiers[control.Unknown], "Companies with no verdict, as no holder but a nominee has a percentage: %s."},
		{s.register.Indirect, "Stakes that a chain explains, which were taken as indirect and not counted twice: %s."},
	} {
		if note.count > 0 {
			findings = append(findings, fmt.Sprintf(note.text, prose.Comma(note.count)))
		}
	}
	if scaled := s.register.Scaled; len(scaled) > 0 {
		findings = append(findings, fmt.Sprintf("Companies whose stakes total over 100%% with no chain to explain it, and were scaled down: %s, such as %s.",
			prose.Comma(len(scaled)), s.names(scaled[:min(len(scaled), examples)], ", ")))
	}
	return findings
}

func (c *census) blocChart(dominant float64) result.Figure {
	bars := result.Series{Name: "companies", Style: result.Bars, Y: c.blocs[:]}
	for i := range c.blocs {
		bars.X = append(bars.X, blocWidth*(float64(i)+0.5))
	}
	return result.Figure{
		ID: "largest-blocs", Title: "How firmly companies are held",
		Caption: "A bloc is a holder's own stake plus those of the companies that it controls. Each company counts once, by its controller's bloc or else its largest.",
		X:       result.Axis{Label: "bloc, percent"}, Y: result.Axis{Label: "companies"},
		Series: []result.Series{bars}, Marks: []result.Mark{{Label: "dominant", At: dominant}, {Label: "majority", At: 50}},
	}
}

func (s *Structure) groupTable(c *census, groups []int32) result.Figure {
	members := make([][]int32, len(groups))
	for stock, d := range s.Decisions[:len(s.snapshot.Stocks)] {
		if i := slices.Index(groups, d.Ultimate); i >= 0 && len(members[i]) < examples {
			members[i] = append(members[i], int32(stock))
		}
	}
	figure := result.Figure{
		ID: "largest-groups", Title: "The largest groups", Caption: "Ultimate controllers, by the number of companies under them.",
		Header: []string{"ultimate controller", "companies", "chain ends", "for example"},
	}
	for i, top := range groups {
		figure.Rows = append(figure.Rows, []string{
			s.Party(top).Name, prose.Comma(int(c.groupSize[top])), s.Decisions[members[i][0]].End.String(), s.names(members[i], ", "),
		})
	}
	return figure
}

func (s *Structure) chainTable(stocks []int32, above [][]string) result.Figure {
	var byLength [longestChain + 1][]int32
	for _, stock := range stocks {
		if same := &byLength[len(above[stock])]; len(*same) < tableRows {
			*same = append(*same, stock)
		}
	}
	slices.Reverse(byLength[:])
	longest := slices.Concat(byLength[:]...)
	figure := result.Figure{
		ID: "longest-chains", Title: "The longest chains of control",
		Caption: "Each party is controlled by the next. The stake is the product of the blocs along the chain: what control costs its ultimate holder.",
		Header:  []string{"company", "chain of control", "stake along the chain, %"},
	}
	for _, stock := range longest[:min(len(longest), tableRows)] {
		chain, stake := s.Chain(stock), s.Decisions[stock].Percent
		for _, node := range chain[:len(chain)-1] {
			stake *= s.Decisions[node].Percent / 100
		}
		figure.Rows = append(figure.Rows, []string{s.Party(stock).Name, s.names(chain, " ← "), strconv.FormatFloat(stake, 'f', 2, 64)})
	}
	return figure
}

func (s *Structure) names(nodes []int32, separator string) string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = s.Party(node).Name
	}
	return strings.Join(names, separator)
}
