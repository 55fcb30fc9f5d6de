package layouts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// guessPrices finds a table of quotes whose header is no known one, and reports whether it has.
// A word for the close is not enough where other numbers stand beside it, as in a table of statements.
func (l *Layout) guessPrices(kind *Kind) bool {
	l.complete(append(slices.Clone(kind.Roles), RoleQuote))
	l.guessOnly(RoleDate, l.unassigned(IsDate))
	if l.Has(RoleClose, RoleAdjusted) {
		return l.Has(RoleQuote) || l.Has(RoleDate) && (l.Column(RoleClose).Trait != Ordinary || l.NumericColumns() == 0 && !l.Has(RoleSector))
	}
	if !l.Has(RoleDate) || l.fixed[RoleClose] {
		return false
	}
	l.guessQuotedStock()
	candidates := l.unassigned(isCount)
	if quote := l.Column(RoleQuote); quote.Present() {
		candidates = append(candidates, quote.Index)
	}
	const mostCandidates = 12
	closes := -1
	if len(candidates) <= mostCandidates {
		closes = findClose(l.longestSeries(), candidates)
	}
	l.byValues = closes >= 0
	return l.byValues && l.guessOnly(RoleClose, []int{closes})
}

// guessQuotedStock takes the stock from the only column of tickers whose header does not call them something else.
func (l *Layout) guessQuotedStock() {
	l.guessOnly(RoleStock, slices.DeleteFunc(l.unassigned(func(text string) bool { return isListedCode(text) && !isCurrency(text) }), func(i int) bool {
		return noStocks.In(l.Headings[i].Text) || !l.repeats(l.Column(RoleDate).Index) && len(l.Sample[0].Cell(i)) < 2
	}))
}

var noStocks = NewVocabulary(someoneElses + "market* venue mic source per period interval freq* status flag* session board* segment")

// longestSeries returns the sample's rows of the stock that has the most, the oldest first.
func (l *Layout) longestSeries() []formats.Row {
	date := l.Column(RoleDate).Index
	var days []formats.Row
	for _, group := range l.groups(l.Column(RoleStock).Index) {
		if len(group) > len(days) {
			days = slices.DeleteFunc(group, func(row formats.Row) bool { return !isDateOrStamp(row.Cell(date)) })
		}
	}
	// Of the orders of day and month that every date allows, the right one keeps the days closest together.
	var sorted []formats.Row
	shortest := market.Latest
	for order := range len(values.Readings{}) {
		day := func(row formats.Row) market.Date {
			return values.ParseDateColumn(values.FromUnix(row.Cell(date)))[order]
		}
		rows := slices.SortedStableFunc(slices.Values(days), func(a, b formats.Row) int { return cmp.Compare(day(a), day(b)) })
		if len(rows) > 0 && day(rows[0]) != market.Undated && day(rows[len(rows)-1])-day(rows[0]) < shortest {
			sorted, shortest = rows, day(rows[len(rows)-1])-day(rows[0])
		}
	}
	return sorted
}

// headsQuotes reports whether what would pass for tickers over columns of closes are the fields of one stock's quotes.
func (r *Recogniser) headsQuotes(wide *Layout, t *formats.Table) bool {
	const mostFields = 12
	if wide.Shape != ShapeDown || len(wide.Headers) != 1 || len(wide.Series) > mostFields {
		return false
	}
	l := newLayout(t.Head, slices.IndexFunc(t.Head, func(row formats.Row) bool { return row.Line == wide.Headers[0].Line }), nil)
	worded := 0
	for _, s := range wide.Series {
		if _, hinted := l.hinted(s.Index, []Role{RoleQuote, RoleVolume, RoleClose, RoleAdjusted}); hinted || l.Headings[s.Index].meanings != nil {
			worded++
		}
	}
	if !l.guessPrices(r.kindNamed(market.KindPrices)) {
		return false
	}
	closes := l.Column(RoleClose).Text
	return l.byValues || closes != strings.ToUpper(closes) && 2*worded >= len(wide.Series) || l.Has(RoleQuote) && 3*worded >= 2*len(wide.Series)
}
