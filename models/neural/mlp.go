package neural

import (
	"context"
	"errors"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/models"
)

// MLPName is the name of the multilayer perceptron.
const MLPName = "mlp"

// MLP is a multilayer perceptron with ReLU units.
//
// Its explanations are DeepLIFT's with the rescale rule (Shrikumar, Greenside
// and Kundaje 2017), against a row with the median of every number and no
// category. They add up to the prediction exactly.
type MLP struct {
	Training
	Hidden []int   // units in each hidden layer
	L2     float64 // adds L2/2 · Σw² to the summed loss of each batch
}

// NewMLP returns scikit-learn's defaults, with early stopping.
func NewMLP(seed uint64) MLP {
	return MLP{
		Training: Training{Seed: seed, Rate: 0.001, Batch: 200, Epochs: 200, Patience: 10, Tolerance: 1e-3, Validation: 0.1},
		Hidden:   []int{100}, L2: 1e-4,
	}
}

// Name returns [MLPName].
func (MLP) Name() string { return MLPName }

// Fit implements [models.Learner].
func (o MLP) Fit(ctx context.Context, table models.Table, labels []float64, task models.Task) (models.Model, error) {
	return fit(ctx, state{MLP: &o}, table, labels, task)
}

func (o MLP) validate() error {
	if len(o.Hidden) == 0 || slices.Min(o.Hidden) < 1 || slices.Max(o.Hidden) > maxUnits || !(o.L2 >= 0) {
		return errors.New("an MLP needs hidden layers of 1 to 4096 units, and an L2 of 0 or more")
	}
	return nil
}

func (o MLP) training() (Training, int) { return o.Training, passRows }

func (o MLP) build(s *store, inputs int) network {
	net := &perceptron{decay: float32(o.L2) / float32(o.Batch)}
	for _, units := range o.Hidden {
		net.hidden = append(net.hidden, hiddenLayer{newAffine(s, inputs, units), newBuffer(units), newBuffer(units)})
		inputs = units
	}
	net.head = newAffine(s, inputs, 1)
	return net
}

type perceptron struct {
	hidden []hiddenLayer
	head   affine
	decay  float32
	x      matrix
}

type hiddenLayer struct {
	affine
	active, delta buffer
}

func (p *perceptron) forward(x matrix, _ bool) []float32 {
	p.x = x
	in := x.T()
	for i := range p.hidden {
		layer := &p.hidden[i]
		sums := layer.forward(in).Data
		in = layer.active.view(x.Rows)
		kernel.Gate(in.Data, sums, sums)
	}
	return p.head.forward(in).Data
}

func (p *perceptron) backward(dOutput []float32, weight float32) {
	n := p.x.Rows
	above, dy := &p.head, kernel.Dense(1, n, dOutput)
	learn := func(x matrix) {
		above.learn(x, dy)
		axpy(p.decay*weight*float32(n), above.values, above.gradient)
	}
	for i := len(p.hidden) - 1; i >= 0; i-- {
		layer := &p.hidden[i]
		learn(layer.active.view(n))
		dx := layer.delta.view(n)
		above.propagate(dy, 0, dx)
		kernel.Gate(dx.Data, layer.active, dx.Data)
		above, dy = &layer.affine, dx
	}
	learn(p.x.T())
}

func (p *perceptron) attribute(x, into matrix) (base float32) {
	n := x.Rows
	base = p.forward(kernel.Zeros[float32](1, x.Cols), false)[0]
	references := make([][]float32, len(p.hidden))
	for i, layer := range p.hidden {
		references[i] = slices.Clone(layer.output.view(1).Data)
	}
	p.forward(x, false)
	above, dy := &p.head, kernel.Dense(1, n, slices.Repeat([]float32{1}, n))
	for i := len(p.hidden) - 1; i >= 0; i-- {
		layer := &p.hidden[i]
		dx := layer.delta.view(n)
		above.propagate(dy, 0, dx)
		for unit, reference := range references[i] {
			multipliers := dx.Row(unit)
			for k, sum := range layer.output.view(n).Row(unit) {
				if sum != reference {
					multipliers[k] *= (max(sum, 0) - max(reference, 0)) / (sum - reference)
				} else if sum <= 0 {
					multipliers[k] = 0
				}
			}
		}
		above, dy = &layer.affine, dx
	}
	above.propagate(dy, 0, into.T())
	kernel.Multiply(into.Data, into.Data, x.Data)
	return base
}
