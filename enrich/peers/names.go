package peers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/peers"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/result"
)

// communities names each group by its sectors and by three members that a person may know.
func (s *study) communities() (communities []result.Community) {
	members := make([][]int, slices.Max(s.Groups)+1)
	for stock, group := range s.Groups {
		if group != peers.None {
			members[group] = append(members[group], stock)
		}
	}
	const named = 3
	values := s.Values()
	for i, group := range members {
		c := result.Community{Number: int64(i + 1), SizeRank: i + 1, Size: len(group), Measures: map[string]float64{"meanCorrelation": 0}}
		for _, stock := range group {
			c.Measures["meanCorrelation"] += s.Fit[stock] / float64(len(group))
		}
		sectors := s.leadingSectors(group)
		for _, stock := range s.bestKnown(group, sectors, values) {
			c.Leaders = append(c.Leaders, s.Companies[stock].DisplayName())
		}
		if c.Name = strings.Join(c.Leaders[:min(named, len(c.Leaders))], ", "); len(sectors) > 0 {
			c.Name = strings.Join(sectors, " and ") + ": " + c.Name
		}
		communities = append(communities, c)
	}
	return communities
}

// bestKnown returns the leaders of a group: among the half that follows it best, those of its leading sectors, and of
// those the largest. It passes over a second share class of one company, which moves as one with the first.
func (s *study) bestKnown(group []int, sectors []string, values []float64) (found []int) {
	const leaders, asOne = 5, 0.9
	slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(s.Fit[b], s.Fit[a]) })
	core := group[:max(min(leaders, len(group)), len(group)/2)]
	slices.SortStableFunc(core, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	for _, typical := range []bool{true, false} {
		for _, stock := range core {
			twin := slices.ContainsFunc(s.Peers[stock], func(p peers.Peer) bool { return p.Correlation > asOne && slices.Contains(found, int(p.Stock)) })
			if !twin && len(found) < leaders && slices.Contains(sectors, s.Companies[stock].Sector) == typical {
				found = append(found, stock)
			}
		}
	}
	return found
}

// leadingSectors returns the one sector that holds most of a group, or the two that hold half of it, or none.
func (s *study) leadingSectors(group []int) []string {
	counts, known := map[string]int{}, 0
	for _, stock := range group {
		if sector := s.Companies[stock].Sector; sector != "" {
			counts[sector], known = counts[sector]+1, known+1
		}
	}
	sectors := lists.Commonest(counts)
	switch {
	case known == 0:
		return nil
	case 3*counts[sectors[0]] >= 2*known, 2*counts[sectors[0]] >= known && 5*counts[sectors[1]] < known:
		return sectors[:1]
	case 2*(counts[sectors[0]]+counts[sectors[1]]) >= known:
		return sectors[:2]
	}
	return nil
}
