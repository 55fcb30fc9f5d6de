package trees

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// GOSS is gradient-based one-side sampling (Ke et al. 2017). A round keeps the rows
// with the largest gradients and a random part of the others, weighted up so that sums
// stay unbiased. LightGBM uses GOSS{Top: 0.2, Other: 0.1}.
type GOSS struct {
	Top, Other float64 // shares of all rows
}

func (s GOSS) validate() error {
	if s == (GOSS{}) || (s.Top > 0 && s.Other > 0 && s.Top+s.Other <= 1) {
		return nil
	}
	return errors.New("GOSS needs Top and Other above 0, and at most 1 together")
}

// thresholdDraws is how many rows estimate where the top begins. Any threshold gives unbiased sums.
const thresholdDraws = 1024

// sample divides the rows, weights the gradients of those drawn, and zeroes those of the skipped.
func (s GOSS) sample(gradients []tree.Gradient, random *rand.Rand) (kept, skipped []int32) {
	sizes := make([]float64, thresholdDraws)
	for i := range sizes {
		sizes[i] = math.Abs(gradients[random.IntN(len(gradients))].G)
	}
	slices.Sort(sizes)
	threshold := sizes[int((1-s.Top)*(thresholdDraws-1))]
	chance := s.Other / (1 - s.Top)
	kept, skipped = make([]int32, 0, len(gradients)), make([]int32, 0, len(gradients))
	for row, gradient := range gradients {
		switch {
		case math.Abs(gradient.G) > threshold:
			kept = append(kept, int32(row))
		case random.Float64() < chance:
			kept, gradients[row] = append(kept, int32(row)), tree.Gradient{G: gradient.G / chance, H: gradient.H / chance}
		default:
			skipped, gradients[row] = append(skipped, int32(row)), tree.Gradient{}
		}
	}
	return kept, skipped
}
