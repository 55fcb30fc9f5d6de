package tree

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/models"
)

// mixedTable has numbers with ties, numbers with gaps, and categories with gaps.
func mixedTable(random *rand.Rand, rows, features int) models.Table {
	var table models.Table
	for j := range features {
		column := models.Numeric(fmt.Sprint(j), filled(rows, func() float64 { return float64(random.IntN(3 + 7*j)) }))
		if j%4 == 3 {
			column = models.Categorical(column.Name, filled(rows, func() string { return string(rune('a' + random.IntN(6))) }))
		}
		for i := range column.Values {
			if j%2 == 1 && random.IntN(5) == 0 {
				column.Values[i] = math.NaN()
			}
		}
		table = append(table, column)
	}
	return table
}

func allRows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// oracle judges splits from the raw values, with no bins and no histograms.
type oracle struct {
	table     models.Table
	gradients []Gradient
	l2, minH  float64
}

func (o oracle) gain(rows []int32, goesLeft func(row int32) bool) float64 {
	var g, h [2]float64
	for _, row := range rows {
		side := oneIf(goesLeft(row))
		g[side], h[side] = g[side]+o.gradients[row].G, h[side]+o.gradients[row].H
	}
	if min(h[0], h[1]) < o.minH {
		return 0
	}
	return g[0]*g[0]/(h[0]+o.l2) + g[1]*g[1]/(h[1]+o.l2) - (g[0]+g[1])*(g[0]+g[1])/(h[0]+h[1]+o.l2)
}

func (o oracle) bestGain(rows []int32) (best float64) {
	for _, column := range o.table {
		x := column.Values
		best = max(best, o.gain(rows, func(row int32) bool { return math.IsNaN(x[row]) }))
		for _, cut := range slices.Compact(slices.Sorted(slices.Values(x))) {
			if column.Categorical() {
				best = max(best, o.gain(rows, func(row int32) bool { return x[row] == cut }))
			} else {
				best = max(best, o.gain(rows, func(row int32) bool { return x[row] <= cut }), o.gain(rows, func(row int32) bool { return !(x[row] > cut) }))
			}
		}
	}
	return best
}

// check requires every split to be a best one, and returns the rows of each leaf.
func (o oracle) check(t *testing.T, tree *Tree, data Data, index int32, rows []int32, leaves map[int32][]int32) {
	node := &tree.Nodes[index]
	if node.Leaf() {
		leaves[index] = rows
		return
	}
	goesLeft := func(row int32) bool { return tree.side(node, data[node.Feature].Bins[row]) == 0 }
	best := o.bestGain(rows)
	require.InDelta(t, best, o.gain(rows, goesLeft), 1e-4)
	require.InDelta(t, best, node.Value, 1e-4*(1+best))
	o.check(t, tree, data, node.Left, slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return !goesLeft(row) }), leaves)
	o.check(t, tree, data, node.Left+1, slices.DeleteFunc(slices.Clone(rows), goesLeft), leaves)
}

func TestGreedySplitsAreTheBestOfAnExhaustiveSearch(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		table := mixedTable(random, 200, 2+int(seed))
		data := binned(t, table...)
		o := oracle{table, filled(200, func() Gradient { return Gradient{random.NormFloat64(), 0.1 + random.Float64()} }), float64(seed % 2), 2}
		grower, err := NewGreedyGrower(t.Context(), data, GreedyOptions{MaxLeaves: int(seed % 3 * 6), L2: o.l2, MinLeafHessian: o.minH})
		require.NoError(t, err)
		tree, leaves, err := grower.Grow(t.Context(), o.gradients, allRows(200))
		require.NoError(t, err)

		want := map[int32][]int32{}
		o.check(t, &tree, data, 0, allRows(200), want)
		require.Len(t, leaves, len(want))
		for _, leaf := range leaves {
			require.Equal(t, want[leaf.Node], leaf.Rows)
			require.Len(t, leaf.Rows, int(tree.Nodes[leaf.Node].Cover))
			if seed%3 == 0 {
				require.Less(t, o.bestGain(leaf.Rows), 1e-4, "with no limit, growth ends only when nothing gains")
			}
		}
		if seed%3 > 0 {
			require.Len(t, leaves, int(seed%3*6))
		}
	}
}

func TestRandomSplitsAreTheBestWhenEveryFeatureIsDrawn(t *testing.T) {
	for seed := range uint64(6) {
		const rows = 500
		random := rand.New(rand.NewPCG(seed, 1))
		table := mixedTable(random, rows, 4+int(seed))
		data, labels := binned(t, table...), filled(rows, random.NormFloat64)
		repeats := filled(rows, func() int32 { return random.Int32N(3) })
		o := oracle{table: table, minH: float64(1 + seed%3)}
		for row, count := range repeats {
			o.gradients = append(o.gradients, Gradient{float64(count) * labels[row], float64(count)})
		}
		tree := NewRandomGrower(data, labels, RandomOptions{Features: len(table), MinLeafRows: int(o.minH)}).Grow(repeats, random)

		leaves := map[int32][]int32{}
		o.check(t, &tree, data, 0, allRows(rows), leaves)
		for index, members := range leaves {
			var total sums
			for _, row := range members {
				total = total.plus(sums{o.gradients[row].G, o.gradients[row].H})
			}
			require.EqualValues(t, total.h, tree.Nodes[index].Cover)
			require.InDelta(t, total.g/total.h, tree.Nodes[index].Value, 1e-12)
			require.Less(t, o.bestGain(members), 1e-9)
		}
	}
}

func TestExtraTreesReproduceTheirTrainingLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	data, labels := binned(t, mixedTable(random, 400, 8)...), filled(400, random.NormFloat64)
	tree := NewRandomGrower(data, labels, RandomOptions{Features: 2, MinLeafRows: 1, RandomCuts: true}).Grow(slices.Repeat([]int32{1}, 400), random)
	for row, label := range labels {
		require.Equal(t, label, tree.Predict(data, row))
	}
}

func TestOneSplitFindsAGroupOfCategories(t *testing.T) {
	const rows = 3000
	cells, gradients := make([]string, rows), make([]Gradient, rows)
	for i := range rows {
		if i%30 > 0 {
			cells[i] = fmt.Sprint(i % 30)
		}
		gradients[i] = Gradient{float64(oneIf(i%3 == 0)), 1}
	}
	data := binned(t, models.Categorical("c", cells))
	grower, err := NewGreedyGrower(t.Context(), data, GreedyOptions{MaxLeaves: 2, GroupCategories: true})
	require.NoError(t, err)
	tree, _, err := grower.Grow(t.Context(), gradients, allRows(rows))
	require.NoError(t, err)
	for row, bin := range data[0].Bins {
		require.EqualValues(t, oneIf(row%3 == 0), tree.side(&tree.Nodes[0], bin))
	}
}
