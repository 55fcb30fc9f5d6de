package layouts

import (
	"maps"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// RoleSide is the column of a book that says whether a position is long or short.
const RoleSide Role = "side"

// BookRoles lists the columns that are read of a book.
func BookRoles() []Role {
	return []Role{RoleStock, RoleName, RoleFullName, RoleWeight, RoleValue, RoleShares, RoleClose, RoleSide, RoleAssetClass, RoleDate}
}

var (
	listHeads  = NewVocabulary("stocks codes tickers symbols names companies holding holdings position positions watchlist id 股票 证券 标的 持仓 自选股")
	weightHead = NewVocabulary("=w =wt =pct =percent =percentage alloc* 仓位 占比 比重 =比例 持仓比例")
	valueHead  = NewVocabulary("val =mv =amount =exposure =notional =金额 持仓金额")
	sharesHead = NewVocabulary("股票余额 股份余额 证券余额")
	priceHead  = NewVocabulary("=current_price =market_price =ltp =cmp =现价 =最新价 =市价 =当前价")
	sideHead   = NewVocabulary("=side =direction long_short =l_s =position =type 方向 多空")

	// ShortWords are those by which a column of sides marks a short position.
	ShortWords = NewVocabulary("short =s =sell =sold 空 卖 融券")
	longWords  = NewVocabulary("long =l =b =buy =bought 多 买")
)

// RecogniseBook finds the columns of a list of stocks, which need have no header.
func (r *Recogniser) RecogniseBook(t *formats.Table) (*Layout, error) {
	if len(t.Head) == 0 {
		return nil, UnknownTable{market.Complaint(t.Name, 0, "it is empty")}
	}
	l, err := r.bookHeader(t)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(r.Columns)) {
		if wanted := r.Columns[name]; wanted != "" && l.find(wanted) < 0 {
			return nil, market.Complaint(t.Name, 0, "it has no column %q; check --columns %s=%[1]s", wanted, name)
		}
	}
	l.Kind, l.Portfolio = market.KindHoldings, true
	if !l.Has(RoleStock, RoleName, RoleFullName) {
		l.findBookStocks()
	}
	if !l.Has(RoleStock, RoleName, RoleFullName) {
		return nil, UnknownTable{market.Complaint(t.Name, 0, "no column has codes or names of stocks; say which does, as with --columns stock=1")}
	}
	return l, l.chooseSize(t.Name)
}

// bookHeader takes the row that names the most columns for the header, or else a row of words over numbers, or none.
func (r *Recogniser) bookHeader(t *formats.Table) (*Layout, error) {
	if r.Header != "" {
		at, err := r.headerPosition(t)
		return bookLayout(t.Head, at, r.Columns), err
	}
	var best *Layout
	most := 0
	for at, row := range t.Head {
		if slices.ContainsFunc(row.Cells, values.IsNumber) {
			continue
		}
		// By itself, a ticker such as LOW or a company such as Security Bank can pass for a heading.
		l := bookLayout(t.Head, at, nil)
		if known := slices.ContainsFunc(row.Cells, HeadsStocks); len(l.columns) > most && (known || len(l.columns) > 1) {
			best, most = bookLayout(t.Head, at, r.Columns), len(l.columns)
		}
	}
	if best != nil {
		return best, nil
	}
	if UsualLength(t.Head) == 1 {
		return bookLayout(t.Head, -1, r.Columns), nil
	}
	at := likelyHeader(t.Head)
	if words := t.Head[at].Cells; CountFilled(words) > 1 && !slices.ContainsFunc(words, isValue) && at+1 < len(t.Head) && slices.ContainsFunc(t.Head[at+1].Cells, isValue) {
		return bookLayout(t.Head, at, r.Columns), nil
	}
	return bookLayout(t.Head[at:], -1, r.Columns), nil
}

// HeadsStocks reports whether a cell is a known header of a column of stocks.
func HeadsStocks(text string) bool {
	heading := parseHeading(text)
	return listHeads.Is(text) || heading.Is(RoleStock, RoleName, RoleFullName)
}

func bookLayout(head []formats.Row, at int, given map[string]string) *Layout {
	l := newLayout(head, at, given)
	isSide := func(text string) bool { return ShortWords.In(text) || longWords.In(text) }
	// In a book, a plain percentage is of the book, and not of the company.
	if c := l.Column(RolePercent); c.Present() && !l.fixed[RoleWeight] && c.Trait == Ordinary && weightHead.In(c.Text) {
		l.recast(RolePercent, RoleWeight)
	}
	maps.DeleteFunc(l.columns, func(s slot, _ Column) bool { return !slices.Contains(BookRoles(), s.Role) })
	l.complete([]Role{RoleWeight, RoleValue, RoleShares, RoleClose, RoleStock, RoleName, RoleAssetClass})
	for _, own := range []struct {
		role  Role
		heads func(string) bool
		fits  func(string) bool
	}{
		{RoleWeight, weightHead.In, isAmount},
		{RoleValue, valueHead.In, isAmount},
		{RoleShares, sharesHead.In, isAmount},
		{RoleClose, priceHead.In, isAmount},
		{RoleSide, sideHead.In, isSide},
		{RoleStock, listHeads.Is, func(text string) bool { return isText(text) || isCode(text) }},
	} {
		for _, i := range l.Unused() {
			if own.heads(l.Headings[i].Text) && l.mostly(i, own.fits) && (own.role == RoleSide || !namesAnotherQuantity(l.Headings[i].Text)) {
				l.take(own.role, i)
			}
		}
	}
	if sides := l.unassigned(func(text string) bool { return len(text) > 1 && (ShortWords.Is(text) || longWords.Is(text)) }); len(sides) == 1 {
		l.take(RoleSide, sides[0])
	}
	return l
}

// findBookStocks goes by the cells: the first column of codes or names has the stocks, and the next of text their names.
func (l *Layout) findBookStocks() {
	found := slices.DeleteFunc(l.unassigned(func(text string) bool { return isText(text) || isCode(text) && !IsDate(text) }), l.countsRows)
	if len(found) == 0 {
		return
	}
	first := found[0]
	if codes := slices.IndexFunc(found, func(i int) bool { return l.mostly(i, isCompanyCode) }); codes > 0 && l.mostly(found[codes], isListedCode) {
		first = found[codes]
	}
	l.take(RoleStock, first)
	if names := l.unassigned(isText); len(names) > 0 {
		l.take(RoleName, names[0])
	}
}

// countsRows reports whether a column only numbers the rows, in a table that has others.
func (l *Layout) countsRows(index int) bool {
	if len(l.Headings) < 2 || len(l.Sample) < 2 {
		return false
	}
	first, _ := strconv.Atoi(l.Sample[0].Cell(index))
	for i, row := range l.Sample {
		if text := row.Cell(index); text != strconv.Itoa(first+i) && (i < 2 || values.Digits(text)) {
			return false
		}
	}
	return first <= 1
}

// chooseSize keeps one column of sizes: the one that the user gave, or else weights, values or shares, in that order.
func (l *Layout) chooseSize(file string) error {
	sizes := []Role{RoleWeight, RoleValue, RoleShares}
	if !l.Has(sizes...) && !slices.ContainsFunc(sizes, func(r Role) bool { return l.fixed[r] }) {
		numbers := slices.DeleteFunc(l.unassigned(values.IsNumber), l.countsRows)
		if len(numbers) == 1 && len(l.Headers) == 0 {
			l.take(RoleWeight, numbers[0])
		} else if len(numbers) > 0 {
			weights := columnFlag(RoleWeight, numbers[0])
			return market.Complaint(file, 0, "%q has numbers; if they are the positions' sizes, add %s (or value= or shares=), and for equal weights --columns weight=",
				l.Title(numbers[0]), weights).Settled(weights, "--columns weight=")
		}
	}
	chosen := slices.IndexFunc(sizes, func(r Role) bool { return l.Column(r).Given })
	if chosen < 0 && !l.fixed[RoleWeight] {
		chosen = slices.IndexFunc(sizes, func(r Role) bool { return l.Has(r) })
	}
	for i, role := range sizes {
		if i != chosen {
			delete(l.columns, slot{role, 0})
		}
	}
	if chosen < 0 {
		return nil
	}
	size := l.Column(sizes[chosen])
	for _, i := range l.Unused() { // as a benchmark's weights, or last month's
		if rival, ok := l.hinted(i, sizes[chosen:chosen+1]); !size.Given && (i == size.rival || ok && rival.priority == size.priority && !qualifies(rival.Text, size.Text)) {
			return market.Complaint(file, 0, "%q and %q could both be the %s; choose with %s", size.Text, l.Title(i), size.Role, columnFlag(size.Role, size.Index)).
				Settled(columnFlag(size.Role, size.Index), columnFlag(size.Role, i))
		}
	}
	return nil
}
