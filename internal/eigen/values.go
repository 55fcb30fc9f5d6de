// Package eigen finds all the eigenvalues of a symmetric matrix, or a few of its leading eigenvectors.
//
// Neither needs what a full decomposition spends most of its time on, the other eigenvectors.
package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

type matrix = kernel.Matrix[float64]

// bandwidth is the width of the band that lies between the two reductions, and of the widest tile of a product.
const bandwidth = 24

// Values returns the eigenvalues, largest first, of the symmetric matrix whose upper triangle is in a, which it
// overwrites.
//
// It reduces the matrix to a band and the band to a tridiagonal (Bischof, Lang and Sun's successive band
// reduction). LAPACK's direct reduction reads the whole matrix from memory for every row; this reads it once for
// every 24 and spends its time in matrix products.
func Values(ctx context.Context, a matrix) ([]float64, error) {
	if err := reduceToBand(ctx, a); err != nil {
		return nil, err
	}
	t, err := chaseBulges(ctx, a)
	if err != nil {
		return nil, err
	}
	return t.values()
}

// tridiagonal is a symmetric tridiagonal matrix. beside[i] joins rows i and i+1.
type tridiagonal struct{ diagonal, beside []float64 }

// values returns the eigenvalues, largest first.
func (t tridiagonal) values() ([]float64, error) {
	values := slices.Clone(t.diagonal)
	if !(gonum.Implementation{}).Dsterf(len(values), values, slices.Clone(t.beside)) {
		return nil, errors.New("the eigenvalues did not converge")
	}
	slices.Reverse(values)
	return values, nil
}

// reflect finds the Householder reflection I − tau·v·vᵀ that turns x into a multiple of the first axis. It writes v
// and applies the reflection to x.
func reflect(x, v []float64) (tau float64) {
	rest := kernel.Dot(x[1:], x[1:])
	v = v[:len(x)]
	clear(v)
	v[0] = 1
	if rest > 0x1p-900 { // anything less is rounding error, whose squares are about to underflow
		head := -math.Copysign(math.Sqrt(x[0]*x[0]+rest), x[0])
		kernel.Axpy(1/(x[0]-head), x[1:], v[1:])
		tau, x[0] = (head-x[0])/head, head
	}
	clear(x[1:])
	return tau
}
