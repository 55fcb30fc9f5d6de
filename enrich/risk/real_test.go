package risk

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/internal/synth"
)

func chineseIssuers(tb testing.TB) *Input {
	tb.Helper()
	var files []string
	for _, name := range []string{"issuers-2018.csv", "holdings-2018-12-31.csv", "companies.csv"} {
		files = append(files, realdata.Path(tb, "china/"+name))
	}
	data := loadtest.Dataset(tb, files...)
	return inputOf(data)
}

func generatedIssuers(stocks int) *Input {
	options := synth.Defaults()
	options.Stocks, options.Quarters, options.Days, options.PricedStocks = stocks, 1, 0, 0
	return inputOf(synth.Generate(options).Dataset())
}

func TestTheChineseIssuers(t *testing.T) {
	suite.Long(t)
	result := runJob(t, chineseIssuers(t))
	t.Log(result.Findings, result.Stages)
	require.Len(t, result.Tables[0].IDs, 2911)
	require.Equal(t, 150, result.Summary["defaults"])
	require.Contains(t, result.Summary["features"], "roa")
	require.NotContains(t, result.Summary["features"], "label_drawdown")
	require.InDelta(t, 0.84, result.Summary["rocAuc"], 0.025)
	require.Equal(t, noEvidence, result.Summary["graphVerdict"])
}

func benchmarkJob(b *testing.B, in *Input) {
	for b.Loop() {
		result, err := run(b.Context(), in)
		require.NoError(b, err)
		for stage, seconds := range result.Stages {
			b.ReportMetric(seconds, stage+"-s")
		}
		b.ReportMetric(float64(len(result.Artifacts[0].Data))/1e6, "model-MB")
	}
}

func BenchmarkJob(b *testing.B) {
	b.Run("china", func(b *testing.B) { benchmarkJob(b, chineseIssuers(b)) })
	b.Run("demo", func(b *testing.B) { benchmarkJob(b, generatedIssuers(synth.Defaults().Stocks)) })
	b.Run("large", func(b *testing.B) { benchmarkJob(b, generatedIssuers(200_000)) })
}

func BenchmarkCompare(b *testing.B) {
	in := chineseIssuers(b)
	for b.Loop() {
		_, err := Compare(b.Context(), in, Options{})
		require.NoError(b, err)
	}
}
