package ledger_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/markettest"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

var seeds = flag.Int("seeds", 12, "the number of random markets for each property")

func forSeeds(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			test(t, rand.New(rand.NewPCG(uint64(seed), 1)))
		})
	}
}

func TestTheOrderAndGroupingOfFilesDoNotMatter(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		m := markettest.New(rng)
		paths := m.Deal(t, rng, t.TempDir())
		together, inTurn, scattered := newStore(t), newStore(t), newStore(t)
		together.load(market.Ask, paths...)
		for word, want := range naiveMerge(m) {
			require.Equal(t, want, together.graph.of(word), word)
		}

		for _, command := range markettest.Commands(rng, paths) {
			inTurn.load(market.Ask, command...)
		}
		require.Equal(t, together.state(), inTurn.state())
		require.True(t, inTurn.load(market.Ask, paths...).Idle)

		for _, command := range markettest.Commands(rng, m.Scatter(t, rng, t.TempDir())) {
			scattered.load(market.Merge, command...)
		}
		require.Equal(t, together.state().without("source"), scattered.state().without("source"))
	})
}

// naiveMerge works out the data from a market's rows, which it knows to have no contradiction or repeat.
func naiveMerge(m *markettest.Market) map[string]facts {
	want := map[string]facts{"close": {}, "correlation": {}, "alias": {}, "statement": {}}
	want["held"], want["holder"] = naiveHoldings(m)
	for _, row := range m.Rows(market.KindPrices) {
		want["close"][row["stock"]+" "+row["date"]] = fmt.Sprint(number(row["close"]))
	}
	for _, row := range m.Rows(market.KindCorrelations) {
		want["correlation"][min(row["stock_a"], row["stock_b"])+" "+max(row["stock_a"], row["stock_b"])] = fmt.Sprint(number(row["correlation"]))
	}
	aliasNames := facts{}
	for _, row := range m.Rows(market.KindAliases) {
		want["alias"][market.HolderID(row["alias"])] = market.HolderID(row["holder"])
		for _, name := range row {
			id := market.HolderID(name)
			aliasNames[id] = min(cmp.Or(aliasNames[id], name), name)
		}
	}
	maps.Copy(aliasNames, want["holder"])
	want["holder"], want["company"] = aliasNames, naiveCompanies(m)
	for key, cells := range joinRows(m.Rows(market.KindIssuers), "stock", "date") {
		var values []string
		for _, column := range []string{"default", "leverage", "roe"} {
			values = append(values, fmt.Sprintf("%s=%v", column, number(cells[column])))
		}
		if cells["rating"] != "" {
			values = append(values, fmt.Sprintf("rating=%q", cells["rating"]))
		}
		slices.Sort(values)
		want["statement"][key] = strings.Join(values, " ")
	}
	return want
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// joinRows makes one row of those with the same key, with the first in the alphabet of each column's cells.
func joinRows(rows []markettest.Row, first, second string) map[string]markettest.Row {
	joined := map[string]markettest.Row{}
	for _, row := range rows {
		key := strings.TrimSpace(row[first] + " " + row[second])
		if joined[key] == nil {
			joined[key] = markettest.Row{}
		}
		for column, cell := range row {
			joined[key][column] = min(cmp.Or(joined[key][column], cell), cell)
		}
	}
	return joined
}

func holdingKey(row markettest.Row) string {
	return row["date"] + " " + row["stock"] + " " + market.HolderID(row["holder"])
}

// latestRows returns the holdings' rows that have no later announcement.
func latestRows(m *markettest.Market) []markettest.Row {
	all := m.Rows(market.KindHoldings)
	return slices.DeleteFunc(slices.Clone(all), func(row markettest.Row) bool {
		return slices.ContainsFunc(all, func(other markettest.Row) bool {
			return other["announced"] > row["announced"] && other["share_class"] == row["share_class"] && holdingKey(other) == holdingKey(row)
		})
	})
}

func naiveHoldings(m *markettest.Market) (held, names facts) {
	rows, shares, percent := latestRows(m), map[string]float64{}, map[string]float64{}
	held = facts{}
	for _, row := range rows {
		key := holdingKey(row)
		shares[key] += number(row["shares"])
		percent[key] += number(row["percent"])
		held[key] = fmt.Sprintf("%.12g shares %.12g%%", shares[key], percent[key])
	}
	return held, commonest(rows, "holder", func(row markettest.Row) string { return market.HolderID(row["holder"]) })
}

// commonest returns, by id, the spelling in a column that the most holdings have at the id's newest date.
func commonest(rows []markettest.Row, column string, id func(markettest.Row) string) facts {
	votes := func(row markettest.Row) int {
		holdings := map[string]bool{}
		for _, other := range rows {
			if other[column] == row[column] && other["date"] == row["date"] {
				holdings[holdingKey(other)] = true
			}
		}
		return len(holdings)
	}
	names := facts{}
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b markettest.Row) int {
		return cmp.Or(strings.Compare(a["date"], b["date"]), votes(a)-votes(b), strings.Compare(b[column], a[column]))
	}) {
		names[id(row)] = row[column]
	}
	return names
}

func naiveCompanies(m *markettest.Market) facts {
	inPassing := commonest(latestRows(m), "stock_name", func(row markettest.Row) string { return row["stock"] })
	declared, companies := joinRows(m.Rows(market.KindCompanies), "stock", ""), facts{}
	for _, kind := range market.Kinds() {
		for _, row := range m.Rows(kind) {
			for _, id := range []string{row["stock"], row["stock_a"], row["stock_b"]} {
				companies[id] = fmt.Sprintf("%s|%s|%s|", cmp.Or(declared[id]["name"], inPassing[id]), declared[id]["full_name"], declared[id]["sector"])
			}
		}
	}
	delete(companies, "")
	return companies
}

func TestAContradictionNeedsAModeAndCanBeTakenBack(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		m, s := markettest.New(rng), newStore(t)
		s.load(market.Ask, m.Deal(t, rng, t.TempDir())...)
		before := s.state()
		for _, mode := range []market.Mode{market.Merge, market.Replace, market.Merge, market.Replace} {
			wrong := m.Contradict(t, rng, t.TempDir())
			s.refuse("--mode", market.Ask, wrong)
			require.NotEmpty(t, s.load(mode, wrong).Effects)
			s.unload(wrong)
			require.Equal(t, before, s.state())
		}
	})
}

// command is one load, for a test to repeat.
type command struct {
	mode   market.Mode
	inputs []*market.Input
}

func anyMode(rng *rand.Rand) market.Mode {
	return []market.Mode{market.Merge, market.Replace}[rng.IntN(2)]
}

// checkUnloading runs commands, and checks that each can be taken back at once, and that unloading
// some sources at the end gives what never loading them does.
func checkUnloading(t *testing.T, rng *rand.Rand, commands []command) {
	s, never := newStore(t), newStore(t)
	var unwanted []string
	seen := map[string]bool{}
	run := func(s *store, mode market.Mode, inputs []*market.Input) {
		_, err := s.try(mode, inputs)
		require.NoError(t, err)
	}
	for _, c := range commands {
		var ids []string
		var all, wanted []*market.Input
		for _, input := range c.inputs {
			id := input.Source.ID
			if seen[id] {
				continue
			}
			if seen[id], ids, all = true, append(ids, id), append(all, input); rng.IntN(4) == 0 {
				unwanted = append(unwanted, id)
			} else {
				wanted = append(wanted, input)
			}
		}
		if before := s.state(); rng.IntN(3) == 0 {
			run(s, c.mode, all)
			s.unload(ids...)
			require.Equal(t, before, s.state())
		}
		run(s, c.mode, all)
		run(never, c.mode, wanted)
	}
	for _, id := range unwanted {
		s.unload(id)
	}
	require.Equal(t, never.state(), s.state())
}

func TestUnloadingEqualsNeverHavingLoaded(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		// Two markets have the same stocks, holders and dates, and so contradict each other all over.
		paths := slices.Concat(markettest.New(rng).Scatter(t, rng, t.TempDir()), markettest.New(rng).Scatter(t, rng, t.TempDir()))
		var commands []command
		for _, group := range markettest.Commands(rng, paths) {
			commands = append(commands, command{anyMode(rng), read(t, group...)})
		}
		checkUnloading(t, rng, commands)
	})
}

// A change merges only some years of prices, where a rebasing reaches back through all of them.
func TestRebasingsAndCorrectionsAcrossYearsCanBeUnloaded(t *testing.T) {
	days := strings.Fields("2021-06-01 2021-12-30 2021-12-31 2022-01-04 2022-01-05 2022-12-30 2023-01-03 2023-01-04 2024-01-02 2024-01-03")
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		var commands []command
		for range 10 {
			first, text := rng.IntN(len(days)), []string{"date,stock,close", "date,stock,adj_close"}[rng.IntN(2)]
			last := min(len(days), first+1+rng.IntN(5))
			for _, stock := range []string{"QXA", "QXB"}[:1+rng.IntN(2)] {
				basis := []float64{1, 1, 0.5, 2}[rng.IntN(4)]
				for day := first; day < last; day++ {
					price := fmt.Sprint(basis * float64(100+2*day))
					if day > first && rng.IntN(10) == 0 {
						price = []string{"", "77"}[rng.IntN(2)]
					}
					text += fmt.Sprintf("; %s,%s,%s", days[day], stock, price)
				}
			}
			inputs := tables(t, text)
			inputs[0].Gathered = rng.IntN(3) == 0
			commands = append(commands, command{anyMode(rng), inputs})
		}
		checkUnloading(t, rng, commands)
	})
}

func TestAChangeThatIsCutOffLeavesOneStateOrTheOther(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		paths := markettest.New(rng).Deal(t, rng, t.TempDir())
		s := newStore(t)
		s.load(market.Ask, paths[3:]...)
		for _, plan := range []func(*ledger.Ledger) (*ledger.Change, error){
			func(l *ledger.Ledger) (*ledger.Change, error) {
				return l.Load(t.Context(), read(t, paths[:3]...), s.rules)
			},
			func(l *ledger.Ledger) (*ledger.Change, error) {
				return l.Unload(t.Context(), paths[2:5], false, s.rules)
			},
		} {
			cutOff := func(upTo int) (data facts, u *ledger.Update, leftovers []string) {
				cut := *s.shelf
				cut.values = maps.Clone(cut.values)
				change, err := plan(cut.open(t))
				require.NoError(t, err)
				u = cut.write(t, change, upTo)
				return factsOf(pullAll(t, cut.open(t))), u, cut.open(t).Leftovers(sortedKeys(cut.values))
			}
			data, u, leftovers := cutOff(staged)
			require.Equal(t, s.graph, data)
			require.ElementsMatch(t, sortedKeys(u.Stage), leftovers)

			data, u, leftovers = cutOff(committed)
			require.ElementsMatch(t, u.Discard, leftovers)
			maps.Copy(s.shelf.values, u.Stage) // a second attempt meets what the first one staged
			_, err := s.change(plan)
			require.NoError(t, err)
			require.Equal(t, s.graph, data)
		}
	})
}
