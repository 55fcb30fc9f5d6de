package tree

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/combin"
)

// expectation is the tree's output when only the features in the mask are known.
func expectation(t *Tree, index int32, data Data, row int, known uint) float64 {
	node := &t.Nodes[index]
	if node.Leaf() {
		return node.Value
	}
	if known>>node.Feature&1 == 1 {
		return expectation(t, node.Left+t.side(node, data[node.Feature].Bins[row]), data, row, known)
	}
	share := float64(t.Nodes[node.Left].Cover) / float64(node.Cover)
	return share*expectation(t, node.Left, data, row, known) + (1-share)*expectation(t, node.Left+1, data, row, known)
}

func TestShapEqualsShapleysSumOverAllSubsets(t *testing.T) {
	for _, features := range []int{1, 3, 8, 11} {
		const rows, from, to = 800, 5, 11
		random := rand.New(rand.NewPCG(7, uint64(features)))
		data := binned(t, mixedTable(random, rows, features)...)
		grower := NewRandomGrower(data, filled(rows, random.NormFloat64), RandomOptions{Features: 1, MinLeafRows: 1})
		tree := grower.Grow(filled(rows, func() int32 { return random.Int32N(3) }), random)
		require.InDelta(t, expectation(&tree, 0, data, 0, 0), tree.Mean(), 1e-12)

		explainer := NewExplainer(data, from, to)
		explainer.Add(&tree)
		for row := from; row < to; row++ {
			outputs := make([]float64, 1<<features)
			for known := range outputs {
				outputs[known] = expectation(&tree, 0, data, row, uint(known))
			}
			for j := range features {
				var want float64
				for known, without := range outputs {
					if known>>j&1 == 0 {
						want += (outputs[known|1<<j] - without) / float64(features*combin.Binomial(features-1, bits.OnesCount(uint(known))))
					}
				}
				require.InDelta(t, want, explainer.Values[j][row-from], 1e-11)
			}
		}
	}
}
