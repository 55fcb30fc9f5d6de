package profile

import (
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var (
	ownersHeading = &page.Heading{Key: "owners", Title: "Owners", Brief: 10,
		Columns: []page.Field{holderField, percentField, sharesField, valueField, kindField, passiveField, pledgedField, reportedField, changeField}}
	holdingsHeading = &page.Heading{Key: "holdings", Title: "Holdings", Brief: 10,
		Columns: []page.Field{companyField, percentField, sharesField, valueField, pledgedField, reportedField, changeField}}
	changesHeading = &page.Heading{Key: "changes", Title: "Changes", Brief: 3, Inline: true, Columns: []page.Field{{Key: "holder", Title: "Former holder"}, changeField}}
)

func (m *Market) owners(stock *result.Node, owners []result.Link) page.Section {
	s := page.Section{Heading: ownersHeading, Rows: linkRows(ownersHeading, owners)}
	s.AsOf, s.Source = m.reported(owners)
	if len(owners) == 0 {
		s.Text = []string{m.whyNoHoldings("The newest holdings list none of its holders.")}
	}
	for i, owner := range owners {
		s.Rows[i][len(s.Columns)-1] = m.changeOf(stock, owner.To)
	}
	keepOlderDates(&s)
	return s
}

func hasPercent(stake result.Link) bool { return stake.Value("percent") != nil }

func (m *Market) whyNoHoldings(otherwise string) string {
	if m.filesOfKind[market.KindHoldings] == "" {
		return "No holdings are loaded."
	}
	return otherwise
}

// changeOf says how a stake has changed. A stale result is of other dates than the stake, so it says nothing.
func (m *Market) changeOf(stock, holder *result.Node) any {
	if at := slices.Index(stock.Texts("changedOwners"), holder.Name); at >= 0 && !m.jobs["change"].Stale {
		return stock.Texts("ownerChanges")[at]
	}
	return nil
}

// changes has what the table of owners cannot show: control, and those who are no longer in it.
func (m *Market) changes(stock *result.Node, owners []result.Link) page.Section {
	s, ready := m.fromJob(changesHeading, "change", comparedHoldings)
	if !ready {
		return s
	}
	since, names, changes := cell(stock.Values, "changedSince"), stock.Texts("changedOwners"), stock.Texts("ownerChanges")
	switch {
	case stock.Text("laterCode") != "":
		s.Text = []string{fmt.Sprintf("Its holders go on under the code %s, so it seems to have changed its code.", stock.Text("laterCode"))}
	case since == nil:
		s.Text = []string{"Not known: it has no two reports to compare."}
	case len(names) == 0:
		s.Text = []string{fmt.Sprintf("No stake on file has changed since %s.", since)}
	default:
		s.Text = []string{fmt.Sprintf("%s of a stake, a pledge or a holder's name since %s.", prose.Count(int(stock.Number("ownerChangeCount")), "change", "changes"), since)}
		if int(stock.Number("ownerChangeCount")) > len(names) {
			s.Text = append(s.Text, fmt.Sprintf("The %d largest changes are shown.", len(names)))
		}
	}
	if control := stock.Text("controlChange"); control != "" {
		s.Text = append([]string{control}, s.Text...)
	}
	for i, name := range names {
		if s.Stale || !slices.ContainsFunc(owners, func(owner result.Link) bool { return owner.To.Name == name }) {
			s.Rows = append(s.Rows, []any{name, changes[i]})
		}
	}
	return s
}

// holdings lists the stakes of a holder, which may be on file under several names.
func (m *Market) holdings(selves []*result.Node) page.Section {
	s := page.Section{Heading: holdingsHeading}
	var all []result.Link
	for _, self := range selves {
		stakes := largestFirst(m.Links(self, result.Holdings), "percent", "value", "shares")
		for i, row := range linkRows(holdingsHeading, stakes) {
			row[len(row)-1] = m.changeOf(stakes[i].To, self)
			s.Rows = append(s.Rows, row)
		}
		all = append(all, stakes...)
	}
	if s.AsOf, s.Source = m.reported(all); len(all) == 0 {
		s.Text = []string{m.whyNoHoldings("The newest holdings list no stake in its own name.")}
	}
	keepOlderDates(&s)
	return s
}

// keepOlderDates blanks the date of each stake that is as new as its section.
func keepOlderDates(s *page.Section) {
	column, newest := slices.Index(s.Columns, reportedField), s.AsOf.String()
	for _, row := range s.Rows {
		if row[column] == newest {
			row[column] = nil
		}
	}
}
