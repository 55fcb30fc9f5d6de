package config

import (
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/features"
)

// The values of Ego.Nodes.
const (
	EgoStocks = "stocks"
	EgoAll    = "all"
)

// Ego configures the ego-net features.
type Ego struct {
	Hops    int     `key:"hops" doc:"K: ego-nets are measured at 1 to K hops."`
	Nodes   string  `key:"nodes" doc:"Which nodes get features: stocks, or all for shareholders too."`
	MaxWork float64 `key:"max_work" doc:"Most steps along edges that the work may be estimated at. Past it the job is left out."`
}

func defaultEgo() Ego {
	return Ego{Hops: features.DefaultHops, Nodes: EgoStocks, MaxWork: features.DefaultMaxWork}
}

func (e Ego) validate() error {
	return errors.Join(
		check(e.Hops >= 1 && e.Hops <= features.MaxHops, "ego.hops", e.Hops, fmt.Sprintf("from 1 to %d", features.MaxHops)),
		oneOf("ego.nodes", e.Nodes, EgoStocks, EgoAll),
		check(e.MaxWork > 0, "ego.max_work", e.MaxWork, "above 0"),
	)
}
