package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

const closes = "date,stock,close"

// series returns a table of TMB's closes on consecutive days, with lines separated as [tables] wants.
func series(t *testing.T, first string, prices ...any) string {
	text := closes
	for i, price := range prices {
		text += fmt.Sprintf("; %s,TMB,%v", date(t, first)+market.Date(i), price)
	}
	return text
}

func (s *store) series(name, first string, prices ...any) string {
	return s.file(name, strings.Split(series(s.t, first, prices...), "; ")...)
}

// history returns TMB's closes in the order of their days.
func history(f facts) string {
	var prices []string
	for _, key := range sortedKeys(f.of("close TMB")) {
		prices = append(prices, f["close TMB "+key])
	}
	return strings.Join(prices, " ")
}

func TestReplacingOneCloseKeepsTheOthers(t *testing.T) {
	s := newStore(t)
	prices := make([]any, 2499)
	for i := range prices {
		prices[i] = 30 + i%7
	}
	s.load(market.Ask, s.series("history.csv", "2018-01-01", prices...))
	want := s.graph.of("close")
	want["TMB 2018-01-03"] = "32.01"
	change := s.load(market.Replace, s.series("fix.csv", "2018-01-03", 32.01))
	require.Equal(t, want, s.graph.of("close"))
	require.Equal(t, []ledger.Effect{{Kind: market.KindPrices, Changed: 1, ChangedExample: "TMB on 2018-01-03"}}, change.Effects)
}

func TestOnlyReplaceDropsACloseThatAFileLeavesBlank(t *testing.T) {
	for _, blank := range [][]string{{closes, "2024-05-07,TMB,", "2024-05-08,TMB,12"}, {"date,TMB,UMB", "2024-05-07,,5", "2024-05-08,12,6"}} {
		for mode, want := range map[market.Mode]string{market.Ask: "10 11 12", market.Merge: "10 11 12", market.Replace: "10 12"} {
			s := newStore(t)
			s.load(market.Ask, s.series("history.csv", "2024-05-06", 10, 11, 12))
			s.load(mode, s.file("blank.csv", blank...))
			require.Equal(t, want, history(s.graph), mode)
		}
	}
}

func TestAFileThatIsOverwrittenDailyKeepsEarlierDays(t *testing.T) {
	s := newStore(t)
	var ids []string
	for i, day := range []string{"2023-12-28", "2023-12-29", "2024-01-02"} {
		ids = append(ids, s.load(market.Replace, s.series("today.csv", day, 10+i)).Loaded()[0].ID)
	}
	require.Equal(t, "10 11 12", history(s.graph))

	_, err := s.tryUnload(false, "today.csv")
	for _, id := range ids {
		require.ErrorContains(t, err, id)
	}
	s.unload(ids[1])
	require.Equal(t, "10 12", history(s.graph))
}

func TestASplitBetweenTheStoredClosesAndNewOnesIsWarnedOf(t *testing.T) {
	for _, days := range [][2]string{{"2024-05-06", "2024-05-08"}, {"2023-12-28", "2024-01-02"}, {"2023-10-02", "2024-03-01"}} {
		inputs := tables(t, series(t, days[0], 200, 204), series(t, days[1], 20.5))
		for _, order := range orders(inputs) {
			s := newStore(t)
			change, err := s.try(market.Ask, order[:1])
			require.NoError(t, err)
			require.Empty(t, change.Warnings)
			change, err = s.try(market.Ask, order[1:])
			require.NoError(t, err)
			require.Equal(t, []string{"TMB: 204 to 20.5 on " + days[1]}, change.Warnings.Cases(ledger.WarnPriceJump))
			require.Empty(t, s.load(market.Ask, s.series("next.csv", "2024-06-03", 21)).Warnings, "an old jump is not warned of again")
		}
	}
}

func TestTheFileThatReachesTheLatestDaySetsTheBasis(t *testing.T) {
	inputs := tables(t, series(t, "2021-03-01", 72), series(t, "2023-12-29", 80, 84, 88), series(t, "2023-12-30", 42, 44, 46, 48), series(t, "2024-01-01", 11.5, 12, 13))
	require.Equal(t, "9 10 10.5 11 11.5 12 13", history(inEveryOrder(t, market.Ask, inputs)))
	require.Equal(t, "40 42 44 46 48", history(inEveryOrder(t, market.Merge, inputs[1:3])))

	for _, order := range orders(inputs[1:3]) {
		s := newStore(t)
		_, err := s.try(market.Ask, order[:1])
		require.NoError(t, err)
		change, err := s.try(market.Ask, order[1:])
		require.NoError(t, err)
		require.Contains(t, change.Notes[0], "those of TMB by 0.5")
		require.Empty(t, change.Warnings)
		require.Empty(t, s.load(market.Ask, s.series("next.csv", "2024-01-03", 49)).Notes)
	}
}

func TestADividendOfTwoCentsRebasesInEveryOrder(t *testing.T) {
	state := inEveryOrder(t, market.Ask, tables(t, series(t, "2024-05-06", 6.1, 6.15, 6.17), series(t, "2024-05-07", 6.13, 6.15, 6.2)))
	require.InDelta(t, 6.08, number(state["close TMB 2024-05-06"]), 0.001)
	require.Contains(t, history(state), " 6.13 6.15 6.2")
}

func TestARebasingAllowsForTheVendorsRounding(t *testing.T) {
	state := inEveryOrder(t, market.Ask, tables(t, series(t, "2024-05-06", 30, 31.07, 32.11, 31.55), series(t, "2024-05-07", 10.36, 10.70, 10.52, 10.61)))
	require.InDelta(t, 10, number(state["close TMB 2024-05-06"]), 0.01)
	require.Contains(t, history(state), " 10.36 10.7 10.52 10.61")
}

func TestAFreshDownloadAgreesWithAHistoryThatWasRebasedManyTimes(t *testing.T) {
	forSeeds(t, func(t *testing.T, rng *rand.Rand) {
		const days, step = 42, 8
		truth, places := []float64{5 + 20*rng.Float64()}, 2+rng.IntN(3)
		for len(truth) < days {
			truth = append(truth, truth[len(truth)-1]*(1+0.03*rng.NormFloat64()))
		}
		download := func(from, to int, basis float64) string {
			var prices []any
			for _, price := range truth[from:to] {
				prices = append(prices, strconv.FormatFloat(price*basis, 'f', places, 64))
			}
			return series(t, (date(t, "2023-12-10") + market.Date(from)).String(), prices...)
		}
		texts, basis := []string{download(0, days, 1)}, 1.0
		for to := days; to > step; to -= step {
			texts, basis = append(texts, download(to-step-2, to, basis)), basis*(1.02+rng.Float64())
		}
		inputs := tables(t, texts...)
		want := history(inEveryOrder(t, market.Ask, inputs[:1]))
		for _, commands := range [][][]*market.Input{{inputs}, {inputs[1:], inputs[:1]}, {inputs[:1], inputs[1:]}} {
			s := newStore(t)
			for _, command := range commands {
				_, err := s.try(market.Ask, command)
				require.NoError(t, err)
			}
			require.Equal(t, want, history(s.graph))
		}
	})
}

func TestOneRatioBetweenFilesThatEndOnTheSameDayNeedsAMode(t *testing.T) {
	for _, order := range orders([]int{1, 2}) {
		s := newStore(t)
		paths := map[int]string{1: s.series("a.csv", "2024-05-06", 80, 84, 88), 2: s.series("b.csv", "2024-05-07", 42, 44)}
		s.load(market.Ask, paths[order[0]])
		s.refuse("end on the same day", market.Ask, paths[order[1]])
		s.load(market.Merge, paths[order[1]])
		require.Equal(t, map[int]string{1: "80 84 88", 2: "40 42 44"}[order[1]], history(s.graph))
	}
}

func TestARepeatedRowIsNoSecondDayOfARebasing(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.file("history.csv", closes, "2024-05-06,TMB,80", "2024-05-06,TMB,80", "2024-05-07,TMB,84"))
	s.refuse("TMB closes at 40 on 2024-05-06 here, and at 80", market.Ask, s.series("other.csv", "2024-05-06", 40))
}

func TestReplaceCorrectsEarlierDaysByOneRatio(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.series("history.csv", "2024-05-06", 80, 84, 44, 46))
	fix := s.series("fix.csv", "2024-05-06", 40, 42)
	require.Contains(t, s.load(market.Ask, fix).Notes[0], "--mode replace")
	require.Equal(t, "80 84 44 46", history(s.graph))
	s.load(market.Replace, fix)
	require.Equal(t, "40 42 44 46", history(s.graph))

	s.load(market.Ask, s.series("split.csv", "2024-05-08", 22, 23, 24))
	require.Equal(t, "20 21 22 23 24", history(s.graph), "a later rebasing takes the correction along")
}

func TestReplaceCorrectsTheNewestDaysAlone(t *testing.T) {
	for _, earlier := range [][]any{{100, 101}, {100, 101, 103, 104}} { // the second is rescaled by the file in cents
		s := newStore(t)
		s.load(market.Ask, s.series("history.csv", "2024-05-06", earlier...))
		s.load(market.Ask, s.series("cents.csv", "2024-05-08", 10300, 10400, 10500))
		change := s.load(market.Replace, s.series("fix.csv", "2024-05-08", 103, 104, 105))
		require.Equal(t, "100 101 103 104 105", history(s.graph))
		require.Contains(t, change.Notes[0], "a correction of those days alone")
	}
}

// A schedule gives its mode to every file, so that says nothing about one ratio.
func TestAScheduleThatReplacesStillRebases(t *testing.T) {
	before := series(t, "2024-05-06", 100, 102, 104, 106)
	for want, texts := range map[string][]string{
		"50 51 52 53 54": {series(t, "2024-05-08", 52, 53, 54), before}, // a history that comes late
		"50 51 52 53":    {before, series(t, "2024-05-08", 52, 53)},     // the same last day after a split
	} {
		for _, scheduled := range []bool{true, false} {
			s, inputs := newStore(t), tables(t, texts...)
			s.rules.Scheduled = scheduled
			for _, input := range inputs {
				_, err := s.try(market.Replace, []*market.Input{input})
				require.NoError(t, err)
			}
			if !scheduled { // as the load's note advises
				_, err := s.try(market.Merge, inputs[1:])
				require.NoError(t, err)
			}
			require.Equal(t, want, history(s.graph))
		}
	}
}

func TestAnUnloadWarnsOfAJumpThatItLeaves(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.series("a.csv", "2024-05-06", 100, 102, 104), s.series("b.csv", "2024-05-07", 51, 52, 53), s.series("c.csv", "2024-05-09", 53, 54))
	require.Equal(t, []string{"TMB: 104 to 53 on 2024-05-09"}, s.unload("b.csv").Warnings.Cases(ledger.WarnPriceJump))
	require.Empty(t, s.unload("a.csv", "c.csv").Warnings)
}

func TestNoModeSettlesTwoClosesInOneFile(t *testing.T) {
	s := newStore(t)
	s.refuse("twice.csv:3: TMB closes at 11 on 2024-05-06 here, and at 10 in line 2; keep one", market.Replace, s.file("twice.csv", closes, "2024-05-06,TMB,10", "2024-05-06,TMB,11"))
}

func TestClosesThatLoseAreAccountedFor(t *testing.T) {
	s := newStore(t)
	change := s.load(market.Merge, s.series("a.csv", "2024-05-06", 10, 11), s.series("b.csv", "2024-05-06", 10, 12, 13))
	require.Equal(t, "10 12 13", history(s.graph))
	require.Equal(t, map[string]int{"repeats another row": 1, "overridden by a file that was loaded later": 1}, reasons(change))
}
