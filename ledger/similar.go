package ledger

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// byStem groups the holders whose names are alike but for the legal form. A holder with an alias or an id of its own is in no group.
func byStem(data *market.Dataset) map[string][]market.Holder {
	holders := data.Holdings.Holders
	aliased := make(map[string]bool, len(data.Aliases))
	for _, alias := range data.Aliases {
		aliased[alias.Alias.ID] = true
	}
	mergeable := func(holder market.Holder) bool {
		return !aliased[holder.ID] && !strings.HasPrefix(holder.ID, market.IDPrefix)
	}
	groups := map[string][]market.Holder{}
	for i, holder := range holders {
		// Ids are sorted, so those that start with the stem are all around this one.
		s, from, to := holder.WithoutLegalForm(), i, i+1
		if s == holder.ID || !mergeable(holder) || groups[s] != nil { // of any two in a group, one has a legal form
			continue
		}
		for from > 0 && strings.HasPrefix(holders[from-1].ID, s) {
			from--
		}
		for to < len(holders) && strings.HasPrefix(holders[to].ID, s) {
			to++
		}
		if to-from > 1 {
			groups[s] = slices.DeleteFunc(slices.Clone(holders[from:to]), func(other market.Holder) bool { return !mergeable(other) || other.WithoutLegalForm() != s })
		}
	}
	return groups
}

// similarNames offers an aliases line for each holder whose name is a commoner one's but for the legal
// form, where one of the two is in the pages that are being loaded.
func similarNames(data *market.Dataset, pages []page) (lines []string, count int) {
	var pairs []market.Alias
	incoming := map[string]bool{} // of the holders in those pairs
	for _, group := range byStem(data) {
		main := slices.MaxFunc(group, func(a, b market.Holder) int {
			return cmp.Or(cmp.Compare(a.NameDate, b.NameDate), cmp.Compare(a.NameRows, b.NameRows))
		})
		for _, holder := range group {
			if holder.ID != main.ID {
				pairs, incoming[holder.ID], incoming[main.ID] = append(pairs, market.Alias{Alias: holder, Holder: main}), false, false
			}
		}
	}
	for _, p := range pages {
		for _, holder := range p.Holders {
			if _, paired := incoming[holder.ID]; paired {
				incoming[holder.ID] = true
			}
		}
	}
	pairs = slices.DeleteFunc(pairs, func(pair market.Alias) bool { return !incoming[pair.Alias.ID] && !incoming[pair.Holder.ID] })
	slices.SortFunc(pairs, func(a, b market.Alias) int { return strings.Compare(a.Alias.ID, b.Alias.ID) })
	return worstFirst(pairs, func(pair market.Alias) float64 { return float64(pair.Alias.NameRows + pair.Holder.NameRows) }, func(pair market.Alias) string {
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{{pair.Alias.Name, pair.Holder.Name}}) // a Builder never fails
		return strings.TrimSuffix(line.String(), "\n")
	})
}
