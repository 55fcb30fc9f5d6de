package profile_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/enrich/correlation"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/profile"
	"github.com/stakegraph/stakegraph/workspace"
)

func TestABookAgreesWithTheMarketItWasDrawnFrom(t *testing.T) {
	generated, dir := synth.Generate(synth.Options{Seed: 1, Stocks: 300, Quarters: 2, Days: 500, PricedStocks: 100, CoMovement: 0.3}), t.TempDir()
	require.NoError(t, generated.Write(dir))
	w, err := workspace.Open(t.TempDir(), workspace.Options{})
	require.NoError(t, err)
	done, err := w.Run(t.Context(), workspace.Run{Files: []string{dir}, NoDB: true, Jobs: []string{"control", "correlation"}})
	require.NoError(t, err)
	var risk profile.Covariance
	risk.Stocks, risk.Model, err = correlation.Covariance(done.Analysis.Result("correlation"))
	require.NoError(t, err)

	// The stocks with a close on every day, every fifth of them short.
	book, returns, weights := &market.Book{Name: "all"}, make([]float64, len(generated.Prices.Days)-1), map[string]float64{}
	for i, closes := range generated.Prices.Closes {
		if math.IsNaN(stat.Mean(closes, nil)) {
			continue
		}
		code, weight := generated.Companies[generated.Prices.Stocks[i]].Code, 0.01*float64(i%5-1)
		book.Positions, weights[code] = append(book.Positions, market.Position{Stock: code, Weight: weight}), weight
		for day := range returns {
			returns[day] += weight * math.Log(closes[day+1]/closes[day])
		}
	}
	digest, err := profile.Of(done.Analysis).Book(book, done.Analysis.Companies, risk)
	require.NoError(t, err)
	sections := map[string]page.Section{}
	for _, s := range digest.Sections {
		sections[s.Key] = s
		require.True(t, len(s.Text)+len(s.Rows) > 0, "%s is empty, and does not say why", s.Key)
	}

	require.InEpsilon(t, stat.StdDev(returns, nil)*math.Sqrt(252), sections["volatility"].Facts[0].Value, 0.03)
	shares := 0.0
	for _, row := range sections["volatility"].Rows {
		shares += row[2].(float64)
	}
	require.InDelta(t, 1, shares, 1e-9)

	table, want := done.Analysis.Result("control").Tables[0], map[string]float64{}
	for row, top := range table.Column("ultimateControllerId").Texts {
		if weight, held := weights[table.IDs[row]]; held && top != "" {
			want[top] += weight
		}
	}
	require.Len(t, sections["controllers"].Rows, len(want))
	for _, row := range sections["controllers"].Rows {
		top := row[0].(page.Ref).ID
		require.InDelta(t, want[top]+weights[top], row[1], 1e-12, top)
	}

	mechanical := false
	for _, row := range sections["holders"].Rows {
		require.False(t, mechanical && row[4] == false, "%v follows a mechanical holder", row[0])
		mechanical = row[4].(bool)
	}
	require.True(t, mechanical)
	require.Contains(t, sections["peerGroups"].Text[0], "has not run")
}

func TestAYearsVolatilityIsTheSameFromDailyWeeklyAndMonthlyCloses(t *testing.T) {
	const yearly, closes = 0.3, 1500
	for word, spacing := range map[string]struct {
		inYear float64
		day    func(int) market.Date
	}{
		"daily":   {252, func(i int) market.Date { return market.NewDate(2001, 1, 1+i/5*7+i%5) }},
		"weekly":  {52, func(i int) market.Date { return market.NewDate(1990, 1, 5+7*i) }},
		"monthly": {12, func(i int) market.Date { return market.NewDate(1901, time.Month(1+i), 0) }},
	} {
		rng, rows := rand.New(rand.NewPCG(1, 1)), []string{"stock,date,close"}
		for _, stock := range []string{"AA", "BB", "CC"} {
			for i, price := 0, 100.0; i < closes; i, price = i+1, price*math.Exp(rng.NormFloat64()*yearly/math.Sqrt(spacing.inYear)) {
				rows = append(rows, fmt.Sprintf("%s,%s,%f", stock, spacing.day(i), price))
			}
		}
		_, analysis := computed(t, []string{"correlation"}, folderOf(t, map[string]string{"prices.csv": strings.Join(rows, "\n")}))
		require.Contains(t, strings.Join(analysis.Result("correlation").Findings, " "), word+" returns")
		var risk profile.Covariance
		var err error
		risk.Stocks, risk.Model, err = correlation.Covariance(analysis.Result("correlation"))
		require.NoError(t, err)
		digest, err := profile.Of(analysis).Book(&market.Book{Name: "one", Positions: []market.Position{{Stock: "AA", Weight: 1}}}, analysis.Companies, risk)
		require.NoError(t, err)
		section := digest.Sections[slices.IndexFunc(digest.Sections, func(s page.Section) bool { return s.Key == "volatility" })]
		require.InEpsilon(t, yearly, section.Facts[0].Value, 0.06, word)
		require.Contains(t, section.Text[0], word+" returns")
	}
}
