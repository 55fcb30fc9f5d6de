package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

// appendCase is a stored history, of some times its shortest length, and a source to add to it.
type appendCase func(stocks, times int) (history []*market.Input, next *market.Input)

func appendCases() map[string]appendCase {
	last := market.NewDate(2024, time.September, 6)
	const daysInYear = 250 // so that the shortest history is the year of the last day so far
	return map[string]appendCase{
		"a day to one file": func(stocks, times int) ([]*market.Input, *market.Input) {
			return []*market.Input{closesInput(stocks, last, times*daysInYear)}, closesInput(stocks, last+1, 1)
		},
		"a day to daily files": func(stocks, times int) (history []*market.Input, _ *market.Input) {
			for back := range market.Date(times * daysInYear) {
				history = append(history, closesInput(stocks, last-back, 1))
			}
			return history, closesInput(stocks, last+1, 1)
		},
		"a quarter": func(stocks, times int) ([]*market.Input, *market.Input) { return quarters(stocks, 5*times, 0) },
	}
}

func sourceOf(kind market.Kind, rows *market.Rows) *market.Input {
	first, last := rows.Date[0], rows.Date[rows.Len()-1]
	id := fmt.Sprintf("%s-%s-%s", kind, first, last)
	return &market.Input{Source: market.Source{ID: id, File: id, Path: id, Kind: kind, Rows: rows.Len(), First: first, Last: last}, Name: id, Rows: rows}
}

func withStocks(stocks int) *market.Rows {
	rows := &market.Rows{}
	for stock := range stocks {
		rows.Stocks = append(rows.Stocks, market.Spelling{ID: fmt.Sprint(600000 + stock)})
	}
	return rows
}

func addRow(rows *market.Rows, stock int, date market.Date) {
	rows.Line, rows.Stock, rows.Date = append(rows.Line, int32(rows.Len()+2)), append(rows.Stock, int32(stock)), append(rows.Date, date)
}

// closesInput returns random closes on some days up to the last.
func closesInput(stocks int, last market.Date, days int) *market.Input {
	rows, prices, rng := withStocks(stocks), []float64{}, rand.New(rand.NewPCG(uint64(last), 0))
	for day := last - market.Date(days) + 1; day <= last; day++ {
		for stock := range stocks {
			addRow(rows, stock, day)
			prices = append(prices, float64(2000+rng.IntN(400))/100)
		}
	}
	rows.Columns = []market.Column{market.FloatColumn(market.ColumnClose, prices)}
	return sourceOf(market.KindPrices, rows)
}

// quarters returns some quarters of holdings, and the next. Of each stock's ten holders, some are new every quarter.
func quarters(stocks, count, newcomers int) (history []*market.Input, next *market.Input) {
	const holders = 10
	for back := count; back >= 0; back-- {
		rows, percents, rng := withStocks(stocks), []float64{}, rand.New(rand.NewPCG(uint64(back), 0))
		for stock := range stocks {
			for rank := range holders {
				name := fmt.Sprintf("Holder %d %d", stock, rank)
				if rank < newcomers {
					name += fmt.Sprint(" of quarter ", back)
				}
				rows.Holder, rows.Holders = append(rows.Holder, int32(len(rows.Holders))), append(rows.Holders, market.Spelling{ID: market.HolderID(name), Name: name})
				addRow(rows, stock, market.NewDate(2025, time.Month(1-3*back), 0))
				percents = append(percents, float64(1+rng.IntN(900))/100)
			}
		}
		rows.Columns = []market.Column{market.FloatColumn(market.ColumnPercent, percents)}
		history = append(history, sourceOf(market.KindHoldings, rows))
	}
	return history[:count], history[count]
}

// loadAndPack does what a command does before it writes.
func loadAndPack(t testing.TB, l *ledger.Ledger, inputs ...*market.Input) *ledger.Update {
	t.Helper()
	change, err := l.Load(t.Context(), inputs, defaultRules())
	require.NoError(t, err)
	u, err := change.Update(t.Context())
	require.NoError(t, err)
	return u
}

func shelve(t testing.TB, inputs []*market.Input) *shelf {
	t.Helper()
	s := newShelf()
	change, err := s.open(t).Load(t.Context(), inputs, defaultRules())
	require.NoError(t, err)
	s.write(t, change, finished)
	return s
}

func TestAppendingReadsNoMoreOfALongerHistory(t *testing.T) {
	for name, build := range appendCases() {
		t.Run(name, func(t *testing.T) {
			cost := func(times int) (keys, read, written int) {
				history, next := build(20, times)
				s := shelve(t, history)
				for _, value := range loadAndPack(t, s.open(t), next).Stage {
					written += len(value)
				}
				return s.keys, s.bytes, written
			}
			keys, read, written := cost(1)
			moreKeys, moreRead, moreWritten := cost(10)
			require.Equal(t, keys, moreKeys)
			require.InEpsilon(t, read, moreRead, 0.05)
			require.InEpsilon(t, written, moreWritten, 0.05)
		})
	}
}

func TestAnOldCorrectionOrRebasingDoesNotMakeAppendingReadMore(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.series("history.csv", "2020-12-29", 80, 84, 88, 92), s.series("split.csv", "2020-12-31", 44, 46, 48), s.series("recent.csv", "2024-05-06", 50, 51))
	s.load(market.Merge, s.series("fix.csv", "2020-12-29", 41))
	s.load(market.Ask, s.series("second split.csv", "2024-05-06", 25, 25.5, 26))
	change := s.load(market.Ask, s.series("today.csv", "2024-05-09", 27))
	require.Equal(t, "20.5 21 22 23 24 25 25.5 26 27", history(s.graph))
	require.Equal(t, "25 25.5 26 27", history(factsOf(&change.After)))
}

func BenchmarkAppend(b *testing.B) {
	cases := appendCases()
	cases["a quarter with a fifth of new holders"] = func(stocks, times int) ([]*market.Input, *market.Input) { return quarters(stocks, 5*times, 2) }
	for _, name := range sortedKeys(cases) {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", name, times), func(b *testing.B) {
				history, next := cases[name](3000, times)
				s := shelve(b, history)
				for b.Loop() {
					s.bytes = 0
					loadAndPack(b, s.open(b), next)
				}
				b.ReportMetric(float64(s.bytes), "B-read/op")
			})
		}
	}
}

func BenchmarkChineseMarket(b *testing.B) {
	var paths []string
	for _, name := range []string{"holdings-2013-12-31.csv", "holdings-2018-09-30.xlsx", "holdings-2018-12-31.csv", "companies.csv", "prices-2017-2018.csv.gz", "issuers-2018.csv"} {
		paths = append(paths, realdata.Path(b, "china/"+name))
	}
	inputs := read(b, paths...)
	s := shelve(b, inputs)
	for _, step := range []struct {
		name string
		run  func(b *testing.B)
	}{
		{"load", func(b *testing.B) { loadAndPack(b, ledger.New(), inputs...) }},
		{"load again", func(b *testing.B) { loadAndPack(b, s.open(b), inputs...) }},
		{"pull", func(b *testing.B) { pullAll(b, s.open(b)) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.run(b)
			}
		})
	}
}
