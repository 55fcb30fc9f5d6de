package correlation_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/enrich/correlation"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

func eachMarket(b *testing.B, measure func(*testing.B, *input)) {
	b.Run("us", func(b *testing.B) { measure(b, read(b, usPrices)) })
	b.Run("china", func(b *testing.B) { measure(b, read(b, chinaPrices)) })
	b.Run("generated", func(b *testing.B) { measure(b, generated(5000, 2501)) })
}

// timeJob runs a job on some inputs, and reports its stages beside the whole.
func timeJob(b *testing.B, j job.Job, inputs ...*input) {
	stages := map[string]float64{}
	for b.Loop() {
		for _, in := range inputs {
			result, err := j.Run(b.Context(), in.Input, in.Settings)
			if _, skipped := errors.AsType[*job.Skip](err); skipped {
				continue
			}
			require.NoError(b, err)
			for stage, seconds := range result.Stages {
				stages[stage] += seconds
			}
		}
	}
	for stage, seconds := range stages {
		b.ReportMetric(1000*seconds/float64(b.N), stage+"-ms")
	}
}

func BenchmarkCorrelation(b *testing.B) {
	eachMarket(b, func(b *testing.B, in *input) { timeJob(b, correlation.Network(), in) })
}

func BenchmarkBlocks(b *testing.B) {
	eachMarket(b, func(b *testing.B, in *input) {
		run(b, correlation.Network(), in)
		timeJob(b, correlation.Blocks(), in)
	})
}

func BenchmarkMonthlyWindows(b *testing.B) {
	for _, window := range []int{250, 0} {
		b.Run(fmt.Sprint(window), func(b *testing.B) {
			all := read(b, usPrices)
			all.Settings.Correlation.Window = window
			var months []*input
			for _, day := range all.Prices.Days {
				if end := day.MonthEnd(); len(months) == 0 || months[len(months)-1].AsOf < end {
					months = append(months, &input{&job.Input{AsOf: end, Past: true, Seed: all.Seed, Prices: all.Prices.Between(market.Undated, end)}, all.Settings})
				}
			}
			timeJob(b, correlation.Network(), months...)
		})
	}
}
