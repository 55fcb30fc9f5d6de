package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDotAndAxpyEqualTheirDefinitions(t *testing.T) {
	eachSet(t, func(t *rapid.T, set instructionSet, rng *rand.Rand) {
		n := rng.IntN(70)
		x, y := randomVector[float64](rng, n+4), randomVector[float64](rng, n+4)
		want, sum := slices.Clone(y), 0.0
		for i := range n {
			sum += x[i] * y[i]
			want[i] += 3 * x[i]
		}
		require.InDelta(t, sum, dot(set, x[:n], y[:n]), 1e-14)
		axpy(set, 3, x[:n], y[:n])
		requireClose(t, want, y, 1e-15)
	})
}

func TestLogEqualsTheLibrarys(t *testing.T) {
	eachSet(t, func(t *rapid.T, set instructionSet, rng *rand.Rand) {
		src := []float64{0, -1, math.NaN(), math.Inf(1), 5e-324, 1, math.Sqrt2, math.MaxFloat64, 0x1p-1022}
		const invalid = 5
		for range rng.IntN(50) {
			src = append(src, math.Exp(rng.NormFloat64()*math.Pow(10, 2-6*rng.Float64())))
		}
		dst := make([]float64, len(src)+1)
		logs(set, dst[:len(src)], src)
		for i, x := range src {
			if i < invalid {
				require.True(t, math.IsNaN(dst[i]), "log %v", x)
			} else {
				require.InDelta(t, math.Log(x), dst[i], 3*0x1p-52*math.Abs(math.Log(x)), "log %v", x)
			}
		}
		require.Zero(t, dst[len(src)])
	})
}

func TestGemvEqualsTheDefinition(t *testing.T) {
	eachSet(t, func(t *rapid.T, set instructionSet, rng *rand.Rand) {
		a := randomMatrix[float64](rng, rng.IntN(30), rng.IntN(30), rng.IntN(2) == 0)
		x, y := randomVector[float64](rng, a.Cols), randomVector[float64](rng, a.Rows+1)
		want := slices.Clone(y)
		for i := range a.Rows {
			want[i] *= 0.5
			for j := range a.Cols {
				want[i] += 2 * a.At(i, j) * x[j]
			}
		}
		gemv(set, 2, a, x, 0.5, y)
		requireClose(t, want, y, 1e-13)
	})
}

func TestSymvEqualsTheDefinition(t *testing.T) {
	eachSet(t, func(t *rapid.T, set instructionSet, rng *rand.Rand) {
		n := rng.IntN(30)
		if rng.IntN(40) == 0 {
			n += sharedRows
		}
		a, x, y := randomMatrix[float64](rng, n, n, false), randomVector[float64](rng, n), randomVector[float64](rng, n)
		want := make([]float64, n)
		for i := range n {
			for j := range n {
				want[i] += a.At(min(i, j), max(i, j)) * x[j]
			}
		}
		symv(set, a, x, y)
		requireClose(t, want, y, 1e-12)
	})
}

func TestSymmEqualsSymvOnEachColumn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{1, symmRows, 301, sharedRows + 7} {
		a, x, y := randomMatrix[float64](rng, n, n, false), randomMatrix[float64](rng, n, 5, true), Zeros[float64](n, 5)
		Symm(a, x, y)
		for j := range x.Cols {
			want := make([]float64, n)
			Symv(a, x.T().Row(j), want)
			for i := range n {
				require.InDelta(t, want[i], y.At(i, j), 1e-12)
			}
		}
	}
}
