package graphdb

import (
	"context"

	"github.com/stakegraph/stakegraph/market"
)

// ReadGraph returns the data as the nodes and relationships have it, whatever the ledger says.
func (db *DB) ReadGraph(ctx context.Context, indicators map[string]market.ColumnType) (*market.Dataset, error) {
	stored, err := db.readGraph(ctx, indicators, func(string) bool { return false })
	return stored.Dataset, err
}
