package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
)

// Issuers is one statement for each company, in the order of Market.Companies.
// With the company's sector, which is the one category, it has 89 indicators.
type Issuers struct {
	Date    time.Time
	Columns []string
	Values  [][]float64 // by column, then by company; NaN where the statement has a gap

	// The labels, NaN where they are left blank to be scored. Yields are in percent.
	Default, MeanReturn, MaxReturn []float64

	// Risk is the hidden score whose highest values default.
	Risk []float64
}

const (
	defaultRate    = 0.01
	unlabelledRate = 0.05
	gapRate        = 0.02
)

// A theme is one hidden trait of a company, seen through several noisy ratios.
type theme struct {
	ratios       string
	mean, spread float64
	risk         float64 // its weight in default risk; the squares sum to about 1
}

func themes() []theme {
	return []theme{
		{"leverage debt_to_capital short_loans_to_assets bonds_to_assets", 0.45, 0.11, 0.65},
		{"roa roe net_margin operating_margin", 0.05, 0.04, -0.55},
		{"current_ratio quick_ratio cash_ratio interest_cover", 1.8, 0.45, -0.5},
		{"revenue_growth asset_growth profit_growth equity_growth", 0.08, 0.15, -0.15},
		{"asset_turnover inventory_turnover receivables_turnover", 2.5, 0.6, 0},
		{"log_assets log_revenue log_equity", 22, 1.3, 0},
	}
}

// simulateIssuers makes risk the sum of the financial traits, the ownership signal and luck.
func simulateIssuers(m *Market, ownershipWeight float64, rng *rand.Rand) *Issuers {
	n := len(m.Companies)
	issuers := &Issuers{Date: quarterEnd(0), Risk: isolation(m)}
	for i := range issuers.Risk {
		issuers.Risk[i] = ownershipWeight*issuers.Risk[i] + 0.25*rng.NormFloat64()
	}
	trait := make([]float64, n)
	for _, t := range themes() {
		for i := range trait {
			trait[i] = rng.NormFloat64()
			issuers.Risk[i] += t.risk * trait[i]
		}
		for ratio := range strings.FieldsSeq(t.ratios) {
			// Older statements say less about the company today.
			for age, suffix := range []string{"", "_1y_ago", "_2y_ago", "_3y_ago"} {
				loading := 0.92 - 0.2*float64(age)
				noise := math.Sqrt(1 - loading*loading)
				column := make([]float64, n)
				for i := range column {
					column[i] = math.Round((t.mean+t.spread*(loading*trait[i]+noise*rng.NormFloat64()))*1e4)/1e4 + 0 // + 0 turns -0 into 0
					if rng.Float64() < gapRate {
						column[i] = math.NaN()
					}
				}
				issuers.Columns = append(issuers.Columns, ratio+suffix)
				issuers.Values = append(issuers.Values, column)
			}
		}
	}
	issuers.label(rng)
	return issuers
}

func (s *Issuers) label(rng *rand.Rand) {
	ranked := slices.Sorted(slices.Values(s.Risk))
	survivors := len(ranked) - int(math.Ceil(defaultRate*float64(len(ranked))))
	for _, risk := range s.Risk {
		defaulted := 0.0
		if risk >= ranked[survivors] {
			defaulted = 1
		}
		mean := 2.5 + 1.6*math.Exp(0.4*risk+0.1*rng.NormFloat64())
		highest := mean * (1.05 + 0.15*math.Abs(rng.NormFloat64()))
		if rng.Float64() < unlabelledRate {
			defaulted, mean, highest = math.NaN(), math.NaN(), math.NaN()
		}
		s.Default = append(s.Default, defaulted)
		s.MeanReturn = append(s.MeanReturn, math.Round(mean*1e3)/1e3)
		s.MaxReturn = append(s.MaxReturn, math.Round(highest*1e3)/1e3)
	}
}

// isolation is the ownership signal, standardised: high for a company whose holders hold little else,
// and so have the least with which to rescue it. No financial indicator depends on it.
func isolation(m *Market) []float64 {
	holdings := m.Latest().Holdings
	degree := make([]float64, len(m.Holders))
	for _, h := range holdings {
		degree[h.Holder]++
	}
	score := make([]float64, len(m.Companies))
	for _, h := range holdings {
		score[h.Stock] += degree[h.Holder] - 1
	}
	for i, elsewhere := range score {
		score[i] = 1 / (1 + elsewhere/2)
	}
	mean, spread := stat.PopMeanStdDev(score, nil)
	for i := range score {
		score[i] = (score[i] - mean) / max(spread, 1e-9)
	}
	return score
}
