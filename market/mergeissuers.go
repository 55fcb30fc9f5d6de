package market

import (
	"cmp"
	"strconv"
	"strings"
)

// mergeIssuers adds statements and columns, and corrects values. A blank where a value is stored
// needs a mode. In replace mode a new statement also drops the stored one's other columns.
func mergeIssuers(stored, incoming Issuers, mode Mode) (Issuers, error) {
	if len(incoming.Stocks) == 0 {
		return stored, nil
	}
	if len(stored.Stocks) == 0 {
		return incoming, nil
	}
	var merged Issuers
	var rows [][2]int
	for i, j := range AlignBy(len(stored.Stocks), len(incoming.Stocks), func(i, j int) int {
		return cmp.Or(strings.Compare(stored.Stocks[i], incoming.Stocks[j]), cmp.Compare(stored.Dates[i], incoming.Dates[j]))
	}) {
		from, row := &incoming, j
		if j < 0 {
			from, row = &stored, i
		}
		merged.Stocks, merged.Dates = append(merged.Stocks, from.Stocks[row]), append(merged.Dates, from.Dates[row])
		rows = append(rows, [2]int{i, j})
	}
	for a, b := range Align(stored.Columns, incoming.Columns, func(a, b Column) int { return strings.Compare(a.Name, b.Name) }) {
		old, fresh := columnAt(stored.Columns, a), columnAt(incoming.Columns, b)
		column := cmp.Or(fresh, old).Empty()
		if old != nil && old.Type == Text {
			column.Type = Text
		}
		for row, from := range rows {
			was, now := cell(old, from[0], column.Type), cell(fresh, from[1], column.Type)
			if now == nil && was != nil {
				restated := from[1] >= 0
				if restated && fresh != nil && mode == Ask {
					return merged, BadInput("%s of %s at %s is blank, but %v is stored; %s",
						column.Name, merged.Stocks[row], cmp.Or(merged.Dates[row].String(), "no date"), was, askForMode)
				}
				if !restated || mode != Replace {
					now = was
				}
			}
			column.Append(now)
		}
		merged.Columns = append(merged.Columns, column)
	}
	return merged, nil
}

func columnAt(columns []Column, i int) *Column {
	if i < 0 {
		return nil
	}
	return &columns[i]
}

// cell returns a value as the merged column takes it: a column that is text in either table is text.
func cell(column *Column, row int, as ColumnType) any {
	if column == nil || row < 0 {
		return nil
	}
	value := column.Value(row)
	if number, ok := value.(float64); ok && as == Text {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return value
}
