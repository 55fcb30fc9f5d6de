package neural

import (
	"math"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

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
	kernel.Combine(z, 1, z, 0, z, -top)
	copy(kept, z)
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
	kernel.Combine(z, 1, z, 0, z, -threshold)
	kernel.Gate(z, z, z)
}

// sparsemaxBackward turns the gradient of sparsemax's output p into that of its
// input, in place: centred on the support of p, and 0 elsewhere.
func sparsemaxBackward(p, d []float32) {
	support := 0
	for _, share := range p {
		support += int(-math.Float32bits(share) >> 31) // 1 unless the share is 0
	}
	kernel.Gate(d, p, d)
	sum, _ := kernel.SumAndDot(d, d)
	kernel.Combine(d, 1, d, 0, d, -sum/float32(support))
	kernel.Gate(d, p, d)
}
