package correlation

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/algorithms/covariance"
	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

const (
	loadingsArtifact = "loadings"
	loadingsVersion  = 1
)

// storedLoadings are those of the market mode and then of the group modes.
type storedLoadings struct {
	Stocks []string `json:"stocks"`
	Modes  int      `json:"modes"`
	Values []byte   `json:"values"` // little-endian float64, by stock and then mode
	// With these two they are also the cleaned covariance. Results of version 1 of the job lack them.
	Volatilities []float64 `json:"volatilities,omitempty"`
	AllNoise     bool      `json:"allNoise,omitempty"`
}

func encodeLoadings(stocks []string, l rmt.Loadings, volatilities []float64, allNoise bool) (result.Artifact, error) {
	values, err := binary.Append(nil, binary.LittleEndian, l.Values)
	if err != nil {
		return result.Artifact{}, err
	}
	data, err := json.Marshal(storedLoadings{stocks, l.Modes, values, volatilities, allNoise})
	return result.Artifact{Name: loadingsArtifact, Version: loadingsVersion, Data: data}, err
}

func decodeLoadings(artifact *result.Artifact) (stored storedLoadings, l rmt.Loadings, err error) {
	if artifact.Version > loadingsVersion {
		return stored, l, fmt.Errorf("the stored loadings have format %d, and this stakegraph reads up to %d; use a newer one", artifact.Version, loadingsVersion)
	}
	if json.Unmarshal(artifact.Data, &stored) != nil || stored.Modes < 1 || len(stored.Values) != 8*stored.Modes*len(stored.Stocks) {
		return stored, l, errors.New("the stored loadings are damaged; run `stakegraph enrich correlation --force`")
	}
	l = rmt.Loadings{Stocks: len(stored.Stocks), Modes: stored.Modes, Values: make([]float64, len(stored.Values)/8)}
	_, err = binary.Decode(stored.Values, binary.LittleEndian, l.Values)
	return stored, l, err
}

// Covariance returns the cleaned covariance of returns that a result of the job correlation holds, and the
// sorted ids of its stocks.
func Covariance(of *result.Result) (stocks []string, model covariance.Model, err error) {
	artifact := of.Artifact(loadingsArtifact)
	if artifact == nil {
		return nil, model, market.BadInput("there is no covariance without prices; load some, and run `stakegraph enrich correlation`")
	}
	stored, loadings, err := decodeLoadings(artifact)
	if err != nil {
		return nil, model, err
	}
	if len(stored.Volatilities) != len(stored.Stocks) {
		return nil, model, market.BadInput("the stored correlations have no covariance; run `stakegraph enrich correlation`")
	}
	if stored.AllNoise {
		loadings = rmt.Loadings{Stocks: loadings.Stocks}
	}
	return stored.Stocks, covariance.Model{Loadings: loadings, Volatilities: stored.Volatilities}, nil
}

// withoutMarket drops the first mode.
func withoutMarket(l rmt.Loadings) rmt.Loadings {
	group := rmt.Loadings{Stocks: l.Stocks, Modes: l.Modes - 1}
	for stock := range l.Stocks {
		group.Values = append(group.Values, l.Row(stock)[1:]...)
	}
	return group
}
