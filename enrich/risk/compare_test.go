package risk

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/result"
)

func TestGraphFeaturesHelpOnTheGeneratedMarketUntilTheyArePermuted(t *testing.T) {
	suite.Long(t)
	in := inputOf(synth.Generate(synth.Defaults()).Dataset())
	learners, sets, err := Options{Features: []string{"fin", "fin+str+dis"}}.choices(1, "random-forest", "lightgbm")
	require.NoError(t, err)
	g, err := newGrid(t.Context(), newSource(in), "default", Options{}, sets)
	require.NoError(t, err)
	verdict := func() Verdict {
		task, err := g.run(t.Context(), learners, 1, &meter{})
		require.NoError(t, err)
		t.Log(task.addVerdict().Text)
		return task.addVerdict()
	}
	require.Equal(t, "they help", verdict().Answer)

	shuffled := rand.New(rand.NewPCG(1, 1)).Perm(len(g.rows))
	g.kinds[Structure], g.kinds[Distance] = g.kinds[Structure].Take(shuffled), g.kinds[Distance].Take(shuffled)
	require.Equal(t, "no evidence", verdict().Answer)
}

func TestTheWholeComparison(t *testing.T) {
	f := leveraged(240)
	leverage := findColumn(f.Issuers, "leverage").Floats
	holders := f.numbers("label_holders", func(int) float64 { return float64(1 + f.random.IntN(9)) })
	f.numbers("label_loss", func(row int) float64 { return leverage[row] + f.noise(row)/3 })
	f.numbers("label_rare", func(row int) float64 { return []float64{float64(row), math.NaN()}[min(1, row/5)] })
	f.hold(yearEnd(2020), func(issuer int) int { return int(holders[issuer]) })
	c, err := Compare(t.Context(), f.input(), Options{})
	require.NoError(t, err)
	require.Len(t, c.Results, 3*7*2)
	require.Equal(t, models.Regression, c.Tasks[1].Kind)
	require.Contains(t, c.Notes, "label_rare was not compared: too few issuers: 5 have the label label_rare, and a model needs at least 20.")

	answers := map[string]string{}
	for _, verdict := range c.Verdicts {
		answers[verdict.Target+" "+verdict.Question] = verdict.Answer
	}
	require.Len(t, answers, 3*4)
	require.Subset(t, answers, map[string]string{
		"default alone": noEvidence, "default add": noEvidence, "label_loss alone": noEvidence, "label_loss add": noEvidence,
		"label_holders alone": "they beat guessing", "label_holders add": "they help", "label_holders kind": "structure",
	})

	got, err := c.Result(market.Undated)
	require.NoError(t, err)
	var printed struct{ Results []map[string]any }
	require.NoError(t, json.Unmarshal(got.Artifacts[0].Data, &printed))
	for _, key := range []string{"task", "features", "model", "rocAuc", "prAuc", "recall", "fitSeconds", "intervals", "test"} {
		require.Contains(t, printed.Results[0], key)
	}
	require.NotContains(t, printed.Results[0], "mse")
	require.Contains(t, printed.Results[14], "mse")
	require.Contains(t, printed.Results[14], "r2")

	figures := map[string]result.Figure{}
	for _, figure := range got.Figures {
		figures[figure.ID] = figure
	}
	require.Len(t, figures, len(got.Figures), "ids are unique")
	require.Equal(t, []string{"features", "random-forest", "lightgbm"}, figures["paper-1"].Header)
	require.Len(t, figures["paper-3"].Rows, 7)
	require.Len(t, figures["grid-1"].Series[1].Low, 7)
	require.NotEmpty(t, figures["calibration-1"].Series)
	_, err = json.Marshal(got.Figures)
	require.NoError(t, err, "every number is finite")
}

func TestWithoutHoldingsOnlyTheFinancialsAreCompared(t *testing.T) {
	c, err := Compare(t.Context(), leveraged(100).input(), Options{Models: []string{"gbdt"}, Folds: 3})
	require.NoError(t, err)
	require.Len(t, c.Results, 1)
	require.Nil(t, c.Results[0].Test)
	for _, verdict := range c.Verdicts {
		require.Equal(t, notTested, verdict.Answer)
	}
}

func TestBadOptionsAreExplained(t *testing.T) {
	for want, options := range map[string]Options{
		`there is no model "svm"`:         {Models: []string{"svm"}},
		`there is no feature set "fin+x"`: {Features: []string{"fin+x"}},
		"fin+dis needs holdings":          {Features: []string{"dis+fin"}},
		"--folds is 1":                    {Folds: 1},
		"for so many folds":               {Folds: 100},
		`no column "loss"`:                {Targets: []string{"loss"}},
	} {
		_, err := Compare(t.Context(), leveraged(90).input(), options)
		require.ErrorContains(t, err, want)
		require.ErrorAs(t, err, new(*market.InputError))
	}
}
