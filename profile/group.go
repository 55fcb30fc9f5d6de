package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

const basisName = "name"

var (
	groupHeading     = &page.Heading{Key: "group", Title: "Group", Brief: 8, Inline: true, Columns: []page.Field{companyField, basisField, riskField, defaultedField}}
	companiesHeading = &page.Heading{Key: "companies", Title: "Companies", Brief: 20, Columns: []page.Field{
		companyField, basisField, controllerField, blocField,
		{Key: "pledgedPercent", Title: "In pledged stakes", Format: page.Percent}, riskField, defaultedField,
	}}
	groupHoldersHeading = &page.Heading{Key: "holders", Title: "Its shareholders", Brief: 10, Columns: []page.Field{holderField, basisField, kindField, defaultedField}}
)

// members returns a group's nodes of one label, the surest members first.
func (m *Market) members(group *result.Node, label result.Label) []result.Link {
	members := slices.DeleteFunc(slices.Clone(m.Links(group, result.Members)), func(link result.Link) bool { return link.To.Label != label || link.To.Company != "" })
	slices.SortStableFunc(members, func(a, b result.Link) int {
		return trueFirst(a.Text("basis") != basisName, b.Text("basis") != basisName)
	})
	return members
}

// groupOf is the section on the group of a company or a holder, with the group's other companies.
func (m *Market) groupOf(member *result.Node) page.Section {
	s, ready := m.fromJob(groupHeading, "groups", market.KindHoldings, market.KindControllers, market.KindGroups)
	if !ready {
		return s
	}
	own := m.Links(member, result.OwnGroup)
	if len(own) == 0 {
		s.Text = []string{"No other company on file is seen to share a private or corporate top with it."}
		if owners := m.Links(member, result.Owners); len(owners) == 0 {
			s.Text = []string{m.whyNotCovered("groups", owners)}
		} else if !slices.ContainsFunc(owners, hasPercent) {
			s.Text = []string{"Not known: none of its holders has a percentage."}
		}
		s.Text = append(s.Text, m.otherGroupsIn(member)...)
		return s
	}
	s.Facts = append([]page.Fact{{Field: page.Field{Key: "group", Title: "Group"}, Value: Ref(own[0].To)}}, factsOf(member, basisField)...)
	if own[0].Text("basis") == basisName {
		s.Text = []string{"Its membership is inferred from a name, and is worth checking."}
	}
	if member.Label == result.Stock {
		s.Text = append(s.Text, m.otherGroupsIn(member)...)
	}
	s.Rows = linkRows(groupHeading, slices.DeleteFunc(m.members(own[0].To, result.Stock), func(link result.Link) bool { return link.To == member }))
	return s
}

// otherGroupsIn names the groups whose members hold much of a company that is not among them. One may stand behind it all the same.
func (m *Market) otherGroupsIn(stock *result.Node) (sentences []string) {
	const largeStake = 5
	held := map[string]float64{}
	for _, owner := range m.Links(stock, result.Owners) {
		if group := owner.To.Text("group"); group != "" && group != stock.Text("group") {
			held[group] += owner.Number("percent")
		}
	}
	for _, group := range slices.Sorted(maps.Keys(held)) {
		if held[group] >= largeStake {
			sentences = append(sentences, fmt.Sprintf("Members of the group %s hold %.2f%% of it.", group, held[group]))
		}
	}
	return sentences
}

// pledgedPercent adds up a company's stakes of which any part is pledged or frozen. It is nil where the files do not say.
func (m *Market) pledgedPercent(stock *result.Node) any {
	sum, said := 0.0, false
	for _, owner := range m.Links(stock, result.Owners) {
		if said = said || owner.Value("pledged") != nil && hasPercent(owner); owner.Flag("pledged") {
			sum += owner.Number("percent")
		}
	}
	if !said {
		return nil
	}
	return sum
}

func (m *Market) group(group *result.Node) page.Page {
	members := m.members(group, result.Stock)
	slices.SortStableFunc(members, func(a, b result.Link) int { return cmp.Compare(b.To.Number("defaultRisk"), a.To.Number("defaultRisk")) })
	stocks := farEnds(members)
	m.Prefetch(stocks, result.Controller, result.Owners)

	companies, _ := m.fromJob(companiesHeading, "groups", market.KindHoldings, market.KindControllers, market.KindGroups)
	holders := companies
	holders.Heading, holders.Rows = groupHoldersHeading, linkRows(groupHoldersHeading, m.members(group, result.Shareholder))
	if len(holders.Rows) == 0 {
		holders.Text = []string{"No shareholder on file belongs to it, other than its companies."}
	}
	var chart []page.Stake
	inferred := 0
	for _, stock := range stocks {
		row := []any{Ref(stock), stock.Text("groupBasis"), nil, nil, m.pledgedPercent(stock), stock.Value("defaultRisk"), cell(stock.Values, "defaultedOn")}
		if chain := m.chain(stock); len(chain) > 0 {
			row[2], row[3] = chain[0].owner, chain[0].percent
			chart = addSteps(chart, chain)
		}
		if companies.Rows = append(companies.Rows, row); row[1] == basisName {
			inferred++
		}
	}
	if inferred > 0 {
		companies.Text = []string{fmt.Sprintf("Of its %s, %s inferred from a name, and worth checking.", prose.Count(len(stocks), "company", "companies"), prose.Count(inferred, "is", "are"))}
	}
	about := factsOf(group, page.Field{Key: "size", Title: "Companies", Format: page.Count})
	return page.Page{Ref: Ref(group), About: about, Sections: []page.Section{companies, holders, m.groupDefaults(stocks)}, Chart: chart}
}
