package evaluate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Calibration maps a classifier's score s in [0, 1] to the probability
//
//	σ(Slope · ln((s + Floor) / (1 − s + Floor)) + Intercept).
//
// This is Platt scaling (Platt 1999) on the log-odds. It is strictly increasing,
// so it never changes a ranking, and unlike isotonic regression it needs only a
// few dozen positives. Floor says how small a score still means something: a
// forest's 0 is "under one tree in a hundred", not "impossible".
type Calibration struct {
	Floor     float64 `json:"floor"`
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// minSlope keeps the order of scores that show no skill, while it gives them
// all nearly the base rate.
const minSlope = 0.01

// Apply returns the probability for a score.
func (c Calibration) Apply(score float64) float64 {
	return logistic(c.Slope*c.logOdds(score) + c.Intercept)
}

func (c Calibration) logOdds(score float64) float64 {
	score = min(1, max(0, score))
	return math.Log((score + c.Floor) / (1 - score + c.Floor))
}

// FitCalibration finds the likeliest calibration for held-out scores and their
// 0/1 labels. As in Platt's paper the labels are moved slightly towards each
// other, so that perfectly separated classes do not give probabilities of 0 and 1.
func FitCalibration(truth, scores []float64) Calibration {
	positives := floats.Sum(truth)
	targets := [2]float64{1 / (float64(len(truth)) - positives + 2), (positives + 1) / (positives + 2)}
	// Rows with one score count as one weighted point; a forest has about a hundred.
	var points []calibrationPoint
	for tie := range ties(scores) {
		p := calibrationPoint{score: scores[tie[0]], rows: float64(len(tie))}
		for _, row := range tie {
			p.hits += targets[int(truth[row])]
		}
		points = append(points, p)
	}
	var best Calibration
	bestLoss := math.Inf(1)
	for _, floor := range []float64{1e-1, 1e-2, 1e-3, 1e-6} {
		c := Calibration{Floor: floor, Slope: minSlope, Intercept: math.Log((positives + 1) / (float64(len(truth)) - positives + 1))}
		for i := range points {
			points[i].x = c.logOdds(points[i].score)
		}
		if c, loss := c.improve(points); loss < bestLoss {
			best, bestLoss = c, loss
		}
	}
	return best
}

type calibrationPoint struct{ score, x, rows, hits float64 }

// improve runs Newton's method, halving a step until it lowers the loss.
func (c Calibration) improve(points []calibrationPoint) (Calibration, float64) {
	loss := c.loss(points)
	for range 50 {
		slopeStep, interceptStep := c.newtonStep(points)
		gain := 0.0
		for size := 1.0; size > 1e-6 && gain <= 0; size /= 2 {
			next := Calibration{c.Floor, max(minSlope, c.Slope-size*slopeStep), c.Intercept - size*interceptStep}
			if gain = loss - next.loss(points); gain > 0 {
				c, loss = next, loss-gain
			}
		}
		if !(gain > 1e-6) {
			break
		}
	}
	return c, loss
}

func (c Calibration) newtonStep(points []calibrationPoint) (slope, intercept float64) {
	const ridge = 1e-9
	var gx, g float64
	hxx, hx, h := ridge, 0.0, ridge
	for _, p := range points {
		q := logistic(c.Slope*p.x + c.Intercept)
		residual, weight := p.rows*q-p.hits, p.rows*q*(1-q)
		gx, g = gx+residual*p.x, g+residual
		hxx, hx, h = hxx+weight*p.x*p.x, hx+weight*p.x, h+weight
	}
	determinant := hxx*h - hx*hx
	slope = (h*gx - hx*g) / determinant
	if determinant <= 0 || (c.Slope == minSlope && slope > 0) {
		return 0, g / h
	}
	return slope, (hxx*g - hx*gx) / determinant
}

func (c Calibration) loss(points []calibrationPoint) float64 {
	sum := 0.0
	for _, p := range points {
		z := c.Slope*p.x + c.Intercept
		sum += p.rows*(max(z, 0)+math.Log1p(math.Exp(-math.Abs(z)))) - p.hits*z
	}
	return sum
}

func logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
