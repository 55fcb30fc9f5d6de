package evaluate_test

import (
	"fmt"

	"github.com/stakegraph/stakegraph/models/evaluate"
)

func Example() {
	sample := evaluate.Sample{Binary: true, Truth: []float64{0, 0, 0, 0, 0, 1, 1, 1}}
	bootstrap := evaluate.NewBootstrap(sample, 1)
	model := bootstrap.Score([]float64{0.1, 0.2, 0.3, 0.4, 0.7, 0.6, 0.8, 0.9})

	gain := evaluate.Difference(model[evaluate.ROCAUC], bootstrap.Baseline()[evaluate.ROCAUC]).Estimate()
	fmt.Printf("ROC-AUC %.2f, better than guessing: %t\n", model[evaluate.ROCAUC].Estimate().Value, gain.Low > 0)
	// Output: ROC-AUC 0.93, better than guessing: true
}
