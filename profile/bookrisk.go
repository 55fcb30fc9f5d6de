package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/covariance"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var (
	pledgesHeading = &page.Heading{Key: "pledges", Title: "Pledged", Brief: 5, Columns: []page.Field{
		companyField, weightField, {Key: "pledgedPercent", Title: "In pledged stakes", Format: page.Percent}, {Key: "pledgedBy", Title: "Held by"},
	}}
	scoresHeading = &page.Heading{Key: "risk", Title: "Risk", Brief: 5, Columns: []page.Field{
		companyField, weightField, riskField, {Key: "riskStale", Title: "Stale"}, {Key: "riskDrivers", Title: "Raised most by"},
	}}
	bookDefaultsHeading = &page.Heading{Key: "defaults", Title: "Defaults nearby", Brief: 5, Columns: []page.Field{
		companyField, weightField, {Key: "defaulter", Title: "Defaulter"}, defaultedField, tieField,
	}}
	volatilityHeading = &page.Heading{Key: "volatility", Title: "Volatility", Brief: 5, Columns: []page.Field{
		companyField, weightField, {Key: "share", Title: "Share of the variance", Format: page.Share}, {Key: "volatility", Title: "Its own, a year", Format: page.Share},
	}}
)

func (d *digest) pledges() page.Section {
	s, ready := d.fromHoldings(pledgesHeading)
	pledgers := map[*result.Node][]string{}
	known := d.where(func(p position) (said bool) {
		for _, owner := range largestFirst(d.Links(p.Node, result.Owners), "percent", "shares") {
			if said = said || owner.Value("pledged") != nil; owner.Flag("pledged") {
				pledgers[p.Node] = append(pledgers[p.Node], owner.To.Name)
			}
		}
		return said
	})
	if !ready || !d.cover(&s, known, "no word on pledges in the files") {
		return s
	}
	pledged := d.where(func(p position) bool { return pledgers[p.Node] != nil })
	for _, p := range pledged {
		s.Rows = append(s.Rows, []any{Ref(p.Node), p.weight, d.pledgedPercent(p.Node), pledgers[p.Node]})
	}
	if sortByColumn(s.Rows, 2); len(pledged) == 0 {
		lead(&s, "No stake on file is reported as pledged or frozen.")
	} else {
		lead(&s, "Stakes in %s are pledged or frozen, in whole or in part.", part(pledged))
	}
	return s
}

// sortByColumn puts the largest number first.
func sortByColumn(rows [][]any, column int) {
	slices.SortStableFunc(rows, func(a, b []any) int {
		first, _ := a[column].(float64)
		second, _ := b[column].(float64)
		return cmp.Compare(second, first)
	})
}

func (d *digest) scores() page.Section {
	s, ready := d.fromJob(scoresHeading, "risk", market.KindIssuers)
	scored := d.having("defaultRisk")
	if !ready || !d.cover(&s, scored, "no statement in the files") {
		return s
	}
	weighted := 0.0
	s.AsOf = market.Undated
	for _, p := range scored {
		s.AsOf = max(s.AsOf, p.Date("riskDate"))
		weighted += math.Abs(p.weight) * p.Number("defaultRisk")
		s.Rows = append(s.Rows, []any{Ref(p.Node), p.weight, p.Value("defaultRisk"), p.Flag("riskStale"), p.Value("riskDrivers")})
	}
	sortByColumn(s.Rows, 2)
	if _, gross := weightOf(scored); gross > 0 {
		s.Facts = slices.Insert(s.Facts, 0, page.Fact{Field: page.Field{Key: "mean", Title: "Mean, by size", Format: riskField.Format}, Value: weighted / gross})
	}
	return s
}

func (d *digest) defaults() page.Section {
	s, ready := d.fromJob(bookDefaultsHeading, "defaults", market.KindDefaults)
	if !ready {
		return s
	}
	touched := d.where(func(p position) bool { return p.Value("defaultedOn") != nil || p.Value("exposedTo") != nil })
	var ties [][]any
	for _, p := range touched {
		if p.Value("defaultedOn") != nil {
			s.Rows = append(s.Rows, []any{Ref(p.Node), p.weight, p.Name, cell(p.Values, "defaultedOn"), "its own"})
		}
		for i, defaulter := range p.Texts("exposedTo") {
			ties = append(ties, []any{Ref(p.Node), p.weight, defaulter, p.Texts("exposedSince")[i], p.Texts("exposedTies")[i]})
		}
	}
	controls := func(row []any) bool { return strings.Contains(row[4].(string), "controls it") }
	slices.SortStableFunc(ties, func(a, b []any) int { return trueFirst(controls(a), controls(b)) })
	s.Rows = append(s.Rows, ties...)
	switch seen := d.cover(&s, d.withOwners(), noHolders+" whose defaults could be seen"); {
	case len(touched) > 0:
		lead(&s, "A default on the list touches %s.", part(touched))
	case seen:
		lead(&s, "No default on the list is a stock's own, or that of a controller, group member or holder on file.")
	default:
		lead(&s, "No stock is itself on the list of defaults.")
	}
	return s
}

// Covariance is that of the job `correlation`.
type Covariance struct {
	covariance.Model
	Stocks []string // sorted
	Absent string   // why the job's result has none
}

func (d *digest) volatility(of Covariance) page.Section {
	s, ready := d.fromJob(volatilityHeading, "correlation", market.KindPrices)
	if ready && of.Absent != "" {
		s.Text, ready = []string{"Not known: " + of.Absent + "."}, false
	}
	weights, row := make([]float64, len(of.Stocks)), map[*result.Node]int{}
	priced := d.where(func(p position) bool {
		at, found := slices.BinarySearch(of.Stocks, p.ID)
		if found {
			weights[at], row[p.Node] = p.weight, at
		}
		return found
	})
	if !ready || !d.cover(&s, priced, "no prices, or too few") {
		return s
	}
	period, frequency := summaryOf(d.jobs["correlation"]), market.Daily
	if period.Value("returnsInYear") != nil {
		frequency = market.Frequency(period.Number("returnsInYear"))
	}
	yearly := math.Sqrt(float64(frequency))
	volatility, shares := of.Risk(weights)
	for _, p := range priced {
		s.Rows = append(s.Rows, []any{Ref(p.Node), p.weight, shares[row[p.Node]], yearly * of.Volatilities[row[p.Node]]})
	}
	sortByColumn(s.Rows, 2)
	facts := []page.Fact{{Field: page.Field{Key: "volatility", Title: "A year", Format: page.Share}, Value: yearly * volatility}}
	if _, gross := weightOf(priced); gross > 0 && gross < d.gross-1e-9 {
		facts[0].Title = "A year, from the stocks covered"
		facts = append(facts, page.Fact{Field: page.Field{Key: "scaledVolatility", Title: "If the rest is like them", Format: page.Share}, Value: yearly * volatility * d.gross / gross})
	}
	s.Facts = append(facts, s.Facts...)
	lead(&s, "By the %s from %s to %s.", frequency.Returns(), period.Text("from"), period.Text("to"))
	return s
}
