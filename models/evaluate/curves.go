package evaluate

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ties yields the rows that share each score, from the highest score down.
func ties(predicted []float64) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		order := ascending(predicted)
		slices.Reverse(order)
		for len(order) > 0 {
			n := 1
			for n < len(order) && predicted[order[n]] == predicted[order[0]] {
				n++
			}
			if !yield(order[:n]) {
				return
			}
			order = order[n:]
		}
	}
}

// PrecisionRecall returns the precision-recall curve of scores for 0/1 labels,
// with at most about the given number of points, evenly spread over recall.
func PrecisionRecall(truth, predicted []float64, points int) (recall, precision []float64) {
	positives := floats.Sum(truth)
	var hits, rows, drawn float64
	for tie := range ties(predicted) {
		for _, row := range tie {
			hits += truth[row]
			rows++
		}
		if hits > drawn && (drawn == 0 || hits == positives || hits-drawn >= positives/float64(points)) {
			recall, precision, drawn = append(recall, hits/positives), append(precision, hits/rows), hits
		}
	}
	return recall, precision
}

// Reliability returns the calibration curve: rows are put in order of score and
// cut into bins of about equal size, a tie never being cut, and each bin gives
// its mean score and its share of positives. A calibrated model has them equal.
func Reliability(truth, predicted []float64, bins int) (expected, observed []float64) {
	var scores, hits, rows float64
	done := 0
	for tie := range ties(predicted) {
		for _, row := range tie {
			scores += predicted[row]
			hits += truth[row]
			rows++
		}
		if done += len(tie); rows >= float64(len(truth))/float64(bins) || done == len(truth) {
			expected, observed = append(expected, scores/rows), append(observed, hits/rows)
			scores, hits, rows = 0, 0, 0
		}
	}
	slices.Reverse(expected)
	slices.Reverse(observed)
	return expected, observed
}
