package market

// Issuers is a table of financial statements: a row for each stock and date, sorted by both.
type Issuers struct {
	Stocks  []string // by row
	Dates   []Date   // by row
	Columns []Column // indicators and labels alike, by name; each is [Float] or [Text]
}

// Pick returns the given rows.
func (s Issuers) Pick(rows []int32) Issuers {
	return Issuers{pick(s.Stocks, rows), pick(s.Dates, rows), pickRows(s.Columns, rows)}
}
