package kernel

import "math"

// The routines here are the neural models' steps between two matrix products. Each runs over the length of its
// first slice, which may be the same slice as an operand. Whole vectors go to the assembly and the rest to Go.

// wholeVectors returns how many of n elements the assembly takes.
func wholeVectors(n int) int {
	if widest() == portable {
		return 0
	}
	return n &^ 7
}

// Combine sets dst = a·x + b·y + c.
func Combine(dst []float32, a float32, x []float32, b float32, y []float32, c float32) {
	n := wholeVectors(len(dst))
	if n > 0 {
		combineWide(dst[:n], x[:n], y[:n], a, b, c)
	}
	combineGo(dst[n:], x[n:], y[n:], a, b, c)
}

func combineGo(dst, x, y []float32, a, b, c float32) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i] + c
	}
}

// Multiply sets dst = x·y, element by element.
func Multiply(dst, x, y []float32) {
	n := wholeVectors(len(dst))
	if n > 0 {
		multiplyWide(dst[:n], x[:n], y[:n])
	}
	multiplyGo(dst[n:], x[n:], y[n:])
}

func multiplyGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Gate sets dst to x where gate is above zero, and to 0 elsewhere. Gate(y, x, x) is the rectifier.
func Gate(dst, gate, x []float32) {
	n := wholeVectors(len(dst))
	if n > 0 {
		gateWide(dst[:n], gate[:n], x[:n])
	}
	gateGo(dst[n:], gate[n:], x[n:])
}

// gateGo works on the bits, because a branch would be mispredicted half the time.
func gateGo(dst, gate, x []float32) {
	for i := range dst {
		bits := int32(math.Float32bits(gate[i]))
		dst[i] = math.Float32frombits(math.Float32bits(x[i]) & uint32((-bits&^bits)>>31))
	}
}

// SumAndDot returns Σx and Σx·y.
func SumAndDot(x, y []float32) (sum, product float32) {
	n := wholeVectors(len(x))
	if n > 0 {
		sum, product = sumAndDotWide(x[:n], y[:n])
	}
	restSum, restProduct := sumAndDotGo(x[n:], y[n:])
	return sum + restSum, product + restProduct
}

func sumAndDotGo(x, y []float32) (sum, product float32) {
	for i, value := range x {
		sum, product = sum+value, product+value*y[i]
	}
	return sum, product
}

// Sigmoid sets dst = 1 / (1 + e⁻ˣ), to a relative error of 5e-6. It is flat beyond ±30.
func Sigmoid(dst, x []float32) {
	n := wholeVectors(len(dst))
	if n > 0 {
		sigmoidWide(dst[:n], x[:n])
	}
	sigmoidGo(dst[n:], x[n:])
}

// sigmoidGo writes e⁻ˣ as 2ᵏ·eʳ with |r| ≤ ln 2 / 2, and takes eʳ from its series.
func sigmoidGo(dst, x []float32) {
	const limit, round = 30, 3 << 22 // adding round leaves the nearest integer in the low bits
	for i := range dst {
		t := -min(limit, max(-limit, x[i]))
		shifted := float32(t*math.Log2E) + round
		r := t - (shifted-round)*math.Ln2
		exp := 1 + r*(1+r*(1.0/2+r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720))))))
		dst[i] = 1 / (1 + math.Float32frombits(math.Float32bits(exp)+math.Float32bits(shifted)<<23))
	}
}

// Descend sets weights −= rate · first / (√second + epsilon), which is Adam's step.
func Descend(weights, first, second []float32, rate, epsilon float32) {
	n := wholeVectors(len(weights))
	if n > 0 {
		descendWide(weights[:n], first[:n], second[:n], rate, epsilon)
	}
	descendGo(weights[n:], first[n:], second[n:], rate, epsilon)
}

func descendGo(weights, first, second []float32, rate, epsilon float32) {
	for i := range weights {
		weights[i] -= rate * first[i] / (float32(math.Sqrt(float64(second[i]))) + epsilon)
	}
}
