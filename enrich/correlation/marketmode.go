package correlation

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/result"
)

// marketMode draws the market portfolio, beside the benchmark where there is one, and the betas to it.
func (f *filtered) marketMode(context.Context) (evidence, error) {
	if f.market == nil {
		return evidence{}, nil
	}
	level := make([]float64, len(f.Dates))
	floats.CumSum(level[1:], f.market.Returns)
	drawn := append(rmt.Sample(f.Days(), drawnPoints), f.Days())
	path := result.Figure{
		ID: "market-mode", Title: "The market mode over time", X: result.Axis{Label: "Date"}, Y: result.Axis{Label: "Cumulative log return"},
		Caption: "A portfolio weighted by the first eigenvector, with weights that sum to 1.",
		Series:  []result.Series{numbered("Market mode", result.Line, 0, lists.Pick(level, drawn))},
	}
	for _, day := range drawn {
		path.X.Categories = append(path.X.Categories, f.Dates[day].String())
	}
	var found evidence
	if f.Benchmark != nil {
		found = f.compareWithBenchmark()
		if len(found.summary) > 0 {
			path.Series = append(path.Series, f.benchmarkPath(level, drawn))
		}
	}

	betas := slices.DeleteFunc(slices.Clone(f.market.Betas), math.IsNaN)
	found.figures = []result.Figure{path, {
		ID: "betas", Title: "Betas to the market mode", X: result.Axis{Label: "Beta"}, Y: result.Axis{Label: "Density"},
		Caption: "How far each stock moves, on average, when the market mode moves by 1%.",
		Series:  []result.Series{bins{min(0, floats.Min(append(betas, 0))), floats.Max(append(betas, 2)), 40}.density("Stocks", result.Bars, betas)},
	}}
	return found, nil
}

func (f *filtered) compareWithBenchmark() evidence {
	var index, mode []float64
	for day, value := range f.market.Returns {
		if r := f.Benchmark.Returns[day]; !math.IsNaN(r) {
			index, mode = append(index, r), append(mode, value)
		}
	}
	correlation := stat.Correlation(index, mode, nil)
	if len(index) < config.MinReturns || math.IsNaN(correlation) {
		return evidence{findings: []string{fmt.Sprintf("%s has too few changing prices in the period to be compared with the market mode.", f.Benchmark.Name)}}
	}
	return evidence{
		summary:  map[string]any{"benchmarkCorrelation": correlation},
		findings: []string{fmt.Sprintf("The market mode's returns have a correlation of %.2f with those of %s.", correlation, f.Benchmark.Name)},
	}
}

// benchmarkPath has the benchmark follow the market mode over the days that it lacks, which are not drawn.
func (f *filtered) benchmarkPath(level []float64, drawn []int) result.Series {
	own := slices.Clone(level)
	for day, r := range f.Benchmark.Returns {
		if math.IsNaN(r) {
			r = f.market.Returns[day]
		}
		own[day+1] = own[day] + r
	}
	s := result.Series{Name: f.Benchmark.Name, Style: result.Line}
	for x, day := range drawn {
		if !math.IsNaN(f.Benchmark.Returns[max(0, day-1)]) {
			s.X, s.Y = append(s.X, float64(x)), append(s.Y, rounded(own[day]))
		}
	}
	return s
}
