package market

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// Holder is a shareholder.
type Holder struct {
	ID   string
	Name string // the commonest spelling at its newest date, ties broken alphabetically
	// NameDate and NameRows are that date and the number of rows with that spelling, which let a
	// later load tell whether it knows better.
	NameDate Date
	NameRows int32
	Stated   HolderKind // what its files say that it is, if anything

	// The rest is set in snapshots, by [Classifier.Classify].
	Kind    HolderKind
	Family  string // the house that manages it, or the owner of an account; empty for most
	Passive bool   // an index fund, or an account with which the state steadies the market
	Nominee bool   // a custodian or clearing house
}

// Pledge says whether shares are pledged or frozen. Of several rows of one holding, the greatest counts.
type Pledge uint8

// What is known of a pledge.
const (
	PledgeUnknown Pledge = iota
	NotPledged
	Pledged // in whole or in part
)

// Holding is one holder's position in one stock at one date.
type Holding struct {
	Holder, Stock int32 // positions in the lists beside the rows
	Date          Date
	// Portfolio marks a row reported in a manager's list of stocks, as in 13F, and not in a
	// stock's list of holders.
	Portfolio              bool
	Pledge                 Pledge
	Shares, Percent, Value float64 // Percent runs from 0 to 100
	Source                 string  // the id of the source that it came from, or the smallest of several
}

// Holdings is the record of holdings at any number of dates.
type Holdings struct {
	Holders []Holder  // by ID
	Stocks  []string  // sorted ids
	Rows    []Holding // by date, stock and holder
	Empty   EmptyReports
}

// Sort puts holders, stocks and rows, given in any order, into the canonical one.
func (h *Holdings) Sort() {
	holderAt := sortAndRank(h.Holders, func(holder Holder) string { return holder.ID })
	stockAt := sortAndRank(h.Stocks, func(id string) string { return id })
	for i := range h.Rows {
		row := &h.Rows[i]
		row.Holder, row.Stock = holderAt[row.Holder], stockAt[row.Stock]
	}
	sortRows(h.Rows, len(h.Holders), len(h.Stocks))
}

func compareRows(a, b Holding) int {
	return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Stock, b.Stock), cmp.Compare(a.Holder, b.Holder))
}

// sortRows orders by date, stock and holder. Stable counting sorts keep millions of rows linear.
func sortRows(rows []Holding, holders, stocks int) {
	if slices.IsSortedFunc(rows, compareRows) {
		return
	}
	first, last := rows[0].Date, rows[0].Date
	for _, row := range rows {
		first, last = min(first, row.Date), max(last, row.Date)
	}
	spare := make([]Holding, len(rows))
	lists.CountingSort(spare, rows, holders, func(row *Holding) int32 { return row.Holder })
	lists.CountingSort(rows, spare, stocks, func(row *Holding) int32 { return row.Stock })
	if first != last {
		lists.CountingSort(spare, rows, int(last-first)+1, func(row *Holding) int32 { return int32(row.Date - first) })
		copy(rows, spare)
	}
}

// sortAndRank sorts items by id and returns each one's new position, by its old one.
func sortAndRank[T any](items []T, id func(T) string) []int32 {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = id(item)
	}
	order := lists.SortedOrder(ids)
	rank := make([]int32, len(items))
	for position, old := range order {
		rank[old] = int32(position)
	}
	copy(items, lists.Pick(items, order))
	return rank
}
