package graphdb

import (
	"context"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/result"
)

// newInSchema3 are the properties that schema 2 did not write.
var newInSchema3 = []newName{
	{Name: "caption", Label: result.Shareholder},
	{Name: "search", Label: result.Group},
	{Name: "changedSince", Label: result.Stock},
	{Name: "controlChange", Label: result.Stock},
	{Name: "changedOwners", Label: result.Stock},
	{Name: "ownerChanges", Label: result.Stock},
	{Name: "ownerChangeCount", Label: result.Stock},
	{Name: "largestOwnerChange", Label: result.Stock},
	{Name: "controlEvent", Label: result.Stock},
	{Name: "laterCode", Label: result.Stock},
}

// addKeys takes a graph from schema 2 to schema 3, whose nodes have the keys by which they are looked up, and
// captions. The version changes last, and every step before may be repeated.
func (w *Writer) addKeys(ctx context.Context, state *State, rules ledger.Rules) (*State, error) {
	w.options.Log.Info().Msgf("upgrading the database to schema version %d", SchemaVersion)
	if err := w.createSchema(ctx); err != nil {
		return nil, err
	}
	stocks, err := w.readNodes(ctx, stockTable(nil), false)
	if err != nil {
		return nil, err
	}
	holders, err := w.readNodes(ctx, holderTable(nil, nil, nil), false)
	if err != nil {
		return nil, err
	}
	groups, err := w.readNodes(ctx, &result.NewGroups().Nodes, false)
	if err != nil {
		return nil, err
	}
	var first, writes []write
	if !state.namesCleared { // on a second try, what has these names is ours
		for _, taken := range newInSchema3 {
			first = append(first, write{cypher.Statement("set property aside", taken), 1, 1, func(int, int) params { return params{} }})
		}
		first = append(first, changeState(params{"namesCleared": true}))
	}
	for _, table := range []*result.Table{stockTable(companiesFrom(stocks)), holderTable(holdersFrom(holders), rules.Classifier(), nil), groupTable(groups)} {
		keys := &result.Table{Label: table.Label, IDs: table.IDs}
		for _, column := range table.Columns {
			if column.Name == "search" || column.Name == "caption" {
				keys.Columns = append(keys.Columns, column)
			}
		}
		writes = append(writes, nodeWrite("update nodes", keys, lists.InOrder(len(keys.IDs))))
	}
	if err := w.commit(ctx, "upgrading the database", first, writes, []write{changeState(params{"schemaVersion": SchemaVersion, "namesCleared": nil})}); err != nil {
		return nil, err
	}
	if err := w.tellOfRenamed(ctx, newInSchema3); err != nil {
		return nil, err
	}
	return w.State(ctx)
}
