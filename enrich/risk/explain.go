package risk

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/neural"
	"github.com/stakegraph/stakegraph/result"
)

// An Explanation says why an issuer has its score.
type Explanation struct {
	Score
	Rank    int    `json:"rank"` // 1 is the highest score
	Issuers int    `json:"issuers"`
	Method  string `json:"method"`
	// On the scales "output" and "log-odds", Base and the contributions add up to
	// the model's output before calibration. On the scale "share" they add up to 1.
	Scale         models.Scale   `json:"scale"`
	Base          float64        `json:"base"`
	Contributions []Contribution `json:"contributions"` // the largest in size first
}

// A Contribution is one feature's part in a score.
type Contribution struct {
	Feature string  `json:"feature"`
	Value   string  `json:"value"`   // empty when missing
	Typical string  `json:"typical"` // the median of all issuers, for a number
	Part    float64 `json:"contribution"`
	Meaning string  `json:"meaning"` // the value in words
}

// Explain explains the score of the issuer that a code or a part of a name identifies.
func (m *Model) Explain(ctx context.Context, in *Input, issuer string) (*Explanation, error) {
	from := newSource(in)
	rows := latestRows(from.Issuers)
	s, err := m.predict(ctx, from, rows)
	if err != nil {
		return nil, err
	}
	position, err := from.findIssuer(lists.Pick(from.Issuers.Stocks, rows), issuer)
	if err != nil {
		return nil, err
	}
	parts, err := s.attribute(ctx, []int{position})
	if err != nil {
		return nil, err
	}
	e := &Explanation{Score: s.scores[position], Rank: 1, Issuers: len(rows), Method: m.explanationMethod(), Scale: parts.Scale, Base: parts.Base}
	for _, other := range s.scores {
		if other.Value > e.Value {
			e.Rank++
		}
	}
	for j, column := range s.table {
		e.Contributions = append(e.Contributions, Contribution{column.Name, cell(column, column.Values[position]), typical(column), parts.Values[0][j], s.words[j].describe(position)})
	}
	slices.SortStableFunc(e.Contributions, func(a, b Contribution) int { return cmp.Compare(math.Abs(b.Part), math.Abs(a.Part)) })
	e.Drivers = s.drivers(position, parts.Values[0])
	return e, nil
}

// ExplanationTable lists the given number of an explanation's largest parts.
func (m *Model) ExplanationTable(e *Explanation, top int) result.Figure {
	figure := result.Figure{
		Title: fmt.Sprintf("%s: %s predicted for %s, rank %s of %s (statement of %s)",
			market.CompanyLabel(e.Issuer, e.Name), m.Show(e.Value), m.Target, prose.Comma(e.Rank), prose.Comma(e.Issuers), e.statement()),
		Header:  []string{"feature", "value", "typical", "part"},
		Caption: m.explanationCaption(e),
	}
	part := func(value float64) string {
		if e.Scale == models.ShareScale {
			return fmt.Sprintf("%.1f%%", 100*value)
		}
		return fmt.Sprintf("%+.4f", value)
	}
	for _, c := range e.Contributions[:top] {
		figure.Rows = append(figure.Rows, []string{c.Feature, cmp.Or(c.Value, "missing"), c.Typical, part(c.Part)})
	}
	if rest := e.Contributions[top:]; len(rest) > 0 {
		figure.Rows = append(figure.Rows, []string{fmt.Sprintf("%s more", prose.Comma(len(rest))), "", "", part(sumOfParts(rest))})
	}
	return figure
}

func sumOfParts(contributions []Contribution) (sum float64) {
	for _, c := range contributions {
		sum += c.Part
	}
	return sum
}

func (m *Model) explanationCaption(e *Explanation) string {
	caption := fmt.Sprintf("The parts are from %s: shares of the model's attention, which do not say in which direction a feature acts.", e.Method)
	if e.Scale != models.ShareScale {
		caption = fmt.Sprintf("The parts are from %s. They lead from the model's usual %s of %.4f to this issuer's %.4f",
			e.Method, e.Scale, e.Base, math.Round(1e4*(e.Base+sumOfParts(e.Contributions)))/1e4+0) // + 0 turns -0 into 0
		if len(m.Calibrations) > 0 {
			caption += ", which is then calibrated"
		}
		caption += "."
	}
	if len(e.Drivers) > 0 {
		caption = "What raises it most: " + strings.Join(e.Drivers, "; ") + ". " + caption
	}
	if e.DefaultedOn != market.Undated {
		caption = fmt.Sprintf("It defaulted on %s. %s", e.DefaultedOn, caption)
	}
	if e.HeldOut {
		caption += " The issuer was trained on, so the score and its parts come from the fold that did not see it."
	}
	return strings.Join(append([]string{caption}, m.Cautions([]Score{e.Score})...), " ")
}

func (m *Model) explanationMethod() string {
	switch m.Learner {
	case neural.MLPName:
		return "DeepLIFT"
	case neural.TabNetName:
		return "TabNet's masks"
	}
	return "TreeSHAP"
}

func typical(column models.Column) string {
	present := slices.DeleteFunc(slices.Clone(column.Values), math.IsNaN)
	if column.Categorical() || len(present) == 0 {
		return ""
	}
	slices.Sort(present)
	return Number(present[len(present)/2])
}

// findIssuer returns the position among sorted ids of the company that a text names.
func (s *source) findIssuer(ids []string, text string) (int, error) {
	company, err := market.OnlyMatch(s.Companies.Lookup(text), text)
	if err != nil {
		return 0, err
	}
	at, found := slices.BinarySearch(ids, company.ID)
	if found {
		return at, nil
	}
	var why string
	if day, defaulted := s.defaulted[company.ID]; defaulted {
		why = " that is dated before its default on " + day.String()
	} else if s.unpublished > 0 {
		why = " that was published by " + s.KnownBy.String()
	}
	return 0, market.BadInput("no statement of %s is loaded%s", market.CompanyLabel(company.ID, company.DisplayName()), why)
}
