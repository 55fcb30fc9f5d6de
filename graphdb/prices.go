package graphdb

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

func (db *DB) readPrices(ctx context.Context) (prices market.Prices, err error) {
	type series struct {
		days     []market.Date
		closes   []float64
		adjusted bool
	}
	stocks, calendar := map[string]*series{}, map[market.Date]int{}
	err = db.read(ctx, cypher.Statement("read prices", nil), nil, func(values []any) {
		id, days, closes := as[string](values[0]), as[[]any](values[1]), as[[]any](values[2])
		if stocks[id] == nil {
			stocks[id] = &series{adjusted: as[bool](values[3])}
		}
		stock := stocks[id]
		for i := range min(len(days), len(closes)) {
			day := dateFrom(days[i])
			stock.days, stock.closes, calendar[day] = append(stock.days, day), append(stock.closes, as[float64](closes[i])), 0
		}
	})
	prices.Days, prices.Stocks = slices.Sorted(maps.Keys(calendar)), slices.Sorted(maps.Keys(stocks))
	for i, day := range prices.Days {
		calendar[day] = i
	}
	for _, id := range prices.Stocks {
		closes := slices.Repeat([]float64{math.NaN()}, len(prices.Days))
		for i, day := range stocks[id].days {
			closes[calendar[day]] = stocks[id].closes[i]
		}
		prices.Closes, prices.Adjusted = append(prices.Closes, closes), append(prices.Adjusted, stocks[id].adjusted)
	}
	return prices, err
}

// priceYear is one stock's closes in one year, on the days that it has any.
type priceYear struct {
	days   []int64 // positions in the panel's calendar
	closes []float64
}

func (p priceYear) params(year int) params {
	if n := len(p.days); int(p.days[n-1]-p.days[0]) == n-1 { // no gaps, so a slice of the calendar will do
		return params{"year": year, "closes": p.closes, "first": p.days[0]}
	}
	return params{"year": year, "closes": p.closes, "days": p.days}
}

func yearOf(prices *market.Prices, stock, year int) (found priceYear) {
	if stock < 0 {
		return found
	}
	first, _ := slices.BinarySearch(prices.Days, market.NewDate(year, 1, 1))
	end, _ := slices.BinarySearch(prices.Days, market.NewDate(year+1, 1, 1))
	for day := first; day < end; day++ {
		if price := prices.Closes[stock][day]; !math.IsNaN(price) {
			found.days, found.closes = append(found.days, int64(day)), append(found.closes, price)
		}
	}
	return found
}

// syncPrices returns the write of each stock's years that differ.
func syncPrices(stored, wanted *market.Prices) write {
	var years []int
	for _, day := range slices.Sorted(slices.Values(slices.Concat(stored.Days, wanted.Days))) {
		years = append(years, day.Year())
	}
	years = slices.Compact(years)
	var rows []any
	closes := 0
	for i, j := range market.Align(stored.Stocks, wanted.Stocks, strings.Compare) {
		added, changed, dropped := []any{}, []any{}, []int{}
		for _, year := range years {
			old, fresh := yearOf(stored, i, year), yearOf(wanted, j, year)
			sameDay := func(a, b int64) bool { return stored.Days[a] == wanted.Days[b] }
			switch {
			case len(old.days)+len(fresh.days) == 0:
			case len(fresh.days) == 0:
				dropped = append(dropped, year)
			case len(old.days) == 0:
				added, closes = append(added, fresh.params(year)), closes+len(fresh.days)
			case !slices.Equal(old.closes, fresh.closes) || !slices.EqualFunc(old.days, fresh.days, sameDay) || stored.Adjusted[i] != wanted.Adjusted[j]:
				changed, closes = append(changed, fresh.params(year)), closes+len(fresh.days)
			}
		}
		if len(added)+len(changed)+len(dropped) > 0 {
			row := params{"added": added, "changed": changed, "dropped": dropped}
			if j < 0 {
				row["id"] = stored.Stocks[i]
			} else {
				row["id"], row["adjusted"] = wanted.Stocks[j], wanted.Adjusted[j]
			}
			rows = append(rows, row)
		}
	}
	calendar := make([]any, len(wanted.Days))
	for i, day := range wanted.Days {
		calendar[i] = dateValue(day)
	}
	const closesPerRow = 8
	return write{
		statement: cypher.Statement("write prices", nil), rows: len(rows), weight: 1 + closes/closesPerRow/max(1, len(rows)),
		params: func(from, to int) params {
			return params{"stocks": rows[from:to], "calendar": calendar, "own": []string{"year", "days", "closes", "adjusted"}}
		},
	}
}

// Close is a stock's last close.
type Close struct {
	Day      market.Date
	Price    float64
	Adjusted bool
}

// LastCloses returns them for those of some stocks that have prices. It reads one year of each.
func (db *DB) LastCloses(ctx context.Context, ids []string) (map[string]Close, error) {
	closes := map[string]Close{}
	return closes, db.read(ctx, cypher.Statement("read last closes", nil), params{"ids": ids}, func(values []any) {
		closes[as[string](values[0])] = Close{dateFrom(values[1]), as[float64](values[2]), as[bool](values[3])}
	})
}
