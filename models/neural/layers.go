package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Inside a network a matrix has a row for each unit and a column for each
// example, so that every loop over a batch runs through adjacent memory.
type matrix = kernel.Matrix[float32]

// passRows is the most examples that one pass through a network takes.
const passRows = 256

// A tensor is a block of a network's state. Running statistics have no gradient.
type tensor struct{ values, gradient []float32 }

// A store hands tensors to a network's layers as they are built, always in the
// same order: the saved ones if there are any, and otherwise fresh ones.
type store struct {
	saved    [][]float32
	random   *rand.Rand
	tensors  []tensor
	mismatch bool // the saved tensors are not those of this network
}

// statistics returns state that training updates without a gradient.
func (s *store) statistics(size int, value float32) []float32 {
	values := slices.Repeat([]float32{value}, size)
	if at := len(s.tensors); at < len(s.saved) && len(s.saved[at]) == size {
		values = s.saved[at]
	} else if s.random == nil {
		s.mismatch = true
	}
	s.tensors = append(s.tensors, tensor{values: values})
	return values
}

// parameter returns weights that start uniformly within spread of centre.
func (s *store) parameter(size int, centre, spread float64) tensor {
	t := tensor{values: s.statistics(size, 0)}
	if s.random != nil {
		t.gradient = make([]float32, size)
		for i := range t.values {
			t.values[i] = float32(centre + spread*(2*s.random.Float64()-1))
		}
	}
	s.tensors[len(s.tensors)-1] = t
	return t
}

// snapshot copies every tensor's values.
func (s *store) snapshot() [][]float32 {
	values := make([][]float32, len(s.tensors))
	for i, t := range s.tensors {
		values[i] = slices.Clone(t.values)
	}
	return values
}

// A buffer is room for one matrix of a pass.
type buffer []float32

func newBuffer(units int) buffer { return make(buffer, units*passRows) }

// view returns the matrix for a pass of n examples.
func (b buffer) view(n int) matrix { return kernel.Dense(len(b)/passRows, n, b) }

// linear is a matrix of weights.
type linear struct {
	tensor
	in, out int
}

// newLinear starts the weights as Glorot and Bengio (2010) do.
func newLinear(s *store, in, out int) linear {
	return linear{s.parameter(in*out, 0, math.Sqrt(6/float64(in+out))), in, out}
}

func (l linear) forward(x, y matrix) {
	kernel.Gemm(1, kernel.Dense(l.out, l.in, l.values), x, 0, y)
}

// learn adds the weights' gradient, given the input and the output's gradient.
func (l linear) learn(x, dy matrix) {
	kernel.Gemm(1, dy, x.T(), 1, kernel.Dense(l.out, l.in, l.gradient))
}

// propagate sets dx to the input's gradient plus keep times what dx held.
func (l linear) propagate(dy matrix, keep float32, dx matrix) {
	w := kernel.Dense(l.out, l.in, l.values)
	if dx.ColStride == 1 {
		kernel.Gemm(1, w.T(), dy, keep, dx)
	} else {
		kernel.Gemm(1, dy.T(), w, keep, dx.T())
	}
}

// affine is a linear layer with a bias.
type affine struct {
	linear
	bias   tensor
	output buffer
}

func newAffine(s *store, in, out int) affine {
	return affine{newLinear(s, in, out), s.parameter(out, 0, math.Sqrt(6/float64(in+out))), newBuffer(out)}
}

func (a *affine) forward(x matrix) matrix {
	y := a.output.view(x.Cols)
	a.linear.forward(x, y)
	for unit, bias := range a.bias.values {
		row := y.Row(unit)
		kernel.Combine(row, 1, row, 0, row, bias)
	}
	return y
}

func (a *affine) learn(x, dy matrix) {
	a.linear.learn(x, dy)
	for unit := range a.bias.gradient {
		sum, _ := kernel.SumAndDot(dy.Row(unit), dy.Row(unit))
		a.bias.gradient[unit] += sum
	}
}

// batchNorm is batch normalisation (Ioffe and Szegedy 2015) over one pass.
type batchNorm struct {
	gain, shift    tensor
	mean, variance []float32 // running, for prediction
	passes         int
	centred        buffer // the input, which forward centres in place
	output         buffer
	inverse        []float32 // 1 / deviation in the last pass
}

const (
	normEpsilon  = 1e-5
	normMomentum = 0.05
)

func newBatchNorm(s *store, units int, gain float64) batchNorm {
	return batchNorm{
		gain: s.parameter(units, gain, 0), shift: s.parameter(units, 0, 0),
		mean: s.statistics(units, 0), variance: s.statistics(units, 1),
		centred: newBuffer(units), output: newBuffer(units), inverse: make([]float32, units),
	}
}

// forward normalises the n examples that have been written to b.centred.
func (b *batchNorm) forward(n int, training bool) matrix {
	x, y := b.centred.view(n), b.output.view(n)
	if training {
		b.passes++
	}
	// A plain average at first, so that a small table's few passes are enough.
	momentum := max(normMomentum, 1/float32(max(1, b.passes)))
	for unit := range x.Rows {
		row, mean, variance := x.Row(unit), b.mean[unit], b.variance[unit]
		if training {
			sum, _ := kernel.SumAndDot(row, row)
			mean = sum / float32(n)
		}
		kernel.Combine(row, 1, row, 0, row, -mean)
		if training {
			_, squares := kernel.SumAndDot(row, row)
			variance = squares / float32(n)
			b.mean[unit] += momentum * (mean - b.mean[unit])
			b.variance[unit] += momentum * (variance*float32(n)/float32(max(1, n-1)) - b.variance[unit])
		}
		b.inverse[unit] = 1 / sqrt(variance+normEpsilon)
		kernel.Combine(y.Row(unit), b.gain.values[unit]*b.inverse[unit], row, 0, row, b.shift.values[unit])
	}
	return y
}

// backward turns the output's gradient into the input's, in place.
func (b *batchNorm) backward(d matrix) {
	x, n := b.centred.view(d.Cols), float32(d.Cols)
	for unit, inverse := range b.inverse {
		row, centred := d.Row(unit), x.Row(unit)
		sum, product := kernel.SumAndDot(row, centred)
		b.shift.gradient[unit] += sum
		b.gain.gradient[unit] += product * inverse
		factor := b.gain.values[unit] * inverse
		kernel.Combine(row, factor, row, -factor*product*inverse*inverse/n, centred, -factor*sum/n)
	}
}

// axpy adds a·x to y.
func axpy(a float32, x, y []float32) { kernel.Combine(y, a, x, 1, y, 0) }

func scale(a float32, y []float32) { kernel.Combine(y, a, y, 0, y, 0) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
