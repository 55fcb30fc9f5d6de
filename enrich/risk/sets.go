package risk

import (
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// A FeatureSet is a union of the three kinds of feature.
type FeatureSet uint8

// The kinds of feature.
const (
	Financial FeatureSet = 1 << iota // the indicator columns of the statements
	Structure                        // the ego-nets' structure statistics
	Distance                         // the ego-nets' distance statistics

	graphFeatures = Structure | Distance
)

// featureSets lists the seven sets in the paper's order.
func featureSets() []FeatureSet {
	return []FeatureSet{
		Financial, Structure, Distance, graphFeatures,
		Financial | Structure, Financial | Distance, Financial | graphFeatures,
	}
}

func kindNames() []string { return []string{"fin", "str", "dis"} }

// String joins fin, str and dis with plus signs.
func (s FeatureSet) String() string {
	var names []string
	for bit, name := range kindNames() {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}

// MarshalText writes the set as [FeatureSet.String] does.
func (s FeatureSet) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads kinds joined by plus signs, in any order.
func (s *FeatureSet) UnmarshalText(text []byte) error {
	*s = 0
	for name := range strings.SplitSeq(string(text), "+") {
		bit := slices.Index(kindNames(), strings.TrimSpace(name))
		if bit < 0 {
			return market.BadInput("there is no feature set %q; use fin, str, dis, or several joined by +, such as fin+str", text)
		}
		*s |= 1 << bit
	}
	return nil
}

// parseSets reads the names of sets. "all" is the seven, and "auto" is no choice.
func parseSets(names []string) ([]FeatureSet, error) {
	var sets []FeatureSet
	for _, name := range names {
		switch name {
		case "auto":
		case "all":
			sets = append(sets, featureSets()...)
		default:
			var set FeatureSet
			if err := set.UnmarshalText([]byte(name)); err != nil {
				return nil, err
			}
			sets = append(sets, set)
		}
	}
	return slices.DeleteFunc(featureSets(), func(set FeatureSet) bool { return !slices.Contains(sets, set) }), nil
}
