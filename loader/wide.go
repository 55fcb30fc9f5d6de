package loader

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// series is a column of closes in a wide table, and the stock or the date that heads it.
type series struct {
	index    int
	head     string
	adjusted bool
}

// wideLayout recognises prices with a column for each stock or for each date, or returns nil.
func (r *reader) wideLayout(head []formats.Row) *layout {
	if r.opts.Kind != "" && r.opts.Kind != market.KindPrices {
		return nil
	}
	if l := datesAcross(head); l != nil {
		return l
	}
	return datesDown(head, r.opts.Kind == market.KindPrices)
}

// isTicker leaves out words that head other tables, although a few, such as LOW, are tickers too.
func isTicker(text string) bool {
	code, ok := market.StockCode(text)
	const longestTicker = 5
	return ok && (len(code) <= longestTicker || market.CountryOf(code) != "" || code == text) && meaningsByKey()[headerKey(text)] == nil
}

// probe returns up to 64 cells, evenly spread, which is enough to tell what a long row holds.
func probe(cells []string, skip int) (sample []string) {
	for i := 0; i < len(cells); i += len(cells)/64 + 1 {
		if i != skip && cells[i] != "" {
			sample = append(sample, cells[i])
		}
	}
	return sample
}

func share(cells []string, test func(string) bool) float64 {
	passed := 0
	for _, text := range cells {
		if test(text) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(cells)))
}

func isAmount(text string) bool { return values.IsNumber(text) || values.Missing(text) }

// datesDown recognises a date column beside a column for each stock. The header may have several
// rows, as from yfinance and Wind: one of codes, one of fields, of which only closes are read, and others.
func datesDown(head []formats.Row, namesAllowed bool) *layout {
	first, dateAt := findDateColumn(head)
	if first < 1 {
		return nil
	}
	const mostHeaderRows, fewestTickers = 5, 0.6
	block := head[max(0, first-mostHeaderRows):first]
	codesAt, fieldsAt, best := -1, -1, 0.0
	for i, row := range block {
		cells := probe(row.Cells, dateAt)
		if tickers := share(cells, isTicker); tickers >= fewestTickers && tickers*float64(len(cells)) >= best {
			codesAt, best = i, tickers*float64(len(cells))
		} else if share(cells, isKnownHeader) >= 0.5 {
			fieldsAt = i
		}
	}
	if codesAt < 0 && fieldsAt < 0 && namesAllowed {
		codesAt = len(block) - 1
	}
	if codesAt < 0 {
		return nil
	}
	top, codes := codesAt, block[codesAt].Cells
	l := &layout{kind: market.KindPrices, shape: shapeDown, sample: head[first:], headings: make([]heading, max(len(codes), dateAt+1))}
	var fields []heading
	if fieldsAt >= 0 {
		top, fields = min(top, fieldsAt), parseHeadings(fillRight(block[fieldsAt].Cells, dateAt))
		if block[fieldsAt].Cell(dateAt) != "" && len(fields) > dateAt && fields[dateAt].is(roleDate) && countFilled(codes) < 3 {
			return nil // a line such as "Ticker,AAPL" above one stock's quotes
		}
		codes = fillRight(slices.Concat(codes, make([]string, max(0, len(fields)-len(codes)))), dateAt)
		l.headings = make([]heading, max(len(codes), dateAt+1))
	}
	l.headers = block[top:]
	for i, text := range codes {
		l.headings[i].text = values.Text(text)
		if i == dateAt || l.headings[i].isIndex() {
			continue
		}
		if len(codes) < 64 && fields == nil && isKnownHeader(text) && !l.mostly(i, values.IsNumber) {
			return nil // a long table, whose stock or holder this is
		}
		if s := (series{index: i, head: text}); fields == nil && !l.holdsText(i) {
			l.series = append(l.series, s)
		} else if i < len(fields) && fields[i].is(roleClose, roleAdjusted) {
			s.adjusted = fields[i].is(roleAdjusted)
			l.series = append(l.series, s)
		}
	}
	l.columns = map[slot]column{{roleDate, 0}: {heading: l.headings[dateAt], meaning: meaning{role: roleDate}, index: dateAt, rival: -1}}
	if fields == nil && slices.ContainsFunc(probe(codes, dateAt), namesOtherKind) {
		return nil
	}
	return l.withCloses()
}

// namesOtherKind reports whether a header rules out a wide table, as no ticker is spelled like it.
func namesOtherKind(text string) bool {
	h := parseHeading(text)
	return h.is(roleStock, roleHolder, roleClose, roleAdjusted, roleDefault, roleName, roleFullName)
}

// holdsText reports whether a column's first filled cells are all words, as in a column of remarks.
func (l *layout) holdsText(index int) (text bool) {
	for _, row := range l.sample {
		if s := row.Cell(index); values.IsNumber(s) {
			return false
		} else if !values.Missing(s) && countFilled(row.Cells) > 1 {
			text = true
		}
	}
	return text
}

// withCloses keeps the adjusted closes where there are any, and returns nil where there are none at all.
func (l *layout) withCloses() *layout {
	if slices.ContainsFunc(l.series, func(s series) bool { return s.adjusted }) {
		l.series = slices.DeleteFunc(l.series, func(s series) bool { return !s.adjusted })
	}
	if len(l.series) == 0 {
		return nil
	}
	return l
}

// findDateColumn returns the first row that has a date beside amounts, and the date's column.
func findDateColumn(head []formats.Row) (first, dateAt int) {
	labelled := -1
	for first, row := range head {
		last := len(row.Cells) - 1
		for _, at := range []int{0, 1, 2, last} {
			text := row.Cell(at)
			if text == "" {
				continue
			}
			if isDate(text) || at == labelled && values.ParseDateColumn(text).Valid() {
				if (labelled < 0 || at == labelled) && (at == labelled || len(row.Cells) > 1 && share(probe(row.Cells, at), isAmount) > 0.5) {
					return first, at
				}
			} else if h := parseHeading(text); h.is(roleDate) {
				labelled = at
			}
		}
	}
	return -1, -1
}

// fillRight repeats each cell over the empty ones after it, which a spreadsheet had merged with it.
func fillRight(cells []string, dateAt int) []string {
	cells = slices.Clone(cells)
	for i := 1; i < len(cells); i++ {
		if cells[i] == "" && i != dateAt && i-1 != dateAt {
			cells[i] = cells[i-1]
		}
	}
	return cells
}

// datesAcross recognises a header of dates over a row for each stock.
func datesAcross(head []formats.Row) *layout {
	for at, row := range head {
		cells := probe(row.Cells, -1)
		if dates := share(cells, isDateHeading); dates >= 0.5 && dates*float64(len(cells)) > 1.5 {
			return acrossFrom(head, at)
		}
		if len(cells) > 1 && slices.ContainsFunc(cells, values.IsNumber) || share(cells, isKnownHeader) > 0.6 && len(cells) > 2 {
			break
		}
	}
	return nil
}

func isDateHeading(text string) bool {
	if isDate(text) {
		return true
	}
	h := parseHeading(text)
	return h.date != market.Undated && h.is(roleClose, roleAdjusted)
}

func acrossFrom(head []formats.Row, at int) *layout {
	l := &layout{kind: market.KindPrices, shape: shapeAcross, headers: head[at : at+1], sample: head[at+1:], headings: parseHeadings(head[at].Cells)}
	stockAt, best := -1, 0.0
	for i, h := range l.headings {
		if text := head[at].Cells[i]; isDateHeading(text) {
			if l.series = append(l.series, series{i, text, h.is(roleAdjusted)}); !isDate(text) {
				l.series[len(l.series)-1].head = h.date.String()
			}
			continue
		}
		var labels []string
		for _, row := range l.sample {
			labels = append(labels, row.Cell(i))
		}
		score := share(labels, func(text string) bool { return isTicker(text) && (!values.Digits(text) || len(text) > 4) }) +
			0.5*share(labels, func(text string) bool { return text != "" && !isAmount(text) })
		otherField := share(labels, func(text string) bool {
			h := parseHeading(text)
			return h.is(roleQuote) && text != "LOW" && text != "OPEN"
		})
		switch {
		case h.is(roleHolder) || otherField > 0:
			return nil
		case h.is(roleStock):
			score += 2
		}
		if score > best {
			stockAt, best = i, score
		}
	}
	if stockAt < 0 || len(l.sample) > 0 && share(probe(l.sample[0].Cells, stockAt), isDate) > 0.4 {
		return nil
	}
	c := column{heading: l.headings[stockAt], meaning: meaning{role: roleStock}, index: stockAt, rival: -1}
	if c.is(roleStock) {
		c.meaning = c.meanings[0]
	}
	l.columns = map[slot]column{{roleStock, 0}: c}
	return l.withCloses()
}

func (l *layout) sortedColumns() (columns []column) {
	for _, c := range l.columns {
		columns = append(columns, c)
	}
	slices.SortFunc(columns, func(a, b column) int { return cmp.Or(cmp.Compare(a.index, b.index), cmp.Compare(a.role, b.role)) })
	return columns
}
