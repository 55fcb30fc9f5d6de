package trees

import (
	"math"

	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// loss is what boosting minimises.
type loss interface {
	bestConstant(labels []float64) float64
	gradients(into []tree.Gradient, scores, labels []float64)
}

func lossFor(task models.Task) loss {
	if task == models.Classification {
		return logLoss{}
	}
	return squaredLoss{}
}

// squaredLoss is (score − label)² / 2.
type squaredLoss struct{}

func (squaredLoss) bestConstant(labels []float64) float64 { return mean(labels) }

func (squaredLoss) gradients(into []tree.Gradient, scores, labels []float64) {
	for i, score := range scores {
		into[i] = tree.Gradient{G: score - labels[i], H: 1}
	}
}

// logLoss is log(1 + exp(score)) − label·score, for a score in log-odds.
type logLoss struct{}

// minHessian keeps a step finite once a probability has rounded to 0 or 1.
const minHessian = 1e-16

func (logLoss) bestConstant(labels []float64) float64 {
	rate := mean(labels)
	return math.Log(rate / (1 - rate))
}

func (logLoss) gradients(into []tree.Gradient, scores, labels []float64) {
	for i, score := range scores {
		p := sigmoid(score)
		into[i] = tree.Gradient{G: p - labels[i], H: p * (1 - p)}
	}
}

func sigmoid(score float64) float64 { return 1 / (1 + math.Exp(-score)) }
