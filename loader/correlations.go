package loader

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/market"
)

func correlationsKind() kind {
	return kind{read: readCorrelations, numbers: []layouts.Role{layouts.RoleCorrelation}, Kind: layouts.Kind{
		Name:  market.KindCorrelations,
		Roles: []layouts.Role{layouts.RoleStockA, layouts.RoleStockB, layouts.RoleCorrelation},
		Needs: [][]layouts.Role{{layouts.RoleStockA}, {layouts.RoleStockB}, {layouts.RoleCorrelation}},
		Shown: func(l *layouts.Layout) bool { return l.Has(layouts.RoleStockA, layouts.RoleStockB) },
	}}
}

func readCorrelations(ctx context.Context, in *input) (*market.Rows, error) {
	first, second, value := in.Column(layouts.RoleStockA).Index, in.Column(layouts.RoleStockB).Index, in.Column(layouts.RoleCorrelation).Index
	rows, err := in.scan(ctx, []market.Column{{Name: market.ColumnCorrelation}}, func(c *cursor) {
		a := c.stockIn(first)
		if a == nil {
			return
		}
		b := c.stockIn(second)
		if b == nil {
			return
		}
		n := c.number(c.row.Cell(value), value, 0)
		if n.Percent {
			n.Value /= 100
		}
		switch {
		case math.IsNaN(n.Value):
			c.skip(lost("no correlation"))
		case math.Abs(n.Value) > 1+market.CorrelationTolerance:
			c.failCell(c.row.Cell(value), value, "is no correlation, which lies between -1 and 1")
		default:
			c.addLine()
			c.out.Stock, c.out.OtherStock = append(c.out.Stock, c.addStock(a, "", "")), append(c.out.OtherStock, c.addStock(b, "", ""))
			c.addNumber(0, max(-1, min(n.Value, 1)))
		}
	})
	if err != nil {
		return nil, err
	}
	// Only now, with their lost zeros restored, can two codes be compared.
	itself := skipped("a stock with itself")
	return in.keep(rows, func(row int) *market.Cause {
		if rows.Stocks[rows.Stock[row]].ID == rows.Stocks[rows.OtherStock[row]].ID {
			return &itself
		}
		return nil
	}), nil
}
