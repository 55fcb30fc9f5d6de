package kernel

import "math"

// Dot returns Σ x[i]·y[i] over the elements of x.
func Dot(x, y []float64) float64 { return dot(widest(), x, y[:len(x)]) }

// Axpy adds alpha·x to the first len(x) elements of y.
func Axpy(alpha float64, x, y []float64) { axpy(widest(), alpha, x, y[:len(x)]) }

// Log sets dst[i] to the natural logarithm of src[i], within three units in the last place, or to NaN where src[i]
// is not a positive normal number.
func Log(dst, src []float64) { logs(widest(), dst[:len(src)], src) }

// Scale multiplies x by a factor. A factor of 0 clears it, even of NaNs.
func Scale[T Float](factor T, x []T) {
	switch factor {
	case 0:
		clear(x)
	case 1:
	default:
		for i := range x {
			x[i] *= factor
		}
	}
}

func dotGo(x, y []float64) float64 {
	var even, odd float64
	for i := 1; i < len(x); i += 2 {
		even += x[i-1] * y[i-1]
		odd += x[i] * y[i]
	}
	if last := len(x) - 1; last%2 == 0 {
		even += x[last] * y[last]
	}
	return even + odd
}

func axpyGo(alpha float64, x, y []float64) {
	for i, value := range x {
		y[i] += alpha * value
	}
}

func logsGo(dst, src []float64) {
	for i, value := range src {
		if value >= 0x1p-1022 && value <= math.MaxFloat64 {
			dst[i] = math.Log(value)
		} else {
			dst[i] = math.NaN()
		}
	}
}
