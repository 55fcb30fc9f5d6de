package risk

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
)

const (
	driversKept = 3
	// exactDrivers is how many of the riskiest issuers get their drivers from
	// TreeSHAP. It costs a thousand times more than following an issuer's own
	// path through each tree, which gives the drivers of the rest.
	exactDrivers = 100
	scoringBatch = 16384 // statements explained at a time, to bound memory
)

// A Score is a model's prediction for an issuer's latest statement.
type Score struct {
	Issuer string      `json:"id"`
	Name   string      `json:"name"`
	Date   market.Date `json:"date"`
	// Value is a calibrated probability, or a regression's predicted label.
	Value float64 `json:"score"`
	// AtRisk is set for a predicted yield alone.
	AtRisk *bool `json:"atRisk,omitempty"`
	// HeldOut marks an issuer that was trained on, and so is scored by the fold that did not see it.
	HeldOut    bool `json:"heldOut"`
	NoHoldings bool `json:"noHoldings"`
	// Drivers are the features that raise the score most, with their values.
	Drivers []string `json:"drivers"`
}

// scoring is a model together with the statements that it is to score.
type scoring struct {
	*Model
	table  models.Table // in the order of Model.Columns
	scores []Score
}

// Score scores every issuer's latest statement, and returns the highest first.
func (m *Model) Score(ctx context.Context, in *Input) ([]Score, error) {
	return m.score(ctx, newSource(in))
}

func (m *Model) score(ctx context.Context, from *source) ([]Score, error) {
	s, err := m.predict(ctx, from, latestRows(from.Issuers))
	if err != nil {
		return nil, err
	}
	order := make([]int, len(s.scores))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(s.scores[b].Value, s.scores[a].Value), a-b) })
	top := min(len(order), exactDrivers)
	if err := s.findDrivers(ctx, order[:top], models.Model.Explain); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(slices.Sorted(slices.Values(order[top:])), scoringBatch) {
		if err := s.findDrivers(ctx, batch, models.Model.Explain); err != nil {
			return nil, err
		}
	}
	return lists.Pick(s.scores, order), nil
}

// predict scores the given statements, without their drivers.
func (m *Model) predict(ctx context.Context, from *source, rows []int) (*scoring, error) {
	table, err := m.features(ctx, from, rows)
	if err != nil {
		return nil, err
	}
	held, err := from.held(rows)
	if err != nil {
		return nil, err
	}
	s, positions := &scoring{m, table, make([]Score, len(rows))}, make([]int, len(rows))
	for i, row := range rows {
		id := from.Issuers.Stocks[row]
		_, trained := m.foldOf(id)
		s.scores[i] = Score{Issuer: id, Name: from.Companies.Get(id).DisplayName(), Date: from.Issuers.Dates[row], HeldOut: trained, NoHoldings: !held[i]}
		positions[i] = i
	}
	err = s.eachFold(positions, func(fold int, table models.Table, at []int, weights []float64) error {
		predicted, err := m.fitted[fold].Predict(ctx, table)
		for k, value := range predicted {
			s.scores[at[k]].Value += weights[k] * calibrate(m.Calibrations, fold, value)
		}
		return err
	})
	if errors.Is(err, models.ErrColumns) {
		return nil, market.BadInput("%v; give it statements like those it learned from, or train it again", err)
	}
	if isYield(m.Target) {
		for i := range s.scores {
			s.scores[i].AtRisk = new(s.scores[i].Value > from.Settings.Risk.RiskyYield)
		}
	}
	return s, err
}

// features builds the model's columns for the given statements.
func (m *Model) features(ctx context.Context, from *source, rows []int) (models.Table, error) {
	var graph models.Table
	if m.Set&graphFeatures != 0 {
		if from.Snapshot == nil {
			return nil, market.BadInput("the model uses graph features (%s), and there are no holdings; give it holdings too, or train it with --features fin", m.Set)
		}
		from.hops = m.Hops
		kinds, err := from.graph(ctx, rows)
		if err != nil {
			return nil, err
		}
		graph = slices.Concat(kinds[Structure], kinds[Distance])
	}
	var table models.Table
	var absent []string
	for _, name := range m.Columns {
		if column := findColumn(from.Issuers, name); column != nil {
			table = append(table, indicator(column, rows))
			table[len(table)-1].Name = name
		} else if at := slices.IndexFunc(graph, func(c models.Column) bool { return c.Name == name }); at >= 0 {
			table = append(table, graph[at])
		} else if m.Set&graphFeatures != 0 && strings.HasPrefix(name, graphPrefix) {
			table = append(table, blankColumn(name, len(rows)))
		} else {
			absent = append(absent, name)
		}
	}
	if len(absent) > 0 {
		return nil, market.BadInput("the columns no longer match the model: the issuers table lacks %s; add them, or train the model again", list(absent))
	}
	return table, nil
}

// eachFold calls visit once for each fold's model, with the statements that this model may score (see [Model]),
// their places in the given list, and the model's weight in their scores.
func (s *scoring) eachFold(positions []int, visit func(fold int, table models.Table, at []int, weights []float64) error) error {
	at, weights := make([][]int, len(s.fitted)), make([][]float64, len(s.fitted))
	for k, position := range positions {
		own, trained := s.foldOf(s.scores[position].Issuer)
		if trained {
			at[own], weights[own] = append(at[own], k), append(weights[own], 1)
			continue
		}
		for fold := range at {
			at[fold], weights[fold] = append(at[fold], k), append(weights[fold], 1/float64(len(at)))
		}
	}
	for fold := range at {
		if len(at[fold]) == 0 {
			continue
		}
		if err := visit(fold, s.table.Take(lists.Pick(positions, at[fold])), at[fold], weights[fold]); err != nil {
			return err
		}
	}
	return nil
}

type explainer func(models.Model, context.Context, models.Table) (models.Explanation, error)

// attribute explains statements with the folds that scored them. The base is
// that of the first statement.
func (s *scoring) attribute(ctx context.Context, positions []int, explain explainer) (models.Explanation, error) {
	sum := models.NewExplanation("", len(positions), len(s.table))
	err := s.eachFold(positions, func(fold int, table models.Table, at []int, weights []float64) error {
		part, err := explain(s.fitted[fold], ctx, table)
		if err != nil {
			return err
		}
		if sum.Scale = part.Scale; at[0] == 0 {
			sum.Base += weights[0] * part.Base
		}
		for k, values := range part.Values {
			floats.AddScaled(sum.Values[at[k]], weights[k], values)
		}
		return nil
	})
	return sum, err
}

func (s *scoring) findDrivers(ctx context.Context, positions []int, explain explainer) error {
	explanation, err := s.attribute(ctx, positions, explain)
	if err != nil {
		return err
	}
	for k, position := range positions {
		s.scores[position].Drivers = s.drivers(position, explanation.Values[k])
	}
	return nil
}

// drivers describes the features that raise a statement's score most. It overwrites the parts that it is given.
func (s *scoring) drivers(position int, parts []float64) []string {
	drivers := make([]string, 0, driversKept)
	for j := floats.MaxIdx(parts); len(drivers) < driversKept && parts[j] > 0; j = floats.MaxIdx(parts) {
		drivers, parts[j] = append(drivers, describe(s.table[j], position)), 0
	}
	return drivers
}

// describe gives a feature with its value in one statement.
func describe(column models.Column, row int) string {
	if math.IsNaN(column.Values[row]) {
		return column.Name + " is missing"
	}
	return column.Name + " = " + cell(column, column.Values[row])
}

// cell shows a value of a column, and nothing for a missing one.
func cell(column models.Column, value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case column.Categorical():
		return column.Levels[int(value)]
	}
	return Number(value)
}
