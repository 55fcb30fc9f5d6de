package profile

import (
	"slices"

	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

func (m *Market) company(stock *result.Node) page.Page {
	m.Prefetch([]*result.Node{stock}, result.Owners, result.Controller, result.AsHolder, result.OwnGroup, result.Peers, result.Correlated, result.SharedHolders)
	selves := farEnds(m.Links(stock, result.AsHolder))
	m.Prefetch(selves, result.Holdings, result.Controlled, result.CoInvestors)
	owners, chain, below := largestFirst(m.Links(stock, result.Owners), "percent", "shares", "value"), m.chain(stock), m.below(stock, selves)

	sections := []page.Section{m.control(stock, owners, chain), m.owners(stock, owners), m.changes(stock, owners), m.groupOf(stock)}
	if len(below) > 0 {
		sections = append(sections, m.controls(below, nil))
	}
	if len(selves) > 0 {
		sections = append(sections, m.holdings(selves))
	}
	if slices.ContainsFunc(selves, func(self *result.Node) bool { return len(m.Links(self, result.CoInvestors)) > 0 }) {
		sections = append(sections, m.coInvestors(selves))
	}
	sections = append(sections, m.sharedHolders(stock, owners), m.peers(stock), m.correlated(stock), m.risk(stock), m.defaults(stock), m.reach(stock, selves, below))

	about := factsOf(stock, page.Field{Key: "fullName", Title: "Full name"}, page.Field{Key: "formerNames", Title: "Formerly"}, sectorField)
	about = slices.DeleteFunc(about, func(fact page.Fact) bool { return fact.Key == "fullName" && fact.Value == stock.Name })
	return page.Page{Ref: Ref(stock), About: about, Sections: sections, Chart: companyChart(stock, owners, chain, below)}
}
