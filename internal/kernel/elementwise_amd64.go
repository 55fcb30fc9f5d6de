//go:build !purego

package kernel

// Each of these needs AVX2 and FMA, and a length that is a positive multiple of 8.

//go:noescape
func combineWide(dst, x, y []float32, a, b, c float32)

//go:noescape
func multiplyWide(dst, x, y []float32)

//go:noescape
func gateWide(dst, gate, x []float32)

//go:noescape
func sumAndDotWide(x, y []float32) (sum, product float32)

//go:noescape
func sigmoidWide(dst, x []float32)

//go:noescape
func descendWide(weights, first, second []float32, rate, epsilon float32)
