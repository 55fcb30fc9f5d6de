package ledger

import (
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

var sameCompany = market.Cause{Merged: true, Text: "describes the same company as another row"}

// mergeCompanies gives each company each field's newest value. A source that replaces drops only the
// fields that it has a column for, since names and sectors often come in files of their own.
func (m *merger) mergeCompanies(pages []page) {
	k := newKeyedRows(pages)
	var companies market.Companies
	for _, group := range k.groups() {
		m.account(group, group, sameCompany)
		k.use(group)
		c := market.Company{ID: k.describe(group[0].key), Declared: true}
		c.Name, c.FullName = m.companyField(k, group, market.ColumnName), m.companyField(k, group, market.ColumnFullName)
		c.Sector, c.CUSIP = m.companyField(k, group, market.ColumnSector), m.companyField(k, group, market.ColumnCUSIP)
		companies = append(companies, c)
	}
	if len(pages) > 0 && pages[0].source.Migration != nil { // see [addUnused]
		k.stocks.keepAll(0)
		k.holders.keepAll(0)
	}
	m.stocks, _ = k.stocks.finish()
	m.holders, _ = k.holders.finish()
	m.data.Companies = companies
}

func (m *merger) companyField(k *keyedRows, group []keyedRow, name string) string {
	text := func(r keyedRow) string {
		if column := k.pages[r.page].Column(name); column != nil {
			return column.Texts[r.row]
		}
		return ""
	}
	if len(group) == 1 {
		return text(group[0])
	}
	group = unreplaced(group, func(r keyedRow) bool { return k.pages[r.page].Column(name) != nil })
	dateOf := func(r keyedRow) market.Date { return k.pages[r.page].DateOf(r.row) }
	var newest market.Date
	for _, r := range group {
		if text(r) != "" {
			newest = max(newest, dateOf(r))
		}
	}
	// A row with no date may be of any, so it has to agree with the newest, unless its own file has that.
	outdated := func(r keyedRow) bool {
		return dateOf(r) < newest && (dateOf(r) != market.Undated ||
			slices.ContainsFunc(group, func(other keyedRow) bool { return other.source == r.source && dateOf(other) == newest }))
	}
	value, _ := field[string]{
		value: func(r keyedRow) (string, bool) { return text(r), text(r) != "" && !outdated(r) },
		agree: func(a, b string) (string, bool) { return min(a, b), market.HolderID(a) == market.HolderID(b) },
		describe: func(key rowIdentity, later, earlier string) string {
			return fmt.Sprintf("the %s of %s is %q here and %q", name, k.describe(key), later, earlier)
		},
	}.choose(m, group)
	return value
}
