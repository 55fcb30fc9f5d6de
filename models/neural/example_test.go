package neural_test

import (
	"context"
	"fmt"
	"log"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/neural"
)

func Example() {
	var leverage, defaulted []float64
	for i := range 200 {
		leverage, defaulted = append(leverage, float64(i)/200), append(defaulted, float64(i/150))
	}
	ctx := context.Background()
	model, err := neural.NewMLP(1).Fit(ctx, models.Table{models.Numeric("leverage", leverage)}, defaulted, models.Classification)
	if err != nil {
		log.Fatal(err)
	}
	risks, err := model.Predict(ctx, models.Table{models.Numeric("leverage", []float64{0.2, 0.95})})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", risks)
	// Output: [0 1]
}
