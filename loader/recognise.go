package loader

import (
	"fmt"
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

// unknownTable is the complaint about a table whose kind cannot be told.
type unknownTable struct{ *market.InputError }

func (u unknownTable) Unwrap() error { return u.InputError }

// recognise finds a table's header, kind and columns.
func (r *reader) recognise(t *formats.Table) (*layout, error) {
	if len(t.Head) == 0 {
		return nil, unknownTable{complaint(t.Name, 0, "it is empty")}
	}
	byName := maps.Clone(r.opts.Columns)
	maps.DeleteFunc(byName, func(_, wanted string) bool { return values.Digits(wanted) })
	positional := len(byName) < len(r.opts.Columns)
	var l *layout
	if r.opts.Header == "" && (!positional || r.several) { // among several files, positions are for those that need them
		l = r.search(t, byName)
	}
	if l == nil && (positional || r.opts.Header != "") {
		at, err := r.headerPosition(t)
		if err != nil {
			return nil, err
		}
		if l = newLayout(t.Head, at, r.opts.Columns); !r.classify(l, t, false) && !r.classify(l, t, true) {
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
func (r *reader) search(t *formats.Table, given map[string]string) *layout {
	wide := r.wideLayout(t.Head)
	if wide != nil && len(given) == 0 {
		return wide
	}
	var weak *layout
	for at, row := range t.Head {
		if countFilled(row.Cells) < 2 || len(given) == 0 && !slices.ContainsFunc(row.Cells, isKnownHeader) {
			continue
		}
		if l := newLayout(t.Head, at, given); r.classify(l, t, false) {
			return l
		} else if weak == nil && r.classify(l, t, true) {
			weak = l
		}
		if weak != nil && len(weak.sample) > 0 && row.Line >= weak.sample[0].Line {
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
		fullest = max(fullest, countFilled(row.Cells))
	}
	return max(0, slices.IndexFunc(head, func(row formats.Row) bool { return 2*countFilled(row.Cells) > fullest }))
}

// headerPosition finds the header of a table whose columns are given by position, or -1 for none.
func (r *reader) headerPosition(t *formats.Table) (int, error) {
	if r.opts.Header == noHeader {
		return -1, nil
	}
	if line, err := strconv.Atoi(r.opts.Header); err == nil {
		if at := slices.IndexFunc(t.Head, func(row formats.Row) bool { return row.Line == line }); at >= 0 {
			return at, nil
		}
		return 0, complaint(t.Name, line, "--header names a line that is empty, or not among the first %d rows", len(t.Head))
	}
	at := likelyHeader(t.Head)
	switch row := t.Head[at]; {
	case slices.ContainsFunc(row.Cells, isValue):
		return -1, nil
	case slices.ContainsFunc(row.Cells, isKnownHeader), at+1 < len(t.Head) && slices.ContainsFunc(t.Head[at+1].Cells, isValue):
		return at, nil
	default:
		return 0, complaint(t.Name, row.Line, "this row could be a header or data; say which with --header %d or --header %s", row.Line, noHeader)
	}
}

// classify sets the layout's kind and keeps the columns which that reads, or reports that it has none.
func (r *reader) classify(l *layout, t *formats.Table, weak bool) bool {
	stock, stockBy := r.ownStock(t)
	kind := r.opts.Kind
	if kind == "" {
		kind = l.suggestedKind(weak)
	}
	if kind == "" || len(l.lacks(kind, stock)) > 0 {
		return false
	}
	if name := l.column(roleName); kind == market.KindHoldings && name.trait == vague {
		delete(l.columns, slot{roleName, 0})
	}
	l.kind = kind
	maps.DeleteFunc(l.columns, func(s slot, _ column) bool { return !slices.Contains(rolesOf(kind), s.role) })
	if kind == market.KindPrices {
		l.chooseClose()
	}
	if ranks := l.ranks(); kind == market.KindHoldings && ranks[len(ranks)-1] > 0 {
		l.shape = shapeRanked
	}
	if slices.Contains(rolesOf(kind), roleStock) && !l.has(roleStock) {
		for _, name := range []role{roleFullName, roleName} {
			if c := l.column(name); c.present() && !l.has(roleStock) {
				c.role = roleStock
				l.columns[slot{roleStock, 0}] = *c
				delete(l.columns, slot{name, 0})
			}
		}
		if !l.has(roleStock) {
			l.stock, l.stockBy = stock, stockBy
		}
	}
	return true
}

// chooseClose keeps one column of closes: the one that the user gave, or else the adjusted one.
func (l *layout) chooseClose() {
	if l.has(roleAdjusted) && !l.column(roleClose).given {
		delete(l.columns, slot{roleClose, 0})
		delete(l.columns, slot{roleFactor, 0})
	} else {
		delete(l.columns, slot{roleAdjusted, 0})
	}
}

func (l *layout) suggestedKind(weak bool) market.Kind {
	labelled := l.has(roleDefault, roleMeanReturn, roleMaxReturn) || slices.ContainsFunc(l.headings, func(h heading) bool { return h.label() != "" })
	switch {
	case l.has(roleAlias) && l.has(roleHolder) && !l.has(roleStock):
		return market.KindAliases
	case l.has(roleStockA, roleStockB):
		return market.KindCorrelations
	case labelled:
		return market.KindIssuers
	case l.has(roleHolder, roleHolderID):
		return market.KindHoldings
	case l.has(roleClose, roleAdjusted) && l.has(roleDate):
		return market.KindPrices
	case !weak || l.has(roleShares, rolePercent) || l.has(roleQuote, roleValue) && l.has(roleDate):
		return "" // holdings or prices whose main column has an unknown name
	}
	const fewestIndicators = 3
	indicators := 0
	for _, i := range l.unused() {
		if l.mostly(i, values.IsNumber) {
			indicators++
		}
	}
	described := l.has(roleSector, roleFullName) || l.has(roleStock) && l.has(roleName) || l.has(roleCUSIP) && l.column(roleStock).trait != nineLong
	switch {
	case indicators >= fewestIndicators && (l.has(roleDate) || !described):
		return market.KindIssuers
	case described && (indicators == 0 || !l.has(roleDate)):
		return market.KindCompanies
	}
	return ""
}

// lacks lists the roles that a kind needs and the layout does not have.
func (l *layout) lacks(kind market.Kind, ownStock string) (lacking []role) {
	need := func(ok bool, roles ...role) {
		if !ok && !l.has(roles...) {
			lacking = append(lacking, roles[0])
		}
	}
	switch kind {
	case market.KindHoldings:
		need(false, roleHolder, roleHolderID)
		need(ownStock != "" || l.has(roleName) && l.column(roleName).trait != vague, roleStock, roleFullName)
	case market.KindPrices:
		need(false, roleDate)
		need(ownStock != "", roleStock)
		need(false, roleClose, roleAdjusted)
	case market.KindCompanies, market.KindIssuers:
		need(false, roleStock, roleFullName, roleName)
	default:
		for _, r := range rolesOf(kind) {
			need(false, r)
		}
	}
	return lacking
}

// ownStock returns the stock that a whole table is about, as the user, its sheet or its file name gives it.
func (r *reader) ownStock(t *formats.Table) (id, source string) {
	if r.opts.Stock != "" {
		return market.StockID(r.opts.Stock), "--stock"
	}
	name, source := path.Base(filepath.ToSlash(t.Name)), "the file's name"
	if strings.HasSuffix(t.Name, "["+t.Sheet+"]") {
		name, source = t.Sheet, "the sheet's name"
	}
	for isTableName(name) {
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
func (r *reader) checkLayout(l *layout, t *formats.Table) error {
	line := 0
	if len(l.headers) > 0 {
		line = l.headers[0].Line
	}
	for _, c := range l.sortedColumns() {
		if c.rival >= 0 {
			return complaint(t.Name, line, "columns %d (%s) and %d (%s) could both be the %s; choose with --columns %[5]s=%[1]d",
				c.index+1, c.text, c.rival+1, l.title(c.rival), c.role)
		}
	}
	if l.kind != market.KindHoldings && l.kind != market.KindIssuers {
		return nil
	}
	for _, i := range append(l.unused(), l.column(roleAnnounced).index) {
		if _, settled := r.opts.Columns[string(roleDate)]; i >= 0 && !settled && !l.has(roleDate) && l.mostly(i, looksDated) {
			return complaint(t.Name, line, "the column %q holds dates; if they date the rows, add --columns date=%d, and if not, --columns date=", l.title(i), i+1)
		}
	}
	for _, i := range l.unused() {
		if l.kind == market.KindHoldings && l.stock != "" && r.opts.Stock == "" && l.mostly(i, isListedCode) {
			return complaint(t.Name, line, "the column %q may hold stocks; if so, add --columns stock=%d, and if the file is about one, --stock %s", l.title(i), i+1, l.stock)
		}
	}
	if l.kind == market.KindIssuers && len(l.unused()) == 0 && !l.has(roleDefault, roleMeanReturn, roleMaxReturn) {
		return complaint(t.Name, line, "the table has no indicators or labels")
	}
	return nil
}

// looksDated leaves out the rare amount that happens to read as a date.
func looksDated(text string) bool { return isDate(text) && !strings.HasSuffix(text, ".0") }

func isListedCode(text string) bool {
	code, ok := market.StockCode(text)
	return ok && text == strings.ToUpper(text) && market.CountryOf(code) != "" && (!values.IsNumber(text) || text[0] == '0')
}

// explainUnknown shows the columns found, and the flag that would complete the nearest kind.
func (r *reader) explainUnknown(t *formats.Table) error {
	at := likelyHeader(t.Head)
	l := newLayout(t.Head, at, r.opts.Columns)
	kind := r.opts.Kind
	switch {
	case kind != "":
	case l.suggestedKind(false) != "":
		kind = l.suggestedKind(false)
	case l.has(roleQuote, roleClose, roleAdjusted):
		kind = market.KindPrices
	default:
		kind = market.KindHoldings
	}
	const shown, longest = 20, 40
	var found, flags []string
	for i, h := range l.headings[:min(len(l.headings), shown)] {
		found = append(found, fmt.Sprintf("%d %q", i+1, shorten(h.text, longest)))
	}
	if len(l.headings) > shown {
		found = append(found, fmt.Sprintf("and %d more", len(l.headings)-shown))
	}
	for _, name := range sortedKeys(r.opts.Columns) {
		if l.find(r.opts.Columns[name]) >= 0 {
			flags = append(flags, name+"="+r.opts.Columns[name])
		}
	}
	lacking := l.lacks(kind, "")
	for _, r := range lacking {
		flags = append(flags, string(r)+"=COLUMN")
	}
	advice := fmt.Sprintf("To read it as %s, add --columns %s, where COLUMN is a name or a position.", kind, strings.Join(flags, ","))
	if len(lacking) == 0 {
		advice = "If that row is not the header, give the header's line with --header."
	}
	if slices.Equal(lacking, []role{roleStock}) {
		advice += " If the file is about one stock, name it after the code or add --stock CODE."
	}
	if r.opts.Kind == "" {
		advice += " If it is another kind of table, say which with --kind."
	}
	if t.Format == formats.Text && t.Encoding != "UTF-8" {
		advice += fmt.Sprintf(" It was read as %s; --encoding changes that.", t.Encoding)
	}
	return unknownTable{complaint(t.Name, t.Head[at].Line, "the header is not one that stakegraph knows. Its columns are %s. %s", strings.Join(found, ", "), advice)}
}
