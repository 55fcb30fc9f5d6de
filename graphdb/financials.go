package graphdb

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

func (db *DB) pullIssuers(ctx context.Context, indicators map[string]market.ColumnType) (issuers market.Issuers, err error) {
	for _, name := range slices.Sorted(maps.Keys(indicators)) {
		issuers.Columns = append(issuers.Columns, market.Column{Name: name, Type: indicators[name]})
	}
	var order []int32
	err = db.read(ctx, cypher.Statement("read financials", nil), nil, func(values []any) {
		order = append(order, int32(len(order)))
		issuers.Stocks, issuers.Dates = append(issuers.Stocks, as[string](values[0])), append(issuers.Dates, dateFrom(values[1]))
		statement := as[params](values[2])
		for i := range issuers.Columns {
			column := &issuers.Columns[i]
			value := statement[column.Name]
			if number, ok := value.(float64); ok && column.Type == market.Text { // stored before the column turned out to be text
				value = strconv.FormatFloat(number, 'f', -1, 64)
			}
			appendValue(column, value)
		}
	})
	slices.SortFunc(order, func(a, b int32) int { return compareStatements(&issuers, int(a), &issuers, int(b)) })
	return issuers.Pick(order), err
}

func compareStatements(a *market.Issuers, i int, b *market.Issuers, j int) int {
	return cmp.Or(strings.Compare(a.Stocks[i], b.Stocks[j]), cmp.Compare(a.Dates[i], b.Dates[j]))
}

// syncIssuers returns the write of the statements that differ. Indicators' names are users' text, so
// they travel as the keys of a map.
func syncIssuers(stored, wanted *market.Issuers) write {
	before := make([]*market.Column, len(wanted.Columns))
	for c := range wanted.Columns {
		before[c] = market.FindColumn(stored.Columns, wanted.Columns[c].Name)
	}
	same := func(i, j int) bool {
		for c, old := range before {
			if fresh := &wanted.Columns[c]; old == nil && !fresh.Missing(j) || old != nil && old.Value(i) != fresh.Value(j) {
				return false
			}
		}
		return true
	}
	var changed []int
	for i, j := range market.AlignBy(len(stored.Stocks), len(wanted.Stocks), func(i, j int) int { return compareStatements(stored, i, wanted, j) }) {
		if j >= 0 && (i < 0 || !same(i, j)) {
			changed = append(changed, j)
		}
	}
	return write{
		statement: cypher.Statement("write financials", nil), rows: len(changed), weight: 1 + len(wanted.Columns)/3,
		params: func(from, to int) params {
			var rows []any
			for _, row := range changed[from:to] {
				values := make(params, len(wanted.Columns)+1)
				for c := range wanted.Columns {
					values[wanted.Columns[c].Name] = wanted.Columns[c].Value(row)
				}
				values["date"] = dateValue(wanted.Dates[row])
				rows = append(rows, params{"id": wanted.Stocks[row], "values": values})
			}
			return params{"rows": rows}
		},
	}
}
