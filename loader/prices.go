package loader

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// quoteRows is the closes of one part of a long table.
type quoteRows struct {
	quotes []quote
	stocks stockList
	gaps
}

type quote struct {
	close       float64
	stock, line int32
	day         market.Date
}

// gaps counts the closes that give no return.
type gaps struct{ blank, nonPositive int }

func (g *gaps) note(value float64) {
	if math.IsNaN(value) {
		g.blank++
	} else if value <= 0 {
		g.nonPositive++
	}
}

func (f *file) addGaps(g gaps) {
	f.BlankCloses += g.blank
	f.NonPositiveCloses += g.nonPositive
}

// grid is the closes of a wide table, as its rows hold them.
type grid struct {
	across bool // a row is a stock, and not a day
	stocks []int32
	days   []market.Date
	rows   [][]float64
	lines  []int32
}

// at returns the close of the grid's stock and day at the given positions.
func (g *grid) at(stock, day int) float64 {
	if g.across {
		return g.rows[stock][day]
	}
	return g.rows[day][stock]
}

func (g *grid) line(stock, day int) int32 {
	if g.across {
		return g.lines[stock]
	}
	return g.lines[day]
}

func (in *input) readPrices(ctx context.Context) error {
	if in.series != nil {
		return in.readGrid(ctx)
	}
	stock, date, closes, factor := in.column(roleStock), in.column(roleDate).index, in.column(roleClose), in.column(roleFactor)
	if !closes.present() {
		closes = in.column(roleAdjusted)
	}
	parts, err := scan(ctx, in, func(rows int) *quoteRows { return &quoteRows{quotes: make([]quote, 0, rows)} }, func(c *cursor, part *quoteRows) {
		q := quote{line: int32(c.row.Line)}
		var ok bool
		if q.stock, ok = c.stockOf(&part.stocks, stock.index); !ok {
			return
		}
		if q.day, ok = c.day(date); !ok {
			return
		}
		if q.close = c.close(closes.index); factor.present() {
			q.close *= c.close(factor.index)
		}
		if part.note(q.close); math.IsNaN(q.close) {
			c.skip(skipped("no close"))
			return
		}
		if !part.stocks.used[q.stock] {
			part.stocks.use(q.stock, market.Undated, "", "")
		}
		part.quotes = append(part.quotes, q)
	})
	if err != nil {
		return err
	}
	f := in.file
	f.quotes, f.adjusted = parts, closes.role == roleAdjusted || closes.is(roleAdjusted) || factor.present()
	f.numberStocks(listsOf(parts, func(part *quoteRows) *stockList { return &part.stocks }), stock.trait)
	for _, part := range parts {
		f.addGaps(part.gaps)
	}
	return nil
}

// day returns the row's trading day, or skips the row.
func (c *cursor) day(index int) (market.Date, bool) {
	text := c.row.Cell(index)
	if text != c.lastText && text != "" && text[0] > '9' && countFilled(c.row.Cells) == 1 && !isDate(text) {
		c.skip(skipped("note"))
		return market.Undated, false
	}
	day := c.date(text, index)
	if day == market.Undated {
		c.skip(lost("no date"))
	}
	return day, day != market.Undated
}

func (c *cursor) close(index int) float64 {
	text := c.row.Cell(index)
	if text == "" {
		return math.NaN()
	}
	if c.mark == values.Point {
		if value, _, ok := values.Plain(text); ok {
			return value
		}
	}
	n := c.number(text, index, 0)
	if n.Percent {
		c.failCell(text, index, "is a percentage, where a closing price should be; load prices, not returns")
	}
	return n.Value
}

func (in *input) readGrid(ctx context.Context) error {
	type part struct {
		grid
		list stockList
		gaps
	}
	across := in.shape == shapeAcross
	stock, date := in.column(roleStock), in.column(roleDate).index
	parts, err := scan(ctx, in, func(int) *part { return &part{} }, func(c *cursor, p *part) {
		if across {
			at, ok := c.stockOf(&p.list, stock.index)
			if !ok {
				return
			}
			p.list.use(at, market.Undated, "", "")
			p.stocks = append(p.stocks, at)
		} else if day, ok := c.day(date); ok {
			p.days = append(p.days, day)
		} else {
			return
		}
		closes := make([]float64, len(in.series))
		for i, index := range in.numberColumns {
			if closes[i] = c.close(index); !(closes[i] > 0) {
				p.note(closes[i])
			}
		}
		p.rows, p.lines = append(p.rows, closes), append(p.lines, int32(c.row.Line))
	})
	if err != nil {
		return err
	}
	heads := &part{}
	c := in.newCursor()
	c.row = formats.Row{Line: in.headers[0].Line}
	for _, s := range in.series {
		if across {
			heads.days = append(heads.days, c.date(s.head, s.index))
		} else if at := heads.list.add(s.head); at < 0 {
			c.fail("column %d is headed %q, which is no stock", s.index+1, s.head)
		} else {
			heads.list.use(at, market.Undated, "", "")
			heads.stocks = append(heads.stocks, at)
		}
	}
	f := in.file
	f.grid, f.adjusted, parts = &grid{across: across}, in.series[0].adjusted, append(parts, heads)
	f.numberStocks(listsOf(parts, func(p *part) *stockList { return &p.list }), stock.trait)
	for _, p := range parts {
		for _, at := range p.stocks {
			f.grid.stocks = append(f.grid.stocks, p.list.position[at])
		}
		f.grid.days, f.grid.rows, f.grid.lines = append(f.grid.days, p.days...), append(f.grid.rows, p.rows...), append(f.grid.lines, p.lines...)
		f.addGaps(p.gaps)
	}
	return c.err
}
