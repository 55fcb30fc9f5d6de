package market

import "slices"

// Prices is a panel of daily closes. Every day and every stock has at least one.
type Prices struct {
	Days     []Date      // ascending
	Stocks   []string    // sorted ids
	Closes   [][]float64 // by stock, then day; zero and negative closes are kept as they came
	Adjusted []bool      // by stock: whether its source called the closes adjusted
}

// Between returns a view of the days from first to last, inclusive. A stock may have no close in it.
func (p Prices) Between(first, last Date) Prices {
	from, _ := slices.BinarySearch(p.Days, first)
	to, _ := slices.BinarySearch(p.Days, last+1)
	to = max(from, to)
	view := Prices{Days: p.Days[from:to], Stocks: p.Stocks, Adjusted: p.Adjusted, Closes: make([][]float64, len(p.Closes))}
	for stock, closes := range p.Closes {
		view.Closes[stock] = closes[from:to]
	}
	return view
}
