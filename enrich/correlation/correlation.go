// Package correlation has the jobs on prices: correlation, blocks and comovement.
package correlation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/community"
	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/network"
	"github.com/stakegraph/stakegraph/enrich/returns"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

const correlationJob, leftOutColumn = "correlation", "correlationLeftOut"

// Network returns the job that links stocks that move together once the market and the noise are taken out, and
// finds their communities. Where no prices are loaded it takes ready-made correlations as the links.
func Network() job.Job {
	return returns.Reading(job.Job{
		Name: correlationJob, Version: 5,
		Needs:  []market.Kind{market.KindPrices, market.KindCorrelations},
		Method: job.With(networkSettingsOf, runNetwork),
	})
}

type networkSettings struct {
	Period    returns.Settings `key:""`
	Threshold float64          `key:"correlation.threshold"`
	Community config.Community
}

func networkSettingsOf(s *config.Settings) networkSettings {
	return networkSettings{returns.SettingsOf(s.Correlation), s.Correlation.Threshold, s.Community}
}

func runNetwork(ctx context.Context, in *job.Input, settings networkSettings) (*result.Result, error) {
	if len(in.Correlations) > 0 && len(in.Prices.Days) == 0 {
		return fromReadyMade(ctx, in, settings)
	}
	return fromPrices(ctx, in, settings)
}

// filtered is a panel whose correlations have been split into market, groups and noise.
type filtered struct {
	*returns.Panel
	settings networkSettings
	seed     uint64
	modes    *rmt.Modes
	group    rmt.Loadings
	market   *rmt.Market // nil where the first mode is no market
}

func fromPrices(ctx context.Context, in *job.Input, settings networkSettings) (*result.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // stops the diagnostics after an error
	watch := job.StartStopwatch()
	p, err := returns.New(ctx, in, settings.Period)
	if err != nil {
		return nil, err
	}
	watch.Lap("returns")
	f := &filtered{Panel: p, settings: settings, seed: in.Seed}
	if f.modes, err = rmt.Filter(ctx, p.Returns); err != nil {
		return nil, err
	}
	f.group, f.market = f.modes.Loadings(1, 1+f.modes.Groups()), f.modes.Market()
	watch.Lap("modes")

	wait := func() ([]evidence, error) { return nil, nil }
	if !in.Past {
		wait = f.startDiagnostics(ctx)
	}
	out, err := f.network(ctx, in, watch)
	if err != nil {
		return nil, err
	}
	diagnostics, err := wait()
	if err != nil {
		return nil, err
	}
	for _, found := range diagnostics {
		found.addTo(out)
	}
	leadWithKeyFigures(out.Figures)
	p.Account(out)
	watch.Lap("diagnostics")
	return out, nil
}

func (f *filtered) network(ctx context.Context, in *job.Input, watch *job.Stopwatch) (*result.Result, error) {
	links, err := f.group.Links(ctx, f.settings.Threshold)
	if errors.Is(err, rmt.ErrTooManyLinks) {
		return nil, market.BadInput("%v; raise correlation.threshold", err)
	} else if err != nil {
		return nil, err
	}
	d, err := describe(ctx, in, f.settings, watch, f.Companies, links)
	if err != nil {
		return nil, err
	}
	correlations, err := f.modes.Correlations(ctx, links, d.Community)
	if err != nil {
		return nil, err
	}
	watch.Lap("links")
	marketBetas, modeBetas, against := f.betas()
	out := withProperties(d, links, correlations, links.Values, marketBetas, modeBetas)
	f.AddLeftOut(out.Table(result.Stock), leftOutColumn)
	against.addTo(out)
	defer watch.Lap("tables")
	loadings, err := encodeLoadings(f.IDs(), f.modes.Loadings(0, 1+f.group.Modes), f.Volatilities(), f.modes.AllNoise())
	out.Artifacts = append(out.Artifacts, loadings)
	evidence{summary: f.summary()}.addTo(out)
	if len(links.From) == 0 {
		out.Findings = slices.Insert(out.Findings, 0, f.whyNoLinks())
	}
	out.Findings = slices.Insert(out.Findings, 1, f.modesFinding())
	return out, err
}

// describe finds the communities, PageRank and topology of some links.
func describe(ctx context.Context, in *job.Input, settings networkSettings, watch *job.Stopwatch, stocks market.Companies, links rmt.Links) (*network.Description, error) {
	g, err := graph.New(len(stocks), links.From, links.To, nil)
	if err != nil {
		return nil, err
	}
	watch.Lap("links")
	d, err := network.Describe(ctx, &network.Network{
		Graph: g, Members: []network.Members{{Label: result.Stock, IDs: idsOf(stocks)}},
		Node:   func(u int32) network.Node { return network.CompanyNode(stocks[u]) },
		Prefix: "correlation", Noun: "stocks", Algorithm: community.LPAmPlus, NameBySector: true, Brief: in.Past,
	}, settings.Community, in.Seed, watch)
	if err != nil {
		return nil, err
	}
	d.Summary["stocks"], d.Summary["threshold"] = len(stocks), settings.Threshold
	sectorEvidence(stocks, d.Table(result.Stock).Column(d.CommunityColumn).Ints).addTo(d.Result)
	return d, nil
}

// withProperties adds the links, whose values are their strengths, and the job's own columns.
func withProperties(d *network.Description, links rmt.Links, correlation, groupCorrelation, marketBeta, modeBeta []float64) *result.Result {
	d.SetLinks("CORRELATED_WITH", links.From, links.To, links.Values,
		market.FloatColumn("correlation", correlation), market.FloatColumn("groupCorrelation", groupCorrelation))
	table := d.Table(result.Stock)
	table.Columns = append(table.Columns, market.FloatColumn("marketBeta", marketBeta), market.FloatColumn("modeBeta", modeBeta),
		market.TextColumn(leftOutColumn, make([]string, len(table.IDs))))
	return d.Result
}

func idsOf(companies market.Companies) []string {
	ids := make([]string, len(companies))
	for i, company := range companies {
		ids[i] = company.ID
	}
	return ids
}

func missing(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func (f *filtered) marketShare() float64 { return f.modes.Values[0] / float64(f.Stocks()) }

func (f *filtered) summary() map[string]any {
	summary := map[string]any{
		"from": f.First().String(), "to": f.Last().String(), "returns": f.Days(), "meanCorrelation": f.MeanCorrelation(),
		"largestEigenvalue": f.modes.Values[0], "marketShare": f.marketShare(), "noiseEdge": f.Noise().Upper(), "groupModes": f.group.Modes,
	}
	if frequency := market.FrequencyOf(f.Dates); frequency != market.Daily {
		summary["returnsInYear"] = float64(frequency)
	}
	if f.market == nil {
		summary["noMarket"] = true
	}
	return summary
}

func (f *filtered) modesFinding() string {
	over := fmt.Sprintf("Over %s %s of %s, from %s to %s,", prose.Comma(f.Days()), market.FrequencyOf(f.Dates).Returns(), prose.Count(f.Stocks(), "stock", "stocks"), f.First(), f.Last())
	groups := fmt.Sprintf("the noise edge of %.3f leaves %s", f.Noise().Upper(), prose.Count(f.group.Modes, "group mode", "group modes"))
	switch {
	case f.modes.AllNoise():
		return fmt.Sprintf("%s the largest eigenvalue is %.3f, and noise alone reaches about %.3f.", over, f.modes.Values[0], f.Noise().Upper())
	case f.market == nil:
		return fmt.Sprintf("%s the largest mode holds %s of the variance and was taken out, but it sets stocks against each other, "+
			"so it is no market and there is no modeBeta; %s.", over, prose.Percent(f.marketShare()), groups)
	}
	return fmt.Sprintf("%s the market explains %s of the variance, and %s.", over, prose.Percent(f.marketShare()), groups)
}

func (f *filtered) whyNoLinks() string {
	switch {
	case f.modes.AllNoise():
		return "No stocks are linked: their correlations cannot be told from noise."
	case f.group.Modes == 0:
		return "No stocks are linked: once the market is taken out, what is left cannot be told from noise. More stocks or a longer period may show groups."
	}
	return fmt.Sprintf("No stocks are linked: no pair has a group correlation above correlation.threshold, which is %g.", f.settings.Threshold)
}
