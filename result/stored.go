package result

import "github.com/stakegraph/stakegraph/market"

// Stored describes a stored result.
type Stored struct {
	Job         string      `json:"job"`
	AsOf        market.Date `json:"asOf"`
	Fingerprint string      `json:"fingerprint"`
	Placement
}

// Placement says how a result is kept. One at a job's newest date is Current, and one at a past date only Lasting.
type Placement struct {
	Current bool `json:"current"` // its links and properties are in the graph
	Lasting bool `json:"lasting"` // it stays when a newer one becomes current
}
