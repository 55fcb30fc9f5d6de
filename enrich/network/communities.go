package network

import (
	"cmp"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/result"
)

const (
	leadersShown = 5
	// Sectors are named until they make up this share of a community.
	namedShare   = 0.7
	sectorsNamed = 3
)

func (d *Description) communities() []result.Community {
	leaders := make([][]int32, len(d.partition.Sizes))
	sectors := make([]map[string]int, len(leaders))
	prominence := make([]float64, len(d.ranks))
	for u, label := range d.partition.Labels {
		prominence[u] = cmp.Or(d.standing[u], d.ranks[u]-1) // those with mechanical links alone come last
		leaders[label] = d.rank(leaders[label], leadersShown, int32(u), prominence)
		if !d.network.NameBySector {
			continue
		}
		if sector := d.node(int32(u)).Sector; sector != "" {
			if sectors[label] == nil {
				sectors[label] = map[string]int{}
			}
			sectors[label][sector]++
		}
	}
	communities := make([]result.Community, len(leaders))
	for i, size := range d.partition.Sizes {
		names := d.names(leaders[i])
		communities[i] = result.Community{
			Number: int64(i + 1), SizeRank: i + 1, Size: size, Leaders: names,
			Name: cmp.Or(leadingSectors(sectors[i], size), strings.Join(names[:min(2, len(names))], ", "), "nominees"),
		}
		if d.shape != nil {
			inside := d.shape.communities[i]
			communities[i].Measures = map[string]float64{"meanDegree": inside.meanDegree(), "meanClustering": inside.meanClustering()}
		}
	}
	return communities
}

// leadingSectors is empty where under half of a community's sectors are known.
func leadingSectors(counts map[string]int, size int) string {
	known := 0
	for _, count := range counts {
		known += count
	}
	if 2*known < size {
		return ""
	}
	sectors := lists.Commonest(counts)
	named, covered := 0, 0
	for ; named < sectorsNamed && float64(covered) < namedShare*float64(known); named++ {
		covered += counts[sectors[named]]
	}
	if 2*covered < known {
		return strings.Join(sectors[:named], " / ") + " and others"
	}
	return strings.Join(sectors[:named], " / ")
}

// rank offers a node to a ranking, unless it is a nominee.
func (d *Description) rank(best []int32, limit int, u int32, scores []float64) []int32 {
	if !lists.Qualifies(best, limit, u, scores) || d.node(u).Nominee {
		return best
	}
	return lists.KeepBest(best, limit, u, scores)
}

// top returns the nodes with the highest positive scores, leaving out nominees and nodes whose links are all mechanical.
func (d *Description) top(limit int, scores []float64) (best []int32) {
	for u, score := range scores {
		if score > 0 && d.standing[u] > 0 {
			best = d.rank(best, limit, int32(u), scores)
		}
	}
	return best
}

func (d *Description) names(nodes []int32) (names []string) {
	for _, u := range nodes {
		names = append(names, d.node(u).Name)
	}
	return names
}
