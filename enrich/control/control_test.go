package control_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func newest(data *market.Dataset) *job.Input {
	settings, dates := config.Default(), data.Holdings.Dates()
	return &job.Input{Companies: data.Companies, Snapshot: data.Snapshot(dates[len(dates)-1], settings.Holdings.Rules())}
}

func run(t testing.TB, in *job.Input) *result.Result {
	got, err := control.Job().Run(t.Context(), in, config.Default())
	require.NoError(t, err)
	return got
}

func owners(t *testing.T, in *job.Input, company string) *control.Owners {
	s, err := control.AnalyseInput(t.Context(), &job.Input{Snapshot: in.Snapshot}, config.Default().Control)
	require.NoError(t, err)
	stock, err := control.FindStock(in, company)
	require.NoError(t, err)
	o, err := s.Owners(t.Context(), stock)
	require.NoError(t, err)
	return o
}

func TestPlantedControllersAreFound(t *testing.T) {
	for _, m := range []*synth.Market{synth.Generate(synth.Options{Seed: 1, Stocks: 4000, Quarters: 2}), synth.Register(30_000, 1)} {
		in := newest(m.Dataset())
		settings := config.Default()
		settings.Control.Probable = 0 // the planted controllers are the dominant ones
		got, err := control.Job().Run(t.Context(), in, settings)
		require.NoError(t, err)
		asStock := map[string]string{}
		for _, pair := range in.Snapshot.ActsAs {
			asStock[pair.Holder] = pair.Stock
		}
		want := make([]string, len(m.Companies))
		for stock, holder := range m.Latest().Controllers {
			if holder >= 0 {
				want[stock] = cmp.Or(asStock[m.HolderID(holder)], m.HolderID(holder))
			}
		}
		require.Equal(t, want, got.Tables[0].Column("ultimateControllerId").Texts)
		require.True(t, slices.IsSorted(got.Links.Sources))
		require.LessOrEqual(t, slices.Max(got.Links.Column("percent").Floats), 100.0)
	}
}

// bankAndInsurer is a bank held through an insurer's own-funds accounts, with a nominee at the top of both.
func bankAndInsurer() *market.Dataset {
	m := &synth.Market{
		Companies: []synth.Company{{Code: "BANK", Name: "Lark Bank"}, {Code: "INS", Name: "Lark Insurance", FullName: "云雀保险股份有限公司"}, {Code: "MILL", Name: "Mill"}},
		Holders:   []string{"云雀保险股份有限公司-集团本级-自有资金", "云雀保险股份有限公司－自有资金(交易所)", "云雀保险股份有限公司-分红产品", "HKSCC Nominees", "Harbour Trust", "松林投资-自有资金"},
		Quarters: []synth.Quarter{{Date: market.NewDate(2020, 12, 31).Time(), Holdings: []synth.Holding{
			{Holder: 0, Stock: 0, Percent: 45}, {Holder: 1, Stock: 0, Percent: 6}, {Holder: 2, Stock: 0, Percent: 4}, {Holder: 3, Stock: 0, Percent: 20},
			{Holder: 3, Stock: 1, Percent: 55}, {Holder: 4, Stock: 1, Percent: 40}, {Holder: 5, Stock: 2, Percent: 35},
		}}},
	}
	return m.Dataset()
}

func TestOwnAccountsCountAndNomineesDoNot(t *testing.T) {
	in := newest(bankAndInsurer())
	table := run(t, in).Tables[0]
	require.Equal(t, []string{"majority", "dominant", "dominant"}, table.Column("controlTier").Texts)
	require.Equal(t, []string{"Lark Insurance", "Harbour Trust", "松林投资"}, table.Column("largestHolder").Texts)
	require.Equal(t, [][]string{{"INS"}, nil, nil}, table.Column("controlChain").TextLists)

	o := owners(t, in, "lark bank")
	require.Equal(t, "Lark Bank is controlled by Lark Insurance (51.00%), and ultimately by Harbour Trust, whose own owners are not loaded.", o.Verdict)
	require.Equal(t, []float64{51, 40}, []float64{o.Chain[0].Percent, o.Chain[1].Percent})
	require.Equal(t, control.Stake{Party: o.Chain[1].Controller, LookThrough: 20.4, Reported: in.Snapshot.AsOf, Kind: market.HolderCompany}, o.Stakes[1])
	require.Equal(t, 24.4, o.Traced)
}

func TestFindStock(t *testing.T) {
	in := newest(bankAndInsurer())
	in.Companies = append(in.Companies, market.Company{ID: "ZED", Name: "Zed Insurance"})
	for _, text := range []string{"ins", "云雀", "LARK INSURANCE", "surance"} {
		stock, err := control.FindStock(in, text)
		require.NoError(t, err)
		require.EqualValues(t, 1, stock)
	}
	_, err := control.FindStock(in, "lark")
	require.ErrorContains(t, err, "2 companies match")
	_, err = control.FindStock(in, "")
	require.ErrorContains(t, err, "no company")
	_, err = control.FindStock(in, "zed")
	require.ErrorContains(t, err, "no holders of Zed Insurance")
}

func TestHoldingsWithoutPercentagesAreSkipped(t *testing.T) {
	in := newest(bankAndInsurer())
	for i := range in.Snapshot.Rows {
		in.Snapshot.Rows[i].Percent = math.NaN()
	}
	_, err := control.Job().Run(t.Context(), in, config.Default())
	var skip *job.Skip
	require.ErrorAs(t, err, &skip)
}

func BenchmarkMillionCompanies(b *testing.B) {
	in := newest(synth.Register(1_000_000, 1).Dataset())
	for b.Loop() {
		run(b, in).Sort()
	}
}

func TestASmallLeadInAShortListIsNoControl(t *testing.T) {
	path := filepath.Join(t.TempDir(), "holdings.csv")
	require.NoError(t, os.WriteFile(path, []byte("holder,stock,percent\nOak Ltd,AA,12\nElm Ltd,AA,9\nOak Ltd,BB,24\nOak Ltd,CC,12\nElm Ltd,CC,9\nFir Ltd,CC,1\n"), 0o600))
	tiers := run(t, newest(&loadtest.Change(t, path).After)).Tables[0].Column("controlTier")
	require.Equal(t, []string{"dispersed", "probable", "probable"}, tiers.Texts)
}
