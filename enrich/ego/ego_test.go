package ego_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/ego"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func input(data *market.Dataset) *job.Input {
	return &job.Input{Snapshot: data.Snapshot(data.Holdings.Dates()[0], config.Default().Holdings.Rules())}
}

func measuring(nodes string) *config.Settings {
	settings := config.Default()
	settings.Ego.Nodes = nodes
	return settings
}

func TestACompanyThatHoldsSharesIsOneNode(t *testing.T) {
	m := &synth.Market{
		Companies: []synth.Company{{Code: "A", FullName: "Alder"}, {Code: "B"}},
		Holders:   []string{"Alder", "Fund"},
		Quarters: []synth.Quarter{{Date: market.NewDate(2020, 12, 31).Time(), Holdings: []synth.Holding{
			{Holder: 0, Stock: 0}, {Holder: 0, Stock: 1}, {Holder: 1, Stock: 0}, {Holder: 1, Stock: 1},
		}}},
	}
	got, err := ego.Job().Run(t.Context(), input(m.Dataset()), measuring(config.EgoAll))
	require.NoError(t, err)
	stocks, holders := got.Table(result.Stock).Column(ego.StructureColumn), got.Table(result.Shareholder).Column(ego.StructureColumn)
	require.Len(t, stocks.Parts, 21)
	require.Equal(t, []float64{2, 1, 1, 0, 1, 1, 1}, stocks.Vectors[0][:7], "one triangle and one self-loop")
	require.Equal(t, stocks.Vectors[0], holders.Vectors[0])
}

func TestShareholdersAreLeftOutByDefault(t *testing.T) {
	data := synth.Generate(synth.Options{Stocks: 500}).Dataset()
	in, settings := input(data), measuring(config.EgoStocks)
	got, err := ego.Job().Run(t.Context(), in, settings)
	require.NoError(t, err)
	require.Empty(t, got.Table(result.Shareholder).IDs)
	require.Len(t, got.Table(result.Shareholder).Columns, 2, "so that publishing clears an earlier run's")

	all, err := ego.Job().Run(t.Context(), input(data), measuring(config.EgoAll))
	require.NoError(t, err)
	table, err := ego.Features(t.Context(), in.Snapshot, settings.Ego)
	require.NoError(t, err)
	require.Equal(t, *all.Table(result.Stock), table)
	require.True(t, slices.IsSorted(table.IDs))
}

func TestTooMuchWorkSuggestsFewerHops(t *testing.T) {
	in, settings := input(synth.Generate(synth.Options{Stocks: 2000}).Dataset()), measuring(config.EgoStocks)
	settings.Ego.MaxWork = 500_000
	_, err := ego.Job().Run(t.Context(), in, settings)
	var skip *job.Skip
	require.ErrorAs(t, err, &skip)
	require.Contains(t, skip.Reason, "ego.hops=2")
}

func BenchmarkRealMarket(b *testing.B) {
	paths := []string{realdata.Path(b, "china/holdings-2018-12-31.csv"), realdata.Path(b, "china/companies.csv")}
	data := loadtest.Dataset(b, paths...)
	benchmark(b, data)
}

func benchmark(b *testing.B, data *market.Dataset) {
	in, settings := input(data), measuring(config.EgoAll)
	b.ReportAllocs()
	for b.Loop() {
		_, err := ego.Job().Run(b.Context(), in, settings)
		require.NoError(b, err)
	}
}

func BenchmarkGeneratedMarket(b *testing.B) {
	for _, stocks := range []int{3600, 36_000, 200_000} {
		b.Run(fmt.Sprint(stocks), func(b *testing.B) {
			benchmark(b, synth.Generate(synth.Options{Seed: 1, Stocks: stocks}).Dataset())
		})
	}
}
