package ego

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// describe adds the summary, the finding and the figures, all of which concern the stocks.
func describe(r *result.Result, s *market.Snapshot, hops int) {
	structure, distance := r.Tables[0].Column(StructureColumn), r.Tables[0].Column(DistanceColumn)
	r.Summary = map[string]any{
		"nodes": len(r.Tables[0].IDs) + len(r.Tables[1].IDs), "hops": hops,
		"features": len(structure.Parts) + len(distance.Parts),
	}
	if len(s.Stocks) == 0 {
		return
	}
	sizes := part(structure, 0)
	if hops > 1 {
		sizes = part(distance, len(distance.Parts)-1)
	}
	mean := stat.Mean(sizes, nil)
	r.Summary["meanEgoNetSize"] = mean
	r.Findings = []string{fmt.Sprintf(
		"On average a company has %s shareholders and other companies within %d steps of ownership; the best connected has %s.",
		prose.Comma(int64(math.Round(mean))), hops, prose.Comma(int64(slices.Max(sizes))))}
	r.Figures = []result.Figure{sizeChart(sizes, hops), featureTable(structure, distance)}
}

func part(column *market.Column, index int) []float64 {
	values := make([]float64, len(column.Vectors))
	for row, vector := range column.Vectors {
		values[row] = vector[index]
	}
	return values
}

func sizeChart(sizes []float64, hops int) result.Figure {
	bars := result.Series{Name: "companies", Style: result.Bars}
	var classes []string
	for _, size := range sizes {
		class := int(math.Log2(max(size, 1)))
		for len(classes) <= class {
			bars.X, bars.Y = append(bars.X, float64(len(classes))), append(bars.Y, 0)
			classes = append(classes, prose.Comma(1<<len(classes))+"+")
		}
		bars.Y[class]++
	}
	return result.Figure{
		ID: "ego-net-sizes", Title: "Sizes of the companies' ego-nets",
		Caption: "Each class is twice the one before. Companies that a hub such as a clearing house holds stand apart on the right.",
		X:       result.Axis{Label: fmt.Sprintf("nodes within %d hops", hops), Categories: classes},
		Y:       result.Axis{Label: "companies"}, Series: []result.Series{bars},
	}
}

func featureTable(columns ...*market.Column) result.Figure {
	figure := result.Figure{
		ID: "ego-features", Title: "The features across companies",
		Caption: "A feature with no spread cannot tell companies apart. Triangles arise only where companies hold each other.",
		Header:  []string{"feature", "mean", "standard deviation", "least", "greatest"},
	}
	for _, column := range columns {
		for i, name := range column.Parts {
			values := part(column, i)
			mean, deviation := stat.PopMeanStdDev(values, nil)
			row := []string{name}
			for _, x := range []float64{mean, deviation, slices.Min(values), slices.Max(values)} {
				row = append(row, strconv.FormatFloat(math.Round(x*1e4)/1e4, 'f', -1, 64))
			}
			figure.Rows = append(figure.Rows, row)
		}
	}
	return figure
}
