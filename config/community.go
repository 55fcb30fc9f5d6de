package config

import (
	"errors"

	"github.com/stakegraph/stakegraph/algorithms/community"
)

// usualAlgorithm leaves each network to the algorithm of its own method.
const usualAlgorithm community.Algorithm = "auto"

// Community configures the search for communities, in every network.
type Community struct {
	Algorithm  community.Algorithm `key:"algorithm" doc:"louvain, leiden or lpam (LPAm+). auto is lpam for correlations and louvain for the networks of holdings."`
	Resolution float64             `key:"resolution" doc:"Above 1 gives smaller communities, and below 1 larger ones."`
	Starts     int                 `key:"starts" doc:"Fresh starts of LPAm+, whose best results are combined. Small networks get more."`
}

func defaultCommunity() Community {
	return Community{Algorithm: usualAlgorithm, Resolution: 1, Starts: community.DefaultStarts}
}

// Options returns the settings as the algorithms take them, for a network with the given usual algorithm.
func (c Community) Options(usual community.Algorithm, seed uint64) community.Options {
	if c.Algorithm != usualAlgorithm {
		usual = c.Algorithm
	}
	return community.Options{Algorithm: usual, Resolution: c.Resolution, Starts: c.Starts, Seed: seed}
}

func (c Community) validate() error {
	return errors.Join(
		oneOf("community.algorithm", c.Algorithm, usualAlgorithm, community.Louvain, community.Leiden, community.LPAmPlus),
		check(c.Resolution > 0 && c.Resolution <= 1000, "community.resolution", c.Resolution, "above 0 and at most 1000"),
		check(c.Starts >= 1 && c.Starts <= 1000, "community.starts", c.Starts, "from 1 to 1000"),
	)
}
