package trees

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// model is any fitted tree model. A forest or a boosted model is one layer of one ensemble.
type model struct {
	header  models.Header
	binners []tree.Binner
	layers  []layer
}

// layer is ensembles that see the features, followed by the outputs of the layer before.
type layer struct {
	fed       []tree.Binner // for those outputs
	ensembles []ensemble
}

// ensemble predicts base + (sum of its trees) / divisor.
type ensemble struct {
	base, divisor float64
	trees         []tree.Tree
}

func newModel(learner models.Learner, task models.Task, table models.Table, data tree.Data, layers ...layer) *model {
	return &model{models.Header{Learner: learner.Name(), Task: task, Schema: table.Schema()}, data.Binners(), layers}
}

func (m *model) Header() models.Header { return m.header }

func (m *model) boosted() bool {
	return m.header.Learner != forestName && m.header.Learner != cascadeName
}

// logOdds reports whether the trees add up to a logit and not to the prediction itself.
func (m *model) logOdds() bool { return m.boosted() && m.header.Task == models.Classification }

func (m *model) Predict(ctx context.Context, table models.Table) ([]float64, error) {
	inputs, err := m.layerInputs(ctx, table)
	if err != nil {
		return nil, err
	}
	last := len(m.layers) - 1
	outputs, err := m.layers[last].predict(ctx, inputs[last])
	if err != nil {
		return nil, err
	}
	predictions := rowMeans(outputs)
	if m.logOdds() {
		for i, score := range predictions {
			predictions[i] = sigmoid(score)
		}
	}
	return predictions, nil
}

// layerInputs returns the binned table that each layer sees.
func (m *model) layerInputs(ctx context.Context, table models.Table) ([]tree.Data, error) {
	table, err := m.header.Schema.Align(table)
	if err != nil {
		return nil, err
	}
	data, err := tree.ApplyBins(ctx, m.binners, table)
	if err != nil {
		return nil, err
	}
	inputs := []tree.Data{data}
	for i, next := range m.layers[1:] {
		outputs, err := m.layers[i].predict(ctx, inputs[i])
		if err != nil {
			return nil, err
		}
		fed, err := tree.ApplyBins(ctx, next.fed, outputs)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, slices.Concat(data, fed))
	}
	return inputs, nil
}

// predictRows is how many rows go down one tree while it is in cache.
const predictRows = 1 << 10

// predict returns a column for each ensemble.
func (l *layer) predict(ctx context.Context, data tree.Data) (models.Table, error) {
	outputs := make(models.Table, len(l.ensembles))
	for k := range outputs {
		outputs[k].Values = make([]float64, data.Rows())
	}
	return outputs, parallel.Chunks(ctx, data.Rows(), predictRows, func(_, from, to int) {
		for k, e := range l.ensembles {
			sums := outputs[k].Values[from:to]
			for t := range e.trees {
				for i := range sums {
					sums[i] += e.trees[t].Predict(data, from+i)
				}
			}
			for i, sum := range sums {
				sums[i] = e.base + sum/e.divisor
			}
		}
	})
}

func rowMeans(outputs models.Table) []float64 {
	means := make([]float64, outputs.Rows())
	for _, column := range outputs {
		floats.Add(means, column.Values)
	}
	floats.Scale(1/float64(len(outputs)), means)
	return means
}

// Importances are shares of the total gain. In a cascade, the gain on an earlier
// forest's output passes to the features by that forest's own importances.
func (m *model) Importances() []float64 {
	features := len(m.binners)
	var before [][]float64
	for _, l := range m.layers {
		var shares [][]float64
		for _, e := range l.ensembles {
			gains := make([]float64, features+len(before))
			for t := range e.trees {
				e.trees[t].AddGains(gains)
			}
			for k, earlier := range before {
				floats.AddScaled(gains[:features], gains[features+k], earlier)
			}
			shares = append(shares, normalised(gains[:features]))
		}
		before = shares
	}
	for _, shares := range before[1:] {
		floats.Add(before[0], shares)
	}
	return normalised(before[0])
}

func normalised(weights []float64) []float64 {
	if total := floats.Sum(weights); total > 0 {
		for j := range weights {
			weights[j] /= total
		}
	}
	return weights
}
