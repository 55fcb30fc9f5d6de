package ledger

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
)

// This file merges the kinds in which a row gives values to a key, such as a company and a date.
// Rows of one key complete each other, and two values for one field are a contradiction.

// keyedRow is a row of one of some pages, with its key as positions in a census, or -1.
type keyedRow struct {
	place
	key       rowIdentity
	page, row int
}

type rowIdentity struct {
	stock, otherStock, holder int32
	date                      market.Date
}

// keyedRows is the rows of some pages, with their stocks and holders.
type keyedRows struct {
	pages           []page
	stocks, holders *census
	rows            []keyedRow
}

func newKeyedRows(pages []page) *keyedRows {
	k := &keyedRows{pages: pages, stocks: newCensus(pages, stocksOf), holders: newCensus(pages, holdersOf)}
	for i, p := range pages {
		for row := range p.Len() {
			at := func(c *census, list []int32) int32 {
				if list == nil {
					return -1
				}
				return c.positions[i][list[row]]
			}
			key := rowIdentity{at(k.stocks, p.Stock), at(k.stocks, p.OtherStock), at(k.holders, p.Holder), p.period}
			k.rows = append(k.rows, keyedRow{place{p.source, p.Line[row]}, key, i, row})
		}
	}
	return k
}

// groups sorts the rows by key, and returns those of each in the order of loading.
func (k *keyedRows) groups() [][]keyedRow {
	slices.SortFunc(k.rows, func(a, b keyedRow) int {
		x, y := a.key, b.key
		return cmp.Or(int(x.stock-y.stock), int(x.otherStock-y.otherStock), int(x.holder-y.holder), int(x.date-y.date), a.page-b.page, a.row-b.row)
	})
	return slices.Collect(runs(k.rows, func(r keyedRow) rowIdentity { return r.key }))
}

// use counts a group's key, and its rows' spellings once each.
func (k *keyedRows) use(group []keyedRow) {
	count := func(c *census, position int32, own func(p page) []int32) {
		if position < 0 {
			return
		}
		c.entries[position].Rows++
		voted := make([]market.Spelling, 0, 4)
		for _, r := range group {
			if s := c.spelling(r.page, own(k.pages[r.page])[r.row]); r.key.date == market.Undated {
				s.offer()
			} else if !slices.Contains(voted, *s.Spelling) {
				voted = append(voted, *s.Spelling)
				s.vote(r.key.date)
			}
		}
	}
	key := group[0].key
	count(k.stocks, key.stock, func(p page) []int32 { return p.Stock })
	count(k.stocks, key.otherStock, func(p page) []int32 { return p.OtherStock })
	count(k.holders, key.holder, func(p page) []int32 { return p.Holder })
}

// unreplaced drops the rows of a group that a later row replaces. Only the chosen rows can do so.
func unreplaced(group []keyedRow, chosen func(keyedRow) bool) []keyedRow {
	for _, r := range slices.Backward(group) {
		if r.source.replaces(group[0].source) && chosen(r) {
			group = group[slices.IndexFunc(group, func(kept keyedRow) bool { return !r.source.replaces(kept.source) }):]
		}
	}
	return group
}

func anyRow(keyedRow) bool { return true }

// account tallies the rows of a group. Those before the kept ones were replaced, and the kept ones
// after the first of a file are merged into it for the cause given.
func (m *merger) account(group, kept []keyedRow, why market.Cause) {
	dropped := len(group) - len(kept)
	used := dropped + slices.IndexFunc(kept, func(r keyedRow) bool { return r.source.Migration == nil })
	for i, r := range group {
		if i < dropped {
			m.count(r.place, overridden)
		} else if i > used {
			m.count(r.place, why)
		}
	}
}

// field is one thing that the rows of a group may have a value for.
type field[T cmp.Ordered] struct {
	value func(keyedRow) (T, bool)
	// agree reports whether two values that are not equal say the same, and gives the one to keep,
	// which must not depend on their order. It may be nil.
	agree    func(a, b T) (T, bool)
	describe func(key rowIdentity, later, earlier T) string
}

// choose returns the field's value in a group, and the row that gave it, which is nil where none does.
func (f field[T]) choose(m *merger, group []keyedRow) (chosen T, from *keyedRow) {
	for i := range group {
		r := &group[i]
		value, has := f.value(*r)
		if !has {
			continue
		}
		if from != nil && value != chosen {
			if kept, agree := f.reconcile(value, chosen); agree {
				value = kept
			} else {
				m.contradict(r.place, from.place, func() string { return f.describe(r.key, value, chosen) })
			}
		}
		chosen, from = value, r
	}
	return chosen, from
}

func (f field[T]) reconcile(a, b T) (kept T, agree bool) {
	if f.agree == nil {
		return kept, false
	}
	return f.agree(a, b)
}

var sameRecord = market.Cause{Merged: true, Text: "describes the same thing as another row"}

// mergeRecords returns a row for each key and date, with every column of any page. A source that
// replaces drops the whole of each earlier row that it has the key of.
func (m *merger) mergeRecords(pages []page) *market.Rows {
	k := newKeyedRows(pages)
	groups := k.groups()
	for i, group := range groups {
		groups[i] = unreplaced(group, anyRow)
		m.account(group, groups[i], sameRecord)
		k.use(groups[i])
	}
	byName := map[string][]*market.Column{} // then by page
	for i, p := range pages {
		for c := range p.Columns {
			name := p.Columns[c].Name
			if byName[name] == nil {
				byName[name] = make([]*market.Column, len(pages))
			}
			byName[name][i] = &p.Columns[c]
		}
	}
	merged := &market.Rows{}
	for _, name := range sortedKeys(byName) {
		merged.Columns = append(merged.Columns, m.mergeColumn(k, groups, name, byName[name]))
	}
	var stockAt, holderAt []int32
	m.stocks, stockAt = k.stocks.finish()
	m.holders, holderAt = k.holders.finish()
	merged.Stocks, merged.Holders = spellingsOf(m.stocks), spellingsOf(m.holders)
	for _, group := range groups {
		add := func(list []int32, position int32, moved []int32) []int32 {
			if position < 0 {
				return list
			}
			return append(list, moved[position])
		}
		key := group[0].key
		merged.Stock, merged.OtherStock, merged.Holder = add(merged.Stock, key.stock, stockAt), add(merged.OtherStock, key.otherStock, stockAt), add(merged.Holder, key.holder, holderAt)
		merged.Date, merged.Line = append(merged.Date, key.date), append(merged.Line, 0)
	}
	return merged
}

func spellingsOf(entries []entry) (spellings []market.Spelling) {
	for _, e := range entries {
		spellings = append(spellings, market.Spelling{ID: e.ID, Name: e.Name.Text, FullName: e.FullName.Text})
	}
	return spellings
}

// mergeColumn merges one column, which each page may have as numbers or as text.
func (m *merger) mergeColumn(k *keyedRows, groups [][]keyedRow, name string, byPage []*market.Column) market.Column {
	has := func(r keyedRow) bool { return byPage[r.page] != nil && !byPage[r.page].Missing(r.row) }
	describe := func(key rowIdentity, later, earlier any) string {
		return fmt.Sprintf("%s has two rows%s: %s is %v here and %v", k.describe(key), atDate(key.date), name, later, earlier)
	}
	numbers := field[float64]{
		value: func(r keyedRow) (float64, bool) {
			if !has(r) {
				return 0, false
			}
			return byPage[r.page].Floats[r.row], true
		},
		agree:    func(a, b float64) (float64, bool) { return finer(a, b), roundedLike(a, b, 1) },
		describe: func(key rowIdentity, later, earlier float64) string { return describe(key, later, earlier) },
	}
	texts := field[string]{
		value: func(r keyedRow) (string, bool) {
			if !has(r) {
				return "", false
			} else if column := byPage[r.page]; column.Type == market.Text {
				return column.Texts[r.row], true
			}
			return numberAsText(byPage[r.page].Floats[r.row]), true
		},
		describe: func(key rowIdentity, later, earlier string) string { return describe(key, later, earlier) },
	}
	if name == market.ColumnAnnounced { // figures that were announced twice count from the later day, which is never too early
		texts.agree = func(a, b string) (string, bool) { return max(a, b), true }
	}
	merged, counted := market.Column{Name: name}, entry{ID: name}
	for _, column := range byPage {
		if column != nil {
			if counted.Rows++; column.Type == market.Text {
				merged.Type = market.Text
			}
		}
	}
	for _, group := range groups {
		var from *keyedRow
		if merged.Type == market.Text {
			var text string
			text, from = texts.choose(m, group)
			if slices.ContainsFunc(group, func(r keyedRow) bool {
				return has(r) && byPage[r.page].Type == market.Text && byPage[r.page].Texts[r.row] == text
			}) {
				counted.Marked++
			}
			merged.Texts = append(merged.Texts, text)
		} else {
			var number float64
			if number, from = numbers.choose(m, group); from == nil {
				number = math.NaN()
			}
			merged.Floats = append(merged.Floats, number)
		}
		for _, r := range group {
			if from != nil && byPage[r.page] != nil && !has(r) && !slices.ContainsFunc(group, func(other keyedRow) bool { return has(other) && m.arrivals[other.source] != nil }) {
				m.omit(r.place, from.place, func() string {
					return fmt.Sprintf("%s of %s%s is blank here, but has a value", name, k.describe(r.key), atDate(r.key.date))
				})
			}
		}
	}
	m.columns = append(m.columns, counted)
	return merged
}

func (k *keyedRows) describe(key rowIdentity) string {
	var ids []string
	for i, position := range []int32{key.stock, key.otherStock, key.holder} {
		if entries := [][]entry{k.stocks.entries, k.stocks.entries, k.holders.entries}[i]; position >= 0 {
			ids = append(ids, entries[position].ID)
		}
	}
	return strings.Join(ids, " and ")
}

func (m *merger) mergeIssuers(pages []page) {
	merged := m.mergeRecords(pages)
	ids := make([]string, len(m.stocks))
	for i, e := range m.stocks {
		ids[i] = e.ID
	}
	m.data.Issuers = market.Issuers{Stocks: lists.Pick(ids, merged.Stock), Dates: merged.Date, Columns: merged.Columns}
}
