package rmt_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
)

// Twenty stocks follow the market, and the even and the odd ones each a factor of their own.
func Example() {
	rng, closes := rand.New(rand.NewPCG(1, 1)), make([][]float64, 20)
	for stock := range closes {
		closes[stock] = []float64{100}
	}
	for day := range 500 {
		market, sectors := rng.NormFloat64(), [2]float64{rng.NormFloat64(), rng.NormFloat64()}
		for stock, past := range closes {
			closes[stock] = append(past, past[day]*math.Exp(0.01*(market+sectors[stock%2]+rng.NormFloat64())))
		}
	}

	ctx := context.Background()
	returns, _ := rmt.Standardize(ctx, closes, 0.8)
	modes, _ := rmt.Filter(ctx, returns)
	links, _ := modes.Loadings(1, 1+modes.Groups()).Links(ctx, 0.05)
	fmt.Printf("noise edge %.2f, %d group mode, %d links\n", returns.Noise().Upper(), modes.Groups(), len(links.From))
	// Output: noise edge 1.44, 1 group mode, 90 links
}
