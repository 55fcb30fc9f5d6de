package formats

import (
	"slices"
	"strings"
)

// dialect is a way of writing delimited text. It reads RFC 4180, but takes a quote that does not
// enclose a whole cell as an ordinary character. encoding/csv cannot: it either refuses a name such as
// `"Big" Fund` or, with LazyQuotes, joins the following rows to it.
type dialect struct {
	file      string
	separator byte
	quoting   bool
}

func (d dialect) part(text string, line int) Part {
	return Part{strings.Count(text, "\n") + 1, func(visit func(Row) error) error { return d.scan(text, line, visit) }}
}

func (d dialect) isPadding(c byte) bool {
	return c != d.separator && (c == ' ' || c == '\t' || c == '\r')
}

// quoted finds the quote that closes the one at open, and the end of its cell. It returns false if
// there is no closing quote, or if more text follows it in the cell.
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
	for end = closing + 1; end < len(text) && d.isPadding(text[end]); {
		end++
	}
	return closing, end, end == len(text) || text[end] == d.separator || text[end] == '\n'
}

// rowEnd returns the position after the first row that ends at or beyond from. A line break inside
// a quoted cell ends no row, so it follows the quotes from the start of the text.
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

// scan visits the rows of a text that starts at the given line.
func (d dialect) scan(text string, line int, visit func(Row) error) error {
	var cells []string
	for ; text != ""; line++ {
		row, end := Row{Line: line}, lineEnd(text, 0)
		if end > MaxRowBytes {
			return tooLong(d.file, line)
		}
		if d.quoting && strings.IndexByte(text[:end], '"') >= 0 {
			cells, end = d.splitQuoted(cells[:0], text)
			line += strings.Count(text[:end], "\n")
		} else {
			cells = d.splitPlain(cells[:0], text[:end])
		}
		switch row.Cells, text = cells, text[min(end+1, len(text)):]; {
		case end > MaxRowBytes:
			return tooLong(d.file, row.Line)
		case len(cells) > MaxColumns:
			return tooWide(d.file, row.Line)
		case slices.ContainsFunc(cells, func(text string) bool { return text != "" }):
			if err := visit(row); err != nil {
				return err
			}
		}
	}
	return nil
}

func lineEnd(text string, from int) int {
	if end := strings.IndexByte(text[from:], '\n'); end >= 0 {
		return from + end
	}
	return len(text)
}

// splitPlain splits a line that has no quotes.
func (d dialect) splitPlain(cells []string, line string) []string {
	for {
		end := strings.IndexByte(line, d.separator)
		if end < 0 {
			return append(cells, d.trim(line))
		}
		cells, line = append(cells, d.trim(line[:end])), line[end+1:]
	}
}

func (d dialect) trim(text string) string {
	for text != "" && d.isPadding(text[0]) {
		text = text[1:]
	}
	for text != "" && d.isPadding(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// splitQuoted splits the row at the start of text, which may span lines, and returns where it ends.
func (d dialect) splitQuoted(cells []string, text string) (_ []string, end int) {
	for at := 0; ; at = end + 1 {
		for at < len(text) && d.isPadding(text[at]) {
			at++
		}
		closing, enclosed := 0, false
		if at < len(text) && text[at] == '"' {
			closing, end, enclosed = d.quoted(text, at)
		}
		if enclosed {
			content := text[at+1 : closing]
			if strings.IndexByte(content, '"') >= 0 {
				content = strings.ReplaceAll(content, `""`, `"`)
			}
			cells = append(cells, strings.TrimSpace(content))
		} else {
			for end = at; end < len(text) && text[end] != d.separator && text[end] != '\n'; {
				end++
			}
			cells = append(cells, d.trim(text[at:end]))
		}
		if end == len(text) || text[end] == '\n' || len(cells) > MaxColumns {
			return cells, end
		}
	}
}
