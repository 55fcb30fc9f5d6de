package risk

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models/evaluate"
	"github.com/stakegraph/stakegraph/result"
)

const (
	riskiestNamed = 3  // in the finding
	riskiestShown = 20 // in the table
)

func (m *Model) stockTable(scores []Score) result.Table {
	n := len(scores)
	ids, risks, drivers, dates, flags := make([]string, n), make([]float64, n), make([][]string, n), make([]market.Date, n), make([]bool, n)
	ages, stale := make([]int64, n), make([]bool, n)
	for i, score := range scores {
		ages[i], stale[i] = int64(score.AgeDays), score.Stale
		ids[i], risks[i], dates[i], flags[i] = score.Issuer, score.Value, score.Date, score.NoHoldings
		if len(score.Drivers) > 0 {
			drivers[i] = score.Drivers
		}
	}
	return result.Table{Label: result.Stock, IDs: ids, Columns: []market.Column{
		market.FloatColumn("defaultRisk", risks),
		market.TextListColumn("riskDrivers", drivers),
		market.DateColumn("riskDate", dates),
		market.TextColumn("riskModel", slices.Repeat([]string{m.Learner}, n)),
		market.BoolColumn("riskNoHoldings", flags),
		market.IntColumn("riskAgeDays", ages),
		market.BoolColumn("riskStale", stale),
	}}
}

func withoutHoldings(scores []Score) (n int) {
	for _, score := range scores {
		if score.NoHoldings {
			n++
		}
	}
	return n
}

func (m *Model) summary(scores []Score) map[string]any {
	summary := map[string]any{
		"issuers": len(scores), "labelled": m.Issuers, "defaults": m.Positives, "noHoldings": withoutHoldings(scores),
		"model": m.Learner, "target": m.Target, "featureSet": m.Set.String(), "features": strings.Join(m.Columns, ", "),
	}
	for measure, estimate := range m.Measures {
		summary[string(measure)] = estimate.Value
	}
	for _, g := range m.gains() {
		summary[g.name+"Gain"], summary[g.name+"GainLow"], summary[g.name+"GainHigh"] = g.Value, g.Low, g.High
		summary[g.name+"Verdict"] = addVerdict(m.Target, g.added, evaluate.ROCAUC, g.Estimate, "").Answer
	}
	return summary
}

// Cautions says what to beware of in a model's scores.
func (m *Model) Cautions(scores []Score) (cautions []string) {
	if stale := slices.DeleteFunc(slices.Clone(scores), func(s Score) bool { return !s.Stale }); len(stale) > 0 {
		youngest := slices.MinFunc(stale, func(a, b Score) int { return a.AgeDays - b.AgeDays })
		cautions = append(cautions, fmt.Sprintf("%s of %s scores are stale: their statements are at least %.1f years old on %s.",
			prose.Comma(len(stale)), prose.Comma(len(scores)), float64(youngest.AgeDays)/daysInYear, youngest.Date+market.Date(youngest.AgeDays)))
	}
	if n := withoutHoldings(scores); n > 0 && m.Set&(graphFeatures|Ownership) != 0 {
		cautions = append(cautions, fmt.Sprintf("%s of %s issuers have no holdings at the date of their latest statement, so their scores lack the features of ownership.",
			prose.Comma(n), prose.Comma(len(scores))))
	}
	return cautions
}

func (m *Model) jobFindings(scores []Score) []string {
	var riskiest []string
	for _, score := range scores[:min(len(scores), riskiestNamed)] {
		shown := m.Show(score.Value)
		if score.Stale {
			shown += " on a statement of " + score.Date.String()
		}
		if score.DefaultedOn != market.Undated {
			shown += ", and it defaulted on " + score.DefaultedOn.String()
		}
		riskiest = append(riskiest, fmt.Sprintf("%s (%s)", market.CompanyLabel(score.Issuer, score.Name), shown))
	}
	return slices.Concat(
		[]string{fmt.Sprintf("Of %s issuers, the likeliest to default are %s.", prose.Comma(len(scores)), list(riskiest))},
		m.Findings(), m.Cautions(scores), []string{m.Describe()},
	)
}

// Show writes a score as a percentage, or as the number that it predicts.
func (m *Model) Show(score float64) string {
	switch {
	case len(m.Calibrations) > 0:
		return fmt.Sprintf("%.1f%%", 100*score)
	case isYield(m.Target):
		return fmt.Sprintf("%.2f%%", score)
	}
	return Number(score)
}

// ScoreTable lists scores with their drivers.
func (m *Model) ScoreTable(scores []Score) result.Figure {
	figure := result.Figure{
		ID: "riskiest", Title: "Highest predicted " + m.Target, Header: []string{"id", "name", "statement", m.Target, "drivers"},
		Caption: "Drivers are the features that raise the score most. An issuer that was trained on is scored by a model that did not see it.",
	}
	if len(m.Calibrations) > 0 {
		figure.Title, figure.Header[3] = "The riskiest issuers", "risk"
	}
	for _, score := range scores {
		shown := m.Show(score.Value)
		if score.AtRisk != nil && *score.AtRisk {
			shown += " at risk"
		}
		if score.DefaultedOn != market.Undated {
			shown += ", defaulted " + score.DefaultedOn.String()
		}
		figure.Rows = append(figure.Rows, []string{score.Issuer, score.Name, score.statement(), shown, strings.Join(score.Drivers, "; ")})
	}
	return figure
}

// CandidateTable lists what training tried, the best first, above a model that knows nothing.
func (c *Card) CandidateTable() result.Figure {
	figure := measureTable("quality", "Held-out quality", c.Split, c.Task)
	lead, ranked := leadMeasure(c.Task), slices.Clone(c.Candidates)
	slices.SortStableFunc(ranked, func(a, b Candidate) int { return descending(a.Measures[lead].Value, b.Measures[lead].Value) })
	for _, candidate := range ranked {
		figure.Rows = append(figure.Rows, measureRow(c.Task, candidate.Set.String(), candidate.Learner, candidate.Measures))
	}
	if c.Chosen {
		figure.Rows = append(figure.Rows, measureRow(c.Task, "", "the best on other folds", c.Measures))
		figure.Caption += " The first row is flattered by being the best of several; the best on other folds is what to expect of it."
	}
	figure.Rows = append(figure.Rows, measureRow(c.Task, "", baselineName, c.Baseline))
	return figure
}

func (m *Model) jobFigures(in *Input, scores []Score) []result.Figure {
	figures := []result.Figure{m.ScoreTable(scores[:min(len(scores), riskiestShown)])}
	if m.Measures != nil {
		figures = append(figures, m.CandidateTable())
	}
	if len(m.Backtest) > 0 {
		figures = append(figures, m.BacktestTable())
	}
	figures = append(figures, importanceChart("importances", "What the risk model relies on", m.Importances))
	if truth, predicted := m.labelledScores(in, scores); slices.Contains(truth, 1) && m.Measures != nil && !m.ByTime {
		curves := []curve{{m.Learner, predicted}}
		figures = append(figures, precisionRecallChart(m.Target, truth, curves), calibrationChart(m.Target, truth, curves))
	}
	return append(figures, result.Figure{
		ID: "features", Title: "Features of the risk model", Caption: "No label is among them.",
		Header: []string{"set", "features"}, Rows: [][]string{{m.Set.String(), strings.Join(m.Columns, ", ")}},
	})
}

// labelledScores pairs the scores with their statements' labels, where they have one.
func (m *Model) labelledScores(in *Input, scores []Score) (truth, predicted []float64) {
	labels := findColumn(in.Issuers, m.Target).Floats
	latest := make(map[string]float64, len(scores))
	for row, id := range in.Issuers.Stocks {
		latest[id] = labels[row]
	}
	for _, score := range scores {
		if label := latest[score.Issuer]; !math.IsNaN(label) {
			truth, predicted = append(truth, label), append(predicted, score.Value)
		}
	}
	return truth, predicted
}
