package graphdb

import (
	"context"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

// syncPlan is the writes that bring the graph into line with the ledger.
type syncPlan struct {
	writes []write
	// outdated has the results that lose a node. They must be marked as stale, even if the same data comes back.
	outdated []network
}

// outdated is the fingerprint of a result that has lost a node.
const outdated = "outdated"

// planChange trusts the graph to be as the ledger was before the change, and so reads little of it.
func (w *Writer) planChange(ctx context.Context, change *ledger.Change, rules market.SnapshotRules, newRules bool) (_ *syncPlan, err error) {
	before := graphOf(&change.Before, rules, change.Snapshot)
	if newRules && len(before.holders.IDs) > 0 { // who is a nominee depends on them
		if before.holders, err = w.readNodes(ctx, before.holders, false); err != nil {
			return nil, err
		}
	}
	return w.plan(ctx, before, graphOf(&change.After, rules, change.Snapshot), change.Snapshot, sourceWrites(change.Loaded(), change.Unloaded()))
}

// planAll compares the whole graph with a ledger. Former names the columns that statements may still have.
func (w *Writer) planAll(ctx context.Context, wanted *ledger.Ledger, rules market.SnapshotRules, former []string) (*syncPlan, error) {
	indicators := map[string]market.ColumnType{}
	for _, name := range former {
		indicators[name] = market.Text
	}
	maps.Copy(indicators, wanted.Inventory().Indicators)
	stored, err := w.readGraph(ctx, indicators, func(name string) bool { _, current := wanted.Inventory().Indicators[name]; return !current })
	if err != nil {
		return nil, err
	}
	data, err := wanted.Pull(ctx, market.Selection{Kinds: market.Kinds(), To: market.Latest})
	if err != nil {
		return nil, err
	}
	sources, err := wanted.Sources(ctx)
	if err != nil {
		return nil, err
	}
	missing, extra, err := w.diffSources(ctx, sources)
	if err != nil {
		return nil, err
	}
	snapshot := data.Snapshot(wanted.Inventory().Current, rules)
	return w.plan(ctx, stored, graphOf(data, rules, snapshot), snapshot, sourceWrites(missing, extra))
}

// plan turns one graph into another. With no snapshot, the current one stays as it is.
func (w *Writer) plan(ctx context.Context, before, after graph, snapshot *market.Snapshot, writes []write) (*syncPlan, error) {
	stocks, holders := diffNodes(before.stocks, after.stocks), diffNodes(before.holders, after.holders)
	for _, nodes := range []*nodeDiff{stocks, holders} {
		if err := w.reuseNodes(ctx, nodes); err != nil {
			return nil, err
		}
		writes = append(writes, nodes.writes()...)
	}
	sets := []*linkSet{stockAliasSet(after.Companies)}
	if snapshot != nil {
		holdings, err := w.holdingWrites(ctx, &before.Holdings, &after.Holdings, snapshot)
		if err != nil {
			return nil, err
		}
		writes, sets = append(writes, holdings...), append(sets, aliasSet(after.Aliases), actsAsSet(snapshot.ActsAs))
	}
	for _, set := range sets {
		diff, err := w.diffStored(ctx, set)
		if err != nil {
			return nil, err
		}
		writes = append(writes, diff.writes()...)
	}
	plan := &syncPlan{writes: slices.Concat(writes, []write{syncPrices(&before.Prices, &after.Prices)}, syncIssuers(&before.Issuers, &after.Issuers),
		diffLinks(&correlationSet(before.Correlations).Links, correlationSet(after.Correlations)).writes())}
	for _, nodes := range []*nodeDiff{stocks, holders} {
		if err := w.planDeletion(ctx, plan, nodes); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

// holdingWrites brings HELD and HOLDS up to date. Where both gain the same rows, as on a first load,
// one statement makes both, and finds each node once.
func (w *Writer) holdingWrites(ctx context.Context, before, after *market.Holdings, snapshot *market.Snapshot) (writes []write, err error) {
	holds, err := w.diffStored(ctx, holdsSet(snapshot))
	if err != nil {
		return nil, err
	}
	for _, date := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Dates(), after.Dates())))) {
		held := diffLinks(&heldSet(before, date).Links, heldSet(after, date))
		twins := &linkDiff{wanted: held.wanted}
		if len(holds.dropped) == 0 { // a link that is stored twice must go before it is made anew
			twins = held.takeTwins(holds)
		}
		writes = slices.Concat(writes, held.writes(), twins.writes())
	}
	return append(writes, holds.writes()...), nil
}

// takeTwins takes from two diffs the rows that both add, and returns one that adds them as both types.
func (d *linkDiff) takeTwins(other *linkDiff) *linkDiff {
	a, b, twins := d.wanted, other.wanted, &linkDiff{wanted: new(*d.wanted)}
	twins.wanted.twin = b.Type
	var ours, theirs []int32
	for i, j := range market.AlignBy(len(d.added), len(other.added), func(i, j int) int {
		return compareLinks(&a.Links, int(d.added[i]), &b.Links, int(other.added[j]))
	}) {
		if i >= 0 && j >= 0 && sameRow(a.Columns, int(d.added[i]), b.Columns, int(other.added[j])) {
			twins.added = append(twins.added, d.added[i])
			continue
		}
		if i >= 0 {
			ours = append(ours, d.added[i])
		}
		if j >= 0 {
			theirs = append(theirs, other.added[j])
		}
	}
	d.added, other.added = ours, theirs
	return twins
}
