// Package models is the one interface behind stakegraph's seven learners: a
// feature [Table], a [Learner] that fits it, and the fitted [Model].
//
// The learners live in the packages below this one. They do no I/O, use as many
// threads as GOMAXPROCS allows, and give the same model for the same table,
// settings and seed on any number of threads. Random samples go by a row's position,
// so sort the rows first where their order should not matter.
package models

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"math"
)

// Task is what a model predicts.
type Task string

// The two tasks.
const (
	Classification Task = "classification" // labels are 0 or 1; a prediction is the probability of 1
	Regression     Task = "regression"     // labels are finite numbers
)

// A Learner is a method together with its settings and seed.
type Learner interface {
	// Name is the name that users give for the method, such as "random-forest".
	Name() string
	// Fit learns labels[i] from row i of the table. It changes neither.
	Fit(ctx context.Context, table Table, labels []float64, task Task) (Model, error)
}

// A Model is a fitted learner. It is safe for concurrent use.
//
// Predict and Explain take any table that has the columns of Schema, in any
// order and with any numbering of categories; see [Schema.Align].
type Model interface {
	// Header says which learner made the model, for which task and on which columns.
	Header() Header
	// Predict returns one probability or value a row.
	Predict(ctx context.Context, table Table) ([]float64, error)
	// Explain attributes each row's prediction to the features.
	Explain(ctx context.Context, table Table) (Explanation, error)
	// Importances has one share a feature, in Schema order. They sum to 1, or
	// are all 0 when the model uses no feature.
	Importances() []float64
	// MarshalBinary saves the model in the envelope of [Seal].
	encoding.BinaryMarshaler
}

// Header describes a fitted model.
type Header struct {
	Learner string `json:"learner"`
	Task    Task   `json:"task"`
	Schema  Schema `json:"schema"`
}

// Scale is the unit of an explanation.
type Scale string

// The scales of an explanation.
const (
	OutputScale  Scale = "output"   // Base plus a row's values is its prediction
	LogOddsScale Scale = "log-odds" // Base plus a row's values is the logit of its prediction
	ShareScale   Scale = "share"    // a row's values are unsigned shares of attention; Base is 0
)

// Explanation attributes predictions to features.
type Explanation struct {
	Scale Scale
	Base  float64
	// Values[i][j] is the part of row i's prediction owed to feature j of the model's Schema.
	Values [][]float64
}

// NewExplanation returns an explanation whose values are all 0.
func NewExplanation(scale Scale, rows, features int) Explanation {
	flat := make([]float64, rows*features)
	values := make([][]float64, rows)
	for i := range values {
		values[i] = flat[i*features : (i+1)*features : (i+1)*features]
	}
	return Explanation{Scale: scale, Values: values}
}

// ErrOneClass reports classification labels that are all 0 or all 1.
var ErrOneClass = errors.New("the labels hold only one class")

// CheckTraining reports why a table and its labels cannot be fitted. Every
// learner calls it first.
func CheckTraining(table Table, labels []float64, task Task) error {
	if task != Classification && task != Regression {
		return fmt.Errorf("unknown task %q: use %q or %q", task, Classification, Regression)
	}
	if err := table.Validate(); err != nil {
		return err
	}
	if len(labels) != table.Rows() {
		return fmt.Errorf("there are %d labels for %d rows", len(labels), table.Rows())
	}
	if len(labels) < 2 {
		return fmt.Errorf("a fit needs at least 2 rows, and the table has %d", len(labels))
	}
	varies := false
	for i, label := range labels {
		if math.IsNaN(label) || math.IsInf(label, 0) {
			return fmt.Errorf("the label of row %d is %v, not a finite number", i+1, label)
		}
		if task == Classification && label != 0 && label != 1 {
			return fmt.Errorf("the label of row %d is %v, and a class must be 0 or 1", i+1, label)
		}
		varies = varies || label != labels[0]
	}
	if task == Classification && !varies {
		return fmt.Errorf("%w: all %d are %v", ErrOneClass, len(labels), labels[0])
	}
	return nil
}
