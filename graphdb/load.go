package graphdb

import (
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// Load is one command's input.
type Load struct {
	Data  *market.Dataset
	Files []string // to name it by, should it not finish
	Rules market.LoadRules
	// Force compares everything with the graph, which mends edits made by hand, and goes on after
	// an unfinished load of other files.
	Force bool
}

// LoadOutcome says what a load did.
type LoadOutcome struct {
	Written int      `json:"written"` // rows; 0 when the database had it all
	Notes   []string `json:"notes,omitempty"`
}

// Load checks data against what is stored, and then writes what differs.
func (w *Writer) Load(ctx context.Context, load Load) (*LoadOutcome, error) {
	defer w.timed("load")()
	state, err := w.State(ctx)
	if err != nil {
		return nil, err
	}
	before, digest := &state.Inventory, load.Data.Digest(load.Rules)
	repeated := digest == state.lastLoad
	if before.Unfinished && !repeated && !load.Force && !containsAll(load.Files, state.UnfinishedLoad) {
		return nil, market.BadInput("the load of %s did not finish; load it again first, or keep the part that was written with --force",
			strings.Join(state.UnfinishedLoad, ", "))
	}
	if repeated && !before.Unfinished && !load.Force {
		return &LoadOutcome{}, nil
	}
	before.Unfinished = before.Unfinished || load.Force
	stored := &pulled{forLoad: true}
	if err := w.pullInto(ctx, stored, before.NeededBy(load.Data, load.Rules), before); err != nil {
		return nil, err
	}
	loaded, err := market.Load(before, &stored.Dataset, load.Data, load.Rules)
	if err != nil {
		return nil, err
	}
	writes, err := w.loadWrites(ctx, stored, loaded, load.Rules)
	if err != nil {
		return nil, err
	}
	outcome := &LoadOutcome{Notes: loaded.Notes}
	for _, write := range writes {
		outcome.Written += write.rows
	}
	if inventory := toJSON(loaded.Inventory); outcome.Written > 0 || len(state.UnfinishedLoad) > 0 || inventory != toJSON(before) {
		w.inventory, w.pulled = nil, nil
		files := load.Files
		if len(files) == 0 {
			files = []string{"the snapshot's settings"}
		}
		mark := changeState(params{"unfinishedLoad": files, "lastLoad": digest})
		finish := changeState(params{"unfinishedLoad": nil, "inventory": inventory, "files": state.filesWith(load.Files)})
		if err := w.commit(ctx, "loading", []write{mark}, writes, []write{finish}); err != nil {
			return nil, err
		}
	}
	stored.Dataset = loaded.Dataset
	w.inventory, w.pulled, w.snapshot = loaded.Inventory, stored, loaded.Snapshot
	return outcome, nil
}

// LoadedSnapshot returns the current snapshot if the last load built it.
func (w *Writer) LoadedSnapshot() *market.Snapshot { return w.snapshot }

// Refresh rebuilds the current snapshot if the rules have changed since it was made.
func (w *Writer) Refresh(ctx context.Context, rules market.LoadRules) error {
	state, err := w.State(ctx)
	if err != nil || len(state.Inventory.Parts[market.KindHoldings]) == 0 || state.Inventory.Rules == rules.Digest() {
		return err
	}
	_, err = w.Load(ctx, Load{Data: &market.Dataset{}, Rules: rules})
	return err
}

func containsAll(files, wanted []string) bool {
	given := map[string]bool{}
	for _, file := range files {
		given[file] = true
	}
	return !slices.ContainsFunc(wanted, func(file string) bool { return !given[file] })
}

// filesWith returns the names of the files that were loaded last, for reports.
func (s *State) filesWith(files []string) []string {
	const kept = 200
	all := append(slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return slices.Contains(files, file) }), files...)
	return all[max(0, len(all)-kept):]
}

func (w *Writer) loadWrites(ctx context.Context, stored *pulled, loaded *market.Loaded, rules market.LoadRules) ([]write, error) {
	writes := syncNodes(stored.stocks, stockTable(loaded.Companies))
	sets := []*linkSet{stockAliasSet(loaded.Companies)}
	for _, kind := range stored.selection.Kinds {
		switch kind {
		case market.KindHoldings:
			holdings, err := w.holdingWrites(ctx, stored, loaded)
			if err != nil {
				return nil, err
			}
			writes = slices.Concat(writes, syncNodes(stored.holders, holderTable(loaded.Holdings.Holders, rules.NomineeTest())), holdings)
			sets = append(sets, aliasSet(loaded.Aliases), actsAsSet(loaded.Snapshot.ActsAs))
		case market.KindPrices:
			writes = append(writes, syncPrices(&stored.Prices, &loaded.Prices))
		case market.KindIssuers:
			writes = append(writes, syncIssuers(&stored.Issuers, &loaded.Issuers))
		case market.KindCorrelations:
			writes = append(writes, diffLinks(&correlationSet(stored.Correlations).Links, correlationSet(loaded.Correlations)).writes()...)
		}
	}
	for _, set := range sets {
		diff, err := w.diffStored(ctx, set)
		if err != nil {
			return nil, err
		}
		writes = append(writes, diff.writes()...)
	}
	return writes, nil
}

// holdingWrites brings HELD and HOLDS up to date. Where both gain the same rows, as on a first load,
// one statement makes both, and finds each node once.
func (w *Writer) holdingWrites(ctx context.Context, stored *pulled, loaded *market.Loaded) (writes []write, err error) {
	holds, err := w.diffStored(ctx, holdsSet(loaded.Snapshot))
	if err != nil {
		return nil, err
	}
	before := stored.Parts(market.KindHoldings)
	for _, date := range loaded.Holdings.Dates() {
		if before[date] == loaded.Inventory.Parts[market.KindHoldings][date] {
			continue
		}
		held := diffLinks(&heldSet(&stored.Holdings, date).Links, heldSet(&loaded.Holdings, date))
		if len(holds.dropped) == 0 && held.addsSameAs(holds) {
			held.wanted.twin, holds.added = holds.wanted.Type, nil
		}
		writes = append(writes, held.writes()...)
	}
	return append(writes, holds.writes()...), nil
}

func (d *linkDiff) addsSameAs(other *linkDiff) bool {
	a, b := d.wanted, other.wanted
	return slices.EqualFunc(d.added, other.added, func(i, j int32) bool {
		return a.Sources[i] == b.Sources[j] && a.Targets[i] == b.Targets[j] && sameRow(a.Columns, int(i), b.Columns, int(j))
	})
}
