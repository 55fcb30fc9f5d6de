package neural

import "math"

// sparsemax replaces z by its Euclidean projection on the probability simplex
// (Martins and Astudillo 2016): max(z − τ, 0), with τ such that the sum is 1.
// It finds τ by Michelot's (1986) repeated averaging, which needs no sort.
// scratch must be as long as z.
func sparsemax(z, scratch []float32) {
	top := z[0]
	for _, value := range z {
		if value > top {
			top = value
		}
	}
	// Nothing more than 1 below the top can be in the support.
	threshold, kept := float32(-1), scratch[:len(z)]
	for j := range z {
		z[j] -= top
		kept[j] = z[j]
	}
	for round, previous := 0, 0; round < 2 || len(kept) < previous; round++ {
		previous = len(kept)
		n, sum := 0, float32(0)
		for _, value := range kept {
			kept[n] = value
			above := math.Float32bits(threshold-value) >> 31
			n += int(above)
			sum += math.Float32frombits(math.Float32bits(value) & -above)
		}
		kept, threshold = kept[:n], (sum-1)/float32(n)
	}
	for j, value := range z {
		z[j] = wherePositive(value-threshold, value-threshold)
	}
}

// sparsemaxBackward turns the gradient of sparsemax's output p into that of its
// input, in place: centred on the support of p, and 0 elsewhere.
func sparsemaxBackward(p, d []float32) {
	var sum, support float32
	for j, share := range p {
		sum += wherePositive(share, d[j])
		support += wherePositive(share, 1)
	}
	mean := sum / support
	for j, share := range p {
		d[j] = wherePositive(share, d[j]-mean)
	}
}
