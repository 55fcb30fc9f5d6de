package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Prices is a panel of daily closes. The planted communities are the companies' sectors.
type Prices struct {
	Days   []time.Time
	Stocks []int32
	Closes [][]float64 // by place in Stocks, then by day; NaN before a listing and during a suspension
}

// Daily standard deviations of the parts of a return. They give a mean correlation near 0.3.
const (
	marketVolatility = 0.011
	sectorVolatility = 0.008
	ownVolatility    = 0.015

	lateListingRate = 0.04
	suspensionRate  = 0.10
)

// simulatePrices draws log returns as beta × market + loading × sector + the stock's own part,
// of which Options.CoMovement is common to its planted group.
func simulatePrices(m *Market, o Options, rng *rand.Rand) *Prices {
	p := &Prices{Days: weekdays(o.Days), Stocks: pricedStocks(m, o.PricedStocks)}
	factor := func() []float64 {
		series := make([]float64, o.Days)
		for day := range series {
			series[day] = rng.NormFloat64()
		}
		return series
	}
	marketFactor := factor()
	sectorFactor := map[string][]float64{}
	for _, s := range sectors() {
		sectorFactor[s.name] = factor()
	}
	groupFactor := map[int32][]float64{}
	for _, group := range m.Latest().Groups {
		series := factor()
		for _, stock := range group.Stocks {
			groupFactor[stock] = series
		}
	}

	common, apart := math.Sqrt(o.CoMovement), math.Sqrt(1-o.CoMovement)
	for _, stock := range p.Stocks {
		beta := marketVolatility * between(rng, 0.6, 1.4)
		loading := sectorVolatility * between(rng, 0.75, 1.25)
		volatility := ownVolatility * between(rng, 0.75, 1.25)
		sectorSeries, groupSeries := sectorFactor[m.Companies[stock].Sector], groupFactor[stock]
		level := between(rng, 2.5, 5)
		closes := make([]float64, o.Days)
		for day := range closes {
			own := rng.NormFloat64()
			if groupSeries != nil {
				own = apart*own + common*groupSeries[day]
			}
			level += beta*marketFactor[day] + loading*sectorSeries[day] + volatility*own
			closes[day] = max(math.Round(math.Exp(level)*1e4), 1) / 1e4
		}
		openGaps(closes, rng)
		p.Closes = append(p.Closes, closes)
	}
	return p
}

// openGaps blanks the days before a late listing, and those of a suspension.
func openGaps(closes []float64, rng *rand.Rand) {
	blank := func(from, days int) {
		for day := from; day < min(from+days, len(closes)); day++ {
			closes[day] = math.NaN()
		}
	}
	if rng.Float64() < lateListingRate {
		blank(0, rng.IntN(len(closes)/2+1))
	}
	if rng.Float64() < suspensionRate {
		blank(rng.IntN(len(closes)), 1+rng.IntN(len(closes)/25+1))
	}
}

// pricedStocks picks up to limit stocks, whole planted groups filling at most half of the places.
func pricedStocks(m *Market, limit int) []int32 {
	if limit <= 0 || limit > len(m.Companies) {
		limit = len(m.Companies)
	}
	var stocks []int32
	chosen := make([]bool, len(m.Companies))
	for _, group := range m.Latest().Groups {
		if len(stocks)+len(group.Stocks) > limit/2 {
			break
		}
		for _, stock := range group.Stocks {
			stocks, chosen[stock] = append(stocks, stock), true
		}
	}
	for stock := int32(0); len(stocks) < limit; stock++ {
		if !chosen[stock] {
			stocks = append(stocks, stock)
		}
	}
	slices.Sort(stocks)
	return stocks
}

func weekdays(count int) []time.Time {
	days := make([]time.Time, 0, count)
	for day := quarterEnd(0); len(days) < count; day = day.AddDate(0, 0, -1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days = append(days, day)
		}
	}
	slices.Reverse(days)
	return days
}
