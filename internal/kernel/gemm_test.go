package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// eachSet runs a test on the Go twins and on every instruction set of this processor.
func eachSet(t *testing.T, test func(*rapid.T, instructionSet, *rand.Rand)) {
	t.Helper()
	for set, name := range []string{"portable", "avx2", "avx512"}[:widest()+1] {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			test(t, instructionSet(set), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		}))
	}
}

func randomVector[T Float](rng *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(rng.Float64() - 0.5)
	}
	return values
}

// randomMatrix leaves a gap after each row, where a stray write shows.
func randomMatrix[T Float](rng *rand.Rand, rows, cols int, transposed bool) Matrix[T] {
	if transposed {
		return randomMatrix[T](rng, cols, rows, false).T()
	}
	stride := cols + 1 + rng.IntN(2)*rng.IntN(200)
	return Dense(rows, stride, randomVector[T](rng, rows*stride)).Slice(0, rows, 0, cols)
}

func checkGemm[T Float](t *rapid.T, set instructionSet, rng *rand.Rand, tolerance float64) {
	shape := []int{rng.IntN(30), rng.IntN(60), rng.IntN(30)}
	shape[rng.IntN(3)] = rng.IntN(600)
	m, n, k := shape[0], shape[1], shape[2]
	a, b := randomMatrix[T](rng, m, k, rng.IntN(2) == 0), randomMatrix[T](rng, k, n, rng.IntN(2) == 0)
	c := randomMatrix[T](rng, m, n, false)
	alpha, beta := T(rng.NormFloat64()), []T{0, 1, -0.5}[rng.IntN(3)]
	upper := rng.IntN(3) == 0
	want := slices.Clone(c.Data)
	for i := range m {
		for j := range n {
			if upper && i > j {
				continue
			}
			var sum float64
			for l := range k {
				sum += float64(a.At(i, l)) * float64(b.At(l, j))
			}
			want[i*c.RowStride+j] = alpha*T(sum) + beta*c.At(i, j)
			if beta == 0 {
				c.Row(i)[j] = T(math.NaN())
			}
		}
	}
	product[T]{set: set, alpha: alpha, beta: beta, a: a, b: b, c: c, upper: upper}.run()
	requireClose(t, want, c.Data, tolerance)
}

func requireClose[T Float](t require.TestingT, want, got []T, tolerance float64) {
	require.Len(t, got, len(want))
	for i := range want {
		if !(math.Abs(float64(want[i]-got[i])) <= tolerance) {
			require.Failf(t, "values differ", "element %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestGemmEqualsTheDefinition(t *testing.T) {
	eachSet(t, func(t *rapid.T, set instructionSet, rng *rand.Rand) {
		checkGemm[float64](t, set, rng, 1e-12)
		checkGemm[float32](t, set, rng, 1e-4)
	})
}

func TestParallelProductsEqualTheSerialOneBitForBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, n := range []int{97, 301} {
		a, want := randomMatrix[float64](rng, n, 530, false), Zeros[float64](n, n)
		Gemm(2, a, a.T(), 0, want)
		for _, threads := range []int{1, 7} {
			runtime.GOMAXPROCS(threads)
			full, upper := Zeros[float64](n, n), Zeros[float64](n, n)
			require.NoError(t, ParallelGemm(t.Context(), 2, a, a.T(), 0, full))
			require.NoError(t, UpperGemm(t.Context(), 2, a, a.T(), 0, upper))
			requireClose(t, want.Data, full.Data, 0)
			for i := range n {
				clear(full.Row(i)[:i])
			}
			requireClose(t, full.Data, upper.Data, 0)
		}
	}
}

func TestGemmRefusesMismatchedShapes(t *testing.T) {
	require.Panics(t, func() { Gemm(1, Zeros[float32](2, 3), Zeros[float32](2, 3), 0, Zeros[float32](2, 3)) })
}

func BenchmarkGemm32(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][3]int{{128, 16, 16}, {200, 100, 64}, {1000, 1000, 1000}} {
		for _, form := range []string{"NN", "NT", "TN"} {
			m, n, k := shape[0], shape[1], shape[2]
			x, y, c := Dense(m, k, randomVector[float32](rng, m*k)), Dense(k, n, randomVector[float32](rng, k*n)), Zeros[float32](m, n)
			if form[0] == 'T' {
				x = Dense(k, m, x.Data).T()
			}
			if form[1] == 'T' {
				y = Dense(n, k, y.Data).T()
			}
			b.Run(fmt.Sprint(form, shape), func(b *testing.B) {
				for b.Loop() {
					Gemm(1, x, y, 0, c)
				}
				b.ReportMetric(2*float64(m*n*k*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkGram(b *testing.B) {
	for _, shape := range [][2]int{{500, 2500}, {2500, 5000}} {
		n, k := shape[0], shape[1]
		data, c := randomVector[float64](rand.New(rand.NewPCG(1, 1)), n*k), Zeros[float64](n, n)
		for form, a := range map[string]Matrix[float64]{"rows": Dense(n, k, data), "columns": Dense(k, n, data).T()} {
			b.Run(fmt.Sprint(form, shape), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, UpperGemm(b.Context(), 1, a, a.T(), 0, c))
				}
				b.ReportMetric(float64(n*n*k*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
