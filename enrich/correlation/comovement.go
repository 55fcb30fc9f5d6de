package correlation

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/returns"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

const stocksJob, groupsJob = "stocks", "groups"

// Comovement returns the job that asks whether stocks that their owners tie together move together more than other
// stocks of the same sectors: those with a validated ownership link, and those with each kind of tie.
func Comovement() job.Job {
	return returns.Reading(job.Job{
		Name: "comovement", Version: 3, CurrentOnly: true,
		Needs:  []market.Kind{market.KindPrices},
		After:  []string{stocksJob, groupsJob},
		Method: job.With(comovementSettingsOf, runComovement),
	})
}

type comovementSettings struct {
	Period       returns.Settings `key:""`
	Permutations int              `key:"correlation.permutations"`
}

func comovementSettingsOf(s *config.Settings) comovementSettings {
	return comovementSettings{returns.SettingsOf(s.Correlation), s.Correlation.Permutations}
}

func runComovement(ctx context.Context, in *job.Input, settings comovementSettings) (*result.Result, error) {
	watch, ownership := job.StartStopwatch(), in.Upstream[stocksJob]
	p, err := returns.New(ctx, in, settings.Period)
	if err != nil {
		return nil, err
	}
	watch.Lap("returns")
	sectors, _ := p.Sectors()
	unknown := 0
	for stock := range sectors {
		if sectors[stock]++; sectors[stock] == 0 {
			unknown++
		}
	}
	comparison, err := rmt.NewComparison(ctx, p.Returns, sectors)
	if err != nil {
		return nil, err
	}
	out := &result.Result{Stages: watch.Stages, Summary: map[string]any{"permutations": settings.Permutations, "from": p.First().String(), "to": p.Last().String()}}
	options := rmt.ComovementOptions{Permutations: settings.Permutations, Seed: in.Seed}
	effect, err := comparison.Effect(ctx, pricedLinks(ownership.Links, p.Companies), options)
	if err == nil {
		linkEvidence(effect, ownership, unknown < p.Stocks()).addTo(out)
	} else if !errors.Is(err, rmt.ErrNothingToCompare) {
		return nil, err
	}
	byTie, err := compareTies(ctx, comparison, tiesOf(p.Companies, in.Snapshot, in.Upstream[groupsJob]), p.Stocks(), options)
	if err != nil {
		return nil, err
	}
	watch.Lap("permutations")
	if byTie.addTo(out); len(out.Findings) == 0 {
		return nil, &job.Skip{Reason: "of the pairs of stocks that owners tie together, none has enough prices for both, and other pairs in the same sectors to compare with"}
	}
	if unknown == p.Stocks() {
		out.Findings = append(out.Findings, "No sectors are loaded, so a shared industry may be what moves linked stocks together; load a companies table with a sector column to rule that out.")
	} else if unknown > 0 {
		out.Findings = append(out.Findings, fmt.Sprintf("Taken as one sector, because theirs is not known: %s.", prose.Count(unknown, "stock", "stocks")))
	}
	out.Findings = append(out.Findings, fmt.Sprintf("This uses the returns of %s from %s to %s, and the holdings%s. It shows association, not cause.",
		prose.Count(p.Stocks(), "stock", "stocks"), p.First(), p.Last(), dated(ownership.AsOf)))
	return out, nil
}

// pricedLinks gives the links between stocks of the panel.
func pricedLinks(all *result.Links, stocks market.Companies) iter.Seq2[int32, int32] {
	return func(yield func(a, b int32) bool) {
		for k, source := range all.Sources {
			from, fromPriced := stocks.Find(source)
			if to, toPriced := stocks.Find(all.Targets[k]); fromPriced && toPriced && !yield(int32(from), int32(to)) {
				return
			}
		}
	}
}

func linkEvidence(effect rmt.Effect, ownership *result.Result, bySector bool) evidence {
	found := evidence{
		summary: map[string]any{
			"linkedPairs": effect.Pairs, "linkedCorrelation": effect.Linked, "unlinkedCorrelation": effect.Unlinked,
			"difference": effect.Difference, "low": effect.Low, "high": effect.High, "p": effect.P, "found": significant(effect) && effect.Difference > 0,
		},
		findings: []string{verdict(effect, bySector)}, figures: []result.Figure{permutationFigure(effect)},
	}
	if validated, stated := ownership.Summary["validated"].(bool); stated && !validated {
		found.findings = append(found.findings, "The ownership links behind this are not validated: svn.test keeps overlaps that chance explains.")
	}
	return found
}

// compareTies measures each kind of tie that joins any stocks.
func compareTies(ctx context.Context, comparison *rmt.Comparison, ties []tie, stocks int, options rmt.ComovementOptions) (evidence, error) {
	options.MaxPairs, options.Permutations = 5000, min(options.Permutations, 399) // enough for an interval to three decimals
	found, parts := evidence{summary: map[string]any{}}, []string{}
	table := result.Figure{
		ID: "ties", Title: "Co-movement by kind of tie", Header: []string{"Tie", "Pairs", "Their correlation", "That of other pairs", "Difference", "95% interval"},
		Caption: "Correlations with the market taken out. The other pairs are those of the same sectors that lack this tie; a pair may have several.",
	}
	for _, t := range ties {
		effect, err := comparison.Effect(ctx, t.pairs(stocks), options)
		if errors.Is(err, rmt.ErrNothingToCompare) {
			continue
		} else if err != nil {
			return found, err
		}
		maps.Copy(found.summary, map[string]any{t.key + "Pairs": effect.Pairs, t.key + "Difference": effect.Difference, t.key + "Low": effect.Low, t.key + "High": effect.High})
		interval := thousandths(effect.Low) + " to " + thousandths(effect.High)
		table.Rows = append(table.Rows, []string{t.name, prose.Comma(effect.Pairs), thousandths(effect.Linked), thousandths(effect.Unlinked), thousandths(effect.Difference), interval})
		parts = append(parts, fmt.Sprintf("%s %s (%s; %s)", t.name, thousandths(effect.Difference), interval, prose.Count(effect.Pairs, "pair", "pairs")))
	}
	if len(parts) > 0 {
		found.findings = []string{"What each kind of tie adds to the correlation of two stocks, with its 95% interval: " + strings.Join(parts, ", ") + "."}
		found.figures = []result.Figure{table}
	}
	return found, nil
}

func significant(effect rmt.Effect) bool { return effect.P <= 0.05 }

func verdict(effect rmt.Effect, bySector bool) string {
	how, peers := "do not measurably move together more than", "other pairs"
	if significant(effect) && effect.Difference > 0 {
		how = "move together more than"
	} else if significant(effect) {
		how = "move together less than"
	}
	if bySector {
		peers = "other pairs from the same sectors"
	}
	return fmt.Sprintf("Stocks that share owners %s %s: with the market taken out, their correlation is %s against %s, "+
		"a difference of %s (95%% interval %s to %s; p = %.2g; %s).",
		how, peers, thousandths(effect.Linked), thousandths(effect.Unlinked),
		thousandths(effect.Difference), thousandths(effect.Low), thousandths(effect.High), effect.P, prose.Count(effect.Pairs, "linked pair", "linked pairs"))
}

func permutationFigure(effect rmt.Effect) result.Figure {
	const margin = 1e-3
	span := bins{min(slices.Min(effect.Permuted), effect.Difference) - margin, max(slices.Max(effect.Permuted), effect.Difference) + margin, 80}
	return result.Figure{
		ID: "permutations", Title: "Ownership against co-movement",
		Caption: "What the difference comes to when stocks are shuffled within their sectors. An observed difference outside these is not chance.",
		X:       result.Axis{Label: "Residual correlation of linked pairs, less that of unlinked ones"}, Y: result.Axis{Label: "Density"},
		Series: []result.Series{span.density("Shuffled", result.Bars, effect.Permuted)},
		Marks:  []result.Mark{{Label: "Observed", At: effect.Difference}},
	}
}

func dated(date market.Date) string {
	if date == market.Undated {
		return ""
	}
	return " at " + date.String()
}
