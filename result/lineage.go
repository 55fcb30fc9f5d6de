package result

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// MatchCommunities returns every pair of communities of two sorted results that share members, the
// most shared first.
func MatchCommunities(before, after *Result) []Flow {
	shared := map[[2]int64]int{}
	for i := range after.Tables {
		now := &after.Tables[i]
		then := before.Table(now.Label)
		if then == nil {
			continue
		}
		from, to := then.Column(before.CommunityColumn), now.Column(after.CommunityColumn)
		if from == nil || to == nil {
			continue
		}
		for a, b := range market.Align(then.IDs, now.IDs, cmp.Compare[string]) {
			if a >= 0 && b >= 0 && !from.Missing(a) && !to.Missing(b) {
				shared[[2]int64{from.Ints[a], to.Ints[b]}]++
			}
		}
	}
	flows := make([]Flow, 0, len(shared))
	for pair, count := range shared {
		flows = append(flows, Flow{pair[0], pair[1], count})
	}
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(cmp.Compare(b.Shared, a.Shared), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return flows
}

// KeepNumbers gives each community the number of the replaced one that it overlaps most, so that a
// number means the same tomorrow. The others get numbers that the replaced result did not use.
func (r *Result) KeepNumbers(replaced *Result) {
	numbers, taken := map[int64]int64{}, map[int64]bool{}
	for _, flow := range MatchCommunities(replaced, r) {
		if _, matched := numbers[flow.To]; !matched && !taken[flow.From] {
			numbers[flow.To], taken[flow.From] = flow.From, true
		}
	}
	var highest int64
	for i := range replaced.Tables {
		if column := replaced.Tables[i].Column(replaced.CommunityColumn); column != nil && len(column.Ints) > 0 {
			highest = max(highest, slices.Max(column.Ints))
		}
	}
	for i := range r.Communities {
		community := &r.Communities[i]
		if _, matched := numbers[community.Number]; !matched {
			highest++
			numbers[community.Number] = highest
		}
		community.Number = numbers[community.Number]
	}
	for i := range r.Tables {
		if column := r.Tables[i].Column(r.CommunityColumn); column != nil {
			for row, number := range column.Ints {
				if number >= 0 {
					column.Ints[row] = numbers[number]
				}
			}
		}
	}
}
