package table

import (
	"context"
	"strings"
)

func readText(ctx context.Context, name string, data []byte, encoding string) (*Table, error) {
	t := &Table{Name: name, Format: Text}
	text, err := t.decode(ctx, data, encoding)
	if err != nil {
		return nil, err
	}
	return t, t.split(text)
}

// split finds the separator and cuts the text into parts.
func (t *Table) split(text string) error {
	text = strings.TrimRight(strings.TrimLeft(text, byteOrderMark), "\x1a")
	if hasBareReturn(text) {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	line := 1
	first, rest, _ := strings.Cut(text, "\n")
	if stated, ok := strings.CutPrefix(strings.Trim(first, "\"\r "), "sep="); ok && len(stated) == 1 && stated != `"` {
		t.Separator, text, line = stated[0], rest, 2
	} else {
		t.Separator = findSeparator(text)
	}
	d := dialect{file: t.Name, separator: t.Separator, quoting: true}
	for size := partBytes(len(text)); text != ""; {
		end := d.rowEnd(text, size)
		part := d.part(text[:end], line)
		t.Parts, text, line = append(t.Parts, part), text[end:], line+part.Rows-1
	}
	if line > MaxRows {
		return tooManyRows(t.Name)
	}
	return nil
}

func hasBareReturn(text string) bool {
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 || at == len(text)-1 {
			return false
		}
		if text = text[at+1:]; text[0] != '\n' {
			return true
		}
	}
}

// findSeparator picks the separator that gives the most of the first rows one width. A comma comes
// last, since it is the one that also occurs in every row of a file that another separates.
func findSeparator(text string) byte {
	const sampleRows, sampleBytes = 60, 128 << 10
	text = text[:min(len(text), sampleBytes)]
	best, bestRows := byte(','), 0
	for _, separator := range []byte("\t;|,") {
		if strings.IndexByte(text, separator) < 0 {
			continue
		}
		rowsByWidth, rows := map[int]int{}, 0
		err := dialect{separator: separator, quoting: true}.scan(text, 1, func(row Row) error {
			if rowsByWidth[len(row.Cells)]++; len(row.Cells) > 1 && rowsByWidth[len(row.Cells)] > bestRows {
				best, bestRows = separator, rowsByWidth[len(row.Cells)]
			}
			if rows++; rows == sampleRows {
				return ErrStop
			}
			return nil
		})
		if err != nil && rows == 0 {
			return separator // it makes too many columns, which reading will report
		}
	}
	return best
}

// dialect is a way of writing delimited text. It reads RFC 4180, and takes a quote that does not
// enclose a whole cell as an ordinary character. Cells are slices of the text, not copies.
type dialect struct {
	file      string
	separator byte
	quoting   bool
}

func (d dialect) part(text string, line int) Part {
	return Part{strings.Count(text, "\n") + 1, func(visit func(Row) error) error { return d.scan(text, line, visit) }}
}

func (d dialect) isPadding(c byte) bool {
	return c <= ' ' && c != d.separator && (c == ' ' || c == '\t' || c == '\r')
}

// quoted returns the positions of the quote that closes the one at open and of the end of its
// cell, or false where it encloses no whole cell.
func (d dialect) quoted(text string, open int) (closing, end int, ok bool) {
	for closing = open + 1; ; closing += 2 {
		next := strings.IndexByte(text[closing:], '"')
		if next < 0 {
			return 0, 0, false
		}
		if closing += next; closing+1 == len(text) || text[closing+1] != '"' {
			break
		}
	}
	for end = closing + 1; end < len(text) && d.isPadding(text[end]); end++ {
	}
	return closing, end, end == len(text) || text[end] == d.separator || text[end] == '\n'
}

// rowEnd returns the position after the first row that ends at or beyond from. It jumps from quote
// to quote, so that text with few of them costs almost nothing.
func (d dialect) rowEnd(text string, from int) int {
	for at, end := 0, 0; ; {
		if end <= at {
			from = min(max(from, at), len(text))
			newline := strings.IndexByte(text[from:], '\n')
			if newline < 0 {
				return len(text)
			}
			end = from + newline + 1
		}
		next := strings.IndexByte(text[at:end], '"')
		if next < 0 {
			return end
		}
		open := at + next
		before := open - 1
		for before >= 0 && d.isPadding(text[before]) {
			before--
		}
		if at = open + 1; before < 0 || text[before] == d.separator || text[before] == '\n' {
			if _, cellEnd, ok := d.quoted(text, open); ok {
				at = cellEnd
			}
		}
	}
}

func (d dialect) scan(text string, line int, visit func(Row) error) error {
	row := Row{Line: line}
	rowStart, filled := 0, false
	for at := 0; at <= len(text); at++ {
		for at < len(text) && d.isPadding(text[at]) {
			at++
		}
		var cell string
		closing, end, enclosed := 0, at, false
		if at < len(text) && text[at] == '"' && d.quoting {
			closing, end, enclosed = d.quoted(text, at)
		}
		if enclosed {
			cell = text[at+1 : closing]
			line += strings.Count(cell, "\n")
			cell = strings.TrimSpace(strings.ReplaceAll(cell, `""`, `"`))
		} else {
			end = cellEnd(text, at, d.separator)
			last := end
			for last > at && d.isPadding(text[last-1]) {
				last--
			}
			cell = text[at:last]
		}
		row.Cells, filled, at = append(row.Cells, cell), filled || cell != "", end
		if len(row.Cells) > MaxColumns {
			return tooWide(d.file, row.Line)
		}
		if at < len(text) && text[at] != '\n' {
			continue
		}
		if at-rowStart > MaxRowBytes {
			return tooLong(d.file, row.Line)
		}
		if filled {
			if err := visit(row); err != nil {
				return err
			}
		}
		line++
		row, rowStart, filled = Row{line, row.Cells[:0]}, at+1, false
	}
	return nil
}
