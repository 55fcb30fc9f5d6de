package catalog_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/catalog"
)

func ExampleNames() {
	fmt.Println(catalog.Names())
	// Output: [random-forest cascade-forest gbdt xgboost lightgbm mlp tabnet]
}

func TestEveryModelFitsBothTasksAndLoadsAgain(t *testing.T) {
	var x, y []float64
	for i := range 120 {
		x, y = append(x, float64(i)), append(y, float64(i/60))
	}
	table := models.Table{models.Numeric("x", x)}
	for _, name := range catalog.Names() {
		for _, task := range []models.Task{models.Classification, models.Regression} {
			learner, err := catalog.New(name, 1)
			require.NoError(t, err)
			model, err := learner.Fit(t.Context(), table, y, task)
			require.NoError(t, err)
			data, err := model.MarshalBinary()
			require.NoError(t, err)
			loaded, err := catalog.Load(data)
			require.NoError(t, err)
			require.Equal(t, name, loaded.Header().Learner)
			predicted, err := loaded.Predict(t.Context(), table)
			require.NoError(t, err)
			require.Greater(t, stat.RSquaredFrom(predicted, y, nil), 0.7, "%s, %s", name, task)
		}
	}
}

func TestAnUnknownNameListsTheModels(t *testing.T) {
	_, err := catalog.New("forest", 1)
	require.ErrorContains(t, err, "random-forest, cascade-forest")
}
