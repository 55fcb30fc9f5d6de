package correlation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/algorithms/seriation"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// Blocks returns the job that orders stocks so that those that move together are neighbours, and cuts the order
// into blocks.
func Blocks() job.Job {
	return job.Job{
		Name: "blocks", Version: 1, CurrentOnly: true,
		Needs: []market.Kind{market.KindPrices, market.KindCorrelations},
		After: []string{correlationJob},
		Settings: func(s *config.Settings) any {
			return struct {
				Blocks config.Blocks `key:"correlation.blocks"`
			}{s.Correlation.Blocks}
		},
		Run: runBlocks,
	}
}

// arrangement is the annealed order of the stocks, and its blocks.
type arrangement struct {
	stocks                 market.Companies
	pulls                  *graph.Graph // the pairs above the cutoff
	communities            []int64      // by stock; -1 for none
	fromRandom, fromSorted seriation.Ordering
	seriation.Ordering     // the better of the two
	seriation.Blocks
}

func runBlocks(ctx context.Context, in *job.Input) (*market.Result, error) {
	watch := job.StartStopwatch()
	ids, links, err := pairsAboveCutoff(ctx, in)
	if err != nil {
		return nil, err
	}
	a := &arrangement{stocks: companiesOf(in, ids), communities: communitiesOf(in.Upstream[correlationJob], ids)}
	if a.pulls, err = graph.New(len(ids), links.From, links.To, links.Values); err != nil {
		return nil, err
	}
	watch.Lap("links")
	if err := a.anneal(ctx, seriation.Options{Sweeps: in.Settings.Correlation.Blocks.Sweeps, Seed: in.Settings.Seed}); err != nil {
		return nil, err
	}
	watch.Lap("annealing")
	a.Blocks = seriation.Cut(a.pulls, a.Order)
	result := a.result(ids, in.Settings.Correlation.Blocks.Cutoff)
	watch.Lap("cut")
	result.Stages = watch.Stages
	return result, nil
}

func pairsAboveCutoff(ctx context.Context, in *job.Input) (ids []string, links rmt.Links, err error) {
	settings := in.Settings.Correlation.Blocks
	artifact := in.Upstream[correlationJob].Artifact(loadingsArtifact)
	if artifact == nil {
		ids, links = readyMadeLinks(in, settings.Cutoff)
		return ids, links, nil
	}
	ids, loadings, err := decodeLoadings(artifact)
	if err != nil {
		return nil, links, err
	}
	if !settings.WithMarket {
		loadings = withoutMarket(loadings)
	}
	links, err = loadings.Links(ctx, settings.Cutoff)
	if errors.Is(err, rmt.ErrTooManyLinks) {
		err = market.BadInput("%v; raise correlation.blocks.cutoff", err)
	}
	return ids, links, err
}

// communitiesOf returns each stock's community by its size rank, which unlike its number does not depend on what was
// published before.
func communitiesOf(correlation *market.Result, ids []string) []int64 {
	ranks, rankOf := slices.Repeat([]int64{-1}, len(ids)), map[int64]int64{}
	for _, c := range correlation.Communities {
		rankOf[c.Number] = int64(c.SizeRank)
	}
	table := correlation.Table(market.Stock)
	for row, number := range table.Column(correlation.CommunityColumn).Ints {
		if stock, found := slices.BinarySearch(ids, table.IDs[row]); found && number >= 0 {
			ranks[stock] = rankOf[number]
		}
	}
	return ranks
}

// anneal starts once from a random order and once from the stocks sorted by community.
func (a *arrangement) anneal(ctx context.Context, options seriation.Options) error {
	sorted := seriation.Options{Start: make([]int32, len(a.stocks)), Sweeps: options.Sweeps, Seed: options.Seed + 1}
	for stock := range sorted.Start {
		sorted.Start[stock] = int32(stock)
	}
	slices.SortStableFunc(sorted.Start, func(i, j int32) int { return cmp.Compare(a.communities[i], a.communities[j]) })
	var both errgroup.Group
	both.Go(func() (err error) {
		a.fromRandom, err = seriation.Anneal(ctx, a.pulls, options)
		return err
	})
	both.Go(func() (err error) {
		a.fromSorted, err = seriation.Anneal(ctx, a.pulls, sorted)
		return err
	})
	err := both.Wait()
	if a.Ordering = a.fromRandom; a.fromSorted.Energy < a.Energy {
		a.Ordering = a.fromSorted
	}
	return err
}

func (a *arrangement) result(ids []string, cutoff float64) *market.Result {
	positions, blocks := make([]int64, len(ids)), slices.Repeat([]int64{-1}, len(ids))
	for at, stock := range a.Order {
		positions[stock] = int64(at + 1)
		if block, _ := slices.BinarySearch(a.Ends, at+1); block < len(a.Ends) {
			blocks[stock] = int64(block + 1)
		}
	}
	result := &market.Result{
		Tables: []market.Table{{Label: market.Stock, IDs: ids, Columns: []market.Column{
			market.IntColumn("correlationOrder", positions), market.IntColumn("correlationBlock", blocks),
		}}},
		Summary: map[string]any{
			"stocks": len(ids), "pairs": a.pulls.Edges(), "blocks": len(a.Ends), "blockModularity": a.Modularity, "energy": a.Energy,
			"energyOfRandomOrder": a.fromRandom.Curve[0], "energyFromRandom": a.fromRandom.Energy, "energyFromSorted": a.fromSorted.Energy,
		},
	}
	if len(a.Ends) == 0 {
		result.Findings = []string{fmt.Sprintf("No pair of stocks is above the cutoff of %g, so there are no blocks and the order is that of the codes.", cutoff)}
		return result
	}
	ordered := a.Ends[len(a.Ends)-1]
	result.Findings = []string{fmt.Sprintf("Ordered so that those that move together are neighbours, %s fall into %s (energy %s, against %s in a random order).",
		count(ordered, "stock"), count(len(a.Ends), "block"), humanize.CommafWithDigits(a.Energy, 1), humanize.CommafWithDigits(a.fromRandom.Curve[0], 1))}
	if nmi, defined := agreement(blocks, a.communities, -1); defined {
		result.Summary["communityAgreement"] = nmi
		result.Findings = append(result.Findings, fmt.Sprintf("The blocks agree with the correlation communities to %.2f, on a scale of 0 to 1 (normalised mutual information).", nmi))
	}
	if nmi, defined := agreement(blocks, sectorsOf(a.stocks), ""); defined {
		result.Summary["sectorAgreement"] = nmi
	}
	if ordered < len(ids) {
		result.Findings = append(result.Findings, fmt.Sprintf("Last in the order and in no block, with no pair above the cutoff of %g: %s.", cutoff, count(len(ids)-ordered, "stock")))
	}
	result.Figures = []market.Figure{a.matrixFigure(positions, ordered), a.blockTable(), {
		ID: "energy", Title: "Energy while annealing", X: market.Axis{Label: "Sweep"}, Y: market.Axis{Label: "Energy"},
		Caption: "The sum of each pair's correlation times its distance in the order. Where the two runs end close together, the order owes little to its start.",
		Series:  []market.Series{thinned("From a random order", a.fromRandom.Curve), thinned("Sorted by community", a.fromSorted.Curve)},
	}}
	return result
}

// matrixFigure draws the pairs above the cutoff in the annealed order, averaged over squares of stocks.
func (a *arrangement) matrixFigure(positions []int64, ordered int) market.Figure {
	const mostCells = 160
	side := (ordered + mostCells - 1) / mostCells
	matrix := make([][]float64, (ordered+side-1)/side)
	for row := range matrix {
		matrix[row] = make([]float64, len(matrix))
	}
	for u := range int32(len(positions)) {
		for k, v := range a.pulls.Neighbors(u) {
			matrix[int(positions[u]-1)/side][int(positions[v]-1)/side] += a.pulls.NeighborWeights(u)[k] / float64(side*side)
		}
	}
	for _, row := range matrix {
		roundAll(row)
	}
	axis := market.Axis{Label: "Stocks in the annealed order"}
	return market.Figure{
		ID: "block-matrix", Title: "The correlations in the annealed order", X: axis, Y: axis, Matrix: matrix,
		Caption: fmt.Sprintf("Only pairs above the cutoff are drawn, with %s to a row or column. Squares on the diagonal are blocks.", count(side, "stock")),
	}
}

func (a *arrangement) blockTable() market.Figure {
	table := market.Figure{
		ID: "blocks", Title: "Blocks", Header: []string{"Block", "Positions", "Stocks", "Leading sectors", "Most strongly tied"},
		Caption: "The order is cut where its contiguous blocks have the highest modularity.",
	}
	strengths, start := a.pulls.Strengths(), 0
	for block, end := range a.Ends {
		members := pick(a.stocks, slices.SortedStableFunc(slices.Values(a.Order[start:end]), func(i, j int32) int {
			return cmp.Compare(strengths[j], strengths[i])
		}))
		var names []string
		for _, member := range members[:min(3, len(members))] {
			names = append(names, member.DisplayName())
		}
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(block + 1), fmt.Sprintf("%d–%d", start+1, end), strconv.Itoa(end - start), sectorMix(members), someOf(names),
		})
		start = end
	}
	return table
}
