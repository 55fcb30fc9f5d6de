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
	// maxStep is the most that one tree may move a score.
	maxStep() float64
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
	into, labels = into[:len(scores)], labels[:len(scores)]
	for i, score := range scores {
		into[i] = tree.Gradient{G: score - labels[i], H: 1}
	}
}

func (squaredLoss) maxStep() float64 { return math.Inf(1) }

// logLoss is log(1 + exp(score)) − label·score, for a score in log-odds.
type logLoss struct{}

// minHessian keeps a step finite once a probability has rounded to 0 or 1.
const minHessian = 1e-16

// maxStep is needed because a Newton step for a leaf of one rare default is about 1/p,
// far beyond where the quadratic approximation holds.
func (logLoss) maxStep() float64 { return 1 }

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
