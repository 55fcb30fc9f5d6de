package neural

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Training says how a network is fitted: by Adam (Kingma and Ba 2015) on
// shuffled batches, until the loss on held-back rows stops falling.
//
// The network that is judged and kept is a moving average of the weights over
// the last steps (Polyak and Juditsky 1992), which takes out most of the noise
// of the batches.
type Training struct {
	Seed   uint64
	Rate   float64 // Adam's step size
	Batch  int     // most rows in a step
	Epochs int     // most passes over the rows
	// Patience is how many epochs may pass without the validation loss falling by Tolerance.
	Patience  int
	Tolerance float64
	// Validation is the share of each class that is held back. Where that is
	// under five rows, nothing is, and the training rows judge the epochs.
	Validation float64
	Clip       float64 // longest gradient; 0 for no limit
}

func (t Training) validate() error {
	if !(t.Rate > 0 && t.Validation >= 0 && t.Validation <= 0.5 && t.Clip >= 0) || t.Batch < 2 || t.Epochs < 1 || t.Patience < 1 {
		return errors.New("training needs a positive rate, epochs and patience, batches of 2 or more, and a validation share of 0 to 0.5")
	}
	return nil
}

const (
	minValidationRows = 5
	// minEpochSteps makes a small table's epoch several rounds of its rows, so
	// that Epochs and Patience still allow enough steps to learn.
	minEpochSteps = 8
	// averagingRate is the weight of each step in the moving average.
	averagingRate = 0.02
)

// A network computes one output for each row of x, which has at most passRows.
type network interface {
	forward(x matrix, training bool) []float32
	// backward adds the gradients of the last forward pass, given those of its
	// outputs, and those of the network's own penalty at the given weight a row.
	backward(dOutput []float32, weight float32)
	// attribute splits each row's output among its inputs.
	attribute(x, into matrix) (base float32)
}

type trainer struct {
	Training
	passSize int
	binary   bool
	x        matrix
	y        []float32
	random   *rand.Rand

	net, averaged network
	tensors       []tensor
	average       [][]float32 // the state behind averaged
	first, second [][]float32 // Adam's moments
	steps         int
	inputs        buffer
	dOutput       []float32
}

// train returns the state of the best network.
func train(ctx context.Context, d design, x matrix, y []float32, binary bool) ([][]float32, error) {
	t := &trainer{binary: binary, x: x, y: y, inputs: newBuffer(x.Cols), dOutput: make([]float32, passRows)}
	t.Training, t.passSize = d.training()
	t.random = rand.New(rand.NewPCG(t.Seed, 0x6e6574))
	live := &store{random: t.random}
	t.net = d.build(live, x.Cols)
	t.tensors, t.average = live.tensors, live.snapshot()
	for _, tensor := range t.tensors {
		t.first = append(t.first, make([]float32, len(tensor.gradient)))
		t.second = append(t.second, make([]float32, len(tensor.gradient)))
	}
	averaged := &store{saved: t.average}
	t.averaged = d.build(averaged, x.Cols)

	rows, judges := t.holdBack()
	var best [][]float32
	bestLoss, mark, waited := math.Inf(1), math.Inf(1), 0
	for epoch := 0; epoch < t.Epochs && waited < t.Patience; epoch++ {
		if err := t.epoch(ctx, rows); err != nil {
			return nil, err
		}
		loss := t.loss(judges)
		if loss < bestLoss {
			best, bestLoss = averaged.snapshot(), loss
		}
		if waited++; loss < mark-t.Tolerance {
			mark, waited = loss, 0
		}
	}
	if best == nil {
		return nil, errors.New("training diverged: lower the rate")
	}
	return best, nil
}

// holdBack splits the rows into those to learn from and those that judge.
func (t *trainer) holdBack() (rows, judges []int) {
	var classes [2][]int
	for _, row := range t.random.Perm(len(t.y)) {
		class := 0
		if t.binary {
			class = int(t.y[row])
		}
		classes[class] = append(classes[class], row)
	}
	for _, class := range classes {
		held := int(math.Round(t.Validation * float64(len(class))))
		if held == 0 && t.Validation > 0 && len(class) > 2 {
			held = 1
		}
		judges, rows = append(judges, class[:held]...), append(rows, class[held:]...)
	}
	if len(judges) < minValidationRows {
		rows = append(rows, judges...)
		judges = slices.Clone(rows)
	}
	return rows, judges
}

func (t *trainer) epoch(ctx context.Context, rows []int) error {
	for start := t.steps; t.steps-start < minEpochSteps; {
		t.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for _, batch := range evenParts(rows, t.Batch) {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, pass := range evenParts(batch, t.passSize) {
				t.learn(pass, 1/float32(len(batch)))
			}
			t.step()
		}
	}
	return nil
}

// evenParts cuts rows into the fewest parts of at most size, all nearly equal,
// so that no last batch is left with a single row to normalise.
func evenParts(rows []int, size int) [][]int {
	parts := make([][]int, (len(rows)+size-1)/size)
	for i := range parts {
		parts[i] = rows[i*len(rows)/len(parts) : (i+1)*len(rows)/len(parts)]
	}
	return parts
}

func (t *trainer) gather(rows []int) matrix {
	x := kernel.Dense(len(rows), t.x.Cols, t.inputs)
	for i, row := range rows {
		copy(x.Row(i), t.x.Row(row))
	}
	return x
}

// learn adds the gradient of the log loss, or of half the squared error.
func (t *trainer) learn(rows []int, weight float32) {
	outputs := t.net.forward(t.gather(rows), true)
	if t.binary {
		kernel.Sigmoid(outputs, outputs)
	}
	for i, output := range outputs {
		t.dOutput[i] = weight * (output - t.y[rows[i]])
	}
	t.net.backward(t.dOutput[:len(rows)], weight)
}

// loss is the averaged network's mean log loss or squared error.
func (t *trainer) loss(rows []int) float64 {
	sum := 0.0
	for pass := range slices.Chunk(rows, passRows) {
		for i, output := range t.averaged.forward(t.gather(pass), false) {
			z, y := float64(output), float64(t.y[pass[i]])
			if t.binary {
				sum += max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) - y*z
			} else {
				sum += (z - y) * (z - y)
			}
		}
	}
	return sum / float64(len(rows))
}

// step applies and clears the gradients, and moves the average.
func (t *trainer) step() {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	// A dead unit's moments would decay into subnormal numbers, which are slow.
	const floor = 1e-15
	t.steps++
	steps := float64(t.steps)
	rate := float32(t.Rate * math.Sqrt(1-math.Pow(beta2, steps)) / (1 - math.Pow(beta1, steps)))
	shrink, blend := t.clipping(), float32(max(averagingRate, 4/(steps+3)))
	for i, tensor := range t.tensors {
		g, first, second := tensor.gradient, t.first[i], t.second[i]
		kernel.Combine(first, beta1, first, (1-beta1)*shrink, g, floor)
		kernel.Multiply(g, g, g)
		kernel.Combine(second, beta2, second, (1-beta2)*shrink*shrink, g, floor*floor)
		kernel.Descend(tensor.values[:len(g)], first, second, rate, epsilon)
		clear(g)
		kernel.Combine(t.average[i], 1-blend, t.average[i], blend, tensor.values, 0)
	}
}

// clipping returns the factor that shortens the gradient to Clip.
func (t *trainer) clipping() float32 {
	if t.Clip == 0 {
		return 1
	}
	var squares float32
	for _, tensor := range t.tensors {
		_, product := kernel.SumAndDot(tensor.gradient, tensor.gradient)
		squares += product
	}
	return min(1, float32(t.Clip)/sqrt(squares))
}
