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

// Published returns the day from which each statement was known: that of its announcement, or else some days
// after its date. A numbered period, or a statement with no date, has no such delay.
func (s *Issuers) Published(lag int) []Date {
	published, announced := make([]Date, len(s.Dates)), FindColumn(s.Columns, ColumnAnnounced)
	for row, date := range s.Dates {
		if published[row] = date; date == Undated || date.IsPeriod() {
			continue
		}
		published[row] += Date(lag)
		if announced != nil && announced.Type == Text {
			if day, _ := ParseDate(announced.Texts[row]); day != Undated {
				published[row] = max(date, day)
			}
		}
	}
	return published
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
