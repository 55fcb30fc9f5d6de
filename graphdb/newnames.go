package graphdb

import "github.com/stakegraph/stakegraph/result"

// newName is a property that schema 1 did not write, on a label or on some types of relationship. An
// analyst may have used the name, so the migration moves what is there to NAMEBeforeUpgrade.
type newName struct {
	Name  string
	Label result.Label
	Types []string
}

var (
	newOnNodes = map[result.Label][]string{
		result.Shareholder: {"kind", "family", "passive", "group", "groupBasis", "holderNonMechanicalRank", "defaultedOn"},
		result.Stock: {
			"group", "groupBasis", "controlVerdict", "modeBeta", "correlationLeftOut", "peerGroup", "peerGroupName", "tradesLike", "peersLeftOut", "stockNonMechanicalRank", "formerNames",
			"riskAgeDays", "riskStale", "defaultedOn", "exposedTo", "exposedTies", "exposedSince", "exposedAt",
		},
	}
	newOnLinks = []newName{
		{Name: "source", Types: []string{"HOLDS", "HELD"}},
		{Name: "pledged", Types: []string{"HOLDS", "HELD"}},
		{Name: "shared", Types: []string{"CO_INVESTS_WITH", "SHARES_HOLDERS_WITH"}},
		{Name: "mechanical", Types: []string{"CO_INVESTS_WITH", "SHARES_HOLDERS_WITH"}},
	}
)

// adoption fills in the statement that marks the nodes of one label, and the links that start at them.
type adoption struct {
	Label   result.Label
	OnNodes []string
	OnLinks []newName
}

func renamedProperties() (all []newName) {
	for _, label := range []result.Label{result.Shareholder, result.Stock} {
		for _, name := range newOnNodes[label] {
			all = append(all, newName{Name: name, Label: label})
		}
	}
	return append(all, newOnLinks...)
}
