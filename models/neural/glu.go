package neural

import (
	"math"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// A gatedBlock is TabNet's building block: a linear layer, batch normalisation,
// and a gated linear unit a·σ(b) over the two halves of the result.
type gatedBlock struct {
	weights       linear
	norm          batchNorm
	gates, output buffer
}

// A transformer is TabNet's feature transformer: gated blocks, each after the
// first with a residual connection scaled by √½.
type transformer struct {
	blocks []gatedBlock
	x      matrix
	delta  buffer // the gradient of a block's normalised layer
}

const residualScale = math.Sqrt2 / 2

// newTransformer makes a block for each linear layer. Layers may be shared with
// other transformers; their normalisation never is.
func newTransformer(s *store, layers []linear) *transformer {
	units := layers[0].out / 2
	t := &transformer{delta: newBuffer(2 * units)}
	for _, layer := range layers {
		t.blocks = append(t.blocks, gatedBlock{layer, newBatchNorm(s, 2*units, 1), newBuffer(units), newBuffer(units)})
	}
	return t
}

func (t *transformer) forward(x matrix, training bool) matrix {
	t.x = x
	n := x.Cols
	for i := range t.blocks {
		block := &t.blocks[i]
		block.weights.forward(x, block.norm.centred.view(n))
		both := block.norm.forward(n, training).Data
		y := block.output.view(n)
		out, gates := y.Data, block.gates[:len(y.Data)]
		kernel.Sigmoid(gates, both[len(out):])
		kernel.Multiply(out, both, gates)
		if i > 0 {
			kernel.Combine(out, residualScale, out, residualScale, x.Data, 0)
		}
		x = y
	}
	return x
}

// backward takes the output's gradient, which it overwrites, and returns the
// gradient of the first linear layer's output.
func (t *transformer) backward(dy matrix) matrix {
	n, d := dy.Cols, dy.Data
	delta := t.delta.view(n)
	for i := len(t.blocks) - 1; ; i-- {
		block := &t.blocks[i]
		if i > 0 {
			scale(residualScale, d)
		}
		dValues, dLogits := delta.Data[:len(d)], delta.Data[len(d):]
		kernel.Multiply(dValues, d, block.gates)
		kernel.Combine(dLogits, -1, block.gates, 0, block.gates, 1) // σ' = σ·(1 − σ)
		kernel.Multiply(dLogits, dLogits, dValues)
		kernel.Multiply(dLogits, dLogits, block.norm.output)
		block.norm.backward(delta)
		if i == 0 {
			block.weights.learn(t.x, delta)
			return delta
		}
		block.weights.learn(t.blocks[i-1].output.view(n), delta)
		block.weights.propagate(delta, 1, dy)
	}
}
