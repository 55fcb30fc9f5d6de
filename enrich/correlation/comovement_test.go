package correlation_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/enrich/correlation"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/network"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func withOwners(t *testing.T, seed uint64, comovement float64) *input {
	t.Helper()
	data := synth.Generate(synth.Options{Seed: seed, Stocks: 500, Quarters: 1, Days: 300, CoMovement: comovement}).Dataset()
	in := inputOf(data)
	in.Snapshot = data.Snapshot(market.NewDate(2024, 12, 31), in.Settings.Holdings.Rules())
	run(t, network.Stocks(), in)
	in.Upstream["groups"] = &result.Result{}
	return in
}

func TestComovementIsFoundWhenPlantedAndNotWhenAbsent(t *testing.T) {
	for seed := range uint64(3) {
		planted := run(t, correlation.Comovement(), withOwners(t, seed, 0.1))
		require.Equal(t, true, planted.Summary["found"])
		require.Positive(t, planted.Summary["low"])
		require.Contains(t, planted.Findings[0], "owners move together more than other pairs from the same sectors")

		absent := run(t, correlation.Comovement(), withOwners(t, seed, 0))
		require.Equal(t, false, absent.Summary["found"])
		require.Negative(t, absent.Summary["low"])
		require.Positive(t, absent.Summary["high"])
	}
}

func TestComovementSaysWhatItLacks(t *testing.T) {
	in := withOwners(t, 1, 0)
	in.Companies = nil
	require.Contains(t, text(run(t, correlation.Comovement(), in)), "No sectors are loaded")

	var skip *job.Skip
	in.Prices = noise(1, 5, 20).Prices
	_, err := correlation.Comovement().Run(t.Context(), in.Input, in.Settings)
	require.ErrorAs(t, err, &skip)
	require.ErrorContains(t, err, "none has enough prices")
}

// Stocks 0 to 19 share a factor, an active fund and a group. An index fund holds twenty others, and a nominee all.
// A company, which is no fund, holds seventeen more, and a passive manager the last three.
func TestEachKindOfTieHasItsOwnInterval(t *testing.T) {
	in, factor := noise(6, 120, 400), noise(7, 2, 400).Prices.Closes
	for stock, closes := range in.Prices.Closes {
		for day := range closes {
			if closes[day] *= factor[0][day]; stock < 20 {
				closes[day] *= math.Sqrt(factor[1][day])
			}
		}
	}
	ids := in.Prices.Stocks
	in.Snapshot = &market.Snapshot{Holders: []market.Holder{
		{Kind: market.HolderFund}, {Kind: market.HolderFund, Passive: true}, {Nominee: true}, {Kind: market.HolderCompany}, {Kind: market.HolderCompany, Passive: true},
	}}
	for stock, id := range ids {
		in.Snapshot.Stocks = append(in.Snapshot.Stocks, market.Company{ID: id})
		if stock < 40 {
			in.Snapshot.Rows = append(in.Snapshot.Rows, market.Holding{Stock: int32(stock), Holder: int32(stock / 20), Percent: float64(1 + 9*(stock/20))})
		}
		in.Snapshot.Rows = append(in.Snapshot.Rows, market.Holding{Stock: int32(stock), Holder: 2, Percent: 10})
		if stock >= 100 {
			in.Snapshot.Rows = append(in.Snapshot.Rows, market.Holding{Stock: int32(stock), Holder: int32(3 + stock/117), Percent: 1})
		}
	}
	in.Upstream["stocks"] = &result.Result{Links: &result.Links{}}
	in.Upstream["groups"] = &result.Result{Tables: []result.Table{{Label: result.Stock, IDs: ids[:10], Columns: []market.Column{market.TextColumn("group", slices.Repeat([]string{"Oak"}, 10))}}}}
	got := run(t, correlation.Comovement(), in).Summary
	require.Equal(t, []any{45, 190, 193, nil}, []any{got["groupPairs"], got["activeFundPairs"], got["passiveFundPairs"], got["largeHolderPairs"]})
	require.Greater(t, got["groupLow"], 0.08)
	require.Greater(t, got["activeFundLow"], 0.08)
	require.InDelta(t, 0, got["passiveFundDifference"], 0.02)
	require.Less(t, got["passiveFundLow"], got["passiveFundHigh"])
}
