package formats

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// readSheet fills the table with the sheet's rows. They are kept in memory, because a table is
// scanned several times and XML is slow to read.
func (b *workbook) readSheet(ctx context.Context, s sheet, t *Table) error {
	content := b.part(s.part)
	if content == nil {
		return complain(b.name, 0, "the workbook is damaged: it lacks the sheet %q", s.name)
	}
	defer b.file.Pkg.Delete(s.part) // frees the XML before the next sheet's rows are added
	// Two passes over the XML take as long as one, side by side. The notes' refusals end the other, and come first.
	var notes *sheetNotes
	noting, untilRefused := errgroup.WithContext(ctx)
	noting.Go(func() (err error) {
		notes, err = b.readNotes(ctx, t.Name, content)
		return err
	})
	rows, err := b.storedRows(untilRefused, t.Name, s)
	if err := cmp.Or(noting.Wait(), err); err != nil {
		return err
	}
	if rows, err = b.applyNotes(t.Name, rows, notes); err != nil {
		return err
	}
	const partRows = 4096
	for part := range slices.Chunk(rows, partRows) {
		t.Parts = append(t.Parts, partOf(part))
	}
	return t.readHead()
}

// storedRows returns the rows that have cells, with their values as they are stored.
func (b *workbook) storedRows(ctx context.Context, name string, s sheet) (rows []Row, err error) {
	stream, err := b.file.Rows(s.name)
	if err != nil {
		return nil, complain(name, 0, "the sheet %q cannot be read: %v", s.name, err)
	}
	defer stream.Close()
	for line := 1; stream.Next() && ctx.Err() == nil; line++ {
		cells, err := stream.Columns()
		if err != nil {
			return nil, unreadable(name, err)
		}
		if len(cells) > 0 {
			rows = append(rows, Row{line, cells})
		}
	}
	return rows, cmp.Or(ctx.Err(), unreadable(name, stream.Error()))
}

// applyNotes turns stored rows into those of a table.
func (b *workbook) applyNotes(name string, stored []Row, notes *sheetNotes) ([]Row, error) {
	// excelize gives an empty cell for a shared string that is missing.
	if last := notes.lastShared; last.line > 0 && last.index >= len(b.file.SharedStrings.SI) {
		return nil, damagedRow(name, last.line)
	}
	rows, rewrites := stored[:0], notes.rewrites
	for _, row := range stored {
		cells := row.Cells
		for ; len(rewrites) > 0 && rewrites[0].line <= row.Line; rewrites = rewrites[1:] {
			if cell := rewrites[0]; cell.line == row.Line && cell.column < len(cells) {
				cells[cell.column] = cell.rewrite(strings.TrimSpace(cells[cell.column]))
			}
		}
		size := 0
		for column, text := range cells {
			cells[column] = strings.TrimSpace(text)
			size += len(cells[column])
		}
		if size > MaxRowBytes {
			return nil, tooLong(name, row.Line)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			rows = append(rows, Row{row.Line, cells})
		}
	}
	return rows, b.fillMerges(name, rows, notes.merges)
}

// merge is a cell merged down a column, such as a stock's code beside its ten holders.
type merge struct {
	column, firstLine, lastLine int
}

// fillMerges repeats each merged cell's value in the rows that it spans.
func (b *workbook) fillMerges(name string, rows []Row, merges []merge) error {
	for _, m := range merges {
		first, found := slices.BinarySearchFunc(rows, m.firstLine, func(row Row, line int) int { return row.Line - line })
		if !found || rows[first].Cell(m.column) == "" {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].Line <= m.lastLine; i++ {
			added := max(0, m.column+1-len(rows[i].Cells))
			if err := b.countCells(name, max(1, added)); err != nil {
				return err
			}
			rows[i].Cells = append(rows[i].Cells, make([]string, added)...)
			rows[i].Cells[m.column] = rows[first].Cell(m.column)
		}
	}
	return nil
}

// countCells adds to the cells that the workbook's tables hold. The empty cells before a value count
// too, so a small file with values in far columns cannot fill the memory.
func (b *workbook) countCells(name string, cells int) error {
	if b.cells += cells; b.cells > maxWorkbookCells {
		return tooManyCells(name, maxWorkbookCells)
	}
	return nil
}

func partOf(rows []Row) Part {
	return Part{len(rows), func(visit func(Row) error) error {
		var cells []string // a copy, so that a visitor cannot change what the next scan sees
		for _, row := range rows {
			cells = append(cells[:0], row.Cells...)
			if err := visit(Row{row.Line, cells}); err != nil {
				return err
			}
		}
		return nil
	}}
}

func damagedRow(file string, line int) error {
	return complain(file, line, "the workbook is damaged in this row")
}
