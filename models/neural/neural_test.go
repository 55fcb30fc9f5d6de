package neural_test

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/neural"
)

// brief returns both networks with few epochs.
func brief(epochs int) []models.Learner {
	mlp, tabNet := neural.NewMLP(1), neural.NewTabNet(1)
	mlp.Epochs, tabNet.Epochs = 4*epochs, epochs
	return []models.Learner{mlp, tabNet}
}

// planted has a label that depends on a long-tailed number and a category, beside
// noise with gaps, a constant and an empty column.
func planted(seed uint64, n int, task models.Task) (models.Table, []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	signal, noise, kinds, labels := make([]float64, n), make([]float64, n), make([]string, n), make([]float64, n)
	for i := range n {
		z, kind := random.NormFloat64(), random.IntN(3)
		signal[i], noise[i], kinds[i] = math.Exp(5*z), random.NormFloat64(), string(rune('a'+kind))
		if i%9 == 0 {
			noise[i] = math.NaN()
		}
		labels[i] = 1000 + 2*z + float64(kind%2)
		if task == models.Classification {
			labels[i] = min(1, max(0, math.Ceil(labels[i]-1000)))
		}
	}
	return models.Table{
		models.Numeric("signal", signal), models.Categorical("kind", kinds), models.Numeric("noise", noise),
		models.Numeric("constant", make([]float64, n)), models.Numeric("empty", slices.Repeat([]float64{math.NaN()}, n)),
	}, labels
}

func TestNetworksLearnExplainAndSurviveSaving(t *testing.T) {
	for _, learner := range brief(20) {
		for _, task := range []models.Task{models.Classification, models.Regression} {
			t.Run(learner.Name()+"/"+string(task), func(t *testing.T) {
				table, labels := planted(1, 1000, task)
				model, err := learner.Fit(t.Context(), table, labels, task)
				require.NoError(t, err)
				table, labels = planted(2, 300, task)
				predicted, err := model.Predict(t.Context(), table)
				require.NoError(t, err)
				require.Greater(t, stat.RSquaredFrom(predicted, labels, nil), 0.8)

				shares := model.Importances()
				require.InDelta(t, 1, floats.Sum(shares), 1e-9)
				require.Greater(t, shares[0], shares[2])
				require.Equal(t, []float64{0, 0}, shares[3:])
				checkExplanation(t, model, table, predicted)

				data, err := model.MarshalBinary()
				require.NoError(t, err)
				loaded, err := neural.Load(data)
				require.NoError(t, err)
				slices.Reverse(table)
				again, err := loaded.Predict(t.Context(), table)
				require.NoError(t, err)
				require.Equal(t, predicted, again)

				alone, err := loaded.Predict(t.Context(), table.Take([]int{7}))
				require.NoError(t, err)
				require.InDelta(t, predicted[7], alone[0], 1e-4, "a prediction does not depend on the other rows")
				_, err = loaded.Predict(t.Context(), table[1:])
				require.ErrorIs(t, err, models.ErrColumns)
			})
		}
	}
}

func checkExplanation(t *testing.T, model models.Model, table models.Table, predicted []float64) {
	t.Helper()
	explanation, err := model.Explain(t.Context(), table)
	require.NoError(t, err)
	for i, values := range explanation.Values {
		sum := explanation.Base + floats.Sum(values)
		switch explanation.Scale {
		case models.ShareScale:
			require.InDelta(t, 1, sum, 1e-4)
		case models.LogOddsScale:
			require.InDelta(t, predicted[i], 1/(1+math.Exp(-sum)), 1e-4)
		case models.OutputScale:
			require.InDelta(t, predicted[i], sum, 1e-4)
		}
	}
}

func TestTabNetLearnsALineFromFewRows(t *testing.T) {
	for rows, batch := range map[int]int{100: 256, 101: 4} {
		x, y := make([]float64, rows), make([]float64, rows)
		floats.ScaleTo(y, 2, floats.Span(x, 0, 1))
		table := models.Table{models.Numeric("x", x)}
		learner := neural.NewTabNet(1)
		learner.Batch = batch
		model, err := learner.Fit(t.Context(), table, y, models.Regression)
		require.NoError(t, err)
		predicted, err := model.Predict(t.Context(), table)
		require.NoError(t, err)
		require.Greater(t, stat.RSquaredFrom(predicted, y, nil), 0.8, "%d rows", rows)
	}
}

func TestTablesWithNothingToLearnGiveFinitePredictions(t *testing.T) {
	for _, learner := range brief(2) {
		for _, table := range []models.Table{{models.Numeric("x", []float64{1, 1})}, {models.Numeric("x", []float64{-1.7e308, 1.7e308})}} {
			model, err := learner.Fit(t.Context(), table, []float64{3, 3}, models.Regression)
			require.NoError(t, err)
			predicted, err := model.Predict(t.Context(), table)
			require.NoError(t, err)
			require.Equal(t, []float64{3, 3}, predicted)
		}
	}
}

func TestTheThreadCountChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	table, labels := planted(1, 600, models.Regression)
	for _, learner := range brief(1) {
		var saved [][]byte
		for _, threads := range []int{1, 4} {
			runtime.GOMAXPROCS(threads)
			model, err := learner.Fit(t.Context(), table, labels, models.Regression)
			require.NoError(t, err)
			data, err := model.MarshalBinary()
			require.NoError(t, err)
			saved = append(saved, data)
		}
		require.Equal(t, saved[0], saved[1])
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	table, labels := planted(1, 50, models.Classification)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, learner := range brief(1) {
		_, err := learner.Fit(cancelled, table, labels, models.Classification)
		require.ErrorIs(t, err, context.Canceled)
		_, err = learner.Fit(t.Context(), table, make([]float64, 50), models.Classification)
		require.ErrorIs(t, err, models.ErrOneClass)
	}
	for _, learner := range []models.Learner{neural.MLP{}, neural.TabNet{}} {
		_, err := learner.Fit(t.Context(), table, labels, models.Classification)
		require.ErrorContains(t, err, "needs")
	}
	other, err := models.Seal(models.Header{Learner: neural.MLPName, Task: models.Regression, Schema: table.Schema()}, []byte("trees"))
	require.NoError(t, err)
	_, err = neural.Load(other)
	require.ErrorIs(t, err, models.ErrDamaged)
}
