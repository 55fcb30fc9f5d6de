package graphdb

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
)

// An analyst may add labels, properties and relationships to shareholders and stocks. A node with
// such additions stays when no source names it any longer, and is used again if one does.
// Properties that are added to a holding wait in a node of their own while it is out of the graph.

// reuseNodes updates the added nodes that the graph has kept, instead of creating them. It refuses an
// id that somebody else's node has, since ids are unique within a label.
func (db *DB) reuseNodes(ctx context.Context, diff *nodeDiff) error {
	if len(diff.added) == 0 {
		return nil
	}
	table, kept := diff.wanted, map[string]bool{}
	if nodes, err := db.countNodes(ctx, table.Label); err != nil || nodes == 0 { // which spares a first load a search for every id
		return err
	}
	var foreign []string
	err := db.read(ctx, cypher.Statement("find nodes", nodeShape{Label: table.Label}), params{"ids": lists.Pick(table.IDs, diff.added)}, func(values []any) {
		if id := as[string](values[0]); as[bool](values[1]) {
			kept[id] = true
		} else {
			foreign = append(foreign, id)
		}
	})
	if len(foreign) > 0 {
		return market.BadInput("the database has a %s node with the id %q that stakegraph did not write, and the data needs that id. "+
			"Change that node's id or label, or hand it over by setting its property stakegraph to true", table.Label, foreign[0])
	}
	diff.added = slices.DeleteFunc(diff.added, func(row int32) bool {
		if kept[table.IDs[row]] {
			diff.changed = append(diff.changed, row)
		}
		return kept[table.IDs[row]]
	})
	return err
}

// planDeletion deletes the dropped nodes that have no additions, with what jobs have put on them.
func (db *DB) planDeletion(ctx context.Context, plan *syncPlan, diff *nodeDiff) error {
	if len(diff.dropped) == 0 {
		return nil
	}
	networks, err := db.networks(ctx)
	if err != nil {
		return err
	}
	shape, ids := nodeShape{Label: diff.stored.Label}, lists.Pick(diff.stored.IDs, diff.dropped)
	own := append(columnNames(diff.stored.Columns), "id", "stakegraph")
	for _, stored := range networks {
		own = append(own, stored.writes.Properties[shape.Label]...)
	}
	goes := map[string]bool{}
	err = db.read(ctx, cypher.Statement("read what goes", shape), params{"ids": ids, "own": own}, func(values []any) { goes[as[string](values[0])] = true })
	if err != nil || len(goes) == 0 {
		return err
	}
	for _, stored := range networks {
		loses := goes[stored.writes.Link[1]] || slices.ContainsFunc(stored.writes.Properties[shape.Label], func(name string) bool { return goes[name] })
		if loses && stored.Current && stored.unfinished == "" {
			plan.outdated = append(plan.outdated, stored)
		}
	}
	const weight = 4 // its relationships go too
	plan.writes = append(plan.writes, write{cypher.Statement("delete nodes", shape), len(ids), weight, func(from, to int) params {
		return params{"ids": ids[from:to], "own": own}
	}})
	return nil
}
