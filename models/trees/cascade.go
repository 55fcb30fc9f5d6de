package trees

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// Cascade is the cascade of Deep Forest (Zhou and Feng 2017). A layer is two random
// forests and two of extra trees. It sees the table and the four predictions of the
// layer before, which in training are out-of-bag. The model's prediction is the mean of
// its last layer.
type Cascade struct {
	// Forest is the settings of every forest, and the seed of all. Its Extra is ignored.
	Forest    Forest
	MaxLayers int
	// MinImprovement is the share of the out-of-bag squared error that a layer must remove to be kept.
	MinImprovement float64
}

const forestsPerLayer = 4

// CascadeForest returns a cascade with its default settings.
func CascadeForest(seed uint64) Cascade {
	return Cascade{Forest: RandomForest(seed), MaxLayers: 8, MinImprovement: 0.02}
}

// Name returns "cascade-forest".
func (Cascade) Name() string { return cascadeName }

// Fit adds layers until one does not help.
func (c Cascade) Fit(ctx context.Context, table models.Table, labels []float64, task models.Task) (models.Model, error) {
	if c.MaxLayers < 1 || !(c.MinImprovement >= 0 && c.MinImprovement < 1) {
		return nil, errors.New("a cascade needs MaxLayers of at least 1, and MinImprovement from 0 to below 1")
	}
	if err := c.Forest.validate(table.Rows(), forestsPerLayer); err != nil {
		return nil, err
	}
	data, err := prepare(ctx, table, labels, task)
	if err != nil {
		return nil, err
	}
	seeds := rand.New(rand.NewPCG(c.Forest.Seed, 0))
	var layers []layer
	var fed tree.Data
	for best := math.Inf(1); len(layers) < c.MaxLayers; {
		forests, outputs, err := c.growLayer(ctx, slices.Concat(data, fed), labels, task, seeds)
		if err != nil {
			return nil, err
		}
		loss := squaredError(rowMeans(outputs), labels)
		if loss >= best*(1-c.MinImprovement) {
			break
		}
		best, layers = loss, append(layers, layer{fed: fed.Binners(), ensembles: forests})
		if fed, err = tree.FitBins(ctx, outputs); err != nil {
			return nil, err
		}
	}
	return newModel(c, task, table, data, layers...), nil
}

// growLayer returns a layer's forests and their out-of-bag predictions.
func (c Cascade) growLayer(ctx context.Context, data tree.Data, labels []float64, task models.Task, seeds *rand.Rand) ([]ensemble, models.Table, error) {
	forests, outputs := make([]ensemble, forestsPerLayer), make(models.Table, forestsPerLayer)
	for i := range forests {
		settings := c.Forest
		settings.Extra, settings.Seed = i%2 == 1, seeds.Uint64()
		var err error
		if forests[i], err = settings.grow(ctx, data, labels, task); err != nil {
			return nil, nil, err
		}
		if outputs[i].Values, err = settings.outOfBag(ctx, forests[i], data, labels); err != nil {
			return nil, nil, err
		}
	}
	return forests, outputs, nil
}

func squaredError(predictions, labels []float64) float64 {
	var sum float64
	for i, prediction := range predictions {
		sum += (prediction - labels[i]) * (prediction - labels[i])
	}
	return sum
}
