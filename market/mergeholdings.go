package market

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

func mergeHoldings(stored, incoming *Holdings, aliases []Alias, mode Mode) (Holdings, error) {
	var merged Holdings
	holders, _, _ := union(stored.Holders, aliasHolders(aliases), compareHolders, betterHolder)
	merged.Holders, _, _ = union(holders, incoming.Holders, compareHolders, betterHolder)
	merged.Stocks, _, _ = union(stored.Stocks, incoming.Stocks, strings.Compare, second)
	old, fresh := merged.renumber(stored), merged.renumber(incoming)
	if len(old) == 0 {
		merged.Rows = fresh
		return merged, nil
	}

	reported := map[reportKey]bool{}
	for i, row := range fresh {
		if i == 0 || keyOf(row) != keyOf(fresh[i-1]) {
			reported[keyOf(row)] = true
		}
	}
	modeOf := func(row Holding) Mode {
		if amendment, ok := incoming.Amendments[merged.ReportOf(row)]; ok {
			return amendment
		}
		if !reported[keyOf(row)] {
			return Merge
		}
		return mode
	}
	var omitted []Holding
	merged.Rows = make([]Holding, 0, max(len(old), len(fresh)))
	for i, j := range Align(old, fresh, compareRows) {
		switch {
		case i < 0:
			merged.Rows = append(merged.Rows, fresh[j])
		case j >= 0 && modeOf(old[i]) == Replace:
			merged.Rows = append(merged.Rows, fresh[j])
		case j >= 0:
			merged.Rows = append(merged.Rows, filledFrom(fresh[j], old[i]))
		case modeOf(old[i]) == Merge:
			merged.Rows = append(merged.Rows, old[i])
		case modeOf(old[i]) == Ask:
			omitted = append(omitted, old[i])
		}
	}
	if len(omitted) > 0 {
		row := omitted[0]
		return merged, BadInput("the files omit %d stored holdings of reports that they list, such as %s in %s at %s. "+
			"That is either a corrected list or a few more rows: %s",
			len(omitted), merged.Holders[row.Holder].Name, merged.Stocks[row.Stock], cmp.Or(row.Date.String(), "no date"), askForMode)
	}
	return merged, nil
}

// reportKey is [Report] by position.
type reportKey struct {
	owner     int32
	date      Date
	portfolio bool
}

func keyOf(row Holding) reportKey {
	if row.Portfolio {
		return reportKey{row.Holder, row.Date, true}
	}
	return reportKey{row.Stock, row.Date, false}
}

// renumber returns the rows of a part by the positions in h, which has all its holders and stocks.
func (h *Holdings) renumber(part *Holdings) []Holding {
	if len(part.Holders) == len(h.Holders) && len(part.Stocks) == len(h.Stocks) {
		return part.Rows
	}
	_, _, holderAt := union(h.Holders, part.Holders, compareHolders, second)
	_, _, stockAt := union(h.Stocks, part.Stocks, strings.Compare, second)
	rows := slices.Clone(part.Rows)
	for i := range rows {
		rows[i].Holder, rows[i].Stock = holderAt[rows[i].Holder], stockAt[rows[i].Stock]
	}
	return rows
}

// filledFrom keeps stored amounts for which the new row has no column.
func filledFrom(row, stored Holding) Holding {
	fill := func(amount *float64, known float64) {
		if math.IsNaN(*amount) {
			*amount = known
		}
	}
	fill(&row.Shares, stored.Shares)
	fill(&row.Percent, stored.Percent)
	fill(&row.Value, stored.Value)
	return row
}

func compareHolders(a, b Holder) int { return strings.Compare(a.ID, b.ID) }

// betterHolder picks by a total order, so that the name does not depend on the order of loading.
func betterHolder(a, b Holder) Holder {
	if cmp.Or(cmp.Compare(a.NameDate, b.NameDate), cmp.Compare(a.NameRows, b.NameRows), strings.Compare(b.Name, a.Name)) >= 0 {
		return a
	}
	return b
}
