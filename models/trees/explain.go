package trees

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// explainRows is how many rows share the divisions at each node, while their products stay in cache.
const explainRows = 128

// Explain gives exact TreeSHAP values for a forest or a boosted model, and for a
// cascade passes them back through its layers.
func (m *model) Explain(ctx context.Context, table models.Table) (models.Explanation, error) {
	inputs, err := m.layerInputs(ctx, table)
	if err != nil {
		return models.Explanation{}, err
	}
	scale, rows := models.OutputScale, inputs[0].Rows()
	if m.logOdds() {
		scale = models.LogOddsScale
	}
	explanation := models.NewExplanation(scale, rows, len(m.binners))
	last := m.layers[len(m.layers)-1].ensembles
	share := 1 / float64(len(last))
	for _, e := range last {
		explanation.Base += share * e.mean()
	}
	err = parallel.Chunks(ctx, rows, explainRows, func(_, from, to int) {
		var before [][][]float64
		for i, l := range m.layers {
			var current [][][]float64
			for _, e := range l.ensembles {
				current = append(current, passBack(e.shap(ctx, inputs[i], from, to), before))
			}
			before = current
		}
		for _, values := range before {
			for i, row := range values {
				floats.AddScaled(explanation.Values[from+i], share, row)
			}
		}
	})
	return explanation, err
}

// mean returns the prediction when no feature is known.
func (e *ensemble) mean() float64 {
	var sum float64
	for t := range e.trees {
		sum += e.trees[t].Mean()
	}
	return e.base + sum/e.divisor
}

// shap returns the SHAP values of a range of rows, by row and then by input.
func (e *ensemble) shap(ctx context.Context, data tree.Data, from, to int) [][]float64 {
	explainer := tree.NewExplainer(data, from, to)
	for t := 0; t < len(e.trees) && ctx.Err() == nil; t++ {
		explainer.Add(&e.trees[t])
	}
	values := make([][]float64, to-from)
	for i := range values {
		values[i] = make([]float64, len(data))
		for j := range data {
			values[i][j] = explainer.Values[j][i] / e.divisor
		}
	}
	return values
}

// passBack moves what each row owes to the earlier forests' outputs, which are its
// last inputs, onto the features. before[k] holds the k-th forest's values.
func passBack(values [][]float64, before [][][]float64) [][]float64 {
	for i, row := range values {
		features := len(row) - len(before)
		for k, earlier := range before {
			spread(row[:features], row[features+k], earlier[i])
		}
		values[i] = row[:features]
	}
	return values
}

// spread adds the credit for an earlier forest's output to a row's values, by the chain
// rule: that forest's own values times a slope. The usual slope, credit/Σearlier, explodes
// where those values cancel. All four outputs predict the label itself, so each gets the
// slope ¼, and what is left of the credit goes by the sizes of the values.
func spread(values []float64, credit float64, earlier []float64) {
	const slope = 1.0 / forestsPerLayer
	rest, size := credit-slope*floats.Sum(earlier), floats.Norm(earlier, 1)
	if size == 0 {
		floats.AddConst(rest/float64(len(values)), values)
		return
	}
	for j, value := range earlier {
		values[j] += slope*value + rest*(math.Abs(value)/size)
	}
}
