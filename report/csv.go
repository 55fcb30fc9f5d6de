package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/stakegraph/stakegraph/market"
)

// byteOrderMark makes Excel read a file as UTF-8, and not in the system's code page.
const byteOrderMark = "\ufeff"

// WriteCSV writes a table that is safe to open in a spreadsheet: a text that would be read as a
// formula gets an apostrophe in front. Integers, floats and bools are written as such, nil and NaN
// as empty cells, and anything else as the text that [fmt.Sprint] gives.
func WriteCSV(w io.Writer, header []string, rows [][]any) error {
	out := newBuffer(w)
	out.bytes = appendHeader(out.bytes, header)
	for _, row := range rows {
		for i, cell := range row {
			if i > 0 {
				out.bytes = append(out.bytes, ',')
			}
			out.bytes = appendCell(out.bytes, cell)
		}
		if len(row) == 1 && len(appendCell(nil, row[0])) == 0 {
			out.bytes = append(out.bytes, `""`...) // readers skip a blank line
		}
		if err := out.endLine(); err != nil {
			return err
		}
	}
	return out.flush()
}

func (s sheet) writeCSV(w io.Writer) error {
	out := newBuffer(w)
	out.bytes = appendHeader(append(out.bytes, byteOrderMark...), each(s.fields, func(f field) string { return f.name }))
	for row := range s.rows {
		line := out.bytes
		for i := range s.fields {
			if i > 0 {
				line = append(line, ',')
			}
			// Nearly all cells are floats or texts, and boxing them would cost an allocation each.
			switch f := &s.fields[i]; f.kind() {
			case market.Float:
				line = appendNumber(line, f.number(row))
			case market.Text:
				line = appendText(line, f.text(row))
			default:
				line = appendCell(line, f.value(row))
			}
		}
		out.bytes = line
		if err := out.endLine(); err != nil {
			return err
		}
	}
	return out.flush()
}

func appendHeader(line []byte, names []string) []byte {
	for i, name := range names {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendText(line, name)
	}
	return append(line, '\n')
}

func appendCell(line []byte, cell any) []byte {
	switch cell := cell.(type) {
	case nil:
		return line
	case float64:
		return appendNumber(line, cell)
	case int64:
		return strconv.AppendInt(line, cell, 10)
	case int:
		return strconv.AppendInt(line, int64(cell), 10)
	case bool:
		return strconv.AppendBool(line, cell)
	}
	return appendText(line, fmt.Sprint(cell))
}

// appendNumber writes the fewest digits that read back as the same number. A share count stays
// out of scientific notation.
func appendNumber(line []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case math.IsNaN(size) || math.IsInf(size, 0):
		return line
	case size != 0 && (size < 1e-5 || size >= 1e21):
		return strconv.AppendFloat(line, number, 'e', -1, 64)
	}
	return strconv.AppendFloat(line, number, 'f', -1, 64)
}

func appendText(line []byte, text string) []byte {
	if startsFormula(text) {
		text = "'" + text
	}
	for i := range len(text) {
		// Semicolons and tabs part the cells in some locales.
		if c := text[i]; c == ',' || c == '"' || c == ';' || c < ' ' {
			return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
		}
	}
	return append(line, text...)
}

// startsFormula looks past leading blanks, as spreadsheets may, and knows the full-width signs
// that East Asian editions of Excel accept.
func startsFormula(text string) bool {
	for _, r := range text {
		switch r {
		case '=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠':
			return true
		}
		if r > ' ' && !unicode.IsSpace(r) {
			return false
		}
	}
	return false
}

// buffer gathers lines that are built by appending, and writes them in large pieces.
type buffer struct {
	w     io.Writer
	bytes []byte
}

const bufferSize = 1 << 18

func newBuffer(w io.Writer) *buffer { return &buffer{w, make([]byte, 0, bufferSize+bufferSize/8)} }

func (b *buffer) endLine() error {
	if b.bytes = append(b.bytes, '\n'); len(b.bytes) < bufferSize {
		return nil
	}
	return b.flush()
}

func (b *buffer) flush() error {
	_, err := b.w.Write(b.bytes)
	b.bytes = b.bytes[:0]
	return err
}
