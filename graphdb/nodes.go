package graphdb

import (
	"context"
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
}

// readNodes returns the stored values of a table's columns, sorted.
func (db *DB) readNodes(ctx context.Context, like *result.Table, sparse bool) (*result.Table, error) {
	const valuesInRecord = 4000 // the driver is slow on small records, and on huge ones
	table := &result.Table{Label: like.Label, Columns: emptyColumns(like.Columns)}
	statement := cypher.Statement("read nodes", nodeShape{like.Label, columnNames(like.Columns), sparse})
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

// syncProperties returns the writes that give existing nodes a table's properties, and take them from all others.
func syncProperties(stored, wanted *result.Table) []write {
	diff := diffNodes(stored, wanted)
	removal := nodeWrite("clear nodes", stored, diff.dropped)
	removal.params = func(from, to int) params { return params{"ids": lists.Pick(stored.IDs, diff.dropped[from:to])} }
	return []write{nodeWrite("update nodes", wanted, append(diff.added, diff.changed...)), removal}
}
