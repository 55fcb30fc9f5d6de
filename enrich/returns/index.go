package returns

import (
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// Index is a market to measure stocks against.
type Index struct {
	Name    string
	Returns []float64 // log returns, with NaN where it has none
}

func logReturns(closes []float64, dropped []int32) []float64 {
	returns := slices.Repeat([]float64{math.NaN()}, len(closes)-1)
	for day := range returns {
		if closes[day] > 0 && closes[day+1] > 0 {
			returns[day] = math.Log(closes[day+1] / closes[day])
		}
	}
	for _, day := range dropped {
		returns[day] = math.NaN()
	}
	return returns
}

// size is a whole company, as its holders' stakes imply. What they do not tell is NaN.
type size struct {
	shares, value float64
	date          market.Date
}

// sizeOf scales up the largest stake, whose percentage has the least rounding.
func sizeOf(snapshot *market.Snapshot, id string) size {
	found, largest := size{shares: math.NaN(), value: math.NaN()}, 0.0
	stock, held := snapshot.Stocks.Find(id)
	if !held {
		return found
	}
	for _, row := range snapshot.RowsOf(int32(stock)) {
		if row.Percent > largest && (row.Shares > 0 || row.Value > 0) {
			found, largest = size{100 * row.Shares / row.Percent, 100 * row.Value / row.Percent, row.Date}, row.Percent
		}
	}
	return found
}

// Values returns the market value of each stock kept at the end of the period, or NaN. It comes from the newest
// holdings, and needs a close within a year of them.
func (p *Panel) Values() []float64 {
	const year = 366
	values, all := slices.Repeat([]float64{math.NaN()}, p.Stocks()), p.in.Prices
	if p.in.Snapshot == nil {
		return values
	}
	for stock, company := range p.Companies {
		s := sizeOf(p.in.Snapshot, company.ID)
		at, _ := slices.BinarySearch(all.Stocks, company.ID)
		then, day := lastClose(all, at, s.date)
		now, _ := lastClose(all, at, p.Last())
		if s.date == market.Undated {
			then = now
		} else if s.date-day > year {
			continue
		}
		if values[stock] = s.shares * now; s.value > 0 {
			values[stock] = s.value * now / then
		}
	}
	return values
}

// lastClose returns a stock's last positive close up to a date, and its day.
func lastClose(prices market.Prices, stock int, upTo market.Date) (float64, market.Date) {
	end, _ := slices.BinarySearch(prices.Days, upTo+1)
	for day, price := range slices.Backward(prices.Closes[stock][:end]) {
		if price > 0 {
			return price, prices.Days[day]
		}
	}
	return math.NaN(), market.Undated
}

// ValueWeighted returns the market in which each stock kept weighs by its value, or nil where the values of over a
// fifth of them are not known. A value is followed back through the stock's returns.
func (p *Panel) ValueWeighted() *Index {
	values, known := p.Values(), 0
	before, after := make([]float64, p.Days()), make([]float64, p.Days())
	for stock, value := range values {
		if !(value > 0) {
			continue
		}
		known++
		closes, gaps := p.prices.Closes[p.Kept[stock]], p.Gaps(stock)
		for day := p.Days() - 1; day >= 0; day-- {
			if last := len(gaps) - 1; last >= 0 && int(gaps[last]) == day {
				gaps = gaps[:last]
				continue
			}
			after[day] += value
			value *= closes[day] / closes[day+1]
			before[day] += value
		}
	}
	if 5*known < 4*len(values) {
		return nil
	}
	for day := range after {
		after[day] = math.Log(after[day] / before[day])
	}
	return &Index{"the market weighted by value", after}
}
