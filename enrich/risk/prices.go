package risk

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/enrich/returns"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
)

const marketPrefix = "mkt."

// The features of the set mkt, over the year up to a statement's date. All but the last are in percent.
const (
	volatility = iota
	drawdown
	pastReturn
	daysSuspended
	marketFeatures
)

const (
	fewestReturns = 20
	oldestClose   = 31 // days before a statement's date, beyond which the prices say nothing of it
)

// prices returns the features of the set mkt, which are missing for an issuer with no prices in that year.
func (s *source) prices(ctx context.Context, rows []int) (table models.Table, err error) {
	for _, feature := range marketWording() {
		table = append(table, blankColumn(feature.name, len(rows)))
	}
	for date, positions := range s.byDate(rows) {
		measures, found := s.measures[date]
		if !found {
			if measures, err = s.measurePrices(ctx, date); err != nil {
				return nil, err
			}
			s.measures[date] = measures
		}
		for _, i := range positions {
			if stock, priced := slices.BinarySearch(s.Prices.Stocks, s.Issuers.Stocks[rows[i]]); priced && measures != nil {
				for j, value := range measures[stock] {
					table[j].Values[i] = value
				}
			}
		}
	}
	return table, nil
}

// measurePrices returns the features of every stock that has prices, or nil where they do not reach the date.
func (s *source) measurePrices(ctx context.Context, date market.Date) ([][marketFeatures]float64, error) {
	days, series, err := returns.Cleaned(ctx, s.Input.Input, date-daysInYear, date)
	if err != nil || len(days) <= fewestReturns || days[len(days)-1] < date-oldestClose {
		return nil, err
	}
	before, _ := slices.BinarySearch(s.Prices.Days, days[0])
	measures, frequency := make([][marketFeatures]float64, len(series)), market.FrequencyOf(days)
	for stock, logReturns := range series {
		// The days before a stock's first close are no suspension.
		first := 0
		if !slices.ContainsFunc(s.Prices.Closes[stock][:before], func(price float64) bool { return price > 0 }) {
			for first < len(logReturns) && math.IsNaN(logReturns[first]) {
				first++
			}
		}
		measures[stock] = measureReturns(logReturns[first:], frequency)
	}
	return measures, nil
}

// measureReturns overwrites the returns.
func measureReturns(logReturns []float64, frequency market.Frequency) [marketFeatures]float64 {
	days, nan := len(logReturns), math.NaN()
	values := [marketFeatures]float64{nan, nan, nan, nan}
	if logReturns = slices.DeleteFunc(logReturns, math.IsNaN); days > 0 {
		values[daysSuspended] = float64(days - len(logReturns))
	}
	if len(logReturns) < fewestReturns {
		return values
	}
	var level, peak, fall float64
	for _, r := range logReturns {
		level += r
		peak = max(peak, level)
		fall = min(fall, level-peak)
	}
	values[volatility] = 100 * stat.StdDev(logReturns, nil) * math.Sqrt(float64(frequency))
	values[drawdown], values[pastReturn] = 100*(1-math.Exp(fall)), 100*math.Expm1(level)
	return values
}
