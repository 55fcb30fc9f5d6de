package market_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/market"
)

type stake struct {
	holder, stock string
	date          market.Date
	percent       float64
}

func datasetOf(stakes ...stake) *market.Dataset {
	var h market.Holdings
	position := func(list *[]string, id string) int32 {
		if !slices.Contains(*list, id) {
			*list = append(*list, id)
		}
		return int32(slices.Index(*list, id))
	}
	var holders []string
	for _, s := range stakes {
		h.Rows = append(h.Rows, market.Holding{
			Holder: position(&holders, s.holder), Stock: position(&h.Stocks, s.stock), Date: s.date, Percent: s.percent, Shares: math.NaN(), Value: math.NaN(),
		})
	}
	for _, id := range holders {
		h.Holders = append(h.Holders, market.Holder{ID: id, Name: id})
	}
	h.Sort()
	return &market.Dataset{Holdings: h}
}

func rules() market.LoadRules {
	return market.LoadRules{SnapshotRules: market.SnapshotRules{MaxAge: 400}, Today: market.NewDate(2025, 1, 1)}
}

// loadAll loads each dataset in turn, as separate commands would.
func loadAll(rules market.LoadRules, datasets ...*market.Dataset) (loaded *market.Loaded, err error) {
	loaded = &market.Loaded{Inventory: &market.Inventory{}}
	for _, incoming := range datasets {
		if loaded, err = market.Load(loaded.Inventory, &loaded.Dataset, incoming, rules); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

func stakesOf(s *market.Snapshot) (stakes []stake) {
	for _, row := range s.Rows {
		stakes = append(stakes, stake{s.Holders[row.Holder].ID, s.Stocks[row.Stock].ID, row.Date, row.Percent})
	}
	return stakes
}

func TestTheSnapshotHasEachStocksLatestReportInAnyOrderOfLoading(t *testing.T) {
	dates := []market.Date{market.NewDate(2022, 12, 31), market.NewDate(2024, 3, 31), market.NewDate(2024, 12, 31)}
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) stake {
			pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "id") }
			return stake{pick("ash", "elm", "oak"), pick("A", "B", "C"), rapid.SampledFrom(dates).Draw(t, "date"), float64(rapid.IntRange(1, 30).Draw(t, "percent"))}
		}), 1, 20, func(s stake) string { return fmt.Sprint(s.holder, s.stock, s.date) }).Draw(t, "stakes")

		var loads []*market.Dataset
		for _, date := range rapid.Permutation(dates).Draw(t, "order") {
			loads = append(loads, datasetOf(slices.DeleteFunc(slices.Clone(all), func(s stake) bool { return s.date != date })...))
		}
		lenient := rules()
		lenient.AcceptSmall = true
		loaded, err := loadAll(lenient, loads...)
		require.NoError(t, err)

		want := slices.DeleteFunc(slices.Clone(all), func(s stake) bool {
			return slices.ContainsFunc(all, func(other stake) bool {
				return other.date > s.date+400 || other.stock == s.stock && other.date > s.date
			})
		})
		require.ElementsMatch(t, want, stakesOf(loaded.Dataset.Snapshot(loaded.Inventory.Current, lenient.SnapshotRules)))
	})
}

func TestWhatALoadRefusesOrHoldsBack(t *testing.T) {
	early, late := market.NewDate(2022, 12, 31), market.NewDate(2024, 12, 31)
	stored := datasetOf(stake{"oak", "600001", early, 1}, stake{"elm", "600001", early, 2}, stake{"oak", "600002", early, 3}, stake{"oak", "600003", early, 4})
	for want, incoming := range map[string]stake{
		"in the future": {"oak", "600001", market.NewDate(2025, 3, 31), 1},
		"--as-of":       {"oak", "600001", market.Undated, 1},
		"--mode":        {"oak", "600001", early, 9},
	} {
		_, err := loadAll(rules(), stored, datasetOf(incoming))
		require.ErrorContains(t, err, want)
	}

	loaded, err := loadAll(rules(), stored, datasetOf(stake{"oak", "600001", late, 1}))
	require.NoError(t, err)
	require.Equal(t, early, loaded.Inventory.Current)
	require.Contains(t, loaded.Notes[0], "--accept-small")

	var chinese, american []stake
	for i := range 26 {
		chinese = append(chinese, stake{"oak", fmt.Sprint(600001 + i), early, 1})
		american = append(american, stake{"oak", "A" + string(rune('A'+i)), early, 1})
	}
	_, err = loadAll(rules(), datasetOf(chinese...), datasetOf(american...))
	require.ErrorContains(t, err, "-C")
}

func TestAnAliasMergesStakesAndCanBeUndone(t *testing.T) {
	date := market.NewDate(2024, 12, 31)
	holdings := datasetOf(stake{"oak", "A", date, 10}, stake{"oakltd", "A", date, 5})
	alias := func(target string) *market.Dataset {
		return &market.Dataset{Aliases: []market.Alias{{Alias: market.Holder{ID: "oakltd", Name: "oakltd"}, Holder: market.Holder{ID: target, Name: target}}}}
	}
	merged, err := loadAll(rules(), alias("oak"), holdings)
	require.NoError(t, err)
	require.Equal(t, []stake{{"oak", "A", date, 15}}, stakesOf(merged.Snapshot))
	undone, err := loadAll(rules(), holdings, alias("oak"), alias("oakltd"))
	require.NoError(t, err)
	require.Len(t, undone.Snapshot.Rows, 2)
}

func TestACompanyKnownByNameOrCUSIPStandsForItsCode(t *testing.T) {
	resolver := market.Companies{
		{ID: "AA", Name: "Ash", FullName: "Ash Mills Ltd", CUSIP: "00000A101"}, {ID: "BB", Name: "Twin"}, {ID: "CC", Name: "Twin"},
		{ID: "ash", Name: "Ash"}, {ID: "ashmillsltd", Name: "Ash Mills Ltd"}, {ID: "twin", Name: "Twin"},
	}.Resolver()
	require.Equal(t, market.Resolver{"00000A101": "AA", "ash": "AA", "ashmillsltd": "AA"}, resolver)
}
