package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// input is a table being read into a file.
type input struct {
	*layout
	table *formats.Table
	file  *file
	opts  *Options

	firstLine     int // of data
	named         int // columns up to the last that has a name
	width, usual  int // cells in the header, and in most rows
	numberColumns []int
	decimalMark   func() byte    // found when a number first needs it; 0 where nothing settles it
	dateOrders    func() [3]bool // likewise, the orders that every date allows
}

func newInput(t *formats.Table, l *layout, f *file, opts *Options) *input {
	in := &input{layout: l, table: t, file: f, opts: opts, width: len(l.headings), usual: usualLength(l.sample)}
	if len(l.headers) > 0 {
		in.firstLine = l.headers[len(l.headers)-1].Line + 1
	}
	for i, h := range l.headings {
		if h.text != "" || len(l.headers) == 0 {
			in.named = i + 1
		}
	}
	for _, c := range l.columns {
		if in.named = max(in.named, c.index+1); slices.Contains([]role{roleShares, rolePercent, roleValue, roleClose, roleAdjusted, roleFactor, roleCorrelation}, c.role) {
			in.numberColumns = append(in.numberColumns, c.index)
		}
	}
	slices.Sort(in.numberColumns)
	for _, s := range l.series {
		in.numberColumns = append(in.numberColumns, s.index)
	}
	in.decimalMark, in.dateOrders = sync.OnceValue(in.findDecimalMark), sync.OnceValue(in.findDateOrders)
	return in
}

func (in *input) read(ctx context.Context) (err error) {
	in.describe()
	switch in.kind {
	case market.KindHoldings:
		err = in.readHoldings(ctx)
	case market.KindPrices:
		err = in.readPrices(ctx)
	case market.KindCompanies:
		err = in.readCompanies(ctx)
	case market.KindIssuers:
		err = in.readIssuers(ctx)
	case market.KindCorrelations:
		err = in.readCorrelations(ctx)
	case market.KindAliases:
		err = in.readAliases(ctx)
	}
	if err != nil {
		return err
	}
	return in.checkLosses()
}

func (in *input) describe() {
	f := in.file
	f.Kind, f.Layout = in.kind, in.shape
	if in.stock != "" {
		f.Mapping = append(f.Mapping, Mapped{string(roleStock), in.stock + ", from " + in.stockBy})
	}
	for _, c := range in.sortedColumns() {
		name := string(c.role)
		if c.rank > 0 {
			name += fmt.Sprint(" ", c.rank)
		}
		if f.Mapping = append(f.Mapping, Mapped{name, in.title(c.index)}); c.given || in.series != nil {
			f.optionsUsed = append(f.optionsUsed, "columns "+string(c.role))
		}
	}
	if n := len(in.series); n > 0 {
		name := roleClose
		if in.series[0].adjusted {
			name = roleAdjusted
		}
		f.Mapping = append(f.Mapping, Mapped{string(name), span(n, in.series[0].head, in.series[n-1].head)})
	}
	for _, i := range in.unused() {
		if in.kind != market.KindIssuers && (in.shape != shapeDown || len(in.headers) == 1) {
			f.Unused = append(f.Unused, in.title(i))
		}
	}
}

func span(columns int, first, last string) string {
	if columns == 1 {
		return values.Text(first)
	}
	return fmt.Sprintf("%d columns, %s to %s", columns, values.Text(first), values.Text(last))
}

// checkLosses refuses a table that has lost all its rows, or in which slipped ones are no exception.
func (in *input) checkLosses() error {
	f, left := in.file, in.file.Rows
	if bad := f.tally[lost(slipped)]; bad != nil && (bad.Rows >= 3 && 5*bad.Rows > f.Rows || bad.Rows == f.Rows) {
		return complaint(f.Name, bad.Lines[0], "%d of %d rows do not fit the header's %d columns, or have a number or a date for a stock; "+
			"check the separator, and that text with one in it is in quotes", bad.Rows, f.Rows, in.named)
	}
	var worst *Reason
	for c, reason := range f.tally {
		if left -= reason.Rows; c.loss && (worst == nil || reason.Lines[0] < worst.Lines[0]) {
			worst = reason
		}
	}
	if left == 0 && worst != nil {
		return complaint(f.Name, worst.Lines[0], "no row can be used; this one: %s", worst.Reason)
	} else if left == 0 {
		f.unread = complaint(f.Name, 0, "it has a header but no data")
	}
	return nil
}

// scan calls visit for each row of data, on all processors, with a value from start for each part of the table.
func scan[T any](ctx context.Context, in *input, start func(rows int) *T, visit func(*cursor, *T)) ([]*T, error) {
	parts := in.table.Parts
	results, cursors := make([]*T, len(parts)), make([]*cursor, len(parts))
	err := forEach(ctx, len(parts), func(i int) error {
		const mostAhead = 1 << 17 // a count of lines can be far above the count of rows
		c, result := in.newCursor(), start(min(parts[i].Rows, mostAhead))
		cursors[i], results[i] = c, result
		return parts[i].Scan(func(row formats.Row) error {
			if c.row = row; len(in.headers) > 0 && row.Line == in.headers[0].Line {
				return nil
			}
			c.rows++
			if why, ok := in.notData(row); ok {
				c.skip(why)
			} else {
				visit(c, result)
			}
			if c.rows%4096 == 0 && c.err == nil {
				return ctx.Err()
			}
			return c.err
		})
	})
	if err != nil {
		return nil, err
	}
	for _, c := range cursors {
		in.file.Rows += c.rows
		in.file.tally.absorb(c.tally)
	}
	return results, nil
}

// notData recognises the rows that surround a table's data, and those that do not fit its header.
func (in *input) notData(row formats.Row) (cause, bool) {
	if row.Line < in.firstLine {
		if row.Line < in.headers[0].Line {
			return skipped("title above the header"), true
		}
		return skipped("further header row"), true
	}
	cells, first, end := row.Cells, 0, len(row.Cells)
	for first < end-1 && cells[first] == "" {
		first++
	}
	for end > first+1 && cells[end-1] == "" {
		end--
	}
	for _, header := range in.headers {
		if cells[first] == header.Cell(first) && slices.Equal(cells, header.Cells) {
			return skipped("further header row"), true
		}
	}
	text := in.table.Format == formats.Text
	switch n := len(cells); {
	case end == first+1 && in.named > 1 && isNote(cells[first], text && n < in.named):
		return skipped("note"), true
	case isTotal(cells[first]):
		return skipped("total"), true
	case text && n != in.width && (n < in.named || end > in.named || n > in.width && n != in.usual),
		!text && end > max(in.width, in.usual):
		return lost(slipped), true
	}
	return cause{}, false
}

// isNote tells a remark such as a source line from a row that has only its first value.
func isNote(text string, alone bool) bool {
	if _, code := market.StockCode(text); code && !strings.HasSuffix(text, ":") || isDate(text) {
		return false
	}
	return alone || strings.ContainsAny(text, ":：#*©") || strings.HasPrefix(text, "数据来源")
}

func isTotal(text string) bool {
	switch len(text) {
	case len("total"), len("totals"), len("subtotal"), len("grand total"):
		return text == "合计" || text == "总计" || text == "小计" || (text[0]|' ' == 't' || text[len(text)-1]|' ' == 'l') &&
			slices.Contains([]string{"total", "total:", "totals", "subtotal", "grand total"}, strings.ToLower(text))
	}
	return false
}
