package profile

import (
	"fmt"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var riskHeading = &page.Heading{Key: "risk", Title: "Risk"}

func (m *Market) risk(stock *result.Node) page.Section {
	s, ready := m.fromJob(riskHeading, "risk", market.KindIssuers)
	if !ready {
		return s
	}
	if stock.Value("defaultRisk") == nil {
		s.AsOf, s.Text = market.Undated, []string{"Not scored: the files have no statement of it."}
		return s
	}
	model := summaryOf(m.jobs["risk"])
	s.AsOf, s.Facts = stock.Date("riskDate"), factsOf(stock, riskField)
	if model.Number("labelled") > 0 {
		s.Facts = append(s.Facts, page.Fact{Field: page.Field{Key: "baseRate", Title: "Average issuer", Format: page.Share}, Value: model.Number("defaults") / model.Number("labelled")})
	}
	s.Facts = append(s.Facts, factsOf(stock, page.Field{Key: "riskDrivers", Title: "Raised most by"})...)
	if stock.Flag("riskStale") {
		age := int(stock.Number("riskAgeDays"))
		s.Text = []string{fmt.Sprintf("The score is stale: its statement was %s old on %s.", prose.Count(age, "day", "days"), s.AsOf+market.Date(age))}
	}
	if stock.Flag("riskNoHoldings") {
		s.Text = append(s.Text, "It had no holders on file at the date of its statement, so the score knows nothing of its owners.")
	}
	return s
}
