package profile

import (
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var (
	sharedHoldersHeading = &page.Heading{Key: "sharedHolders", Title: "Shares holders beyond chance with", Brief: 3,
		Columns: []page.Field{companyField, {Key: "overlap", Title: "Holders", Format: page.Count}, evidenceField, mechanicalField, {Key: "shared", Title: "Such as"}}}
	coInvestorsHeading = &page.Heading{Key: "coInvestors", Title: "Invests beyond chance with", Brief: 5,
		Columns: []page.Field{holderField, {Key: "overlap", Title: "Companies", Format: page.Count}, evidenceField, mechanicalField, {Key: "shared", Title: "Such as"}}}
	peersHeading = &page.Heading{Key: "peers", Title: "Peers, the nearest first", Brief: 10, Inline: true,
		Columns: []page.Field{companyField, {Key: "correlation", Title: "Correlation beyond the market", Format: page.Decimal}, sectorField, {Key: "beyondChance", Title: "Beyond chance"}}}
	correlatedHeading = &page.Heading{Key: "correlated", Title: "Correlated with",
		Columns: []page.Field{companyField, {Key: "groupCorrelation", Title: "Without market and noise", Format: page.Decimal}, {Key: "correlation", Title: "Plain correlation", Format: page.Decimal}}}
)

// validated fills a section with links that were tested against chance. The mechanical ones come last.
func validated(s *page.Section, links []result.Link, none string) {
	links = slices.Clone(largestFirst(links, "evidence"))
	slices.SortStableFunc(links, func(a, b result.Link) int { return trueFirst(b.Flag("mechanical"), a.Flag("mechanical")) })
	switch s.Rows = linkRows(s.Heading, links); {
	case len(links) == 0:
		s.Text = []string{none}
	case links[0].Flag("mechanical"):
		s.Text = []string{"Only mechanical links, which one fund house, passive holders or nominees explain."}
	}
}

// unvalidated warns of the paper's test, whose links are no sign of anything.
func (m *Market) unvalidated(s *page.Section, job string) {
	if m.jobs[job].Summary["validated"] == false {
		s.Text = append(s.Text, "These links come from the test \"overlapping\", which passes as many by chance.")
	}
}

func (m *Market) sharedHolders(stock *result.Node, owners []result.Link) page.Section {
	s, ready := m.fromJob(sharedHoldersHeading, "stocks")
	if !ready {
		return s
	}
	none := "None. A single shared holder is never beyond chance, even a controlling one."
	if s.Source = m.filesBehind(&s, owners); len(owners) == 0 {
		none = m.whyNotCovered("stocks", owners)
	}
	validated(&s, m.Links(stock, result.SharedHolders), none)
	m.unvalidated(&s, "stocks")
	return s
}

func (m *Market) coInvestors(selves []*result.Node) page.Section {
	s, ready := m.fromJob(coInvestorsHeading, "holders", market.KindHoldings)
	if !ready {
		return s
	}
	var links []result.Link
	for _, self := range selves {
		links = append(links, m.Links(self, result.CoInvestors)...)
	}
	validated(&s, links, "Nobody holds the same companies more often than chance explains.")
	m.unvalidated(&s, "holders")
	return s
}

func (m *Market) peers(stock *result.Node) page.Section {
	s, ready := m.fromJob(peersHeading, "peers", market.KindPrices)
	if !ready {
		return s
	}
	links := slices.Clone(largestFirst(m.Links(stock, result.Peers), "rank"))
	slices.Reverse(links)
	s.Rows = linkRows(peersHeading, links)
	s.Facts = factsOf(stock, page.Field{Key: "peerGroupName", Title: "Peer group"}, page.Field{Key: "tradesLike", Title: "Trades like"}, page.Field{Key: "marketBeta", Title: "Beta", Format: page.Decimal})
	switch sure := slices.IndexFunc(links, func(link result.Link) bool { return !link.Flag("beyondChance") }); {
	case len(links) == 0:
		s.Text = []string{m.whyLeftOut(stock, "peers", "peersLeftOut")}
	case sure == 0:
		s.Text = []string{"All of these may be chance."}
	case sure > 0:
		s.Text = []string{"The peers from " + links[sure].To.Name + " on may be chance."}
	}
	return s
}

func (m *Market) correlated(stock *result.Node) page.Section {
	s, ready := m.fromJob(correlatedHeading, "correlation", market.KindPrices, market.KindCorrelations)
	if !ready {
		return s
	}
	s.Rows = linkRows(correlatedHeading, largestFirst(m.Links(stock, result.Correlated), "groupCorrelation", "correlation"))
	summary := summaryOf(m.jobs["correlation"])
	readyMade := summary.Value("readyMadePairs") != nil
	switch {
	case len(s.Rows) > 0 && summary.Number("storedLinks") < summary.Number("links"):
		s.Text = []string{prose.Count(len(s.Rows), "stock", "stocks") + " or more: the network is so large that only each stock's strongest links are kept."}
	case len(s.Rows) > 0 && readyMade:
		s.Text = []string{prose.Count(len(s.Rows), "stock", "stocks") + ", by the loaded correlations."}
	case readyMade:
		s.Text = []string{"None in the loaded correlations."}
	case len(s.Rows) > 0:
		s.Text = []string{prose.Count(len(s.Rows), "stock", "stocks") + ", once the market is taken out."}
	case stock.Value("modeBeta") != nil:
		s.Text = []string{"None: once the market is taken out, no stock moves with it enough for a link."}
	case summary.Flag("noMarket") && stock.Text("correlationLeftOut") == "": // no stock has a modeBeta then
		s.Text = []string{"Either it has no prices, or no stock moves with it enough for a link."}
	default:
		s.Text = []string{m.whyLeftOut(stock, "correlation", "correlationLeftOut")}
	}
	return s
}

// whyLeftOut gives the reason that a job on prices has left on a stock.
func (m *Market) whyLeftOut(stock *result.Node, job, property string) string {
	switch reason := stock.Text(property); {
	case reason != "" && reason == stock.Text("correlationLeftOut"): // its prices could not be used
		return "Not known: " + reason + "."
	case reason != "":
		return "None: " + reason + "."
	case m.jobs[job].Stale:
		return "Not known: it had no prices when this was computed."
	}
	return "Not known: the files have no prices for it."
}
