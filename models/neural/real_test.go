package neural_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/testtable"
	"github.com/stakegraph/stakegraph/models/neural"
)

// TestAccuracyOnRealTables runs one fold; BenchmarkAccuracy runs all five.
func TestAccuracyOnRealTables(t *testing.T) {
	suite.Long(t)
	for _, c := range []struct {
		table   string
		learner models.Learner
		least   float64
	}{
		{"polish", neural.NewMLP(1), 0.89}, {"housing", neural.NewMLP(1), 0.76},
		{"polish", neural.NewTabNet(1), 0.85}, {"housing", neural.NewTabNet(1), 0.75},
	} {
		t.Run(c.table+"/"+c.learner.Name(), func(t *testing.T) {
			t.Parallel()
			train, test := testtable.Real(t, c.table).Fold(0)
			require.Greater(t, test.Score(t, train.Fit(t, c.learner)), c.least)
		})
	}
}

func eachRealFit(b *testing.B, score func(b *testing.B, problem testtable.Problem, learner models.Learner) float64) {
	for _, table := range testtable.RealNames() {
		for _, learner := range []models.Learner{neural.NewMLP(1), neural.NewTabNet(1)} {
			b.Run(table+"/"+learner.Name(), func(b *testing.B) {
				b.ReportMetric(score(b, testtable.Real(b, table), learner), "score")
			})
		}
	}
}

// BenchmarkFit times the first fold, as bench/peers/models.py does.
func BenchmarkFit(b *testing.B) {
	eachRealFit(b, func(b *testing.B, problem testtable.Problem, learner models.Learner) float64 {
		train, test := problem.Fold(0)
		var fitted models.Model
		for b.Loop() {
			fitted = train.Fit(b, learner)
		}
		return test.Score(b, fitted)
	})
}

// BenchmarkAccuracy reports the five-fold ROC-AUC or R².
func BenchmarkAccuracy(b *testing.B) {
	eachRealFit(b, func(b *testing.B, problem testtable.Problem, learner models.Learner) (score float64) {
		for b.Loop() {
			score = problem.CrossValidate(b, learner)
		}
		return score
	})
}
