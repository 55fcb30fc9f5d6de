package profile

import (
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var holderFacts = []page.Field{kindField, {Key: "family", Title: "House"}, passiveField, defaultedField}

// holder leaves out the sections that cannot apply, since nine in ten holders have one small stake and nothing else.
func (m *Market) holder(holder *result.Node) page.Page {
	self := []*result.Node{holder}
	m.Prefetch(self, result.Holdings, result.Controlled, result.OwnGroup, result.CoInvestors)
	below, stakes := m.below(holder, self), m.Links(holder, result.Holdings)
	controls, holdings := m.controls(below, stakes), m.holdings(self)
	if holder.Text("kind") == string(market.HolderPerson) && holder.ID == market.HolderID(holder.Name) && max(len(stakes), len(below)) > 1 {
		holdings.Text = append(holdings.Text, "The files tell people apart by name alone, so these may be namesakes.")
	}
	if holder.Flag("nominee") {
		holdings.Text = append(holdings.Text, "It is a nominee: it holds these shares for others, who are not on file.")
	}
	sections := []page.Section{controls, holdings}
	grouped := len(m.Links(holder, result.OwnGroup)) > 0
	if grouped {
		sections = append(sections, m.groupOf(holder))
	}
	if len(stakes) > 1 {
		sections = append(sections, m.coInvestors(self))
	}
	if (len(below) > 0 || grouped || holder.Value("defaultedOn") != nil) && !isGovernment(holder, "") {
		sections = append(sections, m.reach(holder, self, below))
	}
	return page.Page{Ref: Ref(holder), About: factsOf(holder, holderFacts...), Sections: sections, Chart: chartBelow(nil, Ref(holder), below, mostBelow)}
}
