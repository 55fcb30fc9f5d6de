package graphdb

import (
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// nodeShape fills in the statements on nodes.
type nodeShape struct {
	Label      result.Label
	Properties []string
	Sparse     bool // only nodes that have one of the properties
	Dense      bool // see [denseUpdate]
}

// countNodes costs the server no scan.
func (db *DB) countNodes(ctx context.Context, label result.Label) (count int, err error) {
	err = db.read(ctx, cypher.Statement("count nodes", nodeShape{Label: label}), nil, func(values []any) { count = int(as[int64](values[0])) })
	return count, err
}

// readNodes returns the stored values of a table's columns, sorted.
func (db *DB) readNodes(ctx context.Context, like *result.Table, sparse bool) (*result.Table, error) {
	const valuesInRecord = 4000 // the driver is slow on small records, and on huge ones
	table := &result.Table{Label: like.Label, Columns: emptyColumns(like.Columns)}
	statement := cypher.Statement("read nodes", nodeShape{Label: like.Label, Properties: columnNames(like.Columns), Sparse: sparse})
	err := db.read(ctx, statement, params{"chunk": valuesInRecord / rowWeight(like.Columns)}, func(values []any) {
		table.IDs = appendRows(table.IDs, table.Columns, values[0])
	})
	table.Sort()
	return table, err
}

// nodeDiff has the rows in which a wanted table differs from the stored one.
type nodeDiff struct {
	stored, wanted *result.Table
	added, changed []int32 // of the wanted table
	dropped        []int32 // of the stored one
}

func diffNodes(stored, wanted *result.Table) *nodeDiff {
	diff := &nodeDiff{stored: stored, wanted: wanted}
	for i, j := range market.Align(stored.IDs, wanted.IDs, strings.Compare) {
		switch {
		case j < 0:
			diff.dropped = append(diff.dropped, int32(i))
		case i < 0:
			diff.added = append(diff.added, int32(j))
		case !sameRow(stored.Columns, i, wanted.Columns, j):
			diff.changed = append(diff.changed, int32(j))
		}
	}
	return diff
}

// nodeWrite runs one of the statements on nodes for some rows of a table.
func nodeWrite(name string, table *result.Table, rows []int32) write {
	return write{
		statement: cypher.Statement(name, nodeShape{Label: table.Label, Properties: columnNames(table.Columns)}),
		rows:      len(rows), weight: rowWeight(table.Columns),
		params: func(from, to int) params {
			return withColumns(params{"ids": lists.Pick(table.IDs, rows[from:to])}, table.Columns, rows[from:to])
		},
	}
}

// writes creates and updates nodes. It deletes none.
func (d *nodeDiff) writes() []write {
	return []write{nodeWrite("create nodes", d.wanted, d.added), nodeWrite("update nodes", d.wanted, d.changed)}
}

// denseUpdate updates sorted rows by walking the index of ids, which is quicker where they are over a quarter of the nodes.
func denseUpdate(table *result.Table, rows []int32) write {
	update := nodeWrite("update nodes", table, rows)
	update.statement = cypher.Statement("update nodes", nodeShape{Label: table.Label, Properties: columnNames(table.Columns), Dense: true})
	update.params = func(from, to int) params {
		positions := make(map[string]int, to-from)
		for i, row := range rows[from:to] {
			positions[table.IDs[row]] = i
		}
		return withColumns(params{"first": table.IDs[rows[from]], "last": table.IDs[rows[to-1]], "rows": positions}, table.Columns, rows[from:to])
	}
	return update
}

// syncProperties returns the writes that give existing shareholders or stocks a table's properties, and take them from all others.
func (db *DB) syncProperties(ctx context.Context, stored, wanted *result.Table) ([]write, error) {
	diff := diffNodes(stored, wanted)
	removal := nodeWrite("clear nodes", stored, diff.dropped)
	removal.params = func(from, to int) params { return params{"ids": lists.Pick(stored.IDs, diff.dropped[from:to])} }
	rows := slices.Concat(diff.added, diff.changed)
	slices.Sort(rows)
	nodes, err := db.countNodes(ctx, wanted.Label)
	var dense, single []int32
	for _, row := range rows {
		// Neo4j 5.26 misorders parameters with characters beyond U+FFFF, so such an id cannot end a range.
		if 4*len(rows) > nodes && !strings.ContainsFunc(wanted.IDs[row], func(r rune) bool { return r > 0xFFFF }) {
			dense = append(dense, row)
		} else {
			single = append(single, row)
		}
	}
	return []write{denseUpdate(wanted, dense), nodeWrite("update nodes", wanted, single), removal}, err
}
