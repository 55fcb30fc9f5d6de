package graphdb

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
)

// readIssuers reads the given columns of all statements. A number in a column of text counts as
// missing, unless spelledOut says to take it for text.
func (db *DB) readIssuers(ctx context.Context, indicators map[string]market.ColumnType, spelledOut func(column string) bool) (issuers market.Issuers, err error) {
	for _, name := range slices.Sorted(maps.Keys(indicators)) {
		issuers.Columns = append(issuers.Columns, market.Column{Name: name, Type: indicators[name]})
	}
	err = db.read(ctx, cypher.Statement("read financials", nil), nil, func(values []any) {
		issuers.Stocks, issuers.Dates = append(issuers.Stocks, as[string](values[0])), append(issuers.Dates, dateFrom(values[1]))
		statement := as[params](values[2])
		for i := range issuers.Columns {
			column := &issuers.Columns[i]
			value := statement[column.Name]
			if number, ok := value.(float64); ok && column.Type == market.Text && spelledOut(column.Name) {
				value = strconv.FormatFloat(number, 'f', -1, 64)
			}
			appendValue(column, value)
		}
	})
	order := lists.InOrder(len(issuers.Stocks))
	slices.SortFunc(order, func(a, b int32) int { return issuers.Compare(int(a), &issuers, int(b)) })
	return issuers.Pick(order), err
}

// syncIssuers returns the writes of the statements that differ. Indicators' names are users' text, so
// they travel as the keys of a map.
func syncIssuers(stored, wanted *market.Issuers) []write {
	var dropped, changed, added []int
	for i, j := range market.AlignBy(len(stored.Stocks), len(wanted.Stocks), func(i, j int) int { return stored.Compare(i, wanted, j) }) {
		switch {
		case j < 0:
			dropped = append(dropped, i)
		case i < 0:
			added = append(added, j)
		case !stored.Same(i, wanted, j):
			changed = append(changed, j)
		}
	}
	former := columnNames(stored.Columns)
	statementWrite := func(name string, issuers *market.Issuers, rows []int) write {
		return write{cypher.Statement(name, nil), len(rows), 1 + len(issuers.Columns)/3, func(from, to int) params {
			var statements []any
			for _, row := range rows[from:to] {
				values := make(params, len(issuers.Columns)+1)
				for _, name := range former {
					values[name] = nil
				}
				for c := range issuers.Columns {
					values[issuers.Columns[c].Name] = issuers.Columns[c].Value(row)
				}
				values["date"] = dateValue(issuers.Dates[row])
				statements = append(statements, params{"id": issuers.Stocks[row], "values": values})
			}
			return params{"rows": statements, "own": append([]string{"date"}, former...)}
		}}
	}
	return []write{
		statementWrite("delete financials", stored, dropped), statementWrite("update financials", wanted, changed), statementWrite("create financials", wanted, added),
	}
}
