package market

import (
	"cmp"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// Issuers is a table of financial statements: a row for each stock and date, sorted by both.
type Issuers struct {
	Stocks  []string // by row
	Dates   []Date   // by row
	Columns []Column // indicators and labels alike, by name; each is [Float] or [Text]
}

// Pick returns the given rows.
func (s *Issuers) Pick(rows []int32) Issuers {
	return Issuers{lists.Pick(s.Stocks, rows), lists.Pick(s.Dates, rows), PickRows(s.Columns, rows)}
}

// Compare orders a row and one of another table by stock and date.
func (s *Issuers) Compare(row int, other *Issuers, otherRow int) int {
	return cmp.Or(strings.Compare(s.Stocks[row], other.Stocks[otherRow]), cmp.Compare(s.Dates[row], other.Dates[otherRow]))
}

// Same reports whether a row has the values of one of another table. A column that a table lacks is blank there.
func (s *Issuers) Same(row int, other *Issuers, otherRow int) bool {
	return SameValues(s.Columns, row, other.Columns, otherRow)
}
