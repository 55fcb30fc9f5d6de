package correlation

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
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
}

func encodeLoadings(stocks []string, l rmt.Loadings) (result.Artifact, error) {
	values, err := binary.Append(nil, binary.LittleEndian, l.Values)
	if err != nil {
		return result.Artifact{}, err
	}
	data, err := json.Marshal(storedLoadings{stocks, l.Modes, values})
	return result.Artifact{Name: loadingsArtifact, Version: loadingsVersion, Data: data}, err
}

func decodeLoadings(artifact *result.Artifact) (stocks []string, l rmt.Loadings, err error) {
	if artifact.Version > loadingsVersion {
		return nil, l, fmt.Errorf("the stored loadings have format %d, and this stakegraph reads up to %d; use a newer one", artifact.Version, loadingsVersion)
	}
	var stored storedLoadings
	if json.Unmarshal(artifact.Data, &stored) != nil || stored.Modes < 1 || len(stored.Values) != 8*stored.Modes*len(stored.Stocks) {
		return nil, l, errors.New("the stored loadings are damaged; run `stakegraph enrich correlation --force`")
	}
	l = rmt.Loadings{Stocks: len(stored.Stocks), Modes: stored.Modes, Values: make([]float64, len(stored.Values)/8)}
	_, err = binary.Decode(stored.Values, binary.LittleEndian, l.Values)
	return stored.Stocks, l, err
}

// withoutMarket drops the first mode.
func withoutMarket(l rmt.Loadings) rmt.Loadings {
	group := rmt.Loadings{Stocks: l.Stocks, Modes: l.Modes - 1}
	for stock := range l.Stocks {
		group.Values = append(group.Values, l.Row(stock)[1:]...)
	}
	return group
}
