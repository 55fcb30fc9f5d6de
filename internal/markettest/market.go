// Package markettest makes up a small market and writes it as CSV files, for tests that the order
// of loading does not matter.
//
//	m := markettest.New(rng)
//	paths := m.Deal(t, rng, t.TempDir())         // load these in any order and grouping
//	wrong := m.Contradict(t, rng, t.TempDir())   // after them, this one needs a mode
//
// Every dealing of one market has the same rows, and so must give the same data. Only the ids of
// the sources differ.
package markettest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// Row is a line of a file: its cells by the names of their columns.
type Row map[string]string

// Market is rows of every kind that do not contradict each other.
type Market struct {
	tables []table
}

// table is rows that may share a file.
type table struct {
	kind    market.Kind
	columns []string
	// batches are the rows that a file has all or none of, if it is to load without a mode.
	batches [][]Row
}

// Rows returns all the rows of a kind, with stock codes of six digits.
func (m *Market) Rows(kind market.Kind) (rows []Row) {
	for _, t := range m.tables {
		if t.kind == kind {
			rows = append(rows, slices.Concat(t.batches...)...)
		}
	}
	return rows
}

// New makes up a market. Its holdings have share classes, revised announcements, several spellings
// of a name and companies that hold shares. Its prices cross a New Year.
func New(rng *rand.Rand) *Market {
	// The first code has no zero to lose, so some file always shows that codes have six digits.
	stocks := []string{"600010", "000001", "000002", "000333", "300020"}[:3+rng.IntN(3)]
	return &Market{slices.Concat(
		holdings(rng, stocks), prices(rng, stocks), issuers(rng, stocks), companies(rng, stocks), correlations(rng, stocks), aliases(rng),
	)}
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// some returns between one and all of the items, in a random order.
func some[T any](rng *rand.Rand, from ...T) []T {
	return shuffled(rng, from)[:1+rng.IntN(len(from))]
}

func shuffled[T any](rng *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// decimal returns a number with two decimals, from low up to high.
func decimal(rng *rand.Rand, low, high float64) string {
	return fmt.Sprintf("%.2f", low+(high-low)*rng.Float64())
}

// spell returns one of the ways to write a name that all have the same id.
func spell(rng *rand.Rand, name string) string {
	return pick(rng, name, name, strings.ToUpper(name), name+".")
}

func fullName(stock string) string { return "Works No " + stock + " Ltd" }

func holdings(rng *rand.Rand, stocks []string) []table {
	t := table{kind: market.KindHoldings, columns: []string{"holder", "stock", "stock_name", "date", "announced", "share_class", "shares", "percent"}}
	holders := []string{"Alder Fund", "Alder Fund Ltd", "Birch Trust", "Cedar Bank", "青山集团", "राम", "रीमा", fullName(stocks[1])}
	for _, date := range some(rng, "2022-06-30", "2023-09-30", "2023-12-31", "2024-03-31") {
		for _, stock := range some(rng, stocks...) {
			for _, class := range pick(rng, []string{""}, []string{""}, []string{"A"}, []string{"A", "H"}) {
				listed := some(rng, holders...)
				for _, announced := range pick(rng, []string{""}, some(rng, "2024-04-10", "2024-05-20")) {
					var report []Row
					for _, holder := range listed {
						report = append(report, Row{
							"holder": spell(rng, holder), "stock": stock, "stock_name": pick(rng, "", "Old ", "New ") + "W" + stock, "date": date,
							"announced": announced, "share_class": class, "shares": strconv.Itoa(1000 + rng.IntN(9000)), "percent": decimal(rng, 2, 6),
						})
					}
					t.batches = append(t.batches, report)
				}
			}
		}
	}
	return []table{t}
}

func prices(rng *rand.Rand, stocks []string) []table {
	t := table{kind: market.KindPrices, columns: []string{"date", "stock", "close"}}
	for _, stock := range stocks {
		for _, day := range some(rng, "2022-12-30", "2023-06-01", "2023-12-27", "2023-12-28", "2023-12-29", "2024-01-02", "2024-01-03", "2024-02-01") {
			t.batches = append(t.batches, []Row{{"date": day, "stock": stock, "close": decimal(rng, 20, 25)}})
		}
	}
	return []table{t}
}

func issuers(rng *rand.Rand, stocks []string) []table {
	ratios := table{kind: market.KindIssuers, columns: []string{"stock", "date", "roe", "leverage", "default"}}
	ratings := table{kind: market.KindIssuers, columns: []string{"stock", "date", "rating", "default"}}
	for _, stock := range some(rng, stocks...) {
		for _, date := range some(rng, "2022-12-31", "2023-12-31") {
			label := pick(rng, "0", "1")
			ratios.batches = append(ratios.batches, []Row{{"stock": stock, "date": date, "roe": decimal(rng, 2, 9), "leverage": decimal(rng, 2, 9), "default": label}})
			if rng.IntN(2) == 0 {
				ratings.batches = append(ratings.batches, []Row{{"stock": stock, "date": date, "rating": pick(rng, "AA", "BB"), "default": label}})
			}
		}
	}
	return []table{ratios, ratings}
}

func companies(rng *rand.Rand, stocks []string) []table {
	names := table{kind: market.KindCompanies, columns: []string{"stock", "name", "full_name"}}
	sectors := table{kind: market.KindCompanies, columns: []string{"stock", "sector"}}
	for _, stock := range some(rng, stocks...) {
		for range 1 + rng.IntN(2) {
			names.batches = append(names.batches, []Row{{"stock": stock, "name": spell(rng, "Works "+stock), "full_name": fullName(stock)}})
		}
	}
	for _, stock := range some(rng, stocks...) {
		sectors.batches = append(sectors.batches, []Row{{"stock": stock, "sector": pick(rng, "Energy", "Banks")}})
	}
	return []table{names, sectors}
}

// correlations has one batch, since a file has to have every known pair among the stocks that it names.
func correlations(rng *rand.Rand, stocks []string) []table {
	var pairs []Row
	for i, a := range stocks {
		for _, b := range stocks[:i] {
			pair := shuffled(rng, []string{a, b})
			pairs = append(pairs, Row{"stock_a": pair[0], "stock_b": pair[1], "correlation": decimal(rng, 0.1, 0.6)})
		}
	}
	return []table{{market.KindCorrelations, []string{"stock_a", "stock_b", "correlation"}, [][]Row{some(rng, pairs...)}}}
}

func aliases(rng *rand.Rand) []table {
	t := table{kind: market.KindAliases, columns: []string{"alias", "holder"}}
	for _, pair := range some(rng, [2]string{"Alder Fund Ltd", "Alder Fund"}, [2]string{"Cedar Bank", "Cedar Group"}, [2]string{"Birch Nominees", "Birch Trust"}) {
		for range 1 + rng.IntN(2) {
			t.batches = append(t.batches, []Row{{"alias": spell(rng, pair[0]), "holder": spell(rng, pair[1])}})
		}
	}
	return []table{t}
}
