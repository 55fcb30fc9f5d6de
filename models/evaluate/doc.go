// Package evaluate says how good a model is, and how sure that figure is.
//
// It has three parts, none of which knows what a model is:
//
//   - [Sample] deals rows into folds so that nothing leaks: the rows of one
//     group stay on one side, and dated rows are tested after their training.
//   - [Bootstrap] gives each [Measure] of held-out predictions with an interval,
//     and [Difference] compares two sets of predictions on the same resamples.
//   - [FitCalibration] turns a classifier's scores into probabilities.
package evaluate
