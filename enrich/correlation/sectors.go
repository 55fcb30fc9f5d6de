package correlation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/community"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// rankSectors returns the known sectors of some companies, the commonest first, and how many each has.
func rankSectors(companies market.Companies) (sectors []string, counts map[string]int) {
	counts = map[string]int{}
	for _, company := range companies {
		if company.Sector != "" {
			counts[company.Sector]++
		}
	}
	return lists.Commonest(counts), counts
}

// sectorMix gives the shares of a group's first three sectors, stopping once they make two thirds of the members whose
// sector is known. It is empty where none is.
func sectorMix(members market.Companies) string {
	sectors, counts := rankSectors(members)
	known, named := 0, 0
	for _, n := range counts {
		known += n
	}
	var parts []string
	for _, sector := range sectors[:min(3, len(sectors))] {
		parts = append(parts, fmt.Sprintf("%s %s", sector, prose.Percent(float64(counts[sector])/float64(len(members)))))
		if named += counts[sector]; 3*named >= 2*known {
			break
		}
	}
	return strings.Join(parts, ", ")
}

// sectorEvidence compares the communities, given by stock and numbered from 1, with the sectors.
func sectorEvidence(stocks market.Companies, communities []int64) evidence {
	nmi, defined := agreement(communities, sectorsOf(stocks), "")
	if !defined {
		return evidence{}
	}
	const shown = 30
	members := make([]market.Companies, min(shown, slices.Max(communities)))
	for stock, number := range communities {
		if number > 0 && number <= shown {
			members[number-1] = append(members[number-1], stocks[stock])
		}
	}
	table := result.Figure{
		ID: "community-sectors", Title: "Communities by sector", ByCommunity: true, Header: []string{"Community", "Stocks", "Leading sectors"},
		Caption: "The communities come from prices alone; the sectors only describe them.",
	}
	for i, group := range members {
		table.Rows = append(table.Rows, []string{strconv.Itoa(i + 1), strconv.Itoa(len(group)), sectorMix(group)})
	}
	return evidence{
		summary:  map[string]any{"sectorAgreement": nmi},
		findings: []string{fmt.Sprintf("The communities agree with the sectors to %.2f, on a scale of 0 to 1 (normalised mutual information).", nmi)},
		figures:  []result.Figure{table},
	}
}

// agreement returns the normalised mutual information of groups and other labels, over the stocks that have both.
// It is not defined where those all have one label.
func agreement[T comparable](groups []int64, labels []T, none T) (nmi float64, defined bool) {
	var a []int64
	var b []T
	for i, group := range groups {
		if group >= 0 && labels[i] != none {
			a, b = append(a, group), append(b, labels[i])
			defined = defined || labels[i] != b[0]
		}
	}
	return community.NMI(a, b), defined
}

func sectorsOf(stocks market.Companies) []string {
	sectors := make([]string, len(stocks))
	for i, stock := range stocks {
		sectors[i] = stock.Sector
	}
	return sectors
}
