package loader

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

type correlationRow struct {
	place
	a, b  int32
	value float64
}

// correlationTolerance is the rounding that a computed matrix shows at its bounds and between its halves.
const correlationTolerance = 1e-6

func (in *input) readCorrelations(ctx context.Context) error {
	type part struct {
		rows   []correlationRow
		stocks stockList
	}
	first, second, value := in.column(roleStockA).index, in.column(roleStockB).index, in.column(roleCorrelation).index
	parts, err := scan(ctx, in, func(int) *part { return &part{} }, func(c *cursor, p *part) {
		a, ok := c.stockOf(&p.stocks, first)
		if !ok {
			return
		}
		b, ok := c.stockOf(&p.stocks, second)
		if !ok {
			return
		}
		n := c.number(c.row.Cell(value), value, 0)
		if n.Percent {
			n.Value /= 100
		}
		switch {
		case math.IsNaN(n.Value):
			c.skip(lost("no correlation"))
		case math.Abs(n.Value) > 1+correlationTolerance:
			c.failCell(c.row.Cell(value), value, "is no correlation, which lies between -1 and 1")
		default:
			p.stocks.use(a, market.Undated, "", "")
			p.stocks.use(b, market.Undated, "", "")
			p.rows = append(p.rows, correlationRow{place{in.file, int32(c.row.Line)}, a, b, max(-1, min(n.Value, 1))})
		}
	})
	if err != nil {
		return err
	}
	in.file.numberStocks(listsOf(parts, func(p *part) *stockList { return &p.stocks }), ordinary)
	for _, p := range parts {
		for _, row := range p.rows {
			if row.a, row.b = p.stocks.position[row.a], p.stocks.position[row.b]; row.a == row.b {
				row.count(skipped("a stock with itself"))
			} else {
				in.file.correlations = append(in.file.correlations, row)
			}
		}
	}
	return nil
}

func mergeCorrelations(files []*file) (edges []market.Correlation, err error) {
	ids, positions := mergeStocks(files)
	var rows []correlationRow
	for i, f := range files {
		for _, row := range f.correlations {
			a, b := positions[i][row.a], positions[i][row.b]
			row.a, row.b = min(a, b), max(a, b)
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(x, y correlationRow) int {
		if pair := cmp.Compare(int64(x.a)<<32|int64(x.b), int64(y.a)<<32|int64(y.b)); pair != 0 {
			return pair
		}
		return cmp.Or(cmp.Compare(x.value, y.value), strings.Compare(x.file.Name, y.file.Name), cmp.Compare(x.line, y.line))
	})
	var kept correlationRow
	for i, row := range rows {
		switch {
		case i == 0 || row.a != kept.a || row.b != kept.b:
			kept, edges = row, append(edges, market.Correlation{A: ids[row.a], B: ids[row.b], Value: row.value})
		case row.value-kept.value <= correlationTolerance:
			row.count(merged(repeated))
		default:
			return nil, row.conflict(kept.place, "the correlation of %s and %s is %g here and %g in %s; keep one", ids[row.a], ids[row.b], row.value, kept.value)
		}
	}
	return edges, nil
}

type aliasRow struct {
	place
	market.Alias
}

func (in *input) readAliases(ctx context.Context) error {
	alias, holder := in.column(roleAlias).index, in.column(roleHolder).index
	parts, err := scan(ctx, in, func(int) *[]aliasRow { return new([]aliasRow) }, func(c *cursor, rows *[]aliasRow) {
		row := aliasRow{place{in.file, int32(c.row.Line)}, market.Alias{Alias: holderWritten(c.text(alias)), Holder: holderWritten(c.text(holder))}}
		if row.Alias.Alias.ID == "" || row.Holder.ID == "" {
			c.skip(lost("no alias, or no holder"))
		} else {
			*rows = append(*rows, row)
		}
	})
	for _, rows := range parts {
		in.file.aliases = append(in.file.aliases, *rows...)
	}
	return err
}

// holderWritten reads a shareholder's name, or its id in the form "id:123".
func holderWritten(text string) market.Holder {
	if id, ok := strings.CutPrefix(text, market.IDPrefix); ok && id != "" {
		return holderNamed(id, id)
	}
	return holderNamed(text, "")
}

func mergeAliases(files []*file) (aliases []market.Alias, err error) {
	var rows []aliasRow
	for _, f := range files {
		rows = append(rows, f.aliases...)
	}
	slices.SortStableFunc(rows, func(a, b aliasRow) int {
		x, y := a.Alias.Alias, b.Alias.Alias
		return cmp.Or(strings.Compare(x.ID, y.ID), strings.Compare(x.Name, y.Name), strings.Compare(a.Holder.Name, b.Holder.Name))
	})
	var kept aliasRow
	for _, row := range rows {
		switch {
		case row.Alias.Alias.ID != kept.Alias.Alias.ID:
			kept, aliases = row, append(aliases, row.Alias)
		case row.Holder.ID == kept.Holder.ID:
			row.count(merged(repeated))
		default:
			return nil, row.conflict(kept.place, "%q stands for %q here and for %q in %s; keep one", row.Alias.Alias.Name, row.Holder.Name, kept.Holder.Name)
		}
	}
	return aliases, nil
}
