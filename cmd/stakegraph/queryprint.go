package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/workspace"
)

func (a *app) listSaved() error {
	library := cypher.Library()
	return a.printResult(library, func() {
		var rows [][]string
		for _, query := range library {
			var names []string
			for _, p := range query.Parameters {
				names = append(names, p.Name)
			}
			rows = append(rows, []string{query.Name, strings.Join(names, " "), query.Title})
		}
		a.printTable([]string{"query", "parameters", "shows"}, rows)
		a.printf("\n'%s' shows one in full.\n", a.workspace.CommandLine("query NAME --list"))
	})
}

func (a *app) showSaved(query cypher.Saved) error {
	return a.printResult(query, func() { a.printf("%s", query.Text) })
}

func (a *app) printAnswer(answer *workspace.Answer, format string) error {
	if len(answer.Changes) > 0 {
		var counts []string
		for _, name := range slices.Sorted(maps.Keys(answer.Changes)) {
			counts = append(counts, fmt.Sprintf("%s %d", name, answer.Changes[name]))
		}
		a.log.Info().Msg("written: " + strings.Join(counts, ", "))
	}
	if format == "csv" {
		a.progress.clear()
		return report.WriteCSV(a.stdout, answer.Columns, csvCells(answer.Rows))
	}
	records := make([]record, len(answer.Rows))
	for i, row := range answer.Rows {
		records[i] = record{answer.Columns, row}
	}
	return a.printResult(records, func() {
		if len(answer.Rows) > 0 {
			a.printTable(answer.Columns, tableCells(answer))
		} else if len(answer.Changes) == 0 {
			a.printf("No rows.\n")
		}
	})
}

// record is a row as a JSON object, with its keys in the order of the columns.
type record struct {
	columns []string
	values  []any
}

func (r record) MarshalJSON() ([]byte, error) {
	fields := make([]string, len(r.columns))
	for i, column := range r.columns {
		fields[i] = compactJSON(column) + ":" + compactJSON(r.values[i])
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

// compactJSON is for the values of an answer, which all have a JSON form.
func compactJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// csvCells writes as JSON whatever is not a single value, so that a program can read it back.
func csvCells(rows [][]any) [][]any {
	for _, row := range rows {
		for i, value := range row {
			switch value.(type) {
			case nil, bool, int64, float64, string:
			default:
				row[i] = compactJSON(value)
			}
		}
	}
	return rows
}

// dropEmptyColumns spares a table the measures that the user's files do not have.
func dropEmptyColumns(answer *workspace.Answer) {
	for column := len(answer.Columns) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(answer.Rows, func(row []any) bool { return row[column] != nil }) {
			answer.Columns = slices.Delete(answer.Columns, column, column+1)
			for i, row := range answer.Rows {
				answer.Rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
}

// tableCells lines a column of numbers up on their decimal points.
func tableCells(answer *workspace.Answer) [][]string {
	cells := make([][]string, len(answer.Rows))
	for i, row := range answer.Rows {
		for _, value := range row {
			cells[i] = append(cells[i], strings.Join(strings.Fields(cellText(value)), " "))
		}
	}
	wholeDigits := func(number string) int { return strings.IndexByte(number+".", '.') }
	for column := range answer.Columns {
		widest, numeric := 0, true
		for i, row := range answer.Rows {
			switch row[column].(type) {
			case nil, int64, float64:
				widest = max(widest, wholeDigits(cells[i][column]))
			default:
				numeric = false
			}
		}
		for i := 0; numeric && i < len(cells); i++ {
			cells[i][column] = strings.Repeat(" ", widest-wholeDigits(cells[i][column])) + cells[i][column]
		}
	}
	return cells
}

// cellText is a value for a person to read: numbers are rounded, and nodes go by their names.
func cellText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		if math.Abs(value) < 1 || math.Abs(value) >= 1e15 {
			return strconv.FormatFloat(value, 'g', 4, 64)
		}
		return humanize.Commaf(math.Round(value*1e4) / 1e4)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = cellText(item)
		}
		return strings.Join(items, "; ")
	case map[string]any:
		return compactJSON(value)
	case workspace.Node:
		return fmt.Sprintf("(:%s %s)", strings.Join(value.Labels, ":"), compactJSON(value.Properties))
	case workspace.Relationship:
		return fmt.Sprintf("[:%s %s]", value.Type, compactJSON(value.Properties))
	case workspace.Path:
		return pathText(value)
	}
	return fmt.Sprint(value)
}

func pathText(path workspace.Path) string {
	var text strings.Builder
	for i, node := range path.Nodes {
		fmt.Fprintf(&text, "(%s)", cmp.Or(cellText(node.Properties["name"]), cellText(node.Properties["id"]), ":"+strings.Join(node.Labels, ":")))
		if i == len(path.Relationships) {
			break
		}
		step, arrow := path.Relationships[i], "-[%s]->"
		if step.Backward {
			arrow = "<-[%s]-"
		}
		label := step.Type
		if percent := step.Properties["percent"]; percent != nil {
			label += " " + cellText(percent) + "%"
		}
		fmt.Fprintf(&text, arrow, label)
	}
	return text.String()
}
