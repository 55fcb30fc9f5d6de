package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/values"
)

// splitSheet cuts a sheet's XML before rows that state their number.
func (b *workbook) splitSheet(name, text string) (parts []Part) {
	const rowStart = `<row r="`
	merges := verticalMerges(text)
	for size := partBytes(len(text)); text != ""; {
		end := len(text)
		if len(merges) == 0 && len(text) > size {
			if next := strings.Index(text[size:], rowStart); next >= 0 {
				end = size + next
			}
		}
		piece := text[:end]
		parts, text = append(parts, Part{len(piece) / 256, func(visit func(Row) error) error {
			if len(merges) > 0 {
				visit = fillMerges(merges, visit)
			}
			return b.scanSheet(name, piece, visit)
		}}), text[end:]
	}
	return parts
}

func (b *workbook) scanSheet(name, text string, visit func(Row) error) error {
	var row Row
	var kind, style string
	column, size, inRow := -1, 0, false
	for tags := (tagScanner{text: text}); tags.next(); {
		value, ok := "", true
		switch {
		case tags.name == "row" && tags.closing:
			if inRow = false; len(row.Cells) > 0 {
				if err := visit(row); err != nil {
					return err
				}
			}
		case tags.closing:
		case tags.name == "row":
			number, _ := strconv.Atoi(tags.find("r"))
			row, column, size, inRow = Row{max(number, row.Line+1), row.Cells[:0]}, -1, 0, !tags.empty
		case !inRow:
		case tags.name == "c":
			column, kind, style = column+1, "", ""
			for key, value := tags.attribute(); key != ""; key, value = tags.attribute() {
				switch key {
				case "r":
					column, _ = reference(value)
				case "t":
					kind = value
				case "s":
					style = value
				}
			}
		case tags.name == "is":
			value = tags.richText()
		case tags.name == "v":
			value, ok = b.cellText(strings.TrimSpace(tags.content()), kind, style)
		}
		switch size += len(value); {
		case !ok || value != "" && column < 0:
			return complain(name, row.Line, "the workbook is damaged in this row")
		case value == "":
			continue
		case column >= MaxColumns:
			return tooWide(name, row.Line)
		case size > MaxRowBytes:
			return tooLong(name, row.Line)
		}
		row.set(column, value)
	}
	if inRow {
		return complain(name, row.Line, "the workbook is cut short in this row")
	}
	return nil
}

func (r *Row) set(column int, value string) {
	for len(r.Cells) <= column {
		r.Cells = append(r.Cells, "")
	}
	r.Cells[column] = value
}

// reference splits "BC12" into its column, from 0, and its row number.
func reference(name string) (column int, row string) {
	i := 0
	for ; i < len(name) && i < 4 && name[i] >= 'A' && name[i] <= 'Z'; i++ {
		column = column*26 + int(name[i]-'A') + 1
	}
	return column - 1, name[i:]
}

func (b *workbook) cellText(value, kind, style string) (text string, ok bool) {
	switch {
	case kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(b.shared) {
			return "", value == ""
		}
		return b.shared[i], true
	case kind != "" && kind != "n" || style == "":
		return value, true
	}
	i, _ := strconv.Atoi(style)
	if i < 0 || i >= len(b.formats) || b.formats[i] == (numberFormat{}) {
		return value, true
	}
	const days1904, lastDay = 1462, 2_958_465
	number, err := strconv.ParseFloat(value, 64)
	switch format := b.formats[i]; {
	case err != nil:
	case format.date && number >= 0 && number <= lastDay:
		if b.from1904 {
			number += days1904
		}
		return values.Serial(int(number + 1e-7)).String(), true
	case format.percent: // a spreadsheet keeps 15 digits; more would show the error of the product
		return strconv.FormatFloat(100*number, 'g', 15, 64) + "%", true
	case values.Digits(value) && len(value) < format.width:
		return strings.Repeat("0", format.width-len(value)) + value, true
	}
	return value, true
}

// merge is a cell merged down a column, such as a stock's code beside its ten holders.
type merge struct {
	column, first, last int
	value               string
}

func verticalMerges(text string) (merges []merge) {
	for tags := (tagScanner{text: text[max(0, strings.LastIndex(text, "sheetData")):]}); tags.next(); {
		if tags.name != "mergeCell" {
			continue
		}
		from, to, _ := strings.Cut(tags.find("ref"), ":")
		column, firstRow := reference(from)
		_, lastRow := reference(to)
		first, _ := strconv.Atoi(firstRow)
		if last, _ := strconv.Atoi(lastRow); last > first && column >= 0 && column < MaxColumns {
			merges = append(merges, merge{column: column, first: first, last: last})
		}
	}
	slices.SortFunc(merges, func(a, b merge) int { return cmp.Compare(a.first, b.first) })
	return merges
}

// fillMerges repeats each merged cell's value in the rows that it spans.
func fillMerges(merges []merge, visit func(Row) error) func(Row) error {
	open := map[int]merge{}
	return func(row Row) error {
		for ; len(merges) > 0 && merges[0].first <= row.Line; merges = merges[1:] {
			m := merges[0]
			if m.value = row.Cell(m.column); m.first == row.Line {
				open[m.column] = m
			}
		}
		for column, m := range open {
			if m.last < row.Line {
				delete(open, column)
			} else {
				row.set(column, m.value)
			}
		}
		return visit(row)
	}
}
