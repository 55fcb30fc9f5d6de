package models_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/models"
)

func ExampleSchema_Align() {
	trained := models.Table{
		models.Numeric("leverage", []float64{0.4, 0.9}),
		models.Categorical("industry", []string{"steel", "banks"}),
	}
	later := models.Table{
		models.Categorical("industry", []string{"steel", "toys"}),
		models.Numeric("unused", []float64{1, 2}),
		models.Numeric("leverage", []float64{0.5, 0.6}),
	}
	aligned, _ := trained.Schema().Align(later)
	for _, column := range aligned {
		fmt.Println(column.Name, column.Levels, column.Values)
	}
	// Output:
	// leverage [] [0.5 0.6]
	// industry [banks steel] [1 NaN]
}

func TestAlignNamesWhatDoesNotMatch(t *testing.T) {
	schema := models.Schema{{Name: "a"}, {Name: "b", Levels: []string{"x"}}}
	number, category := models.Numeric("a", []float64{1}), models.Categorical("b", []string{"x"})

	_, err := schema.Align(models.Table{models.Numeric("c", []float64{1})})
	require.ErrorIs(t, err, models.ErrColumns)
	require.ErrorContains(t, err, "lacks a, b")

	_, err = schema.Align(models.Table{number, models.Numeric("b", []float64{0})})
	require.ErrorContains(t, err, "b holds numbers, and the model was fitted on categories")

	_, err = schema.Align(models.Table{models.Categorical("a", []string{"n/a"}), category})
	require.ErrorContains(t, err, "a holds categories")

	aligned, err := schema.Align(models.Table{number, models.Numeric("b", []float64{math.NaN()})})
	require.NoError(t, err, "a blank column is of either kind")
	require.Equal(t, schema, aligned.Schema())
}

func TestCheckTrainingRefusals(t *testing.T) {
	a, labels := models.Numeric("a", []float64{1, 2}), []float64{0, 1}
	badLevel := models.Column{Feature: models.Feature{Name: "c", Levels: []string{"x"}}, Values: []float64{0, 1}}
	for message, c := range map[string]struct {
		table  models.Table
		labels []float64
	}{
		"no feature columns":         {nil, labels},
		`two columns are named "a"`:  {models.Table{a, a}, labels},
		`"b" has 1 rows`:             {models.Table{a, models.Numeric("b", []float64{1})}, labels},
		"infinite in row 2":          {models.Table{models.Numeric("b", []float64{1, math.Inf(-1)})}, labels},
		"category number 1 in row 2": {models.Table{badLevel}, labels},
		"1 labels for 2 rows":        {models.Table{a}, labels[:1]},
		"at least 2 rows":            {models.Table{a}.Take([]int{0}), labels[:1]},
		"row 1 is NaN":               {models.Table{a}, []float64{math.NaN(), 1}},
		"must be 0 or 1":             {models.Table{a}, []float64{0, 2}},
		"only one class":             {models.Table{a}, []float64{1, 1}},
	} {
		require.ErrorContains(t, models.CheckTraining(c.table, c.labels, models.Classification), message)
	}
	require.ErrorContains(t, models.CheckTraining(models.Table{a}, labels, "ranking"), "unknown task")
	require.NoError(t, models.CheckTraining(models.Table{a}, labels, models.Classification))
}

func TestEnvelope(t *testing.T) {
	header := models.Header{Learner: "mlp", Task: models.Regression, Schema: models.Schema{{Name: "行业", Levels: []string{"钢铁"}}}}
	sealed, err := models.Seal(header, []byte("weights"))
	require.NoError(t, err)
	read, payload, err := models.Unseal(sealed)
	require.NoError(t, err)
	require.Equal(t, header, read)
	require.Equal(t, "weights", string(payload))

	for i := range sealed {
		_, _, err := models.Unseal(sealed[:i])
		require.ErrorIs(t, err, models.ErrDamaged)
		altered := slices.Clone(sealed)
		altered[i] ^= 1
		_, _, err = models.Unseal(altered)
		require.Error(t, err)
	}

	sealed[len("stakegraph-model")]++
	_, _, err = models.Unseal(sealed)
	require.ErrorContains(t, err, fmt.Sprintf("format version %d", models.FormatVersion+1))
}
