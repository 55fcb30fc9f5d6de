package correlation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

const stocksJob = "stocks"

// Comovement returns the job that asks whether stocks with a validated ownership link move together more than
// unlinked stocks of the same sectors.
func Comovement() job.Job {
	return job.Job{
		Name: "comovement", Version: 1, CurrentOnly: true,
		Needs:  []market.Kind{market.KindPrices},
		After:  []string{stocksJob},
		Method: job.With(comovementSettingsOf, runComovement),
	}
}

type comovementSettings struct {
	Period       periodSettings `key:""`
	Permutations int            `key:"correlation.permutations"`
}

func comovementSettingsOf(s *config.Settings) comovementSettings {
	return comovementSettings{periodOf(s.Correlation), s.Correlation.Permutations}
}

func runComovement(ctx context.Context, in *job.Input, settings comovementSettings) (*result.Result, error) {
	watch, ownership := job.StartStopwatch(), in.Upstream[stocksJob]
	if len(ownership.Links.Sources) == 0 {
		return nil, &job.Skip{Reason: "no stocks are linked by their owners, so there is nothing to compare"}
	}
	p, err := newPanel(ctx, in, settings.Period)
	if err != nil {
		return nil, err
	}
	watch.Lap("returns")
	links := pricedLinks(ownership.Links, p.stocks)
	if len(links.From) == 0 {
		return nil, &job.Skip{Reason: fmt.Sprintf("of %s linked by their owners, none has enough prices for both", prose.Count(len(ownership.Links.Sources), "pair", "pairs"))}
	}
	sectors, unknown := numberSectors(p.stocks)
	effect, err := rmt.Comovement(ctx, p.Returns, sectors, links, rmt.ComovementOptions{Permutations: settings.Permutations, Seed: in.Seed})
	if errors.Is(err, rmt.ErrNothingToCompare) {
		return nil, &job.Skip{Reason: err.Error()}
	} else if err != nil {
		return nil, err
	}
	watch.Lap("permutations")

	out := &result.Result{
		Summary: map[string]any{
			"linkedPairs": effect.Pairs, "linkedCorrelation": effect.Linked, "unlinkedCorrelation": effect.Unlinked,
			"difference": effect.Difference, "low": effect.Low, "high": effect.High, "p": effect.P, "found": significant(effect) && effect.Difference > 0,
			"permutations": len(effect.Permuted), "from": p.first().String(), "to": p.last().String(),
		},
		Stages: watch.Stages, Findings: []string{verdict(effect, unknown < p.Stocks())}, Figures: []result.Figure{permutationFigure(effect)},
	}
	if validated, stated := ownership.Summary["validated"].(bool); stated && !validated {
		out.Findings = append(out.Findings, "The ownership links behind this are not validated: svn.test keeps overlaps that chance explains.")
	}
	if unknown == p.Stocks() {
		out.Findings = append(out.Findings, "No sectors are loaded, so a shared industry may be what moves linked stocks together; load a companies table with a sector column to rule that out.")
	} else if unknown > 0 {
		out.Findings = append(out.Findings, fmt.Sprintf("Taken as one sector, because theirs is not known: %s.", prose.Count(unknown, "stock", "stocks")))
	}
	out.Findings = append(out.Findings, fmt.Sprintf(
		"This uses the returns from %s to %s, and those of the %s%s that have prices and unlinked peers. It shows association, not cause.",
		p.first(), p.last(), prose.Count(len(ownership.Links.Sources), "ownership link", "ownership links"), dated(ownership.AsOf)))
	return out, nil
}

// pricedLinks keeps the links between stocks of the panel.
func pricedLinks(all *result.Links, stocks market.Companies) (links rmt.Links) {
	for k, source := range all.Sources {
		from, fromPriced := stocks.Find(source)
		if to, toPriced := stocks.Find(all.Targets[k]); fromPriced && toPriced {
			links.From, links.To = append(links.From, int32(from)), append(links.To, int32(to))
		}
	}
	return links
}

// numberSectors gives the stocks of unknown sector the number 0, and counts them.
func numberSectors(stocks market.Companies) (sectors []int32, unknown int) {
	numbers := map[string]int32{"": 0}
	for _, stock := range stocks {
		if _, seen := numbers[stock.Sector]; !seen {
			numbers[stock.Sector] = int32(len(numbers))
		}
		if sectors = append(sectors, numbers[stock.Sector]); stock.Sector == "" {
			unknown++
		}
	}
	return sectors, unknown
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
