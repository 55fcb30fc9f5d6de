package graphdb

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func (p *publication) planCommunities(ctx context.Context) error {
	writes, err := p.syncCommunities(ctx, &p.target, p.result.Communities)
	p.writes = append(p.writes, writes...)
	return err
}

// syncCommunities returns the writes that replace those of a network's communities that differ.
func (w *Writer) syncCommunities(ctx context.Context, of *network, wanted []result.Community) ([]write, error) {
	stored := map[int64]string{}
	err := w.read(ctx, cypher.Statement("read communities", nil), of.key(), func(values []any) {
		properties := as[params](values[0])
		stored[as[int64](properties["id"])] = toJSON(properties)
	})
	var created []any
	for _, community := range wanted {
		properties := params{"id": community.Number, "size": community.Size, "sizeRank": community.SizeRank, "leaders": append([]string{}, community.Leaders...)}
		for name, value := range community.Measures {
			properties[name] = value
		}
		if community.Name != "" {
			properties["name"] = community.Name
		}
		if text, found := stored[community.Number]; found && text == toJSON(properties) {
			delete(stored, community.Number)
		} else {
			created = append(created, properties)
		}
	}
	dropped := slices.Sorted(maps.Keys(stored))
	const weight = 3
	return []write{
		{cypher.Statement("delete communities", nil), len(dropped), weight, func(from, to int) params {
			ids := map[string]bool{}
			for _, id := range dropped[from:to] {
				ids[strconv.FormatInt(id, 10)] = true
			}
			return with(of.key(), "ids", ids)
		}},
		{cypher.Statement("create communities", nil), len(created), weight, func(from, to int) params {
			return with(of.key(), "rows", created[from:to])
		}},
	}, err
}

// planLineage links the communities to those of the job's nearest dates before and after, so that
// the order in which dates are enriched does not matter.
func (p *publication) planLineage(ctx context.Context) error {
	var earlier, later *result.Result
	finished := slices.DeleteFunc(p.others, func(other network) bool { return other.unfinished != "" })
	next, _ := slices.BinarySearchFunc(finished, p.target.AsOf, func(other network, date market.Date) int { return int(other.AsOf - date) })
	var err error
	if next > 0 && len(p.result.Communities) > 0 {
		if earlier = p.published[p.target.Job]; earlier == nil || earlier.AsOf != finished[next-1].AsOf {
			if earlier, err = p.resultOf(ctx, &finished[next-1]); err != nil {
				return err
			}
		}
		p.writes = append(p.writes, lineage(earlier, p.result)...)
	}
	if next < len(finished) && (len(p.result.Communities) > 0 || next > 0) {
		if later, err = p.resultOf(ctx, &finished[next]); err != nil {
			return err
		}
		p.writes = append(p.writes, lineage(p.result, later)...)
	}
	return nil
}

func lineage(earlier, later *result.Result) []write {
	ranks := func(jobResult *result.Result) map[int64]int64 {
		byNumber := map[int64]int64{}
		for _, community := range jobResult.Communities {
			byNumber[community.Number] = int64(community.SizeRank)
		}
		return byNumber
	}
	from, to := ranks(earlier), ranks(later)
	var flows [][]int64
	for _, flow := range result.MatchCommunities(earlier, later) {
		flows = append(flows, []int64{from[flow.From], to[flow.To], int64(flow.Shared)})
	}
	into := network{Stored: result.Stored{Job: later.Job, AsOf: later.AsOf}}
	return []write{
		once("delete lineage", into.key()),
		{cypher.Statement("create lineage", nil), len(flows), 1, func(first, end int) params {
			return with(with(into.key(), "before", dateKey(earlier.AsOf)), "flows", flows[first:end])
		}},
	}
}
