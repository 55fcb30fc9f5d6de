package correlation

import (
	"math"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/result"
)

// bins are equal intervals between two bounds.
type bins struct {
	low, high float64
	count     int
}

func (b bins) width() float64 { return (b.high - b.low) / float64(b.count) }

// series draws a function of each bin's bounds at its centre.
func (b bins) series(name string, style result.Style, height func(bin int, from, to float64) float64) result.Series {
	s := result.Series{Name: name, Style: style}
	for bin := range b.count {
		from := b.low + float64(bin)*b.width()
		s.X, s.Y = append(s.X, rounded(from+b.width()/2)), append(s.Y, rounded(height(bin, from, from+b.width())))
	}
	return s
}

// density draws the distribution of values. Those outside the bins count in the total.
func (b bins) density(name string, style result.Style, values []float64) result.Series {
	counts, perUnit := make([]int, b.count), 1/b.width()
	for _, value := range values {
		if value >= b.low && value <= b.high {
			counts[min(b.count-1, int((value-b.low)*perUnit))]++
		}
	}
	return b.series(name, style, func(bin int, _, _ float64) float64 {
		return float64(counts[bin]) * perUnit / float64(max(1, len(values)))
	})
}

// law draws the density of a distribution function, averaged over each bin as that of data would be.
func (b bins) law(name string, cdf func(float64) float64) result.Series {
	return b.series(name, result.Line, func(_ int, from, to float64) float64 { return (cdf(to) - cdf(from)) / (to - from) })
}

// numbered draws values against their positions, counted from first.
func numbered(name string, style result.Style, first int, values []float64) result.Series {
	s := result.Series{Name: name, Style: style}
	for i, value := range values {
		s.X, s.Y = append(s.X, float64(first+i)), append(s.Y, rounded(value))
	}
	return s
}

// rounded drops digits that no chart shows, which would triple the size of a stored figure.
func rounded(value float64) float64 { return math.Round(value*1e5) / 1e5 }

func roundAll(values []float64) []float64 {
	for i, value := range values {
		values[i] = rounded(value)
	}
	return values
}

// thinned draws a line through a few hundred of the values, the last among them.
func thinned(name string, values []float64) result.Series {
	s := result.Series{Name: name, Style: result.Line}
	for _, i := range append(rmt.Sample(len(values)-1, drawnPoints), len(values)-1) {
		s.X, s.Y = append(s.X, float64(i)), append(s.Y, rounded(values[i]))
	}
	return s
}

// drawnPoints is the most points that a line has.
const drawnPoints = 400
