package loader

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// issuerTable is the statements of a file, or of one part of it.
type issuerTable struct {
	stocks  []int32
	dates   []market.Date
	lines   []int32
	columns []market.Column
	list    stockList
}

// indicator is a column of an issuers table. One whose first rows are not all numbers is kept as
// text until the whole of it has been seen.
type indicator struct {
	index            int
	name             string
	isDefault, label bool
	undecided        bool
}

func (in *input) indicators() ([]indicator, error) {
	var all []indicator
	for _, r := range []role{roleDefault, roleMeanReturn, roleMaxReturn} {
		if c := in.column(r); c.present() {
			all = append(all, indicator{index: c.index, name: string(r), isDefault: r == roleDefault, label: true})
		}
	}
	for _, i := range in.unused() {
		h := &in.headings[i]
		all = append(all, indicator{index: i, name: market.Folded(cmp.Or(h.label(), h.text)), undecided: !in.allNumbers(i)})
	}
	kept, seen := all[:0], map[string]int{}
	for _, c := range all {
		key := headerKey(in.title(c.index))
		if slices.ContainsFunc(in.opts.Exclude, func(name string) bool { return headerKey(name) == key }) {
			in.file.Unused, in.file.optionsUsed = append(in.file.Unused, in.title(c.index)), append(in.file.optionsUsed, "exclude "+key)
			continue
		}
		if other, twice := seen[c.name]; twice {
			return nil, complaint(in.table.Name, in.firstLine-1, "columns %d and %d are both called %q; rename one", other+1, c.index+1, c.name)
		}
		seen[c.name], kept, in.numberColumns = c.index, append(kept, c), append(in.numberColumns, c.index)
	}
	if plain := slices.DeleteFunc(slices.Clone(kept), func(c indicator) bool { return c.label }); len(plain) > 0 {
		in.file.Mapping = append(in.file.Mapping, Mapped{"indicators", span(len(plain), plain[0].name, plain[len(plain)-1].name)})
	}
	return kept, nil
}

func (l *layout) allNumbers(index int) (some bool) {
	for _, row := range l.sample {
		if text := row.Cell(index); values.IsNumber(text) {
			some = true
		} else if !noIndicator(text) {
			return false
		}
	}
	return some
}

// noIndicator includes infinity, which is how a ratio with a zero denominator is often saved.
func noIndicator(text string) bool {
	unsigned := strings.TrimLeft(text, "+-")
	return values.Missing(text) || strings.EqualFold(unsigned, "inf") || strings.EqualFold(unsigned, "infinity")
}

func (in *input) readIssuers(ctx context.Context) error {
	indicators, err := in.indicators()
	if err != nil {
		return err
	}
	stock, date := in.column(roleStock), in.column(roleDate).index
	name, fullName := in.column(roleName).index, in.column(roleFullName).index
	parts, err := scan(ctx, in, func(rows int) *issuerTable {
		part := &issuerTable{columns: make([]market.Column, len(indicators))}
		rows = min(rows, 1<<20/(1+len(indicators)))
		part.stocks, part.dates, part.lines = make([]int32, 0, rows), make([]market.Date, 0, rows), make([]int32, 0, rows)
		part.list.reserve(rows)
		for i, of := range indicators {
			if of.undecided {
				part.columns[i].Texts = make([]string, 0, rows)
			} else {
				part.columns[i].Floats = make([]float64, 0, rows)
			}
		}
		return part
	}, func(c *cursor, part *issuerTable) {
		at, ok := c.stockOf(&part.list, stock.index)
		if !ok {
			return
		}
		day := cmp.Or(c.date(c.row.Cell(date), date), in.opts.AsOf)
		part.list.use(at, day, c.text(name), c.text(fullName))
		part.stocks, part.dates, part.lines = append(part.stocks, at), append(part.dates, day), append(part.lines, int32(c.row.Line))
		for i := range indicators {
			if of, column := &indicators[i], &part.columns[i]; of.undecided {
				column.Texts = append(column.Texts, c.row.Cell(of.index))
			} else {
				column.Floats = append(column.Floats, c.indicator(c.row.Cell(of.index), of))
			}
		}
	})
	if err != nil {
		return err
	}
	in.file.numberStocks(listsOf(parts, func(part *issuerTable) *stockList { return &part.list }), stock.trait)
	whole, dates := &issuerTable{columns: make([]market.Column, len(indicators))}, map[market.Date]bool{}
	for _, part := range parts {
		for row, at := range part.stocks {
			if whole.stocks = append(whole.stocks, part.list.position[at]); row == 0 || part.dates[row] != part.dates[row-1] {
				dates[part.dates[row]] = true
			}
		}
		whole.dates, whole.lines = append(whole.dates, part.dates...), append(whole.lines, part.lines...)
	}
	in.file.issuers = whole
	in.file.setDates(dates)
	return forEach(ctx, len(indicators), func(i int) error {
		floats, texts := make([][]float64, len(parts)), make([][]string, len(parts))
		for p, part := range parts {
			floats[p], texts[p], part.columns[i] = part.columns[i].Floats, part.columns[i].Texts, market.Column{}
		}
		c := in.newCursor()
		if whole.columns[i] = market.FloatColumn(indicators[i].name, slices.Concat(floats...)); indicators[i].undecided {
			whole.columns[i] = c.decide(&indicators[i], slices.Concat(texts...), whole.lines)
		}
		return c.err
	})
}

func (c *cursor) indicator(text string, of *indicator) float64 {
	if of.isDefault {
		return c.defaultLabel(text, of.index)
	}
	if value, pointed, ok := values.Plain(text); ok && (!pointed || c.mark == values.Point) {
		return value
	}
	if text == "" || noIndicator(text) {
		return math.NaN()
	}
	return c.number(text, of.index, 0).Value
}

func (c *cursor) defaultLabel(text string, index int) float64 {
	switch strings.ToLower(values.Text(text)) {
	case "1", "true", "yes", "y", "是":
		return 1
	case "0", "false", "no", "n", "否":
		return 0
	}
	if values.Missing(text) {
		return math.NaN()
	}
	if values.IsNumber(text) {
		if value := c.number(text, index, 0).Value; value == 0 || value == 1 {
			return value
		}
	}
	c.failCell(text, index, "must be 1 for a default, 0 for none, or empty for an issuer to be scored")
	return math.NaN()
}

// decide makes a column of categories where most cells are not numbers, and one of numbers otherwise.
func (c *cursor) decide(of *indicator, texts []string, lines []int32) market.Column {
	type category struct {
		name   string
		weight int // towards the column being text
	}
	const remembered = 1024
	categories := map[string]category{}
	categoryOf := func(text string) category {
		found, known := categories[text]
		if known {
			return found
		}
		if found.name = strings.Clone(nameIn(text)); values.IsNumber(text) {
			found.weight = -1
		} else if !noIndicator(text) {
			found.weight = 1
		}
		if len(categories) < remembered {
			categories[text] = found
		}
		return found
	}
	words := 0
	for _, text := range texts {
		words += categoryOf(text).weight
	}
	if words > 0 {
		for row, text := range texts {
			texts[row] = categoryOf(text).name
		}
		return market.TextColumn(of.name, texts)
	}
	values := make([]float64, len(texts))
	for row, text := range texts {
		c.row.Line = int(lines[row])
		values[row] = c.indicator(text, of)
	}
	return market.FloatColumn(of.name, values)
}
