package config

import (
	"github.com/stakegraph/stakegraph/market"
)

// Holdings configures snapshots.
type Holdings struct {
	MaxAge   int      `key:"max_age" doc:"Days for which a stock's latest report stays in the snapshot."`
	Nominees []string `key:"nominees" doc:"A shareholder whose name contains one of these is a nominee. Case, spaces and punctuation do not matter."`
}

func defaultHoldings() Holdings {
	return Holdings{MaxAge: 400, Nominees: []string{
		"中央结算", "中央結算", "证券登记结算", "代理人", "客户信用交易担保", "约定购回", "转融通担保",
		"HKSCC", "nominee", "Cede & Co", "Depository Trust", "Depositary Trust", "Clearstream", "Euroclear",
		"Securities Clearing", "Custody Bank", "Master Trust Bank",
	}}
}

// Rules returns the settings as a snapshot takes them.
func (h Holdings) Rules() market.SnapshotRules {
	return market.SnapshotRules{MaxAge: h.MaxAge, Nominees: h.Nominees}
}

func (h Holdings) validate() error {
	return check(h.MaxAge >= 0 && h.MaxAge <= 100_000, "holdings.max_age", h.MaxAge, "from 0 to 100000")
}

// Load configures how new rows meet stored ones.
type Load struct {
	Mode        market.Mode `key:"mode" doc:"For files that omit or contradict stored rows: the file wins, and what it omits is kept by merge and dropped by replace. Empty refuses such files."`
	AcceptSmall bool        `key:"accept_small" doc:"Make new holdings current even if they have under half as many reports as the date before."`
}

func (l Load) validate() error {
	return oneOf("load.mode", l.Mode, market.Ask, market.Merge, market.Replace)
}
