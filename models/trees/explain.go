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

// spread adds credit to a row's values by the chain rule of Chen, Lundberg and Lee
// (2022): the earlier forest's values times the slope credit/Σearlier. That slope
// explodes where the earlier values cancel. Both forests predict the same label, so it
// is held between 0 and 1, and what credit is left goes by the sizes of those values.
func spread(values []float64, credit float64, earlier []float64) {
	sum, size := floats.Sum(earlier), floats.Norm(earlier, 1)
	if size == 0 {
		floats.AddConst(credit/float64(len(values)), values)
		return
	}
	var slope float64
	if sum != 0 {
		slope = min(max(credit/sum, 0), 1)
	}
	for j, value := range earlier {
		values[j] += slope*value + (credit-slope*sum)*(math.Abs(value)/size)
	}
}
