package correlation

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/algorithms/rmt"
	"github.com/stakegraph/stakegraph/algorithms/seriation"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/returns"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Blocks returns the job that orders stocks so that those that move together are neighbours, and cuts the order
// into blocks.
func Blocks() job.Job {
	return job.Job{
		Name: "blocks", Version: 2, CurrentOnly: true,
		Needs:  []market.Kind{market.KindPrices, market.KindCorrelations},
		After:  []string{correlationJob},
		Method: job.With(func(s *config.Settings) blocksSettings { return blocksSettings{s.Correlation.Blocks} }, runBlocks),
	}
}

type blocksSettings struct {
	config.Blocks `key:"correlation.blocks"`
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

func runBlocks(ctx context.Context, in *job.Input, settings blocksSettings) (*result.Result, error) {
	watch := job.StartStopwatch()
	ids, links, err := pairsAboveCutoff(ctx, in, settings)
	if err != nil {
		return nil, err
	}
	a := &arrangement{stocks: returns.CompaniesOf(in, ids), communities: communitiesOf(in.Upstream[correlationJob], ids)}
	if a.pulls, err = graph.New(len(ids), links.From, links.To, links.Values); err != nil {
		return nil, err
	}
	watch.Lap("links")
	if err := a.anneal(ctx, seriation.Options{Sweeps: settings.Sweeps, Seed: in.Seed}); err != nil {
		return nil, err
	}
	watch.Lap("annealing")
	a.Blocks = seriation.Cut(a.pulls, a.Order)
	out := a.result(ids, settings.Cutoff)
	watch.Lap("cut")
	out.Stages = watch.Stages
	return out, nil
}

func pairsAboveCutoff(ctx context.Context, in *job.Input, settings blocksSettings) (ids []string, links rmt.Links, err error) {
	artifact := in.Upstream[correlationJob].Artifact(loadingsArtifact)
	if artifact == nil {
		ids, links = readyMadeLinks(in, settings.Cutoff)
		return ids, links, nil
	}
	stored, loadings, err := decodeLoadings(artifact)
	if err != nil {
		return nil, links, err
	}
	if ids = stored.Stocks; !settings.WithMarket {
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
func communitiesOf(correlation *result.Result, ids []string) []int64 {
	ranks, rankOf := slices.Repeat([]int64{-1}, len(ids)), map[int64]int64{}
	for _, c := range correlation.Communities {
		rankOf[c.Number] = int64(c.SizeRank)
	}
	table := correlation.Table(result.Stock)
	for row, number := range table.Column(correlation.CommunityColumn).Ints {
		if stock, found := slices.BinarySearch(ids, table.IDs[row]); found && number >= 0 {
			ranks[stock] = rankOf[number]
		}
	}
	return ranks
}

// anneal starts once from a random order and once from the stocks sorted by community.
func (a *arrangement) anneal(ctx context.Context, options seriation.Options) error {
	sorted := seriation.Options{Start: lists.InOrder(len(a.stocks)), Sweeps: options.Sweeps, Seed: options.Seed + 1}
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
