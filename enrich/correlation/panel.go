package correlation

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// panel is the returns of the period that the settings choose.
type panel struct {
	*rmt.Returns
	days             []market.Date // of the closes, so one more than the returns
	stocks           market.Companies
	sparse, constant []string  // the ids of those left out
	benchmark        []float64 // its closes, or nil
	benchmarkName    string
}

func newPanel(ctx context.Context, in *job.Input, settings periodSettings) (*panel, error) {
	prices, err := period(in, settings)
	if err != nil {
		return nil, err
	}
	p := &panel{days: prices.Days}
	ids, closes := prices.Stocks, prices.Closes
	if settings.Benchmark != "" {
		at, found := slices.BinarySearch(ids, market.StockID(settings.Benchmark))
		if !found {
			return nil, market.BadInput("setting correlation.benchmark is %q, but no prices are loaded under that code", settings.Benchmark)
		}
		p.benchmark, p.benchmarkName = closes[at], in.Companies.Get(ids[at]).DisplayName()
		ids, closes = slices.Concat(ids[:at], ids[at+1:]), slices.Concat(closes[:at], closes[at+1:])
	}

	p.Returns, err = rmt.Standardize(ctx, closes, settings.Coverage)
	if errors.Is(err, rmt.ErrTooManyStocks) {
		return nil, market.BadInput("%v; load fewer stocks, or raise correlation.coverage", err)
	} else if err != nil {
		return nil, err
	}
	if p.Stocks() < 2 {
		return nil, &job.Skip{Reason: fmt.Sprintf(
			"correlations need two stocks whose prices vary and that have %s of the returns from %s to %s, and of %d there are %d; "+
				"choose a shorter period with correlation.from or correlation.window, or lower correlation.coverage",
			percent(settings.Coverage), p.first(), p.last(), len(ids), p.Stocks())}
	}
	p.stocks, p.sparse, p.constant = companiesOf(in, lists.Pick(ids, p.Kept)), lists.Pick(ids, p.Sparse), lists.Pick(ids, p.Constant)
	return p, nil
}

// period cuts the prices to correlation.from, to and window.
func period(in *job.Input, settings periodSettings) (market.Prices, error) {
	last := market.Latest
	if settings.To != market.Undated {
		last = settings.To
	}
	prices := in.Prices.Between(settings.From, last)
	returns := max(0, len(prices.Days)-1)
	switch {
	case len(in.Prices.Days) == 0:
		return prices, &job.Skip{Reason: "no prices are loaded up to that date"}
	case returns < config.MinReturns && len(prices.Days) < len(in.Prices.Days):
		return prices, &job.Skip{Reason: fmt.Sprintf("correlation.from and correlation.to leave %d of the %d returns needed; prices run from %s to %s",
			returns, config.MinReturns, in.Prices.Days[0], in.Prices.Days[len(in.Prices.Days)-1])}
	case returns < config.MinReturns:
		return prices, &job.Skip{Reason: fmt.Sprintf("the prices give %d of the %d daily returns needed", returns, config.MinReturns)}
	case returns < settings.Window && in.Past:
		// A shorter window has another noise edge, and would not compare with the later ones.
		return prices, &job.Skip{Reason: fmt.Sprintf("the prices give only %d of the %d returns of correlation.window", returns, settings.Window)}
	case returns > settings.Window && settings.Window > 0:
		return prices.Between(prices.Days[returns-settings.Window], last), nil
	}
	return prices, nil
}

// periodSettings are the settings that [newPanel] reads. Jobs list them apart from the rest of the section, so that
// a change of the threshold does not make comovement stale, nor one of the cutoff the network.
type periodSettings struct {
	From      market.Date `key:"correlation.from"`
	To        market.Date `key:"correlation.to"`
	Window    int         `key:"correlation.window"`
	Coverage  float64     `key:"correlation.coverage"`
	Benchmark string      `key:"correlation.benchmark"`
}

func periodOf(c config.Correlation) periodSettings {
	return periodSettings{c.From, c.To, c.Window, c.Coverage, c.Benchmark}
}

func (p *panel) first() market.Date { return p.days[0] }
func (p *panel) last() market.Date  { return p.days[len(p.days)-1] }

// leftOut says which stocks and returns took no part.
func (p *panel) leftOut(coverage float64) (findings []string) {
	if len(p.sparse) > 0 {
		findings = append(findings, fmt.Sprintf("Left out for having under %s of the period's returns: %s (%s).",
			percent(coverage), prose.Count(len(p.sparse), "stock", "stocks"), someOf(p.sparse)))
	}
	if len(p.constant) > 0 {
		findings = append(findings, fmt.Sprintf("Left out for a constant price or return: %s (%s).",
			prose.Count(len(p.constant), "stock", "stocks"), someOf(p.constant)))
	}
	if missing := p.Missing(); missing > 0 {
		findings = append(findings, fmt.Sprintf("The stocks kept lack %s (%.1f%%) because a close is blank, zero or negative; those days add nothing to a correlation.",
			prose.Count(missing, "return", "returns"), 100*float64(missing)/float64(p.Stocks()*p.Days())))
	}
	return findings
}

// leftOutTable names them all.
func (p *panel) leftOutTable(companies market.Companies) result.Figure {
	table := result.Figure{
		ID: "left-out", Title: "Stocks left out", Header: []string{"Stock", "Name", "Reason"},
		Caption: "A shorter period, or a lower correlation.coverage, brings in stocks that were listed late or suspended for long.",
	}
	for _, id := range p.constant {
		table.Rows = append(table.Rows, []string{id, companies.Get(id).Name, "constant"})
	}
	for _, id := range p.sparse {
		table.Rows = append(table.Rows, []string{id, companies.Get(id).Name, "too few returns"})
	}
	return table
}

func companiesOf(in *job.Input, ids []string) market.Companies {
	companies := make(market.Companies, len(ids))
	for i, id := range ids {
		companies[i] = in.Companies.Get(id)
	}
	return companies
}

func idsOf(companies market.Companies) []string {
	ids := make([]string, len(companies))
	for i, company := range companies {
		ids[i] = company.ID
	}
	return ids
}
