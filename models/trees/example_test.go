package trees_test

import (
	"context"
	"fmt"
	"log"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/trees"
)

func Example() {
	var leverage, size, defaulted []float64
	for i := range 200 {
		leverage, size = append(leverage, float64(i%20)/20), append(size, float64(i/20))
		defaulted = append(defaulted, float64(i%20/16))
	}
	ctx := context.Background()
	table := models.Table{models.Numeric("leverage", leverage), models.Numeric("size", size)}
	model, err := trees.LightGBM(1).Fit(ctx, table, defaulted, models.Classification)
	if err != nil {
		log.Fatal(err)
	}
	risks, err := model.Predict(ctx, models.Table{models.Numeric("leverage", []float64{0.3, 0.9}), models.Numeric("size", []float64{4, 4})})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("risks %.2f, importances %.2f\n", risks, model.Importances())
	// Output: risks [0.00 1.00], importances [1.00 0.00]
}
