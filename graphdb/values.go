package graphdb

import (
	"strconv"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/stakegraph/stakegraph/market"
)

// as returns a value from the driver as a T, or the zero T if it is null or anything else.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

func listOf[T any](value any) []T {
	items := as[[]any](value)
	if len(items) == 0 {
		return nil
	}
	list := make([]T, len(items))
	for i, item := range items {
		list[i] = as[T](item)
	}
	return list
}

// dateValue returns a date as a property: null where there is none.
func dateValue(date market.Date) any {
	if date == market.Undated {
		return nil
	}
	return neo4j.DateOf(date.Time())
}

// dateKey returns a date for comparison with coalesce(date, false).
func dateKey(date market.Date) any {
	if date == market.Undated {
		return false
	}
	return dateValue(date)
}

func dateFrom(value any) market.Date {
	if date, ok := value.(neo4j.Date); ok {
		return market.DateOf(date.Time())
	}
	return market.Undated
}

// columnValue returns the rows of a column as a parameter. Typed lists pack several times faster
// than lists of any, but cannot hold nulls.
func columnValue(column *market.Column, rows []int32) any {
	picked := column.Pick(rows)
	whole := true
	for row := range rows {
		whole = whole && !picked.Missing(row)
	}
	switch {
	case whole && picked.Type == market.Float:
		return picked.Floats
	case whole && picked.Type == market.Int:
		return picked.Ints
	case whole && picked.Type == market.Text:
		return picked.Texts
	}
	values := make([]any, len(rows))
	for row := range values {
		values[row] = picked.Value(row)
		if date, ok := values[row].(market.Date); ok {
			values[row] = dateValue(date)
		}
	}
	return values
}

// withColumns adds the rows of columns to parameters, as c0, c1...
func withColumns(parameters params, columns []market.Column, rows []int32) params {
	for i := range columns {
		parameters["c"+strconv.Itoa(i)] = columnValue(&columns[i], rows)
	}
	return parameters
}

// appendValue adds a value from the driver to a column.
func appendValue(column *market.Column, value any) {
	switch column.Type {
	case market.Float:
		if whole, ok := value.(int64); ok { // typed in by hand
			value = float64(whole)
		}
	case market.Vector:
		value = listOf[float64](value)
	case market.TextList:
		value = listOf[string](value)
	case market.Day:
		value = dateFrom(value)
	}
	column.Append(value)
}

// appendRows adds a record of collected lists, ids first. A node without a text id is not ours.
func appendRows(ids []string, columns []market.Column, record any) []string {
	lists := listOf[[]any](record)
	for row, id := range lists[0] {
		if id, ok := id.(string); ok {
			ids = append(ids, id)
			for i := range columns {
				appendValue(&columns[i], lists[i+1][row])
			}
		}
	}
	return ids
}

func emptyColumns(columns []market.Column) []market.Column {
	var empty []market.Column
	for i := range columns {
		empty = append(empty, columns[i].Empty())
	}
	return empty
}

func columnNames(columns []market.Column) []string {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].Name
	}
	return names
}

// rowWeight is how many plain rows one row of these columns counts for in a batch.
func rowWeight(columns []market.Column) int {
	values := 0
	for i := range columns {
		values += max(1, len(columns[i].Parts))
	}
	return 1 + values/8
}

func sameRow(a []market.Column, i int, b []market.Column, j int) bool {
	for c := range a {
		if !a[c].Same(i, &b[c], j) {
			return false
		}
	}
	return true
}
