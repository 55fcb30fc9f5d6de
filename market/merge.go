package market

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const askForMode = "give --mode merge to keep what is stored beside the new rows, or --mode replace to drop it (load.mode in the settings)"

type mergedData struct {
	Dataset
	Rescaled []string // stocks whose stored closes were rebased to match the new ones
}

// mergeAll returns the stored data with the incoming data added, and changes neither. The stored
// holdings need only cover the incoming dates. Companies lists every stock that any part names.
func mergeAll(stored, incoming *Dataset, mode Mode) (*mergedData, error) {
	if err := checkOneMarket(stored, incoming); err != nil {
		return nil, err
	}
	var merged mergedData
	var err error
	merged.Aliases = mergeAliases(stored.Aliases, incoming.Aliases, mode)
	if merged.Holdings, err = mergeHoldings(&stored.Holdings, &incoming.Holdings, incoming.Aliases, mode); err != nil {
		return nil, err
	}
	if merged.Prices, merged.Rescaled, err = mergePrices(stored.Prices, incoming.Prices, mode); err != nil {
		return nil, err
	}
	if merged.Issuers, err = mergeIssuers(stored.Issuers, incoming.Issuers, mode); err != nil {
		return nil, err
	}
	if merged.Correlations, err = mergeCorrelations(stored.Correlations, incoming.Correlations, mode); err != nil {
		return nil, err
	}
	merged.Companies = mergeCompanies(stored.Companies, incoming.Companies)
	for _, kind := range []Kind{KindHoldings, KindPrices, KindIssuers, KindCorrelations} {
		ids := incoming.stockIDs(kind)
		named := make(Companies, len(ids))
		for i, id := range ids {
			named[i].ID = id
		}
		merged.Companies = mergeCompanies(merged.Companies, named)
	}
	return &merged, nil
}

// stockIDs returns the sorted ids that one kind of table names.
func (d *Dataset) stockIDs(kind Kind) []string {
	var ids []string
	switch kind {
	case KindHoldings:
		return d.Holdings.Stocks
	case KindPrices:
		return d.Prices.Stocks
	case KindIssuers:
		ids = slices.Clone(d.Issuers.Stocks)
	case KindCompanies:
		for _, company := range d.Companies {
			ids = append(ids, company.ID)
		}
	case KindCorrelations:
		for _, edge := range d.Correlations {
			ids = append(ids, edge.A, edge.B)
		}
		slices.Sort(ids)
	}
	return slices.Compact(ids)
}

// checkOneMarket refuses tables whose codes are mostly of another market than the rest.
func checkOneMarket(stored, incoming *Dataset) error {
	home, source := commonestMarket(stored.stockIDs(KindCompanies)), "stored stocks"
	for _, kind := range Kinds() {
		switch found := commonestMarket(incoming.stockIDs(kind)); {
		case home == "":
			home, source = found, string(kind)
		case found != "" && found != home:
			return BadInput("the %s have codes of the %s market, but the %s are of the %s market; "+
				"a workspace is one market, so give the other its own with -C DIR", kind, found, source, home)
		}
	}
	return nil
}

// commonestMarket returns the market of over half the ids, if there is one.
func commonestMarket(ids []string) string {
	counts := map[string]int{}
	for _, id := range ids {
		counts[CountryOf(id)]++
	}
	for name, count := range counts {
		if 2*count > len(ids) {
			return name
		}
	}
	return ""
}

// union merges two sorted lists, and returns where each list's items went.
func union[T any](a, b []T, compare func(T, T) int, both func(T, T) T) (merged []T, fromA, fromB []int32) {
	merged, fromA, fromB = slices.Grow(merged, max(len(a), len(b))), make([]int32, len(a)), make([]int32, len(b))
	for i, j := range Align(a, b, compare) {
		position := int32(len(merged))
		switch {
		case j < 0:
			merged, fromA[i] = append(merged, a[i]), position
		case i < 0:
			merged, fromB[j] = append(merged, b[j]), position
		default:
			merged, fromA[i], fromB[j] = append(merged, both(a[i], b[j])), position, position
		}
	}
	return merged, fromA, fromB
}

func second[T any](_, b T) T { return b }

func mergeCompanies(stored, incoming Companies) Companies {
	merged, _, _ := union(stored, incoming, func(a, b Company) int { return strings.Compare(a.ID, b.ID) }, betterCompany)
	return merged
}

// betterCompany takes each field from the better source that has it.
func betterCompany(stored, incoming Company) Company {
	better, other := incoming, stored
	if !incoming.Declared && (stored.Declared || incoming.Name == "" || stored.Name != "" &&
		cmp.Or(cmp.Compare(stored.NameDate, incoming.NameDate), strings.Compare(incoming.Name, stored.Name)) > 0) {
		better, other = stored, incoming
	}
	better.Name, better.FullName = cmp.Or(better.Name, other.Name), cmp.Or(better.FullName, other.FullName)
	better.Sector, better.CUSIP = cmp.Or(better.Sector, other.Sector), cmp.Or(better.CUSIP, other.CUSIP)
	return better
}

// mergeAliases lets a newer line win. The aliases of one load are the whole table in replace mode.
func mergeAliases(stored, incoming []Alias, mode Mode) []Alias {
	if mode == Replace && len(incoming) > 0 {
		stored = nil
	}
	merged, _, _ := union(stored, incoming, func(a, b Alias) int { return strings.Compare(a.Alias.ID, b.Alias.ID) }, second)
	return slices.DeleteFunc(merged, func(alias Alias) bool { return alias.Alias.ID == alias.Holder.ID })
}

func aliasHolders(aliases []Alias) []Holder {
	byID := map[string]Holder{}
	for _, alias := range aliases {
		for _, holder := range []Holder{alias.Alias, alias.Holder} {
			byID[holder.ID] = Holder{ID: holder.ID, Name: holder.Name}
		}
	}
	return slices.SortedFunc(maps.Values(byID), compareHolders)
}

func mergeCorrelations(stored, incoming []Correlation, mode Mode) ([]Correlation, error) {
	if len(incoming) == 0 {
		return stored, nil
	}
	if mode == Replace {
		return incoming, nil
	}
	merged, _, _ := union(stored, incoming, func(a, b Correlation) int {
		return cmp.Or(strings.Compare(a.A, b.A), strings.Compare(a.B, b.B))
	}, second)
	if omitted := len(merged) - len(incoming); omitted > 0 && mode == Ask {
		return nil, BadInput("the correlations omit %d stored pairs; %s", omitted, askForMode)
	}
	return merged, nil
}
