package neural

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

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

// part returns the elements of units [from, to) in a pass of n examples.
func (b buffer) part(from, to, n int) []float32 { return b[from*n : to*n] }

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
	ones   []float32
}

func newAffine(s *store, in, out int) affine {
	return affine{newLinear(s, in, out), s.parameter(out, 0, math.Sqrt(6/float64(in+out))), newBuffer(out), ones()}
}

func (a *affine) forward(x matrix) matrix {
	y := a.output.view(x.Cols)
	a.linear.forward(x, y)
	for unit, bias := range a.bias.values {
		axpy(bias, a.ones, y.Row(unit))
	}
	return y
}

func (a *affine) learn(x, dy matrix) {
	a.linear.learn(x, dy)
	for unit := range a.bias.gradient {
		a.bias.gradient[unit] += dot(a.ones, dy.Row(unit))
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
	ones           []float32
}

const (
	normEpsilon  = 1e-5
	normMomentum = 0.05
)

func newBatchNorm(s *store, units int, gain float64) batchNorm {
	return batchNorm{
		gain: s.parameter(units, gain, 0), shift: s.parameter(units, 0, 0),
		mean: s.statistics(units, 0), variance: s.statistics(units, 1),
		centred: newBuffer(units), output: newBuffer(units), inverse: make([]float32, units), ones: ones(),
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
			mean = dot(b.ones, row) / float32(n)
		}
		axpy(-mean, b.ones, row)
		if training {
			variance = dot(row, row) / float32(n)
			b.mean[unit] += momentum * (mean - b.mean[unit])
			b.variance[unit] += momentum * (variance*float32(n)/float32(max(1, n-1)) - b.variance[unit])
		}
		b.inverse[unit] = 1 / sqrt(variance+normEpsilon)
		out := y.Row(unit)
		clear(out)
		axpy(b.shift.values[unit], b.ones, out)
		axpy(b.gain.values[unit]*b.inverse[unit], row, out)
	}
	return y
}

// backward turns the output's gradient into the input's, in place.
func (b *batchNorm) backward(d matrix) {
	x, n := b.centred.view(d.Cols), float32(d.Cols)
	for unit, inverse := range b.inverse {
		row := d.Row(unit)
		shift, gain := dot(b.ones, row), dot(x.Row(unit), row)*inverse
		b.shift.gradient[unit] += shift
		b.gain.gradient[unit] += gain
		axpy(-shift/n, b.ones, row)
		axpy(-gain*inverse/n, x.Row(unit), row)
		scale(b.gain.values[unit]*inverse, row)
	}
}

func ones() []float32 { return slices.Repeat([]float32{1}, passRows) }

// dot, axpy and scale run over the length of y.
func dot(x, y []float32) float32 { return gonum.Implementation{}.Sdot(len(y), x, 1, y, 1) }

func axpy(a float32, x, y []float32) { gonum.Implementation{}.Saxpy(len(y), a, x, 1, y, 1) }

func scale(a float32, y []float32) { gonum.Implementation{}.Sscal(len(y), a, y, 1) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// wherePositive returns value if gate is above zero, and otherwise 0. It works on
// the bits because a branch here would be mispredicted half the time.
func wherePositive(gate, value float32) float32 {
	bits := int32(math.Float32bits(gate))
	return math.Float32frombits(math.Float32bits(value) & uint32((-bits&^bits)>>31))
}

// sigmoid is 1 / (1 + e⁻ˣ) to float32 precision, several times faster than math.Exp.
func sigmoid(x float32) float32 {
	const limit, round = 30, 3 << 22 // adding round leaves the nearest integer in the low bits
	if x > limit {
		x = limit
	} else if x < -limit {
		x = -limit
	}
	shifted := float32(-x*math.Log2E) + round
	r := -x - (shifted-round)*math.Ln2
	square := r * r
	exp := 1 + r + square*(1.0/2+r*(1.0/6)+square*(1.0/24+r*(1.0/120)+square*(1.0/720)))
	return 1 / (1 + math.Float32frombits(math.Float32bits(exp)+math.Float32bits(shifted)<<23))
}
