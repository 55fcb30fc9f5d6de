package loader

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

type companyRow struct {
	place
	stock  int32
	date   market.Date
	fields [4]string // the values of companyRoles
}

var companyRoles = [4]role{roleName, roleFullName, roleSector, roleCUSIP}

func (in *input) readCompanies(ctx context.Context) error {
	type part struct {
		rows   []companyRow
		stocks stockList
	}
	stock, date := in.column(roleStock), in.column(roleDate).index
	var columns [4]int
	for i, r := range companyRoles {
		columns[i] = in.column(r).index
	}
	parts, err := scan(ctx, in, func(rows int) *part {
		p := &part{rows: make([]companyRow, 0, rows)}
		p.stocks.reserve(rows)
		return p
	}, func(c *cursor, p *part) {
		at, ok := c.stockOf(&p.stocks, stock.index)
		if !ok {
			return
		}
		row := companyRow{place: place{in.file, int32(c.row.Line)}, stock: at, date: c.date(c.row.Cell(date), date)}
		for i, index := range columns {
			row.fields[i] = c.text(index)
		}
		if own := p.stocks.names[at]; own != "" {
			row.fields[0], row.fields[1] = cmp.Or(row.fields[0], own), own
		}
		if cusip := &row.fields[3]; *cusip != "" {
			*cusip = withZeros(market.StockID(*cusip), 9)
		}
		p.stocks.used[at], p.rows = true, append(p.rows, row)
	})
	if err != nil {
		return err
	}
	in.file.numberStocks(listsOf(parts, func(p *part) *stockList { return &p.stocks }), stock.trait)
	dates := map[market.Date]bool{}
	in.file.companies = make([]companyRow, 0, in.file.Rows)
	for _, p := range parts {
		for _, row := range p.rows {
			row.stock, dates[row.date] = p.stocks.position[row.stock], true
			in.file.companies = append(in.file.companies, row)
		}
	}
	in.file.setDates(dates)
	return nil
}

// mergeCompanies joins the rows of companies tables, and names the other companies as other tables do.
func mergeCompanies(files []*file) (market.Companies, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return len(f.companies)+len(f.mentions) == 0 })
	ids, positions := mergeStocks(files)
	rows, mentions := make([][]companyRow, len(ids)), make([][]mention, len(ids))
	for i, f := range files {
		for at, row := range f.companies {
			addTo(&rows[positions[i][row.stock]], f.companies, at)
		}
		for at, m := range f.mentions {
			addTo(&mentions[positions[i][m.stock]], f.mentions, at)
		}
	}
	companies := slices.Grow(market.Companies(nil), len(ids))
	for i, id := range ids {
		if len(rows[i])+len(mentions[i]) == 0 {
			continue
		}
		company, err := declare(id, rows[i])
		if err != nil {
			return nil, err
		}
		name, nameDate := commonestName(mentions[i], func(m mention) string { return m.name })
		fullName, fullNameDate := commonestName(mentions[i], func(m mention) string { return m.fullName })
		company.Name, company.FullName = cmp.Or(company.Name, name), cmp.Or(company.FullName, fullName)
		if !company.Declared {
			company.NameDate = max(nameDate, fullNameDate)
		}
		if company.Declared || company.Name+company.FullName != "" {
			companies = append(companies, company)
		}
	}
	return companies, nil
}

// addTo adds an item to a group. Most groups have one, which stays where it is.
func addTo[T any](group *[]T, items []T, at int) {
	if *group == nil {
		*group = items[at : at+1 : at+1]
	} else {
		*group = append(*group, items[at])
	}
}

// declare gives a company each field's newest value. Rows of one date must not disagree.
func declare(id string, rows []companyRow) (market.Company, error) {
	slices.SortStableFunc(rows, func(a, b companyRow) int { return cmp.Compare(b.date, a.date) })
	var fields [4]string
	var from [4]*companyRow
	for i := range rows {
		row := &rows[i]
		if i > 0 {
			row.count(merged("describes the same company as another row"))
		}
		for f, value := range row.fields {
			switch {
			case fields[f] == "":
				fields[f], from[f] = value, row
			case value == "" || row.date != from[f].date:
			case market.HolderID(value) == market.HolderID(fields[f]):
				fields[f] = min(fields[f], value)
			default:
				return market.Company{}, row.conflict(from[f].place, "the %s of %s is %q here and %q in %s; keep one", companyRoles[f], id, value, fields[f])
			}
		}
	}
	return market.Company{ID: id, Name: fields[0], FullName: fields[1], Sector: fields[2], CUSIP: fields[3], Declared: len(rows) > 0}, nil
}

// commonestName returns the commonest name at the newest date that has one, ties broken alphabetically.
func commonestName(mentions []mention, nameOf func(mention) string) (best string, newest market.Date) {
	slices.SortFunc(mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(b.date, a.date), strings.Compare(nameOf(a), nameOf(b)))
	})
	var most, rows int32
	for i, m := range mentions {
		if best != "" && m.date < newest {
			break
		}
		if i > 0 && nameOf(m) != nameOf(mentions[i-1]) {
			rows = 0
		}
		if rows += m.rows; rows > most && nameOf(m) != "" {
			best, newest, most = nameOf(m), m.date, rows
		}
	}
	return best, newest
}
