package loader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// The shapes of a table, as the summary names them.
const (
	shapeLong   = "long"
	shapeRanked = "wide, columns for each holder"
	shapeDown   = "wide, a column for each stock"
	shapeAcross = "wide, a column for each date"
	shape13F    = "13F data set"
)

// layout is how a table was understood.
type layout struct {
	kind     market.Kind
	shape    string
	headers  []formats.Row // the header, then any further rows of names or units
	sample   []formats.Row // the first rows of data
	headings []heading
	columns  map[slot]column
	series   []series // of a wide table of prices
	stock    string   // what a file with no stock column is about
	stockBy  string   // and how that is known
}

// slot is a role, for one rank of holder or, with rank 0, for all.
type slot struct {
	role role
	rank int
}

// column is the one that fills a slot.
type column struct {
	heading
	meaning
	index int // -1 where there is none
	rival int // another with as good a claim, or -1
	given bool
}

func (c *column) present() bool { return c.index >= 0 }

func (l *layout) column(r role) *column { return l.ranked(r, 0) }

func (l *layout) ranked(r role, rank int) *column {
	if c, ok := l.columns[slot{r, rank}]; ok {
		return &c
	}
	return &column{index: -1}
}

func (l *layout) has(roles ...role) bool {
	for s := range l.columns {
		if slices.Contains(roles, s.role) {
			return true
		}
	}
	return false
}

// ranks lists the ranks that have a holder column.
func (l *layout) ranks() (ranks []int) {
	for s := range l.columns {
		if s.role == roleHolder || s.role == roleHolderID {
			ranks = append(ranks, s.rank)
		}
	}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// newLayout takes the head's row at a position for the header, or none for -1, and gives each role its column.
func newLayout(head []formats.Row, at int, given map[string]string) *layout {
	l := &layout{shape: shapeLong, sample: head[at+1:], columns: map[slot]column{}}
	if at < 0 {
		l.headings = make([]heading, usualLength(head))
	} else {
		l.headers, l.headings = []formats.Row{head[at]}, parseHeadings(head[at].Cells)
		for len(l.sample) > 0 && l.absorbHeaderRow(l.sample[0]) {
			l.headers, l.sample = append(l.headers, l.sample[0]), l.sample[1:]
		}
	}
	taken, fixed := map[int]bool{}, map[role]bool{}
	for name, wanted := range given {
		r, i := roleNamed(name), l.find(wanted)
		if fixed[r] = i >= 0 || wanted == ""; i >= 0 {
			c := column{heading: l.headings[i], meaning: meaning{role: r}, index: i, rival: -1, given: true}
			if known := slices.IndexFunc(c.meanings, func(m meaning) bool { return m.role == r && m.trait != vague }); known >= 0 {
				c.meaning = c.meanings[known]
			}
			l.columns[slot{r, 0}], taken[i] = c, true
		}
	}
	hasSubsidiaries := slices.ContainsFunc(l.headings, func(h heading) bool { return h.is(roleStock) && h.meanings[0].trait == subsidiary })
	for i, h := range l.headings {
		for _, m := range h.meanings {
			if !taken[i] && !fixed[m.role] && (m.trait != parent || hasSubsidiaries) {
				l.claim(column{heading: h, meaning: m, index: i, rival: -1})
				taken[i] = m.trait == parent
			}
		}
	}
	return l
}

func (l *layout) claim(c column) {
	s := slot{c.role, c.rank}
	switch held, ok := l.columns[s]; {
	case !ok || c.priority < held.priority:
		l.columns[s] = c
	case c.priority == held.priority:
		held.rival = c.index
		l.columns[s] = held
	}
}

// find returns the column that the user means by a name or position, or -1.
func (l *layout) find(wanted string) int {
	if position, err := strconv.Atoi(wanted); err == nil && position <= len(l.headings) {
		return position - 1
	}
	if wanted == "" {
		return -1
	}
	if i := slices.IndexFunc(l.headings, func(h heading) bool { return h.text == wanted }); i >= 0 {
		return i
	}
	key := headerKey(wanted)
	return slices.IndexFunc(l.headings, func(h heading) bool { return headerKey(h.text) == key })
}

// absorbHeaderRow reports whether a row under the header names the columns again, as CSMAR's second
// does, or gives their units, and takes the units from it.
func (l *layout) absorbHeaderRow(row formats.Row) bool {
	if slices.ContainsFunc(row.Cells, isValue) {
		return false
	}
	headings := parseHeadings(row.Cells[:min(len(row.Cells), len(l.headings))])
	filled, named, units, tickers := 0, 0, 0, 0
	for i := range headings {
		h := &headings[i]
		if h.text == "" {
			continue
		}
		filled++
		if len(h.meanings) > 0 && l.headings[i].is(h.meanings[0].role) {
			named++
		}
		if h.setUnit(h.text) || h.text[0] == '(' || h.text[0] == '[' {
			units++
		}
		if _, ok := market.StockCode(h.text); ok && l.headings[i].is(roleStock, roleHolder, roleAlias) {
			tickers++ // B, K, M and T are units too
		}
	}
	if named < 2 && (units < filled || tickers > 0) {
		return false
	}
	for i, h := range headings {
		l.headings[i].percent = l.headings[i].percent || h.percent
		if h.shift != 0 {
			l.headings[i].shift = h.shift
		}
	}
	return true
}

func isValue(text string) bool { return values.IsNumber(text) || isDate(text) }

func isDate(text string) bool {
	return len(text) >= len("2020Q1") && strings.ContainsAny(text, "0123456789") && values.ParseDate(text).Valid()
}

// mostly reports whether more than half of a column's filled sample cells pass a test.
func (l *layout) mostly(index int, test func(string) bool) bool {
	balance := 0
	for _, row := range l.sample {
		if text := row.Cell(index); !values.Missing(text) {
			if balance--; test(text) {
				balance += 2
			}
		}
	}
	return balance > 0
}

// unused lists the named columns that fill no slot.
func (l *layout) unused() (indexes []int) {
	used := make([]bool, len(l.headings))
	for _, c := range l.columns {
		used[c.index] = true
	}
	for _, s := range l.series {
		used[s.index] = true
	}
	for i, h := range l.headings {
		if !used[i] && !h.isIndex() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// title names a column in a message.
func (l *layout) title(index int) string {
	if index < len(l.headings) && l.headings[index].text != "" {
		return l.headings[index].text
	}
	return "column " + strconv.Itoa(index+1)
}

// usualLength returns the commonest number of cells, and of two the larger.
func usualLength(rows []formats.Row) (usual int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Cells)
		if counts[n]++; counts[n] > counts[usual] || counts[n] == counts[usual] && n > usual {
			usual = n
		}
	}
	return usual
}

func countFilled(cells []string) (n int) {
	for _, text := range cells {
		if text != "" {
			n++
		}
	}
	return n
}
