package trees

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/testtable"
)

// sampledShapley estimates a row's Shapley values from predictions alone, by changing
// each background row into it one feature at a time, in a random order.
func sampledShapley(t *testing.T, fitted models.Model, background, table models.Table, row int) []float64 {
	random := rand.New(rand.NewPCG(1, uint64(row)))
	picks, orders := random.Perm(background.Rows())[:300], make([][]int, 300)
	for k := range orders {
		orders[k] = random.Perm(len(table))
	}
	mixed, values := background.Take(picks), make([]float64, len(table))
	before := predictions(t, fitted, mixed)
	for step := range table {
		for k, order := range orders {
			mixed[order[step]].Values[k] = table[order[step]].Values[row]
		}
		after := predictions(t, fitted, mixed)
		for k, order := range orders {
			values[order[step]] += (after[k] - before[k]) / float64(len(orders))
		}
		before = after
	}
	return values
}

func TestLaterLayersImproveOnTheForestAndExplainByFeature(t *testing.T) {
	train, test := testtable.Generated(1000, 7, models.Regression).Fold(0)
	settings := CascadeForest(1)
	settings.Forest.Trees = 40
	cascade := train.Fit(t, settings)
	require.Greater(t, len(cascade.(*model).layers), 1)
	require.Greater(t, test.Score(t, cascade), test.Score(t, train.Fit(t, RandomForest(1)))+0.02)

	explanation, err := cascade.Explain(t.Context(), test.Table)
	require.NoError(t, err)
	var distance, size float64
	for row := range 10 {
		want := sampledShapley(t, cascade, train.Table, test.Table, row)
		distance, size = distance+floats.Distance(want, explanation.Values[row], 1), size+floats.Norm(want, 1)
	}
	require.Less(t, distance/size, 0.15)
}

func TestOutOfBagPredictionsDoNotSeeTheirOwnLabel(t *testing.T) {
	problem := testtable.Generated(1000, 9, models.Regression)
	noise, table := problem.Table[7].Values, problem.Table[:5]
	data, err := prepare(t.Context(), table, noise, models.Regression)
	require.NoError(t, err)
	settings := RandomForest(1)
	forest, err := settings.grow(t.Context(), data, noise, models.Regression)
	require.NoError(t, err)
	outputs, err := settings.outOfBag(t.Context(), forest, data, noise)
	require.NoError(t, err)
	require.InDelta(t, 0, stat.Correlation(outputs, noise, nil), 0.12)
}
