package market

import "github.com/stakegraph/stakegraph/internal/lists"

// Issuers is a table of financial statements: a row for each stock and date, sorted by both.
type Issuers struct {
	Stocks  []string // by row
	Dates   []Date   // by row
	Columns []Column // indicators and labels alike, by name; each is [Float] or [Text]
}

// Pick returns the given rows.
func (s Issuers) Pick(rows []int32) Issuers {
	return Issuers{lists.Pick(s.Stocks, rows), lists.Pick(s.Dates, rows), PickRows(s.Columns, rows)}
}
