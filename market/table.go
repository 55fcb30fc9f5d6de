package market

import (
	"cmp"
	"slices"
	"strings"
)

// Label is a kind of node.
type Label string

// The nodes that results describe.
const (
	Shareholder Label = "Shareholder"
	Stock       Label = "Stock"
)

// Table gives properties to nodes of one label.
type Table struct {
	Label   Label
	IDs     []string
	Columns []Column
}

// Column returns the column with the name, or nil.
func (t *Table) Column(name string) *Column { return FindColumn(t.Columns, name) }

// Pick returns the given rows.
func (t *Table) Pick(rows []int32) Table {
	return Table{t.Label, pick(t.IDs, rows), pickRows(t.Columns, rows)}
}

// Sort orders the rows by id.
func (t *Table) Sort() {
	if !slices.IsSorted(t.IDs) {
		*t = t.Pick(sortedOrder(t.IDs))
	}
}

// Links is a set of relationships of one type. An undirected link is given once, from the smaller id.
type Links struct {
	Type             string
	From, To         Label
	Sources, Targets []string // ids, by link
	Columns          []Column
}

// Column returns the column with the name, or nil.
func (l *Links) Column(name string) *Column { return FindColumn(l.Columns, name) }

// Pick returns the given links.
func (l *Links) Pick(rows []int32) Links {
	return Links{l.Type, l.From, l.To, pick(l.Sources, rows), pick(l.Targets, rows), pickRows(l.Columns, rows)}
}

// Sort orders the links by source, then target.
func (l *Links) Sort() {
	byEnds := func(a, b int32) int {
		return cmp.Or(strings.Compare(l.Sources[a], l.Sources[b]), strings.Compare(l.Targets[a], l.Targets[b]))
	}
	if order := identityOrder(len(l.Sources)); !slices.IsSortedFunc(order, byEnds) {
		slices.SortFunc(order, byEnds)
		*l = l.Pick(order)
	}
}
