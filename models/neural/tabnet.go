package neural

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/models"
)

// TabNetName is the name of TabNet.
const TabNetName = "tabnet"

// TabNet is the network of Arik and Pfister (2021). At each step i it chooses
// features with a mask, and transforms the chosen ones into a decision d and the
// attention a that chooses next:
//
//	M[i] = sparsemax(P[i−1] · BN(W a[i−1])),  P[i] = P[i−1] · (γ − M[i])
//	d[i], a[i] = f_i(M[i] · x),               output = w · Σ ReLU(d[i]) + b
//
// The loss adds Sparsity times the masks' mean entropy. An explanation is the
// sum of the masks, each weighted by its step's Σ ReLU(d[i]), scaled to 1.
//
// The inputs are normalised over the whole training table, where the paper does
// it over each large batch, and there is no self-supervised pre-training.
type TabNet struct {
	Training
	Decision, Attention int     // the widths N_d and N_a
	Steps               int     // decision steps
	Shared, Own         int     // gated blocks that all steps share, and that each has to itself
	Relaxation          float64 // γ: at 1 a feature serves one step only
	Sparsity            float64 // λ
	GhostBatch          int     // examples that are normalised together, from 2 to 256
}

// NewTabNet returns a small network of the paper's shape.
func NewTabNet(seed uint64) TabNet {
	return TabNet{
		Training: Training{Seed: seed, Rate: 0.02, Batch: 256, Epochs: 100, Patience: 10, Tolerance: 2e-3, Validation: 0.1, Clip: 1},
		Decision: 8, Attention: 8, Steps: 3, Shared: 2, Own: 2, Relaxation: 1.3, Sparsity: 1e-3, GhostBatch: 128,
	}
}

// Name returns [TabNetName].
func (TabNet) Name() string { return TabNetName }

// Fit implements [models.Learner].
func (o TabNet) Fit(ctx context.Context, table models.Table, labels []float64, task models.Task) (models.Model, error) {
	return fit(ctx, state{TabNet: &o}, table, labels, task)
}

func (o TabNet) validate() error {
	const maxDepth = 32
	switch {
	case min(o.Decision, o.Attention) < 1 || max(o.Decision, o.Attention) > maxUnits:
		return errors.New("TabNet needs widths of 1 to 4096")
	case min(o.Shared, o.Own) < 0 || min(o.Steps, o.Shared+o.Own) < 1 || max(o.Steps, o.Shared, o.Own) > maxDepth:
		return errors.New("TabNet needs 1 to 32 steps, and at least one gated block and at most 32 of each kind")
	case !(o.Relaxation >= 1 && o.Sparsity >= 0) || o.GhostBatch < 2 || o.GhostBatch > passRows:
		return errors.New("TabNet needs a relaxation of 1 or more, a sparsity of 0 or more and a ghost batch of 2 to 256")
	}
	return nil
}

// training makes each pass one ghost batch, so plain batch normalisation over a
// pass is ghost batch normalisation (Hoffer, Hubara and Soudry 2017).
func (o TabNet) training() (Training, int) { return o.Training, o.GhostBatch }

func (o TabNet) build(s *store, inputs int) network {
	units := o.Decision + o.Attention
	extend := func(layers []linear, count int) []linear {
		layers = slices.Clone(layers)
		for range count {
			in := units
			if len(layers) == 0 {
				in = inputs
			}
			layers = append(layers, newLinear(s, in, 2*units))
		}
		return layers
	}
	shared := extend(nil, o.Shared)
	net := &tabNet{
		TabNet: o, first: newTransformer(s, extend(shared, o.Own)), head: newAffine(s, o.Decision, 1),
		decisions: newBuffer(o.Decision), dDecisions: newBuffer(o.Decision), dOutput: newBuffer(units),
		dMask: newBuffer(inputs), dPrior: newBuffer(inputs), dLogits: newBuffer(inputs), scratch: make([]float32, inputs),
	}
	for range o.Steps {
		// Small logits make the first masks wide. A feature outside a mask gets no
		// gradient, so masks that start narrow stay on whatever they drew by luck.
		net.steps = append(net.steps, decisionStep{
			attend: newLinear(s, o.Attention, inputs), norm: newBatchNorm(s, inputs, 1/float64(inputs)),
			transformer: newTransformer(s, extend(shared, o.Own)),
			prior:       slices.Repeat(buffer{1}, inputs*passRows), mask: newBuffer(inputs), chosen: newBuffer(inputs),
			decision: newBuffer(o.Decision),
		})
	}
	return net
}

// In tabNet and decisionStep, priors, masks, chosen inputs and their gradients
// have a row for each example, as x has, since sparsemax runs over an example.
type tabNet struct {
	TabNet
	first *transformer // gives the first step its attention
	steps []decisionStep
	head  affine
	x     matrix

	decisions, dDecisions, dOutput buffer
	dMask, dPrior, dLogits         buffer
	scratch                        []float32
}

type decisionStep struct {
	attend              linear
	norm                batchNorm
	transformer         *transformer
	prior, mask, chosen buffer
	attention           matrix
	decision            buffer // ReLU(d)
}

func (t *tabNet) forward(x matrix, training bool) []float32 {
	t.x = x
	n, size := x.Rows, x.Rows*x.Cols
	decisions := t.decisions.view(n)
	clear(decisions.Data)
	output := t.first.forward(x.T(), training)
	for i := range t.steps {
		step := &t.steps[i]
		step.attention = output.Slice(t.Decision, output.Rows, 0, n)
		step.attend.forward(step.attention, step.norm.centred.view(n))
		logits := step.norm.forward(n, training).Data
		for row := range n {
			mask, prior := step.mask[row*x.Cols:][:x.Cols], step.prior[row*x.Cols:][:x.Cols]
			for j := range mask {
				mask[j] = logits[j*n+row] * prior[j]
			}
			sparsemax(mask, t.scratch)
		}
		kernel.Multiply(step.chosen[:size], step.mask, x.Data)
		if i+1 < len(t.steps) {
			next := t.steps[i+1].prior[:size]
			kernel.Combine(next, -1, step.mask, 0, step.mask, float32(t.Relaxation))
			kernel.Multiply(next, next, step.prior)
		}
		output = step.transformer.forward(kernel.Dense(n, x.Cols, step.chosen).T(), training)
		kernel.Gate(step.decision.view(n).Data, output.Data, output.Data)
		axpy(1, step.decision, decisions.Data)
	}
	return t.head.forward(decisions).Data
}

func (t *tabNet) backward(dOutput []float32, weight float32) {
	n, inputs := t.x.Rows, t.x.Cols
	dy, dDecisions, d := kernel.Dense(1, n, dOutput), t.dDecisions.view(n), t.dOutput.view(n)
	t.head.learn(t.decisions.view(n), dy)
	t.head.propagate(dy, 0, dDecisions)
	clear(t.dPrior[:n*inputs])
	clear(d.Data)
	for i := len(t.steps) - 1; i >= 0; i-- {
		step := &t.steps[i]
		kernel.Gate(d.Data[:t.Decision*n], step.decision, dDecisions.Data)
		step.transformer.blocks[0].weights.propagate(step.transformer.backward(d), 0, kernel.Dense(n, inputs, t.dMask).T())
		dLogits := t.maskBackward(step, weight*float32(t.Sparsity)/float32(t.Steps))
		step.norm.backward(dLogits)
		step.attend.learn(step.attention, dLogits)
		step.attend.propagate(dLogits, 0, d.Slice(t.Decision, d.Rows, 0, n))
	}
	clear(d.Data[:t.Decision*n])
	t.first.backward(d)
}

// entropyFloor is ε in the entropy −Σ M·ln(M + ε), which keeps its slope finite.
const entropyFloor = 1e-5

// maskBackward finds the gradient of a step's logits from that of its chosen
// inputs, in dMask, and that of the next step's prior, in dPrior. It leaves the
// gradient of this step's prior in dPrior.
func (t *tabNet) maskBackward(step *decisionStep, sparsity float32) matrix {
	n, inputs, relaxation := t.x.Rows, t.x.Cols, float32(t.Relaxation)
	logits := step.norm.output
	for row := range n {
		at := row * inputs
		x, mask, prior := t.x.Row(row), step.mask[at:][:inputs], step.prior[at:][:inputs]
		d, dPrior := t.dMask[at:][:inputs], t.dPrior[at:][:inputs]
		for j, share := range mask {
			if share > 0 {
				entropy := -float32(math.Log(float64(share+entropyFloor))) - share/(share+entropyFloor)
				d[j] = d[j]*x[j] - dPrior[j]*prior[j] + sparsity*entropy
			}
		}
		sparsemaxBackward(mask, d)
		for j, share := range mask {
			dPrior[j] = dPrior[j]*(relaxation-share) + d[j]*logits[j*n+row]
			t.dLogits[j*n+row] = d[j] * prior[j]
		}
	}
	return t.dLogits.view(n)
}

func (t *tabNet) attribute(x, into matrix) (base float32) {
	t.forward(x, false)
	for row := range x.Rows {
		shares, total := into.Row(row), float32(0)
		clear(shares)
		for i := range t.steps {
			// Where no step decides anything, the masks count equally.
			step, weight := &t.steps[i], float32(1e-12)
			for unit := range t.Decision {
				weight += step.decision[unit*x.Rows+row]
			}
			axpy(weight, step.mask[row*x.Cols:], shares)
			total += weight
		}
		scale(1/total, shares)
	}
	return 0
}
