package correlation

import (
	"cmp"
	"iter"
	"math/big"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// tie is one way in which owners join stocks.
type tie struct {
	key, name string // in the summary, and in words
	// circles has the stocks, by position in the panel, of each group or holder.
	circles [][]int32
}

// tiesOf returns the kinds of tie among some stocks. A pair may have several.
func tiesOf(stocks market.Companies, snapshot *market.Snapshot, groups *result.Result) []tie {
	const largeStake = 5
	snapshot = cmp.Or(snapshot, &market.Snapshot{})
	byHolder := func(counts func(market.Holder, market.Holding) bool) [][]int32 {
		circles := make([][]int32, len(snapshot.Holders))
		for _, row := range snapshot.Rows {
			if holder := snapshot.Holders[row.Holder]; !holder.Nominee && counts(holder, row) {
				if stock, priced := stocks.Find(snapshot.Stocks[row.Stock].ID); priced {
					circles[row.Holder] = append(circles[row.Holder], int32(stock))
				}
			}
		}
		return circles
	}
	return []tie{
		{"group", "one group", byGroup(stocks, groups.Table(result.Stock))},
		{"largeHolder", "a shared 5% holder", byHolder(func(h market.Holder, row market.Holding) bool { return !h.Passive && row.Percent >= largeStake })},
		{"activeFund", "a shared active fund", byHolder(func(h market.Holder, _ market.Holding) bool { return !h.Passive && h.Kind == market.HolderFund })},
		{"passiveFund", "a shared passive fund", byHolder(func(h market.Holder, _ market.Holding) bool { return h.Passive && !ofState(h) })},
		{"stateAccount", "a shared passive account of the state", byHolder(func(h market.Holder, _ market.Holding) bool { return h.Passive && ofState(h) })},
	}
}

// ofState reports whether a passive holder is the state's, such as the accounts and plans that steady the market.
func ofState(h market.Holder) bool {
	return h.Kind == market.HolderState || h.Kind == market.HolderPlan || h.Kind == market.HolderPension
}

func byGroup(stocks market.Companies, members *result.Table) (circles [][]int32) {
	if members == nil {
		return nil
	}
	positions := map[string]int{}
	for row, group := range members.Column("group").Texts {
		if stock, priced := stocks.Find(members.IDs[row]); priced && group != "" {
			if _, seen := positions[group]; !seen {
				positions[group], circles = len(circles), append(circles, nil)
			}
			circles[positions[group]] = append(circles[positions[group]], int32(stock))
		}
	}
	return circles
}

// pairs gives each pair that shares a circle once. One index fund may tie most pairs, and thousands may tie the
// same ones, so a circle is a set of bits and the pairs are never listed.
func (t tie) pairs(stocks int) iter.Seq2[int32, int32] {
	tied := make([]big.Int, stocks)
	for _, circle := range t.circles {
		var members big.Int
		for _, stock := range circle {
			members.SetBit(&members, int(stock), 1)
		}
		for _, stock := range circle {
			tied[stock].Or(&tied[stock], &members)
		}
	}
	return func(yield func(a, b int32) bool) {
		for a := range tied {
			for b, end := a+1, tied[a].BitLen(); b < end; b++ {
				if tied[a].Bit(b) == 1 && !yield(int32(a), int32(b)) {
					return
				}
			}
		}
	}
}
