// Package formats turns files into rows of text: delimited text, xlsx and Parquet, as they are or in gzip or zip.
//
// A table comes in parts that can be scanned at the same time. Typed cells become the text that
// means the same: dates as YYYY-MM-DD, numbers with a decimal point, and percentages with their sign.
// A timestamp keeps its time of day unless it is midnight, or its zone has told which day it is.
package formats

import (
	"errors"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// The limits on one file. Past them it is refused before it is held in memory.
const (
	MaxFileBytes    = 2 << 30 // on disk, and again unpacked
	MaxArchiveBytes = 8 << 30 // all the files of a zip, unpacked
	MaxRowBytes     = 1 << 20
	MaxColumns      = 20_000
	MaxRows         = 50_000_000
	MaxParquetCells = 500_000_000

	maxWorkbookCells = 100_000_000
)

// The formats of a table.
const (
	Text     = "text"
	Workbook = "xlsx"
	Parquet  = "parquet"
)

// Options are the user's choices for reading a file.
type Options struct {
	Encoding string // of a text file; detected if empty
	Sheet    string // of a workbook, by name or by position from 1; every visible sheet if empty
}

// Row is a row with at least one cell that is not empty. Cells have no spaces around them.
type Row struct {
	Line  int // from 1
	Cells []string
}

// Cell returns the cell at a position, or "" where the row has none.
func (r Row) Cell(i int) string {
	if uint(i) < uint(len(r.Cells)) {
		return r.Cells[i]
	}
	return ""
}

// Table is one text file, Parquet file or sheet.
type Table struct {
	Name      string // the file, with the sheet where it has several
	Sheet     string
	Format    string
	Encoding  string // of text
	DecodedAs string // one name for it, however it was chosen; empty where the text is the same in UTF-8
	Doubtful  bool   // the encoding was detected with little confidence
	Separator byte   // of text
	From1904  bool   // a workbook counts days from 1904, and not from 1900
	Head      []Row  // the first rows, for recognising the layout
	Parts     []Part
}

// Part is some consecutive rows of a table.
type Part struct {
	Rows int // an estimate, for sizing buffers
	// Scan calls visit for each row until it returns an error. The list of cells is reused.
	Scan func(visit func(Row) error) error
}

// ErrStop ends [Table.Scan] early and without an error.
var ErrStop = errors.New("stop scanning")

// Scan visits every row in order.
func (t *Table) Scan(visit func(Row) error) error {
	for _, part := range t.Parts {
		if err := part.Scan(visit); errors.Is(err, ErrStop) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readHead keeps the first rows in Head: fewer of them where the table is very wide.
func (t *Table) readHead() error {
	const mostRows, fewestRows, enoughCells = 60, 12, 20_000
	cells := 0
	return t.Scan(func(row Row) error {
		kept := Row{row.Line, make([]string, len(row.Cells))}
		for i, text := range row.Cells {
			kept.Cells[i] = strings.Clone(text) // a heading outlives the table, and must not keep the whole file in memory
		}
		t.Head = append(t.Head, kept)
		if cells += len(row.Cells); len(t.Head) == mostRows || len(t.Head) >= fewestRows && cells > enoughCells {
			return ErrStop
		}
		return nil
	})
}

func complain(file string, line int, format string, args ...any) error {
	return market.Complaint(file, line, format, args...)
}

func tooLarge(file string) error {
	return complain(file, 0, "it holds more than the limit of %d GiB; split it into several files", MaxFileBytes>>30)
}

func tooLong(file string, line int) error {
	return complain(file, line, "the row is longer than the limit of %d MiB; is this a table?", MaxRowBytes>>20)
}

func tooWide(file string, line int) error {
	return complain(file, line, "it has more than the limit of %d columns; split it into several files", MaxColumns)
}

func tooManyRows(file string) error {
	return complain(file, 0, "it has more than the limit of %d million rows; split it into several files", MaxRows/1_000_000)
}

func tooManyCells(file string, limit int) error {
	return complain(file, 0, "it has more than the limit of %d million cells; split it into several files", limit/1_000_000)
}

// damagedOnPanic, when deferred, turns a library's panic on a malformed file into an error that names the file.
func damagedOnPanic(file, format string, err *error) {
	if cause := recover(); cause != nil {
		*err = complain(file, 0, "the %s is damaged: %v", format, cause)
	}
}

// unreadable turns a failure to read a file into a [market.InputError] that names it. It keeps nil as nil.
func unreadable(file string, err error) error {
	if _, ok := errors.AsType[*market.InputError](err); ok || err == nil {
		return err
	}
	return complain(file, 0, "it cannot be read, and may be damaged or cut short: %v", err)
}
