package eigen

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// Wanted says which eigenpairs to find: the largest Count, and beyond those every one above Floor and the first
// that is not. A Floor of 0 asks for the Count alone.
type Wanted struct {
	Count     int
	Floor     float64
	Tolerance float64 // of ‖A·v − λ·v‖, relative to the largest eigenvalue
}

// Pairs are eigenvalues, largest first, with their unit eigenvectors as rows.
type Pairs struct {
	Values  []float64
	Vectors matrix
}

const (
	// missChance bounds, roughly, the chance that an eigenvalue above the floor hides behind the first one found
	// below it: the start vector would have to be that nearly orthogonal to its eigenvector.
	missChance = 1e-6
	// exhausted is the size, relative to the matrix, of a remainder that is only rounding error.
	exhausted = 1e-12
)

// Leading finds the largest eigenpairs of a positive semidefinite matrix of order n, given as the function that
// sets y = A·x, by Lanczos's iteration with full reorthogonalisation.
//
// One start vector reaches one copy of an exactly repeated eigenvalue. Further copies are sought, from new starts,
// only where the iteration runs out of directions, as it does on a matrix with few distinct eigenvalues.
func Leading(ctx context.Context, n int, multiply func(x, y []float64), wanted Wanted) (Pairs, error) {
	l := lanczos{n: n, rng: rand.New(rand.NewPCG(1, 1)), basis: make([]float64, 0, n*min(n, 64))}
	next := l.freshDirection()
	for check := wanted.Count + 4; ; {
		if err := ctx.Err(); err != nil {
			return Pairs{}, err
		}
		stalled := l.extend(next, multiply)
		steps := len(l.diagonal)
		if steps == n || steps >= check && !l.restarted {
			check = steps + max(4, steps/8)
			pairs, done, err := l.converged(wanted)
			if done || err != nil {
				return pairs, err
			}
		}
		if stalled {
			next = l.freshDirection()
		}
	}
}

// lanczos is an orthonormal basis, and the tridiagonal that the matrix becomes in it.
type lanczos struct {
	tridiagonal
	n         int
	basis     []float64
	rng       *rand.Rand
	norm      float64 // a lower bound on the matrix's
	restarted bool    // once it is, nothing short of the whole space proves that no copy is left
}

func (l *lanczos) vectors() matrix { return kernel.Dense(len(l.basis)/l.n, l.n, l.basis) }

func (l *lanczos) freshDirection() []float64 {
	x := make([]float64, l.n)
	for i := range x {
		x[i] = l.rng.NormFloat64()
	}
	orthonormalize(x, l.vectors())
	return x
}

// extend adds next to the basis and overwrites it with the direction after it, unless it reports that there is none.
func (l *lanczos) extend(next []float64, multiply func(x, y []float64)) (stalled bool) {
	l.basis = append(l.basis, next...)
	basis, step := l.vectors(), len(l.diagonal)
	multiply(basis.Row(step), next)
	diagonal := kernel.Dot(basis.Row(step), next)
	kernel.Axpy(-diagonal, basis.Row(step), next)
	if step > 0 {
		kernel.Axpy(-l.beside[step-1], basis.Row(step-1), next)
	}
	beside := orthonormalize(next, basis)
	l.norm = max(l.norm, diagonal, beside)
	if stalled = beside <= exhausted*l.norm; stalled {
		beside, l.restarted = 0, true
	}
	l.diagonal, l.beside = append(l.diagonal, diagonal), append(l.beside, beside)
	return stalled
}

// converged returns the wanted pairs if the basis holds them all.
func (l *lanczos) converged(wanted Wanted) (pairs Pairs, done bool, err error) {
	values, err := l.values()
	if err != nil {
		return pairs, false, err
	}
	steps, count := len(values), wanted.Count
	for wanted.Floor > 0 && count <= steps && (count == 0 || values[count-1] > wanted.Floor) {
		count++
	}
	if count > steps && steps < l.n {
		return pairs, false, nil
	}
	count = min(count, steps)
	small := kernel.Zeros[float64](count, steps)
	// The smallest converges last, so a failing check is over at once.
	for i := count - 1; i >= 0; i-- {
		l.eigenvector(values[i], small.Row(i), small.Slice(i+1, count, 0, steps))
		allowed := wanted.Tolerance * values[0]
		if i >= wanted.Count {
			allowed = max(allowed, missChance*(wanted.Floor-values[i]))
		}
		if steps < l.n && math.Abs(l.beside[steps-1]*small.At(i, steps-1)) > allowed {
			return pairs, false, nil
		}
	}
	pairs = Pairs{values[:count], kernel.Zeros[float64](count, l.n)}
	kernel.Gemm(1, small, l.vectors(), 0, pairs.Vectors)
	return pairs, true, nil
}

// eigenvector finds the tridiagonal's eigenvector for a known eigenvalue, orthogonal to others, by inverse iteration.
func (l *lanczos) eigenvector(value float64, x []float64, others matrix) {
	n, nudge := len(x), 0x1p-50*max(l.norm, 0x1p-50)
	for i := range x {
		x[i] = l.rng.Float64() - 0.5
	}
	for solved := 0; solved < 3; {
		shifted, solution := slices.Clone(l.diagonal), slices.Clone(x)
		for i := range shifted {
			shifted[i] -= value
		}
		if !(gonum.Implementation{}).Dgtsv(n, 1, slices.Clone(l.beside), shifted, slices.Clone(l.beside), solution, 1) {
			value += nudge // the eigenvalue was exact, and the system singular
			continue
		}
		copy(x, solution)
		orthonormalize(x, others)
		solved++
	}
}

// orthonormalize removes from x its parts along orthonormal rows, scales it to length 1 and returns the length that
// it had. A pass that removes much leaves rounding error along the rows, and is repeated.
func orthonormalize(x []float64, rows matrix) float64 {
	parts := make([]float64, rows.Rows)
	squares := kernel.Dot(x, x)
	for range 3 {
		kernel.Gemv(1, rows, x, 0, parts)
		kernel.Gemv(-1, rows.T(), parts, 1, x)
		before := squares
		if squares = kernel.Dot(x, x); squares >= before/2 {
			break
		}
	}
	if squares > 0 {
		kernel.Scale(1/math.Sqrt(squares), x)
	}
	return math.Sqrt(squares)
}
