package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
)

// Holdings are merged one date at a time. Rows of 13F filings that were amended go first (filings.go),
// then those that a replace or a later announcement has overtaken (reports.go). What is left for one
// holder and stock is added up into one holding (combine.go).

// claim is one row's statement of a holding.
type claim struct {
	place
	amounts
	stock, holder   int32 // positions in the census
	class           shareClass
	announced       market.Date
	pledge          market.Pledge
	kind            string        // of the holder, as the row words it
	portfolio       bool          // it is from a holder's list of stocks, and not from a stock's list of holders
	filed           bool          // that list is a 13F filing
	asStock, asName *spelling     // how the row writes the stock and the holder
	fate            *market.Cause // why it is not used as it stands, or nil
}

// holdingsPage has a page's columns at hand.
type holdingsPage struct {
	page
	shares, percent, value, class, announced, portfolio, pledged, kind *market.Column
}

// holdingsMerge is the work of merging holdings.
type holdingsMerge struct {
	*merger
	pages           []holdingsPage
	stocks, holders *census
	classes         map[string]shareClass
	kinds           map[string]market.HolderKind // by the files' words
	stated          map[int32]naming             // the kinds of holders
	date            market.Date                  // being merged
	rows            []market.Holding
	empty           market.EmptyReports
	portfolios      map[int32][]place // of that date: see [holdingsMerge.findPortfolios]
}

// rowKey is a row's place in the order of stocks and holders.
type rowKey struct {
	pair      uint64 // the stock's position in the upper half, and the holder's in the lower
	page, row int32
}

func (m *merger) mergeHoldings(pages []page) {
	h := &holdingsMerge{merger: m, stocks: newCensus(pages, stocksOf), holders: newCensus(pages, holdersOf), classes: map[string]shareClass{}}
	h.kinds, h.stated = map[string]market.HolderKind{}, map[int32]naming{}
	rows := 0
	for _, p := range pages {
		rows += p.Len()
		h.pages = append(h.pages, holdingsPage{p, p.Column(market.ColumnShares), p.Column(market.ColumnPercent), p.Column(market.ColumnValue),
			p.Column(market.ColumnClass), p.Column(market.ColumnAnnounced), p.Column(market.ColumnPortfolio), p.Column(market.ColumnPledged), p.Column(market.ColumnHolderKind)})
	}
	h.rows, m.reports = make([]market.Holding, 0, rows), map[market.Date]reportCount{}
	first := 0
	for ofDate := range runs(pages, func(p page) market.Date { return p.period }) {
		h.mergeDate(first, ofDate)
		first += len(ofDate)
	}

	var stockAt, holderAt []int32
	m.stocks, stockAt = h.stocks.finish()
	m.holders, holderAt = h.holders.finish()
	for holder, kind := range h.stated { // a holder has no full name, and its kind is chosen among periods as one would be
		m.holders[holderAt[holder]].FullName = kind
	}
	merged := market.Holdings{Rows: h.rows, Empty: h.empty, Stocks: make([]string, len(m.stocks)), Holders: make([]market.Holder, len(m.holders))}
	for i := range h.rows {
		h.rows[i].Stock, h.rows[i].Holder = stockAt[h.rows[i].Stock], holderAt[h.rows[i].Holder]
	}
	for i, e := range m.stocks {
		merged.Stocks[i] = e.ID
	}
	for i, e := range m.holders {
		merged.Holders[i].ID = e.ID
	}
	m.data.Holdings = merged
}

// mergeDate merges the pages of one date, which start at a position among all.
func (h *holdingsMerge) mergeDate(first int, pages []page) {
	h.date = pages[0].period
	filings := judgeFilings(pages)
	h.mendFilings(filings, first)
	h.findPortfolios(first, pages)
	empty := filings.emptyReports()
	h.empty = append(h.empty, empty...)
	var keys []rowKey
	for i, p := range pages {
		stocks, holders := h.stocks.positions[first+i], h.holders.positions[first+i]
		keys = slices.Grow(keys, p.Len())
		for row := range p.Len() {
			if why := filings.against(i, &h.pages[first+i], row); why != nil {
				h.count(place{p.source, p.Line[row]}, *why)
			} else {
				keys = append(keys, rowKey{uint64(stocks[p.Stock[row]])<<32 | uint64(holders[p.Holder[row]]), int32(first + i), int32(row)})
			}
		}
	}
	h.sortByPair(keys)

	start := len(h.rows)
	var claims []claim
	for ofStock := range runs(keys, func(k rowKey) uint64 { return k.pair >> 32 }) {
		claims = claims[:0]
		for _, k := range ofStock {
			claims = append(claims, h.claimOf(k))
		}
		for ofHolder := range runs(h.standing(claims, filings), func(c claim) int32 { return c.holder }) {
			h.addHolding(ofHolder)
		}
	}
	if count := countReports(h.rows[start:]) + len(empty); count > 0 {
		accepts := func(p page) bool { return p.source.AcceptSmall || p.source.Migration.wasCurrent(p.period) }
		h.reports[h.date] = reportCount{Count: count, Accepted: slices.ContainsFunc(pages, accepts), Funds: !slices.ContainsFunc(pages, func(p page) bool {
			return p.source.Migration != nil || p.Column(market.ColumnPortfolio) == nil
		})}
	}
}

// sortByPair is stable. Counting takes time for every holder of all dates, which a small date does not repay.
func (h *holdingsMerge) sortByPair(keys []rowKey) {
	stocks, holders := len(h.stocks.entries), len(h.holders.entries)
	if 64*len(keys) < stocks+holders {
		slices.SortStableFunc(keys, func(a, b rowKey) int { return cmp.Compare(a.pair, b.pair) })
		return
	}
	spare := make([]rowKey, len(keys))
	lists.CountingSort(spare, keys, holders, func(k *rowKey) int32 { return int32(k.pair) })
	lists.CountingSort(keys, spare, stocks, func(k *rowKey) int32 { return int32(k.pair >> 32) })
}

func (h *holdingsMerge) claimOf(k rowKey) claim {
	p, row := &h.pages[k.page], int(k.row)
	number := func(column *market.Column) float64 {
		if column == nil {
			return math.NaN()
		}
		return column.Floats[row]
	}
	c := claim{
		place: place{p.source, p.Line[row]}, amounts: amounts{number(p.shares), number(p.percent), number(p.value)},
		stock: int32(k.pair >> 32), holder: int32(k.pair), portfolio: p.isPortfolio(row), filed: p.isFiled(row),
		asStock: h.stocks.spelling(int(k.page), p.Stock[row]), asName: h.holders.spelling(int(k.page), p.Holder[row]),
	}
	if pledged := number(p.pledged); pledged > 0 {
		c.pledge = market.Pledged
	} else if pledged == 0 {
		c.pledge = market.NotPledged
	}
	if p.kind != nil {
		c.kind = p.kind.Texts[row]
	}
	if p.announced != nil {
		c.announced = p.announced.Dates[row]
	}
	if p.class != nil {
		text := p.class.Texts[row]
		var known bool
		if c.class, known = h.classes[text]; !known {
			c.class = classNamed(text)
			h.classes[text] = c.class
		}
	}
	return c
}

func (p *holdingsPage) isPortfolio(row int) bool {
	return p.Filing != nil || p.portfolio != nil && p.portfolio.Bools[row]
}

// isFiled reports whether a row is of Form 13F. Schema 1 had no other portfolios.
func (p *holdingsPage) isFiled(row int) bool {
	return p.Filing != nil || p.source.Migration != nil && p.isPortfolio(row)
}

// addHolding makes one holding of the claims for one holder and stock.
func (h *holdingsMerge) addHolding(claims []claim) {
	c := &claims[0]
	row := market.Holding{Stock: c.stock, Holder: c.holder, Date: h.date, Portfolio: c.portfolio, Source: c.source.ID}
	total := c.amounts
	if len(claims) > 1 {
		total, row.Source, row.Portfolio = h.combine(claims)
	}
	row.Shares, row.Percent, row.Value = total.shares, total.percent, total.value
	row.Pledge = h.pledgeOf(claims)
	h.noteKinds(claims)
	h.rows = append(h.rows, row)
	h.stocks.entries[c.stock].Rows++
	h.holders.entries[c.holder].Rows++
	h.voteOnce(claims, func(c *claim) *spelling { return c.asStock })
	h.voteOnce(claims, func(c *claim) *spelling { return c.asName })
}

// voteOnce gives each spelling one vote for the holding, so that loading a row twice does not change a name.
func (h *holdingsMerge) voteOnce(claims []claim, spellingOf func(*claim) *spelling) {
	if len(claims) == 1 {
		spellingOf(&claims[0]).vote(h.date)
		return
	}
	voted, inFile := make([]market.Spelling, 0, 4), claims[len(claims)-1].source.Migration == nil
	for i := range claims {
		if s := spellingOf(&claims[i]); !slices.Contains(voted, *s.Spelling) && (claims[i].source.Migration == nil || !inFile) {
			voted = append(voted, *s.Spelling)
			s.vote(h.date)
		}
	}
}

// countReports counts the stocks that have a list of holders, and the managers that have a portfolio.
func countReports(rows []market.Holding) int {
	stocks, managers := map[int32]bool{}, map[int32]bool{}
	for _, row := range rows {
		if row.Portfolio {
			managers[row.Holder] = true
		} else {
			stocks[row.Stock] = true
		}
	}
	return len(stocks) + len(managers)
}
