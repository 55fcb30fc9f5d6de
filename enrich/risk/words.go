package risk

import (
	"fmt"
	"math"
	"strconv"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/evaluate"
)

// Number shows a value to three significant digits, or whole where it is large.
func Number(value float64) string {
	if size := math.Abs(value); size >= 999.5 && size < 1e9 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// list joins names, and only counts those beyond the first forty.
func list(names []string) string { return prose.FirstOf(names, 40) }

func measureName(measure evaluate.Measure) string {
	return map[evaluate.Measure]string{
		evaluate.PRAUC: "PR-AUC", evaluate.ROCAUC: "ROC-AUC", evaluate.Brier: "Brier", evaluate.TopRecall: "recall in top 5%",
		evaluate.Recall: "recall", evaluate.R2: "R²", evaluate.MSE: "MSE", evaluate.MAE: "MAE",
	}[measure]
}

// shownMeasures lists the measures of a task that tables show, with their intervals.
func shownMeasures(task models.Task) []evaluate.Measure {
	if task == models.Classification {
		return []evaluate.Measure{evaluate.PRAUC, evaluate.ROCAUC, evaluate.Brier, evaluate.TopRecall}
	}
	return []evaluate.Measure{evaluate.R2, evaluate.MSE, evaluate.MAE}
}

func measured(measure evaluate.Measure, value float64) string {
	switch measure {
	case evaluate.MSE, evaluate.MAE:
		return Number(value)
	case evaluate.Brier:
		return fmt.Sprintf("%.4f", value)
	default:
		return fmt.Sprintf("%.3f", value)
	}
}

func withInterval(measure evaluate.Measure, e evaluate.Estimate) string {
	return fmt.Sprintf("%s [%s, %s]", measured(measure, e.Value), measured(measure, e.Low), measured(measure, e.High))
}

// change shows a paired difference.
func change(measure evaluate.Measure, e evaluate.Estimate) string {
	return fmt.Sprintf("%s %+.3f, 95%% interval %+.3f to %+.3f", measureName(measure), e.Value, e.Low, e.High)
}

// Describe says in one sentence what the model is.
func (c *Card) Describe() string {
	text := fmt.Sprintf("The model is %s on %d features (%s), and learned %s from %s issuers", c.Learner, len(c.Columns), c.Set, c.Target, prose.Comma(c.Issuers))
	if c.Task == models.Classification {
		text += fmt.Sprintf(", %s of them with a 1", prose.Comma(c.Positives))
	}
	return text + "."
}

// Findings says how good the model is, whether ownership helped it, and what to beware of.
func (c *Card) Findings() []string {
	var findings []string
	lead := leadMeasure(c.Task)
	if quality := c.Measures[lead]; c.Measures != nil {
		text := fmt.Sprintf("On issuers that it did not see, the model has %s %s", measureName(lead), withInterval(lead, quality))
		if c.Task == models.Classification {
			text += fmt.Sprintf(" and PR-AUC %.3f, against 0.5 and %.3f for guessing; its riskiest 5%% hold %.0f%% of the defaults",
				c.Measures[evaluate.PRAUC].Value, c.Baseline[evaluate.PRAUC].Value, 100*c.Measures[evaluate.TopRecall].Value)
		}
		if quality.Low <= c.Baseline[lead].Value {
			text += ". That is not clearly better than guessing: do not rely on the scores"
		}
		findings = append(findings, text+".")
	}
	for _, gain := range c.gains() {
		findings = append(findings, addVerdict(c.Target, gain.added, lead, gain.Estimate, "").Text)
	}
	if len(c.Backtest) > 0 {
		findings = append(findings, c.backtestFinding())
	}
	return append(findings, c.Notes...)
}

// gain is what some features add to the financials, with the name that the job's summary gives them.
type gain struct {
	evaluate.Estimate
	added FeatureSet
	name  string
}

func (c *Card) gains() (gains []gain) {
	add := func(estimate *evaluate.Estimate, added FeatureSet, name string) {
		if estimate != nil {
			gains = append(gains, gain{*estimate, added, name})
		}
	}
	add(c.OwnGain, Ownership, "own")
	add(c.MarketGain, Market, "mkt")
	add(c.GraphGain, graphFeatures, "graph")
	return gains
}

// statement gives the date of a score's statement, and its age if it is stale.
func (s *Score) statement() string {
	if s.Stale {
		return fmt.Sprintf("%s, %.1f years old", s.Date, float64(s.AgeDays)/daysInYear)
	}
	return showDate(s.Date)
}
