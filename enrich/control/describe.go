package control

import (
	"fmt"
	"math"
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
	tiers           [control.Declared + 1]int
	ends            [control.TopDeclared + 1]int
	blocs           [100 / blocWidth]float64
	tied, unsettled int
	viaCompany      []int32 // stocks whose controller is a stock
	overtaken       []int32
}

func (s *Structure) census() *census {
	c := &census{}
	for stock, d := range s.Decisions[:len(s.snapshot.Stocks)] {
		c.tiers[d.Tier]++
		c.ends[d.End]++
		if declared := s.declarations[int32(stock)]; declared != nil && declared.Overtaken != "" {
			c.overtaken = append(c.overtaken, int32(stock))
		}
		if d.Percent > 0 {
			c.blocs[barOf(d.Percent)]++
		}
		switch {
		case d.Tied:
			c.tied++
		case d.Unsettled:
			c.unsettled++
		case d.Controller != control.None:
			if s.isStock(d.Controller) {
				c.viaCompany = append(c.viaCompany, int32(stock))
			}
		}
	}
	return c
}

func (s *Structure) describe(r *result.Result) {
	c := s.census()
	r.Summary = map[string]any{
		"stocks": len(s.snapshot.Stocks), "links": len(r.Links.Sources),
		"majority": c.tiers[control.Majority], "dominant": c.tiers[control.Dominant], "dispersed": c.tiers[control.Dispersed],
		"withoutPercentages": c.tiers[control.Unknown], "tied": c.tied, "unsettled": c.unsettled,
		"controlledByCompanies": len(c.viaCompany), "underLoops": c.ends[control.TopInLoop],
		"indirectStakes": s.register.Indirect, "scaledCompanies": len(s.register.Overfull),
		"declared": c.tiers[control.Declared], "probable": c.tiers[control.Probable], "overtaken": len(c.overtaken),
	}
	r.Findings = s.findings(c)
	r.Figures = []result.Figure{c.blocChart(s.settings.Dominant)}
	if len(c.viaCompany) > 0 {
		r.Figures = append(r.Figures, s.chainTable(c.viaCompany, r.Tables[0].Column("controlChain").TextLists))
	}
}

func (s *Structure) findings(c *census) []string {
	var declared string
	if n := c.tiers[control.Declared]; n > 0 {
		declared = prose.Count(n, "has declared who controls it, ", "have declared who controls them, ")
	}
	findings := []string{fmt.Sprintf("Of %s, %s%s a majority owner, %s a dominant one with %g%% or more, and %s a probable one. In %s no holder is seen to control.",
		prose.Count(len(s.snapshot.Stocks), "company", "companies"), declared, prose.Count(c.tiers[control.Majority], "has", "have"), prose.Comma(c.tiers[control.Dominant]), s.settings.Dominant,
		prose.Comma(c.tiers[control.Probable]), prose.Comma(c.tiers[control.Dispersed]))}
	for _, note := range []struct {
		count int
		text  string
	}{
		{len(c.viaCompany), "Companies controlled by another company whose own holders are loaded: %s."},
		{c.ends[control.TopUnowned], "Chains of control that stop at a holder whose own owners are not loaded, and so may go higher: %s."},
		{c.ends[control.TopInLoop], "Companies in or under a loop of companies that control each other: %s."},
		{s.unheld, "Declarations that are not used, as no holders of their companies are loaded: %s."},
		{c.tied, "Companies counted as dispersed because their two largest blocs are equal: %s."},
		{c.unsettled, "Companies counted as dispersed because cross-holdings leave their control undecidable: %s."},
		{c.tiers[control.Unknown], "Companies with no verdict, as no holder but a nominee has a percentage: %s."},
		{s.register.Indirect, "Stakes that a chain explains, which were taken as indirect and not counted twice: %s."},
	} {
		if note.count > 0 {
			findings = append(findings, fmt.Sprintf(note.text, prose.Comma(note.count)))
		}
	}
	for _, note := range []struct {
		stocks []int32
		text   string
	}{
		{c.overtaken, "Declared controllers that the holdings have overtaken: %s, such as that of %s."},
		{s.register.Overfull, "Companies whose stakes on file total over 100%%, with no chain to explain it: %s, such as %s."},
	} {
		if n := len(note.stocks); n > 0 {
			findings = append(findings, fmt.Sprintf(note.text, prose.Comma(n), s.names(note.stocks[:min(n, examples)], ", ")))
		}
	}
	return findings
}

// barOf returns the bar that counts a bloc. A bar starts at its lower edge, as a dominant stake does,
// but exactly half is no majority and so belongs to the bar before.
func barOf(percent float64) int {
	const noise = 1e-9 // of adding stakes
	if math.Abs(percent-50) <= noise {
		return 50/blocWidth - 1
	}
	return min(int((percent+noise)/blocWidth), 100/blocWidth-1)
}

func (c *census) blocChart(dominant float64) result.Figure {
	bars := result.Series{Name: "companies", Style: result.Bars, Y: c.blocs[:]}
	for i := range c.blocs {
		bars.X = append(bars.X, blocWidth*(float64(i)+0.5))
	}
	return result.Figure{
		ID: "largest-blocs", Title: "How firmly companies are held",
		Caption: "A bloc is a holder's own stake plus those of its allies and of the companies that it controls. Each company counts once, by its controller's bloc or else its largest. Exactly 50% is no majority, and counts to the left of that line.",
		X:       result.Axis{Label: "bloc, percent"}, Y: result.Axis{Label: "companies"},
		Series: []result.Series{bars}, Marks: []result.Mark{{Label: "dominant", At: dominant}, {Label: "majority", At: 50}},
	}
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
		Header:  []string{"company", "chain of control", "weakest link", "stake along the chain, %"},
	}
	for _, stock := range longest[:min(len(longest), tableRows)] {
		chain, stake := s.Chain(stock), s.Decisions[stock].Percent
		for _, node := range chain[:len(chain)-1] {
			stake *= s.Decisions[node].Percent / 100
		}
		row := []string{s.Party(stock).Name, s.names(chain, " ← "), s.weakestLink(stock).String(), ""}
		if stake > 0 && s.Decisions[stock].End != control.TopDeclared { // a declaration gives no stakes
			row[3] = strconv.FormatFloat(stake, 'f', 2, 64)
		}
		figure.Rows = append(figure.Rows, row)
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
