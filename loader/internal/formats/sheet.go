package formats

import (
	"context"
	"slices"
	"strings"
)

// readSheet fills the table with the sheet's rows. They are kept in memory, because a table is
// scanned several times and XML is slow to read.
func (b *workbook) readSheet(ctx context.Context, s sheet, t *Table) error {
	content := b.part(s.part)
	if content == nil {
		return complain(b.name, 0, "the workbook is damaged: it lacks the sheet %q", s.name)
	}
	defer b.file.Pkg.Delete(s.part) // frees the XML before the next sheet's rows are added
	notes, err := b.readNotes(ctx, t.Name, content)
	if err != nil {
		return err
	}
	rows, err := b.readRows(ctx, t.Name, s, notes)
	if err != nil {
		return err
	}
	const partRows = 4096
	for part := range slices.Chunk(rows, partRows) {
		t.Parts = append(t.Parts, partOf(part))
	}
	return t.readHead()
}

func (b *workbook) readRows(ctx context.Context, name string, s sheet, notes *sheetNotes) (rows []Row, err error) {
	stream, err := b.file.Rows(s.name)
	if err != nil {
		return nil, complain(name, 0, "the sheet %q cannot be read: %v", s.name, err)
	}
	defer stream.Close()
	rewrites := notes.rewrites
	for line := 1; stream.Next() && ctx.Err() == nil; line++ {
		cells, err := stream.Columns()
		if err != nil {
			return nil, unreadable(name, err)
		}
		// excelize gives an empty cell for a shared string that is missing.
		if line == notes.lastShared.line && notes.lastShared.index >= len(b.file.SharedStrings.SI) {
			return nil, damagedRow(name, line)
		}
		for ; len(rewrites) > 0 && rewrites[0].line == line; rewrites = rewrites[1:] {
			if cell := rewrites[0]; cell.column < len(cells) {
				cells[cell.column] = cell.rewrite(strings.TrimSpace(cells[cell.column]))
			}
		}
		size := 0
		for column, text := range cells {
			cells[column] = strings.TrimSpace(text)
			size += len(cells[column])
		}
		if size > MaxRowBytes {
			return nil, tooLong(name, line)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			rows = append(rows, Row{line, cells})
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := stream.Error(); err != nil {
		return nil, unreadable(name, err)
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
