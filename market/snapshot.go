package market

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// SnapshotRules are the settings that shape a snapshot.
type SnapshotRules struct {
	MaxAge   int      // days for which a report counts
	Nominees []string // parts of the names of custodians and clearing houses
	// Kinds, Families and Passive are the user's own patterns, each as PATTERN=VALUE. See [Patterns].
	Kinds, Families, Passive []string
}

// Snapshot is who holds what at one date: each stock's latest report up to it, or in 13F each
// manager's, with aliases and company names resolved.
type Snapshot struct {
	AsOf    Date
	Holders []Holder  // those with a holding, by ID
	Stocks  Companies // those with a holder
	Rows    []Holding // by stock, then holder, with each pair once; Date is the report's
	// Self gives, for each holder, the position in Stocks of the company that it is, or -1.
	Self []int32
	// ActsAs has every such pair, also for companies that have no holder.
	ActsAs []ActsAs
}

// Counts returns the snapshot's entries of [Inventory.Counts].
func (s *Snapshot) Counts() map[string]int {
	return map[string]int{"shareholders": len(s.Holders), "stocks": len(s.Stocks), "holdings": len(s.Rows)}
}

// ActsAs says that a company and a shareholder are one.
type ActsAs struct{ Stock, Holder string }

// Dates returns the dates that have rows, in ascending order.
func (h *Holdings) Dates() []Date {
	var dates []Date
	for rows := h.Rows; len(rows) > 0; rows = rows[firstFrom(rows, rows[0].Date+1):] {
		dates = append(dates, rows[0].Date)
	}
	return dates
}

// Between returns the rows dated from first to last, inclusive.
func (h *Holdings) Between(first, last Date) []Holding {
	rows := h.Rows[firstFrom(h.Rows, first):]
	return rows[:firstFrom(rows, last+1)]
}

func firstFrom(rows []Holding, date Date) int {
	i, _ := slices.BinarySearchFunc(rows, date, func(row Holding, date Date) int { return int(row.Date - date) })
	return i
}

// Oldest returns the date of the oldest report that a snapshot may use.
func (r SnapshotRules) Oldest(asOf Date) Date { return max(Undated, asOf-Date(r.MaxAge)) }

// Snapshot builds the snapshot at a date.
func (d *Dataset) Snapshot(asOf Date, rules SnapshotRules) *Snapshot {
	resolver, aliases := d.Companies.Resolver(), aliasTargets(d.Aliases)
	holders := newNumbering(len(d.Holdings.Holders), func(i int32) Holder {
		holder := d.Holdings.Holders[i]
		if target, ok := aliases[holder.ID]; ok {
			return d.Holdings.known(target)
		}
		return holder
	}, func(holder Holder) string { return holder.ID })
	stocks := newNumbering(len(d.Holdings.Stocks), func(i int32) Company {
		return d.Companies.Get(resolver.Resolve(d.Holdings.Stocks[i]))
	}, func(company Company) string { return company.ID })

	rows := d.Holdings.latestReports(d.Holdings.Between(rules.Oldest(asOf), asOf), asOf, resolver)
	for _, row := range rows {
		holders.use(row.Holder)
		stocks.use(row.Stock)
	}
	s := &Snapshot{AsOf: asOf, Holders: holders.number(), Stocks: stocks.number()}
	for i := range rows {
		rows[i].Holder, rows[i].Stock = holders.position[rows[i].Holder], stocks.position[rows[i].Stock]
	}
	s.Rows = onePerPair(rows, len(s.Holders), len(s.Stocks))
	s.joinCompanies(d.Companies, resolver, aliases)
	rules.Classifier().ClassifyAll(s.Holders, nil)
	return s
}

// known returns the holder as the holdings name it, where they have it.
func (h *Holdings) known(holder Holder) Holder {
	if i, found := findHolder(h.Holders, holder.ID); found {
		return h.Holders[i]
	}
	return holder
}

func findHolder(holders []Holder, id string) (int, bool) {
	return sort.Find(len(holders), func(i int) int { return strings.Compare(id, holders[i].ID) })
}

// latestReports copies the rows of each stock's and each manager's latest report. A company
// listed under both its code and its name at one date has one report, the former.
func (h *Holdings) latestReports(rows []Holding, asOf Date, resolver Resolver) []Holding {
	byStock, byHolder := make([]Date, len(h.Stocks)), make([]Date, len(h.Holders))
	listed := make([]bool, len(h.Stocks))
	for _, row := range rows {
		if row.Portfolio {
			byHolder[row.Holder] = row.Date
		} else {
			byStock[row.Stock], listed[row.Stock] = row.Date, true
		}
	}
	h.Empty.advance(byHolder, h.Holders, asOf)
	chosen := make(map[string]int, len(h.Stocks))
	for stock, id := range h.Stocks {
		if !listed[stock] {
			continue
		}
		code := resolver.Resolve(id)
		if rival, ok := chosen[code]; ok {
			if byStock[stock] < byStock[rival] || (byStock[stock] == byStock[rival] && id != code) {
				listed[stock] = false
				continue
			}
			listed[rival] = false
		}
		chosen[code] = stock
	}
	latest := make([]Holding, 0, len(rows))
	for _, row := range rows {
		if row.Portfolio && row.Date == byHolder[row.Holder] || !row.Portfolio && listed[row.Stock] && row.Date == byStock[row.Stock] {
			latest = append(latest, row)
		}
	}
	return latest
}

// onePerPair sorts by stock and holder, and adds up the rows that aliases have brought together.
// Rows from different reports describe the same shares, so of those the newest is kept.
func onePerPair(rows []Holding, holders, stocks int) []Holding {
	if !slices.IsSortedFunc(rows, func(a, b Holding) int { return int(cmp.Or(a.Stock-b.Stock, a.Holder-b.Holder)) }) {
		spare := make([]Holding, len(rows))
		lists.CountingSort(spare, rows, holders, func(row *Holding) int32 { return row.Holder })
		lists.CountingSort(rows, spare, stocks, func(row *Holding) int32 { return row.Stock })
	}
	kept := rows[:0]
	for _, row := range rows {
		if len(kept) == 0 || kept[len(kept)-1].Stock != row.Stock || kept[len(kept)-1].Holder != row.Holder {
			kept = append(kept, row)
		} else if last := &kept[len(kept)-1]; last.Date != row.Date || last.Portfolio != row.Portfolio {
			*last = row
		} else {
			last.Shares, last.Percent, last.Value = Add(last.Shares, row.Shares), Add(last.Percent, row.Percent), Add(last.Value, row.Value)
			last.Pledge = max(last.Pledge, row.Pledge)
		}
	}
	return kept
}

// Add sums two amounts, either of which may be missing.
func Add(a, b float64) float64 {
	switch {
	case math.IsNaN(a):
		return b
	case math.IsNaN(b):
		return a
	}
	return a + b
}

// NameKey returns the holder's normalised name, which is its ID unless it has a holder_id.
func (h Holder) NameKey() string {
	if strings.HasPrefix(h.ID, IDPrefix) {
		return HolderID(h.Name)
	}
	return h.ID
}

// RowsOf returns the holdings in the stock at a position. Past the last stock there are none.
func (s *Snapshot) RowsOf(stock int32) []Holding {
	from := func(stock int32) int {
		i, _ := slices.BinarySearchFunc(s.Rows, stock, func(row Holding, stock int32) int { return int(row.Stock - stock) })
		return i
	}
	return s.Rows[from(stock):from(stock+1)]
}
