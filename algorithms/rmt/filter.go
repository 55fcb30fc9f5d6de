package rmt

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/internal/eigen"
	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Modes are the leading eigenvalues and eigenvectors of a correlation matrix, largest first.
type Modes struct {
	Values []float64
	// Vectors have a component for each stock, length 1, and a sum that is not negative.
	Vectors [][]float64

	returns *Returns
	// gram is the upper triangle of the smaller of ZᵀZ and ZZᵀ, which have the same eigenvalues but for zeros.
	gram matrix
}

// Filter finds every mode above the noise edge, and the largest below it.
func Filter(ctx context.Context, r *Returns) (*Modes, error) {
	return findModes(ctx, r, eigen.Wanted{Count: 1, Floor: r.Noise().Upper(), Tolerance: 1e-13})
}

// Leading finds the largest count modes, or all where there are fewer, to the few digits that a chart shows.
func Leading(ctx context.Context, r *Returns, count int) (*Modes, error) {
	return findModes(ctx, r, eigen.Wanted{Count: count, Tolerance: 1e-6})
}

func findModes(ctx context.Context, r *Returns, wanted eigen.Wanted) (*Modes, error) {
	if r.Stocks() < 2 || r.Days() < 2 {
		return nil, errors.New("correlations need at least two stocks and two returns")
	}
	side := r.z
	if !r.byStock() {
		side = r.z.T()
	}
	m := &Modes{returns: r, gram: kernel.Zeros[float64](side.Rows, side.Rows)}
	if err := kernel.UpperGemm(ctx, 1, side, side.T(), 0, m.gram); err != nil {
		return nil, err
	}
	pairs, err := eigen.Leading(ctx, side.Rows, func(x, y []float64) { kernel.Symv(m.gram, x, y) }, wanted)
	if err != nil {
		return nil, err
	}
	vectors := pairs.Vectors
	if !r.byStock() {
		tall := kernel.Zeros[float64](r.Stocks(), len(pairs.Values))
		if err := kernel.ParallelGemm(ctx, 1, r.z, pairs.Vectors.T(), 0, tall); err != nil {
			return nil, err
		}
		vectors = kernel.Zeros[float64](tall.Cols, tall.Rows)
		tall.T().CopyTo(vectors)
	}
	for mode, value := range pairs.Values {
		if value <= negligible*pairs.Values[0] {
			break
		}
		vector := vectors.Row(mode)
		kernel.Scale(math.Copysign(1/math.Sqrt(kernel.Dot(vector, vector)), floats.Sum(vector)), vector)
		m.Values, m.Vectors = append(m.Values, value), append(m.Vectors, vector)
	}
	return m, nil
}

// negligible is the share of the largest eigenvalue under which one is zero but for rounding.
const negligible = 1e-11

// byStock reports whether C itself is the smaller Gram matrix.
func (r *Returns) byStock() bool { return r.Stocks() <= r.Days() }

// AllNoise reports whether even the largest eigenvalue is one that uncorrelated returns could give.
func (m *Modes) AllNoise() bool {
	return len(m.Values) == 0 || m.Values[0] <= m.returns.Noise().Ceiling()
}

// Groups returns the number of group modes: those after the first that lie above the noise edge, unless all is noise.
func (m *Modes) Groups() int {
	groups := 0
	for !m.AllNoise() && groups+1 < len(m.Values) && m.Values[groups+1] > m.returns.Noise().Upper() {
		groups++
	}
	return groups
}

// Loadings returns the part of C that the modes [from, to) make, counting from 0: Cm is (0, 1) and Cg is
// (1, 1+Groups).
func (m *Modes) Loadings(from, to int) Loadings {
	l := Loadings{Stocks: m.returns.Stocks(), Modes: to - from}
	l.Values = make([]float64, l.Stocks*l.Modes)
	for mode := from; mode < to; mode++ {
		weight := math.Sqrt(m.Values[mode])
		for stock, component := range m.Vectors[mode] {
			l.Values[stock*l.Modes+mode-from] = weight * component
		}
	}
	return l
}

// Spectrum returns the min(N, T) largest eigenvalues of C, largest first. The others are zero.
func (m *Modes) Spectrum(ctx context.Context) ([]float64, error) {
	return eigen.Values(ctx, kernel.Dense(m.gram.Rows, m.gram.Cols, slices.Clone(m.gram.Data)))
}

// InverseParticipation returns Σ u⁴ for a unit vector. It is about 1/k where k stocks carry the mode, and 3/N for noise.
func InverseParticipation(vector []float64) float64 {
	total := 0.0
	for _, u := range vector {
		total += u * u * u * u
	}
	return total
}
