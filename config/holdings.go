package config

import (
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/market"
)

// Holdings configures snapshots.
type Holdings struct {
	MaxAge   int      `key:"max_age" doc:"Days for which a stock's latest report stays in the snapshot."`
	Nominees []string `key:"nominees" doc:"A shareholder whose name contains one of these is a nominee. Case, spaces and punctuation do not matter."`
	Kinds    []string `key:"kinds" doc:"Entries PATTERN=KIND, which give that kind to shareholders with the pattern in their name. They overrule the files and the built-in patterns."`
	Families []string `key:"families" doc:"Entries PATTERN=HOUSE, which put shareholders in a family, or with no house in none."`
	Passive  []string `key:"passive" doc:"Entries PATTERN=yes or PATTERN=no, which say whether shareholders are passive."`
}

func defaultHoldings() Holdings {
	return Holdings{MaxAge: 400, Nominees: []string{
		"中央结算", "中央結算", "证券登记结算", "代理人", "客户信用交易担保", "约定购回", "转融通担保",
		"HKSCC", "nominee", "Cede & Co", "Depository Trust", "Depositary Trust", "Clearstream", "Euroclear",
		"Securities Clearing", "Securities Depository", "Custody Bank", "Master Trust Bank",
		"客户账户", "财产处置专用", "Account Client", "Client Account", "Clients Account", "证券香港", "Securities (Hong Kong)", "Securities (HK)",
	}}
}

// Rules returns the settings as a snapshot takes them.
func (h Holdings) Rules() market.SnapshotRules {
	return market.SnapshotRules{MaxAge: h.MaxAge, Nominees: h.Nominees, Kinds: h.Kinds, Families: h.Families, Passive: h.Passive}
}

func (h Holdings) validate() error {
	return errors.Join(
		check(h.MaxAge >= 0 && h.MaxAge <= 100_000, "holdings.max_age", h.MaxAge, "from 0 to 100000"),
		check(market.ValidPatterns(h.Kinds, market.HolderKinds()...), "holdings.kinds", h.Kinds, fmt.Sprint("a list of PATTERN=KIND, with the kinds ", market.HolderKinds())),
		check(market.ValidPatterns[string](h.Families), "holdings.families", h.Families, "a list of PATTERN=HOUSE"),
		check(market.ValidPatterns(h.Passive, "yes", "no"), "holdings.passive", h.Passive, "a list of PATTERN=yes or PATTERN=no"),
	)
}
