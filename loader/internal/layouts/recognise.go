package layouts

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// NoHeader is the value of [Recogniser.Header] for a table that has none.
const NoHeader = "none"

// Kind says how a header shows one kind of table.
type Kind struct {
	Name  market.Kind
	Roles []Role // that it reads
	// Needs has a list for each column that a table must have: any of those roles will do.
	// In a table that is about one stock, the stock needs no column.
	Needs [][]Role
	// OneStock says that a table may be about one stock, which its name or the user then gives.
	OneStock bool
	// Shown reports whether the header leaves no doubt. Hinted is asked only where none does.
	// Either may be nil.
	Shown, Hinted func(*Layout) bool
}

// Recogniser finds out what tables hold.
type Recogniser struct {
	Kinds []*Kind // in the order in which they are tried

	// What the user has said, if anything.
	Kind    market.Kind
	Columns map[string]string // by role: a column's name or position
	Header  string            // its line number, or NoHeader
	Stock   string
	Several bool // these apply to other files too
}

func (r *Recogniser) kindNamed(name market.Kind) *Kind {
	if at := slices.IndexFunc(r.Kinds, func(k *Kind) bool { return k.Name == name }); at >= 0 {
		return r.Kinds[at]
	}
	return nil
}

// UnknownTable is the complaint about a table whose kind cannot be told.
type UnknownTable struct{ *market.InputError }

func (u UnknownTable) Unwrap() error { return u.InputError }

// Recognise finds a table's header, kind and columns.
func (r *Recogniser) Recognise(t *formats.Table) (*Layout, error) {
	if len(t.Head) == 0 {
		return nil, UnknownTable{market.Complaint(t.Name, 0, "it is empty")}
	}
	byName := maps.Clone(r.Columns)
	maps.DeleteFunc(byName, func(_, wanted string) bool { return values.Digits(wanted) })
	positional := len(byName) < len(r.Columns)
	var l *Layout
	if r.Header == "" && (!positional || r.Several) { // among several files, positions are for those that need them
		l = r.search(t, byName)
	}
	if l == nil && (positional || r.Header != "") {
		at, err := r.headerPosition(t)
		if err != nil {
			return nil, err
		}
		if l = newLayout(t.Head, at, r.Columns); !r.classify(l, t, false) && !r.classify(l, t, true) {
			l = r.wideLayout(t.Head[max(at, 0):])
		}
	}
	if l == nil {
		return nil, r.explainUnknown(t)
	}
	return l, r.checkLayout(l, t)
}

// search tries each of the first rows as the header. Kinds that few columns suggest come last, so
// that a vendor's row of codes does not pass for one when the row of names beneath says more.
func (r *Recogniser) search(t *formats.Table, given map[string]string) *Layout {
	wide := r.wideLayout(t.Head)
	if wide != nil && len(given) == 0 {
		return wide
	}
	var weak *Layout
	for at, row := range t.Head {
		if CountFilled(row.Cells) < 2 || len(given) == 0 && !slices.ContainsFunc(row.Cells, isKnownHeader) {
			continue
		}
		if l := newLayout(t.Head, at, given); r.classify(l, t, false) {
			return l
		} else if weak == nil && r.classify(l, t, true) {
			weak = l
		}
		if weak != nil && len(weak.Sample) > 0 && row.Line >= weak.Sample[0].Line {
			break
		}
	}
	if wide != nil {
		return wide
	}
	return weak
}

func isKnownHeader(text string) bool {
	_, _, number := values.Plain(text)
	return text != "" && !number && parseHeading(text).meanings != nil
}

// likelyHeader returns the position of the first row that is about as full as any.
func likelyHeader(head []formats.Row) int {
	fullest := 0
	for _, row := range head {
		fullest = max(fullest, CountFilled(row.Cells))
	}
	return max(0, slices.IndexFunc(head, func(row formats.Row) bool { return 2*CountFilled(row.Cells) > fullest }))
}

// headerPosition finds the header of a table whose columns are given by position, or -1 for none.
func (r *Recogniser) headerPosition(t *formats.Table) (int, error) {
	if r.Header == NoHeader {
		return -1, nil
	}
	if line, err := strconv.Atoi(r.Header); err == nil {
		if at := slices.IndexFunc(t.Head, func(row formats.Row) bool { return row.Line == line }); at >= 0 {
			return at, nil
		}
		return 0, market.Complaint(t.Name, line, "--header names a line that is empty, or not among the first %d rows", len(t.Head))
	}
	at := likelyHeader(t.Head)
	switch row := t.Head[at]; {
	case slices.ContainsFunc(row.Cells, isValue):
		return -1, nil
	case slices.ContainsFunc(row.Cells, isKnownHeader), at+1 < len(t.Head) && slices.ContainsFunc(t.Head[at+1].Cells, isValue):
		return at, nil
	default:
		return 0, market.Complaint(t.Name, row.Line, "this row could be a header or data; say which with --header %d or --header %s", row.Line, NoHeader)
	}
}

// classify sets the layout's kind and keeps the columns which that reads, or reports that it has none.
func (r *Recogniser) classify(l *Layout, t *formats.Table, weak bool) bool {
	stock, stockBy := r.ownStock(t)
	found := r.suggestedKind(l, weak)
	if found == nil || len(l.lacks(found, stock != "")) > 0 {
		return false
	}
	kind := found.Name
	if name := l.Column(RoleName); kind == market.KindHoldings && name.Trait == vague {
		delete(l.columns, slot{RoleName, 0})
	}
	l.Kind = kind
	maps.DeleteFunc(l.columns, func(s slot, _ Column) bool { return !slices.Contains(found.Roles, s.Role) })
	if kind == market.KindPrices {
		l.chooseClose()
	}
	if ranks := l.Ranks(); kind == market.KindHoldings && ranks[len(ranks)-1] > 0 {
		l.Shape = ShapeRanked
	}
	if slices.Contains(found.Roles, RoleStock) && !l.Has(RoleStock) {
		for _, name := range []Role{RoleFullName, RoleName} {
			if c := l.Column(name); c.Present() && !l.Has(RoleStock) {
				c.Role = RoleStock
				l.columns[slot{RoleStock, 0}] = *c
				delete(l.columns, slot{name, 0})
			}
		}
		if !l.Has(RoleStock) {
			l.Stock, l.StockBy = stock, stockBy
		}
	}
	return true
}

// chooseClose keeps one column of closes: the one that the user gave, or else the adjusted one.
func (l *Layout) chooseClose() {
	if l.Has(RoleAdjusted) && !l.Column(RoleClose).Given {
		delete(l.columns, slot{RoleClose, 0})
		delete(l.columns, slot{RoleFactor, 0})
	} else {
		delete(l.columns, slot{RoleAdjusted, 0})
	}
}

// suggestedKind returns the kind that the user or the header names, or with weak, one that it only hints at.
func (r *Recogniser) suggestedKind(l *Layout, weak bool) *Kind {
	if r.Kind != "" {
		return r.kindNamed(r.Kind)
	}
	for _, kind := range r.Kinds {
		if kind.Shown != nil && kind.Shown(l) {
			return kind
		}
	}
	if !weak || l.Has(RoleShares, RolePercent) || l.Has(RoleQuote, RoleValue) && l.Has(RoleDate) {
		return nil // holdings or prices whose main column has an unknown name
	}
	for _, kind := range r.Kinds {
		if kind.Hinted != nil && kind.Hinted(l) {
			return kind
		}
	}
	return nil
}

// lacks lists the roles that a kind needs and the layout does not have.
func (l *Layout) lacks(kind *Kind, ownStock bool) (lacking []Role) {
	for _, roles := range kind.Needs {
		has := slices.ContainsFunc(roles, func(r Role) bool {
			return l.Has(r) && (l.Column(r).Trait != vague || kind.Name != market.KindHoldings)
		})
		if !has && (roles[0] != RoleStock || !kind.OneStock || !ownStock) {
			lacking = append(lacking, roles[0])
		}
	}
	return lacking
}

// ownStock returns the stock that a whole table is about, as the user, its sheet or its file name gives it.
func (r *Recogniser) ownStock(t *formats.Table) (id, source string) {
	if r.Stock != "" {
		return market.StockID(r.Stock), "--stock"
	}
	name, source := path.Base(filepath.ToSlash(t.Name)), "the file's name"
	if strings.HasSuffix(t.Name, "["+t.Sheet+"]") {
		name, source = t.Sheet, "the sheet's name"
	}
	for formats.IsTableName(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(name, "_us_d") // Stooq's downloads
	code, ok := market.StockCode(name)
	asWritten := name == strings.ToUpper(name) && (!values.Digits(name) || len(name) >= 5)
	generic := slices.Contains(strings.Fields("CLOSE DAILY DATA FILE FUNDS IN INPUT NEW OUT PRICE QUOTE SHEET STOCK TABLE TEST TOP TOP10"), code)
	if !ok || generic || !asWritten && market.CountryOf(code) == "" && !strings.Contains(code, ".") {
		return "", ""
	}
	return code, source
}

// checkLayout refuses a layout that could be misread.
func (r *Recogniser) checkLayout(l *Layout, t *formats.Table) error {
	line := 0
	if len(l.Headers) > 0 {
		line = l.Headers[0].Line
	}
	for _, c := range l.SortedColumns() {
		if c.rival >= 0 {
			return market.Complaint(t.Name, line, "columns %d (%s) and %d (%s) could both be the %s; choose with --columns %[5]s=%[1]d",
				c.Index+1, c.Text, c.rival+1, l.Title(c.rival), c.Role)
		}
	}
	if l.Kind != market.KindHoldings && l.Kind != market.KindIssuers {
		return nil
	}
	for _, i := range append(l.Unused(), l.Column(RoleAnnounced).Index) {
		if _, settled := r.Columns[string(RoleDate)]; i >= 0 && !settled && !l.Has(RoleDate) && l.mostly(i, looksDated) {
			return market.Complaint(t.Name, line, "the column %q holds dates; if they date the rows, add --columns date=%d, and if not, --columns date=", l.Title(i), i+1)
		}
	}
	for _, i := range l.Unused() {
		if l.Kind == market.KindHoldings && l.Stock != "" && r.Stock == "" && l.mostly(i, isListedCode) {
			return market.Complaint(t.Name, line, "the column %q may hold stocks; if so, add --columns stock=%d, and if the file is about one, --stock %s", l.Title(i), i+1, l.Stock)
		}
	}
	if l.Kind == market.KindIssuers && len(l.Unused()) == 0 && !l.Has(RoleDefault, RoleMeanReturn, RoleMaxReturn) {
		return market.Complaint(t.Name, line, "the table has no indicators or labels")
	}
	return nil
}

// looksDated leaves out the rare amount that happens to read as a date.
func looksDated(text string) bool { return IsDate(text) && !strings.HasSuffix(text, ".0") }

func isListedCode(text string) bool {
	code, ok := market.StockCode(text)
	return ok && text == strings.ToUpper(text) && market.CountryOf(code) != "" && (!values.IsNumber(text) || text[0] == '0')
}
