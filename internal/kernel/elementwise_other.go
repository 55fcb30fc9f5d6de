//go:build !amd64 || purego

package kernel

func combineWide(dst, x, y []float32, a, b, c float32) { combineGo(dst, x, y, a, b, c) }

func multiplyWide(dst, x, y []float32) { multiplyGo(dst, x, y) }

func gateWide(dst, gate, x []float32) { gateGo(dst, gate, x) }

func sumAndDotWide(x, y []float32) (sum, product float32) { return sumAndDotGo(x, y) }

func sigmoidWide(dst, x []float32) { sigmoidGo(dst, x) }

func descendWide(weights, first, second []float32, rate, epsilon float32) {
	descendGo(weights, first, second, rate, epsilon)
}
