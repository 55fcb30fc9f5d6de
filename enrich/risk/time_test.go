package risk

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/evaluate"
)

// control gives each issuer one holder with 60%, and a pledge.
func (f *fixture) control(owner func(issuer int) int, pledged func(issuer int) bool) {
	h := &f.Holdings
	h.Stocks = slices.Compact(slices.Clone(f.Issuers.Stocks))
	for stock := range h.Stocks {
		h.Holders = append(h.Holders, market.Holder{ID: fmt.Sprint("id:", stock), Name: parent(stock)})
		pledge := market.NotPledged + market.Pledge(oneIf(pledged(stock)))
		h.Rows = append(h.Rows, market.Holding{Holder: int32(owner(stock)), Stock: int32(stock), Date: yearEnd(2020), Percent: 60, Pledge: pledge})
	}
	h.Sort()
}

func parent(number int) string { return fmt.Sprintf("P%d Holdings Ltd", number) }

func itself(issuer int) int { return issuer }

// fail adds an issuer, or a holder, to the list of defaults.
func (f *fixture) fail(name string, date market.Date) {
	if f.Records == nil {
		f.Records = map[market.Kind]*market.Rows{market.KindDefaults: {}}
	}
	rows := f.Records[market.KindDefaults]
	rows.Holder, rows.Date, rows.Line = append(rows.Holder, int32(len(rows.Holders))), append(rows.Date, date), append(rows.Line, 0)
	rows.Holders = append(rows.Holders, market.Spelling{ID: market.HolderID(name), Name: name})
}

// panel has a statement for each issuer and date, with defaults that follow leverage.
func panel(issuers int, dates ...market.Date) *fixture {
	f := leveraged(issuers * len(dates))
	for row := range f.Issuers.Stocks {
		f.Issuers.Stocks[row], f.Issuers.Dates[row] = code(row/len(dates)), dates[row%len(dates)]
	}
	return f
}

func TestPledgesAreLearnedAndPutInWords(t *testing.T) {
	f, defaults := guesswork(300)
	f.control(itself, func(issuer int) bool { return defaults[issuer] == 1 != (issuer%10 == 0) })
	got := runJob(t, f.input())
	require.Equal(t, "fin+own", got.Summary["featureSet"])
	require.Equal(t, "they help", got.Summary["ownVerdict"])
	require.Regexp(t, "pledge", got.Figures[0].Rows[0][4])
	require.NotContains(t, got.Figures[0].Rows[0][4], ownPrefix)
	require.Equal(t, "the controlling stake is pledged or frozen", newDescriber(models.Numeric("own.controller_pledged", []float64{1})).describe(0))
	require.Equal(t, "the 2-step ownership network around it has density of 0.0031", newDescriber(models.Numeric("ego.density_2", []float64{0.0031})).describe(0))
}

func TestASiblingsLabelDoesNotLeak(t *testing.T) {
	const siblings = 5
	f, fates := guesswork(1000)
	f.numbers("default", func(row int) float64 { return fates[row/siblings] })
	marks := f.numbers("a", f.noise)
	f.numbers("a", func(row int) float64 { return marks[row/siblings] }) // by which a model can tell the group
	f.drop("b")
	forest := Options{Models: []string{"random-forest"}, Features: []string{"fin+own"}}
	f.control(func(issuer int) int { return issuer / siblings }, func(issuer int) bool { return issuer/siblings%2 == 0 })
	require.InDelta(t, chance, heldOutAUC(t, f.input(), forest), luck)

	f.Holdings = market.Holdings{}
	f.control(itself, func(issuer int) bool { return issuer/siblings%2 == 0 })
	require.Greater(t, heldOutAUC(t, f.input(), forest), leaked, "the same issuers, not seen to be siblings")
}

func TestALaterDefaultDoesNotLeak(t *testing.T) {
	auc := func(date market.Date) float64 {
		f, defaults := guesswork(400)
		f.control(itself, func(issuer int) bool { return issuer%2 == 0 })
		for issuer, label := range defaults {
			if label == 1 {
				f.fail(parent(issuer), date)
			}
		}
		return heldOutAUC(t, f.input(), quick("fin+own"))
	}
	require.InDelta(t, chance, auc(yearEnd(2020)+1), luck)
	require.Greater(t, auc(yearEnd(2020)), leaked)
}

func TestALaterPriceDoesNotLeak(t *testing.T) {
	auc := func(crash market.Date) float64 {
		f, defaults := guesswork(400)
		f.Prices.Stocks, f.Prices.Adjusted = f.Issuers.Stocks, make([]bool, len(defaults))
		for day := yearEnd(2020) - 100; day < yearEnd(2020)+30; day++ {
			f.Prices.Days = append(f.Prices.Days, day)
		}
		for issuer := range defaults {
			closes, price := []float64{}, 10.0
			for _, day := range f.Prices.Days {
				price *= math.Exp(0.01*f.noise(0) - 0.07*defaults[issuer]*oneIf(day >= crash && day < crash+10))
				closes = append(closes, price)
			}
			f.Prices.Closes = append(f.Prices.Closes, closes)
		}
		return heldOutAUC(t, f.input(), quick("mkt"))
	}
	require.InDelta(t, chance, auc(yearEnd(2020)+1), luck)
	require.Greater(t, auc(yearEnd(2020)-9), leaked)
}

func TestPriceFeatures(t *testing.T) {
	returns := slices.Concat(slices.Repeat([]float64{0}, 20), []float64{math.Log(2), math.NaN(), math.Log(0.25), math.NaN(), math.Log(3)})
	got := measureReturns(returns, market.Daily)
	require.InDeltaSlice(t, []float64{75, 50, 2}, got[drawdown:], 1e-9)
}

func TestASiblingsUnpublishedStatementDoesNotLeak(t *testing.T) {
	auc := func(announced string) float64 {
		f, fates := guesswork(800)
		f.numbers("default", func(row int) float64 { return []float64{fates[row], math.NaN()}[row%2] })
		f.numbers("roa", func(row int) float64 { return 0.1 - float64(row%2)*fates[row-row%2] })
		f.texts("announced", func(row int) string { return []string{"2021-03-01", announced}[row%2] })
		f.control(func(issuer int) int { return issuer / 2 }, func(issuer int) bool { return issuer%3 == 0 })
		return heldOutAUC(t, f.input(), quick("fin+own"))
	}
	require.InDelta(t, chance, auc("2021-03-02"), luck)
	require.Greater(t, auc("2021-03-01"), leaked)
}

func TestAStatementCountsFromItsPublication(t *testing.T) {
	f := panel(100, yearEnd(2019), yearEnd(2020))
	f.texts("announced", func(row int) string { return map[int]string{1: "2021-02-01", 3: "2021-06-30"}[row] })
	scored := func(knownBy market.Date) []market.Date {
		in := f.input()
		in.KnownBy = knownBy
		got := runJob(t, in)
		require.NotContains(t, got.Summary["features"], "announced")
		return got.Tables[0].Column("riskDate").Dates[:3]
	}
	old, recent := yearEnd(2019), yearEnd(2020)
	require.Equal(t, []market.Date{recent, old, old}, scored(recent+119))
	require.Equal(t, []market.Date{recent, old, recent}, scored(recent+120))
	require.Equal(t, []market.Date{recent, recent, recent}, scored(market.Undated))

	in := f.input()
	in.KnownBy = old
	_, err := run(t.Context(), in)
	require.ErrorContains(t, err, "no statement had been published by 2019-12-31")
}

func TestAListLabelsStatementsOverTheHorizon(t *testing.T) {
	f := panel(3, yearEnd(2017), yearEnd(2018), yearEnd(2019))
	f.numbers("default", func(row int) float64 { return []float64{math.NaN(), 1}[int(oneIf(row == 6))] })
	f.fail("Mill 1 Ltd", yearEnd(2018))
	f.fail("2", yearEnd(2018)+1)
	labels := func(today market.Date) string {
		in := f.input()
		in.Today = today
		return fmt.Sprint(findColumn(newSource(in).Issuers, "default").Floats)
	}
	require.Equal(t, "[1 0 1 1 0 NaN]", labels(market.Undated))
	require.Equal(t, "[1 0 1 1 NaN NaN]", labels(yearEnd(2019)-1))
	require.True(t, math.IsNaN(findColumn(f.Issuers, "default").Floats[0]), "the input is shared")
}

func TestNumberedPeriodsAreSplitAndBacktestedInOrder(t *testing.T) {
	in := panel(150, market.Period(1), market.Period(2), market.Period(3), market.Period(4)).input()
	in.KnownBy = market.Period(4)
	m, err := Train(t.Context(), in, quick())
	require.NoError(t, err)
	require.Contains(t, m.Split, "before period 4")
	var rows []string
	for _, row := range m.BacktestTable().Rows {
		rows = append(rows, fmt.Sprint(row[:3]))
	}
	require.Equal(t, []string{"[period 2 150 150]", "[period 3 300 150]", "[period 4 450 150]"}, rows)
}

func TestTheBacktestLearnsOnlyFromThePast(t *testing.T) {
	f := panel(300, yearEnd(2017), yearEnd(2018), yearEnd(2019))
	leverage := findColumn(f.Issuers, "leverage").Floats
	for row := 2; row < len(leverage); row += 3 {
		leverage[row] *= -1 // in the last year the rule turns round
	}
	in := f.input()
	m, err := Train(t.Context(), in, quick())
	require.NoError(t, err)
	require.Len(t, m.Backtest, 2)
	require.Greater(t, m.Backtest[0].Measures[evaluate.ROCAUC].Value, 0.85)
	require.Less(t, m.Backtest[1].Measures[evaluate.ROCAUC].Value, 0.25)

	in.Settings.Risk.Horizon = 2 * daysInYear
	m, err = Train(t.Context(), in, quick())
	require.NoError(t, err)
	require.Len(t, m.Backtest, 1, "at the end of 2018 no outcome was known")
}

func TestAStaleScoreSaysItsAge(t *testing.T) {
	f := leveraged(100)
	f.Issuers.Dates[0], findColumn(f.Issuers, "default").Floats[0], findColumn(f.Issuers, "leverage").Floats[0] = yearEnd(2017), math.NaN(), 9
	in := f.input()
	in.AsOf = yearEnd(2020)
	got := runJob(t, in)
	require.Equal(t, []int64{1096, 0}, got.Tables[0].Column("riskAgeDays").Ints[:2])
	require.Equal(t, []bool{true, false}, got.Tables[0].Column("riskStale").Bools[:2])
	require.Contains(t, fmt.Sprint(got.Figures[0].Rows), "2017-12-31, 3.0 years old")
}

func TestTheBestOfManyIsNotFlattered(t *testing.T) {
	var best, reported float64
	for seed := range uint64(8) {
		f := newFixture(150)
		for range seed {
			f.numbers("a", f.noise) // moves on to other data
		}
		f.numbers("b", f.noise)
		f.numbers("default", func(int) float64 { return f.coin(0.3) })
		m, err := Train(t.Context(), f.input(), Options{Models: []string{"blend", "random-forest", "gbdt", "lightgbm"}, Folds: 3})
		require.NoError(t, err)
		winner := slices.IndexFunc(m.Candidates, func(c Candidate) bool { return c.Learner == m.Learner })
		best, reported = best+m.Candidates[winner].Measures[evaluate.ROCAUC].Value/8, reported+m.Measures[evaluate.ROCAUC].Value/8
	}
	require.Less(t, reported, best)
	require.InDelta(t, chance, reported, 0.05)
}
