package trees

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/testtable"
	"github.com/stakegraph/stakegraph/models/internal/tree"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for task, value := range map[models.Task]func(score, label float64) float64{
		models.Regression:     func(score, label float64) float64 { return (score - label) * (score - label) / 2 },
		models.Classification: func(score, label float64) float64 { return math.Log1p(math.Exp(score)) - label*score },
	} {
		labels, got := []float64{0, 1, 1, 1}, make([]tree.Gradient, 4)
		for score := -8.0; score <= 8; score += 0.37 {
			lossFor(task).gradients(got, slices.Repeat([]float64{score}, 4), labels)
			for i, label := range labels {
				f := func(score float64) float64 { return value(score, label) }
				require.InDelta(t, fd.Derivative(f, score, &fd.Settings{Formula: fd.Central}), got[i].G, 1e-8)
				require.InDelta(t, fd.Derivative(f, score, &fd.Settings{Formula: fd.Central2nd}), got[i].H, 1e-5)
			}
		}
		total := func(score float64) float64 { return value(score, 0) + 3*value(score, 1) }
		require.InDelta(t, 0, fd.Derivative(total, lossFor(task).bestConstant(labels), &fd.Settings{Formula: fd.Central}), 1e-8)
	}
}

func TestGOSSKeepsSumsUnbiased(t *testing.T) {
	const rows = 100_000
	random := rand.New(rand.NewPCG(1, 1))
	gradients := make([]tree.Gradient, rows)
	for i := range gradients {
		gradients[i] = tree.Gradient{G: random.ExpFloat64(), H: 1}
	}
	kept, skipped := GOSS{Top: 0.2, Other: 0.1}.sample(gradients, random)
	require.InEpsilon(t, 0.3*rows, len(kept), 0.1)
	require.Len(t, skipped, rows-len(kept))
	var g, h float64
	for _, gradient := range gradients {
		g, h = g+gradient.G, h+gradient.H
	}
	require.InEpsilon(t, rows, g, 0.03)
	require.InEpsilon(t, rows, h, 0.03)
}

// A Newton step for a leaf of one rare default is about 1/p, which would make certainties of noise.
func TestRareDefaultsDoNotBlowUpTheScores(t *testing.T) {
	problem := testtable.Generated(10_000, 12, models.Classification)
	for i := range problem.Labels {
		problem.Labels[i] = 0
		if i%500 == 0 {
			problem.Labels[i] = 1
		}
	}
	train, test := problem.Fold(0)
	for _, learner := range []Boosting{GBDT(1), XGBoost(1), LightGBM(1)} {
		var squares float64
		for i, risk := range predictions(t, train.Fit(t, learner), test.Table) {
			squares += (risk - test.Labels[i]) * (risk - test.Labels[i])
		}
		require.Less(t, squares/float64(len(test.Labels)), 1.5*mean(test.Labels), learner.Name())
	}
}
