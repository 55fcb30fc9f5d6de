package report

// topic introduces a job to a reader.
type topic struct {
	title      string
	about      string
	highlights []string // keys of its summary to show large, where it has them
}

// topicOf falls back on the job's name, so that a new job needs no entry to appear.
func topicOf(job string) topic {
	network := []string{"links", "mechanicalLinks", "nodes", "communities", "modularity"}
	switch job {
	case ownershipJob:
		return topic{"Ownership", "Who holds what: every shareholder, joined to the companies that it holds.", network}
	case "holders":
		return topic{"Co-investors", "Two shareholders are linked when they hold more of the same companies than chance would explain.", network}
	case "stocks":
		return topic{"Shared owners", "Two companies are linked when they have more shareholders in common than chance would explain.", network}
	case "correlation":
		return topic{
			"Correlation", "Two stocks are linked when their returns move together after the market as a whole and the noise are taken out.",
			[]string{"marketShare", "stocks", "links", "communities", "modularity", "meanCorrelation", "groupModes"},
		}
	case "blocks":
		return topic{"Correlation blocks", "The stocks are put in an order that brings those that move together side by side, and cut into blocks.", []string{"stocks", "blocks", "blockModularity"}}
	case "comovement":
		return topic{"Owners and returns", "Whether companies that share owners also move together more than their sectors would explain.", []string{"difference", "linkedCorrelation", "unlinkedCorrelation", "linkedPairs"}}
	case changeJob:
		return topic{"Changes", "What differs from the holdings of the date before.", []string{"controllerChanges", "newPledges", "releasedPledges", "renames"}}
	case "ego":
		return topic{"Neighbourhoods", "The shape of the ownership network within a few steps of each company, as features for the risk models.", []string{"meanEgoNetSize", "features"}}
	case "risk":
		return topic{"Default risk", "How likely each issuer is to default, judged from its financials, its owners and its share price.", []string{"issuers", "defaults", "rocAuc", "prAuc"}}
	case "control":
		return topic{"Control", "Who controls each company, directly or through companies that it controls in turn.", []string{"declared", "majority", "dominant", "probable", "dispersed"}}
	case "groups":
		return topic{"Groups", "The companies and holders under one private or corporate top: by declaration, by a chain of control, or inferred from their names.", []string{"groups", "companies", "declared", "byControl", "byName"}}
	case "defaults":
		return topic{title: "Defaults nearby", about: "The companies that are tied by control, a group or a stake to an issuer that has defaulted."}
	case "peers":
		return topic{"Peers", "For each stock, those that move most like it once the market is taken out.", []string{"stocks", "communities", "peersScore", "sectorsScore"}}
	}
	return topic{title: words(job)}
}
