package config

import "github.com/stakegraph/stakegraph/market"

// Load configures how new rows meet stored ones.
type Load struct {
	Mode        market.Mode `key:"mode" doc:"For files that omit or contradict stored rows: the file wins, and what it omits is kept by merge and dropped by replace. Empty refuses such files."`
	AcceptSmall bool        `key:"accept_small" doc:"Make new holdings current even if they have under half as many reports as the date before."`
}

func (l Load) validate() error {
	return oneOf("load.mode", l.Mode, market.Ask, market.Merge, market.Replace)
}
