// Package layouts finds a table's header, and from it the kind of table and what each column means.
// It reads the first rows only.
package layouts

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// The shapes of a table, as the summary names them.
const (
	ShapeLong   = "long"
	ShapeRanked = "wide, columns for each holder"
	ShapeDown   = "wide, a column for each stock"
	ShapeAcross = "wide, a column for each date"
	Shape13F    = "13F data set"
)

// Layout is how a table was understood.
type Layout struct {
	Kind  market.Kind
	Shape string
	// Names has those of the sheet and the file, while the kind is being told.
	Names    []Told
	Headers  []formats.Row // the header, then any further rows of names or units
	Sample   []formats.Row // the first rows of data
	Headings []Heading
	columns  map[slot]Column
	Series   []Series // of a wide table of prices
	// Told has the stock, the holder and the date of the whole table, where no column has them.
	Told map[Role]Told
	// Portfolio says that holdings are holders' lists of stocks, and not stocks' lists of holders.
	Portfolio bool
	// Unadjusted says that closes are known to be as they were traded.
	Unadjusted bool
	// Guessed says that no known header shows the kind, and Weight names the column of a fund's weights.
	Guessed bool
	Weight  string

	periodUnknown bool          // a name gives the holder or the stock, and a period with no year
	byValues      bool          // the close was found by them alone
	fixed         map[Role]bool // by the user
}

// slot is a role, for one rank of holder or, with rank 0, for all.
type slot struct {
	Role Role
	rank int
}

// Column is the one that fills a slot.
type Column struct {
	Heading
	meaning
	Index int // -1 where there is none
	rival int // another with as good a claim, or -1
	Given bool
	// Guessed says that the role comes from the header's words or the values, and not from a known spelling.
	Guessed bool
}

// Present reports whether the table has the column.
func (c *Column) Present() bool { return c.Index >= 0 }

// Column returns the one that has a role. It is never nil.
func (l *Layout) Column(r Role) *Column { return l.Ranked(r, 0) }

// Ranked is [Layout.Column] for the holder of one rank.
func (l *Layout) Ranked(r Role, rank int) *Column {
	if c, ok := l.columns[slot{r, rank}]; ok {
		return &c
	}
	return &Column{Index: -1}
}

// Has reports whether any of the roles has a column.
func (l *Layout) Has(roles ...Role) bool {
	for s := range l.columns {
		if slices.Contains(roles, s.Role) {
			return true
		}
	}
	return false
}

// Ranks lists the ranks that have a holder column, or just 0.
func (l *Layout) Ranks() (ranks []int) {
	for s := range l.columns {
		if s.Role == RoleHolder || s.Role == RoleHolderID {
			ranks = append(ranks, s.rank)
		}
	}
	slices.Sort(ranks)
	if ranks == nil {
		return []int{0}
	}
	return slices.Compact(ranks)
}

// newLayout takes the head's row at a position for the header, or none for -1, and gives each role its column.
func newLayout(head []formats.Row, at int, given map[string]string) *Layout {
	l := &Layout{Shape: ShapeLong, Sample: head[at+1:], columns: map[slot]Column{}, Told: map[Role]Told{}, fixed: map[Role]bool{}}
	if at < 0 {
		l.Headings = make([]Heading, UsualLength(head))
	} else {
		l.Headers, l.Headings = []formats.Row{head[at]}, parseHeadings(head[at].Cells)
		for len(l.Sample) > 0 && l.absorbHeaderRow(l.Sample[0]) {
			l.Headers, l.Sample = append(l.Headers, l.Sample[0]), l.Sample[1:]
		}
	}
	taken, fixed := map[int]bool{}, l.fixed
	for name, wanted := range given {
		r, i := RoleNamed(name), l.find(wanted)
		if fixed[r] = i >= 0 || wanted == ""; i >= 0 {
			c := Column{Heading: l.Headings[i], meaning: meaning{Role: r}, Index: i, rival: -1, Given: true}
			if known := slices.IndexFunc(c.meanings, func(m meaning) bool { return m.Role == r && m.Trait != vague }); known >= 0 {
				c.meaning = c.meanings[known]
			} else if hinted, ok := l.hinted(i, []Role{r}); ok && hinted.Trait != subsidiary {
				c.Heading, c.meaning = hinted.Heading, hinted.meaning
			}
			l.columns[slot{r, 0}], taken[i] = c, true
		}
	}
	hasSubsidiaries := slices.ContainsFunc(l.Headings, func(h Heading) bool { return h.Is(RoleStock) && h.meanings[0].Trait == subsidiary })
	for i, h := range l.Headings {
		for _, m := range h.meanings {
			if !taken[i] && !fixed[m.Role] && (m.Trait != parent || hasSubsidiaries) {
				l.claim(Column{Heading: h, meaning: m, Index: i, rival: -1})
				taken[i] = m.Trait == parent
			}
		}
	}
	return l
}

func (l *Layout) claim(c Column) {
	s := slot{c.Role, c.Rank}
	switch held, ok := l.columns[s]; {
	case !ok || c.priority < held.priority:
		l.columns[s] = c
	case c.priority == held.priority:
		held.rival = c.Index
		l.columns[s] = held
	}
}

// find returns the column that the user means by a name or position, or -1.
func (l *Layout) find(wanted string) int {
	if position, err := strconv.Atoi(wanted); err == nil && position <= len(l.Headings) {
		return position - 1
	}
	if wanted == "" {
		return -1
	}
	if i := slices.IndexFunc(l.Headings, func(h Heading) bool { return h.Text == wanted }); i >= 0 {
		return i
	}
	key := HeaderKey(wanted)
	return slices.IndexFunc(l.Headings, func(h Heading) bool { return HeaderKey(h.Text) == key })
}

// absorbHeaderRow reports whether a row under the header names the columns again, as CSMAR's second
// does, or gives their units, and takes the units from it.
func (l *Layout) absorbHeaderRow(row formats.Row) bool {
	if slices.ContainsFunc(row.Cells, isValue) {
		return false
	}
	headings := parseHeadings(row.Cells[:min(len(row.Cells), len(l.Headings))])
	filled, named, units, tickers := 0, 0, 0, 0
	for i := range headings {
		h := &headings[i]
		if h.Text == "" {
			continue
		}
		filled++
		if len(h.meanings) > 0 && l.Headings[i].Is(h.meanings[0].Role) {
			named++
		}
		if h.setUnit(h.Text) || h.Text[0] == '(' || h.Text[0] == '[' {
			units++
		}
		if _, ok := market.StockCode(h.Text); ok && l.Headings[i].Is(RoleStock, RoleHolder, RoleAlias) {
			tickers++ // B, K, M and T are units too
		}
	}
	if named < 2 && (units < filled || tickers > 0) {
		return false
	}
	for i, h := range headings {
		l.Headings[i].Percent = l.Headings[i].Percent || h.Percent
		if h.Shift != 0 {
			l.Headings[i].Shift = h.Shift
		}
	}
	return true
}

func (l *Layout) used() []bool {
	used := make([]bool, len(l.Headings))
	for _, c := range l.columns {
		used[c.Index] = true
	}
	for _, s := range l.Series {
		used[s.Index] = true
	}
	return used
}

// Unused lists the named columns that fill no slot.
func (l *Layout) Unused() (indexes []int) {
	used := l.used()
	for i, h := range l.Headings {
		if !used[i] && !h.isIndex() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Title names a column in a message.
func (l *Layout) Title(index int) string {
	if index < 0 {
		return l.Told[RoleDate].By
	} else if index < len(l.Headings) && l.Headings[index].Text != "" {
		return l.Headings[index].Text
	}
	return "column " + strconv.Itoa(index+1)
}

// UsualLength returns the commonest number of cells, and of two the larger.
func UsualLength(rows []formats.Row) (usual int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.Cells)
		if counts[n]++; counts[n] > counts[usual] || counts[n] == counts[usual] && n > usual {
			usual = n
		}
	}
	return usual
}

// CountFilled counts the cells that are not empty.
func CountFilled(cells []string) (n int) {
	for _, text := range cells {
		if text != "" {
			n++
		}
	}
	return n
}

// NumericColumns counts the columns of numbers that have no role.
func (l *Layout) NumericColumns() (count int) {
	for _, i := range l.Unused() {
		if l.mostly(i, values.IsNumber) {
			count++
		}
	}
	return count
}

// SortedColumns lists the columns that have a role, from left to right.
func (l *Layout) SortedColumns() []Column {
	return slices.SortedFunc(maps.Values(l.columns), func(a, b Column) int { return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Role, b.Role)) })
}

// take gives a role to a column, unless another has it or the user has said that none does.
func (l *Layout) take(role Role, index int) {
	if !l.Has(role) && !l.fixed[role] {
		l.columns[slot{role, 0}] = Column{Heading: l.Headings[index], meaning: meaning{Role: role}, Index: index, rival: -1, Guessed: true}
	}
}

// guessOnly gives a role that has no column the only candidate, and reports whether the role then has one.
func (l *Layout) guessOnly(role Role, candidates []int) bool {
	if len(candidates) == 1 {
		l.take(role, candidates[0])
	}
	return l.Has(role)
}
