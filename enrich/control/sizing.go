package control

import (
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/market"
)

// HasPercentages reports whether any holding has one. Those of Form 13F have none.
func HasPercentages(snapshot *market.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Rows, func(row market.Holding) bool { return row.Percent > 0 })
}

// sizedByShares gives a percentage to the stakes that have only shares, and returns their stocks. It goes by the
// largest stake with both figures, which is the least rounded, and only at the same date, since shares may split.
func sizedByShares(snapshot *market.Snapshot) (*market.Snapshot, map[int32]bool) {
	sharesOnly := func(row market.Holding) bool { return math.IsNaN(row.Percent) && row.Shares > 0 }
	if !slices.ContainsFunc(snapshot.Rows, sharesOnly) || !HasPercentages(snapshot) {
		return snapshot, nil
	}
	type report struct {
		stock int32
		date  market.Date
	}
	largest := map[report]market.Holding{}
	for _, row := range snapshot.Rows {
		if key := (report{row.Stock, row.Date}); row.Shares > 0 && row.Percent > largest[key].Percent {
			largest[key] = row
		}
	}
	sized, stocks := *snapshot, map[int32]bool{}
	sized.Rows = slices.Clone(snapshot.Rows)
	for i, row := range sized.Rows {
		if like, found := largest[report{row.Stock, row.Date}]; found && sharesOnly(row) {
			// Over 100% shows that the two count their shares in different units.
			if percent := Rounded(row.Shares / like.Shares * like.Percent); percent <= 100 {
				sized.Rows[i].Percent, stocks[row.Stock] = percent, true
			}
		}
	}
	return &sized, stocks
}

// Sized returns the snapshot that control is decided from, with the percentages that shares imply.
func (s *Structure) Sized() *market.Snapshot { return s.snapshot }

// WithoutPercent returns the owners of a node whose stakes have no percentage, and so are not among its [Structure.Stakes].
func (s *Structure) WithoutPercent(company int32) (owners []int32) {
	for _, row := range s.snapshot.RowsOf(company) {
		if owner := s.nodeOf[row.Holder]; owner != control.None && math.IsNaN(row.Percent) {
			owners = append(owners, owner)
		}
	}
	return owners
}

// mayHideControl reports whether a stake with no percentage could change who controls a stock.
func (s *Structure) mayHideControl(stock int32) bool {
	tier := s.Decisions[stock].Tier
	return tier != control.Majority && tier != control.Unknown && slices.ContainsFunc(s.WithoutPercent(stock), func(owner int32) bool {
		return owner != stock && !s.Holder(owner).Passive
	})
}
