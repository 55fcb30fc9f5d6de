package graphdb

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// pulled is stored data, with the nodes as they are in the graph for a load to compare with.
type pulled struct {
	market.Dataset
	selection       market.Selection
	holders, stocks *result.Table
	forLoad         bool // only a load needs the properties that are derived from the others
}

func (p *pulled) wanted(table *result.Table) *result.Table {
	table.Columns = slices.DeleteFunc(table.Columns, func(c market.Column) bool { return !p.forLoad && (c.Name == "search" || c.Name == "nominee") })
	return table
}

// Pull fetches stored data.
func (db *DB) Pull(ctx context.Context, selection market.Selection) (*market.Dataset, error) {
	defer db.timed("pull")()
	inventory, err := db.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	data := &pulled{}
	return &data.Dataset, db.pullInto(ctx, data, selection, inventory)
}

// Pull fetches the stored data that this run has not yet seen.
func (w *Writer) Pull(ctx context.Context, selection market.Selection) (*market.Dataset, error) {
	defer w.timed("pull")()
	inventory, err := w.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	var data pulled
	if w.pulled != nil {
		data = *w.pulled
	}
	if err := w.pullInto(ctx, &data, selection, inventory); err != nil {
		return nil, err
	}
	w.pulled = &data
	return &data.Dataset, nil
}

// pullInto adds what data lacks of a selection. The reads run side by side, since the server gives each one core.
func (db *DB) pullInto(ctx context.Context, data *pulled, selection market.Selection, inventory *market.Inventory) error {
	reads, ctx := errgroup.WithContext(ctx)
	if data.stocks == nil {
		reads.Go(func() (err error) {
			data.stocks, err = db.readNodes(ctx, data.wanted(stockTable(nil)), false)
			data.Companies = companiesFrom(data.stocks)
			return err
		})
	}
	had := data.selection
	data.selection = had.With(selection)
	for _, kind := range selection.Kinds {
		if had.Covers(market.Selection{Kinds: []market.Kind{kind}, From: selection.From, To: selection.To}) {
			continue
		}
		reads.Go(func() (err error) {
			switch kind {
			case market.KindHoldings:
				err = db.pullHoldings(ctx, data)
			case market.KindPrices:
				data.Prices, err = db.pullPrices(ctx)
			case market.KindIssuers:
				data.Issuers, err = db.pullIssuers(ctx, inventory.Indicators)
			case market.KindCorrelations:
				data.Correlations, err = db.pullCorrelations(ctx)
			}
			return err
		})
	}
	return reads.Wait()
}

func (db *DB) pullHoldings(ctx context.Context, data *pulled) error {
	var held, aliases *result.Links
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() (err error) {
		held, err = db.readLinks(ctx, holdingSet("HELD", nil, nil, nil), data.selection.From, data.selection.To)
		return err
	})
	reads.Go(func() (err error) {
		if data.holders, err = db.readNodes(ctx, data.wanted(holderTable(nil, nil)), false); err == nil {
			aliases, err = db.readLinks(ctx, aliasSet(nil), market.Undated, market.Latest)
		}
		return err
	})
	if err := reads.Wait(); err != nil {
		return err
	}
	holders := holdersFrom(data.holders)
	data.Holdings, data.Aliases = holdingsFrom(held, holders), nil
	holder := func(id string) market.Holder {
		if i, found := slices.BinarySearch(data.holders.IDs, id); found {
			return market.Holder{ID: id, Name: holders[i].Name}
		}
		return market.Holder{ID: id}
	}
	aliases.Sort()
	for i, id := range aliases.Sources {
		data.Aliases = append(data.Aliases, market.Alias{Alias: holder(id), Holder: holder(aliases.Targets[i])})
	}
	return nil
}

func (db *DB) pullCorrelations(ctx context.Context) (edges []market.Correlation, err error) {
	links, err := db.readLinks(ctx, correlationSet(nil), market.Undated, market.Latest)
	links.Sort()
	for i, source := range links.Sources {
		edges = append(edges, market.Correlation{A: source, B: links.Targets[i], Value: links.Columns[0].Floats[i]})
	}
	return edges, err
}
