package market

import (
	"maps"
	"math"
	"slices"
)

// Latest is later than every real date.
const Latest Date = math.MaxInt32 - 1

// Inventory says what data is loaded, without the data.
type Inventory struct {
	Parts map[Kind]map[Date]Part `json:"parts"`
	Names uint64                 `json:"names"` // see [Holdings.NamesDigest]
	// Current is the date of the current snapshot. Newer holdings are held back.
	Current    Date                  `json:"current"`
	Counts     map[string]int        `json:"counts"`     // shareholders, stocks, holdings, companies, pricedStocks, tradingDays, issuers...
	Rules      string                `json:"rules"`      // the digest of the rules behind the current snapshot
	Indicators map[string]ColumnType `json:"indicators"` // the issuers' columns
}

// Dates returns the dates of one kind of data in ascending order, without holdings that are held back.
func (v *Inventory) Dates(kind Kind) []Date {
	dates := slices.Sorted(maps.Keys(v.Parts[kind]))
	if kind == KindHoldings {
		dates = slices.DeleteFunc(dates, func(date Date) bool { return date > v.Current })
	}
	return dates
}

// Selection names the data to fetch from a store, which may return more. Companies always come.
type Selection struct {
	Kinds    []Kind // holdings bring aliases with them
	From, To Date   // of the holdings
}

// Covers reports whether the selection includes all of another.
func (s Selection) Covers(other Selection) bool {
	return !slices.ContainsFunc(other.Kinds, func(kind Kind) bool {
		return !slices.Contains(s.Kinds, kind) || kind == KindHoldings && (other.From < s.From || other.To > s.To)
	})
}

// With returns the smallest selection that covers both.
func (s Selection) With(other Selection) Selection {
	if slices.Contains(other.Kinds, KindHoldings) {
		if slices.Contains(s.Kinds, KindHoldings) {
			other.From, other.To = min(s.From, other.From), max(s.To, other.To)
		}
		s.From, s.To = other.From, other.To
	}
	s.Kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Kinds, other.Kinds))))
	return s
}
