package ledger

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// columnAdjusted is in migrated rows only, since a file says it of all its rows at once.
const columnAdjusted = "adjusted"

// migration marks a source that stands for all that a graph of schema 1 had of one kind. That graph
// kept merged rows, and not where they came from. So such rows give way to the files when those are
// loaded again, and never add to them.
type migration struct {
	Files   []string    `json:"files"`             // the last ones that had been loaded, of any kind
	Current market.Date `json:"current,omitempty"` // the date of its snapshot
}

func migratedID(kind market.Kind) string { return "schema1-" + string(kind) }

// cameFrom reports whether a source has the name of a file that the migrated rows came from. The folder does
// not matter, since backups move between machines. Its bytes may be others, so a name alone excuses no contradiction.
func (m *migration) cameFrom(source *record) bool {
	name := filepath.Base(source.Path)
	return m != nil && slices.ContainsFunc(m.Files, func(file string) bool { return file[strings.LastIndexAny(file, `/\`)+1:] == name })
}

// mendsMigrated reports whether the rows of an original file may differ from a migrated holding because
// schema 1 merged them wrongly: it lost share classes, took the older announcement, or joined two names or codes.
func mendsMigrated(claims []claim, migrated *claim) bool {
	return slices.ContainsFunc(claims, func(c claim) bool {
		return migrated.source.Migration.cameFrom(c.source) &&
			(len(claims) > 1 || c.class.key != "" || c.announced != market.Undated || c.portfolio || c.source.Shorter || market.WithoutMarks(c.asName.ID) != c.asName.ID)
	})
}

// hint ends the refusal of a file that differs from migrated rows.
func (m *migration) hint(kind market.Kind) string {
	if m == nil || kind != market.KindHoldings {
		return ""
	}
	return "; if it adds a share class, load it together with the files that have the others"
}

// wasCurrent reports whether the graph had accepted the holdings of a date, however few.
func (m *migration) wasCurrent(date market.Date) bool { return m != nil && date <= m.Current }

// withMigratedFile explains why a file that an earlier version loaded is no source.
func withMigratedFile(err error, records []*record, name string) error {
	probe := &record{Source: market.Source{Path: name}}
	if slices.ContainsFunc(records, func(r *record) bool { return r.Migration.cameFrom(probe) }) &&
		!slices.ContainsFunc(records, func(r *record) bool { return filepath.Base(r.Path) == filepath.Base(name) }) {
		return market.BadInput("%s was loaded by an earlier version, which did not keep the rows of each file. Load the files that you want to keep again, "+
			"then unload the source that is left, with --force; 'stakegraph query sources' lists it", name)
	}
	return err
}

// Adopt returns the change that gives an empty ledger the data of a graph of schema 1, as one source
// for each kind. Current is the date of that graph's snapshot, and files are those that it remembers.
func (l *Ledger) Adopt(ctx context.Context, data *market.Dataset, current market.Date, files []string, rules Rules) (*Change, error) {
	rules.Mode, rules.AcceptSmall = market.Ask, false
	c := l.newChange(rules)
	stock := func(id string) market.Spelling {
		if company := data.Companies.Get(id); !company.Declared {
			return market.Spelling{ID: id, Name: company.Name, FullName: company.FullName, NameDate: company.NameDate}
		}
		return market.Spelling{ID: id}
	}
	byKind := map[market.Kind]*market.Rows{
		market.KindHoldings: holdingRows(&data.Holdings, stock), market.KindPrices: priceRows(&data.Prices, stock),
		market.KindCompanies: companyRows(data.Companies), market.KindIssuers: issuerRows(&data.Issuers, stock),
		market.KindCorrelations: correlationRows(data.Correlations, stock), market.KindAliases: aliasRows(data.Aliases),
	}
	addUnused(byKind, data, stock)
	for _, kind := range market.Kinds() {
		rows := byKind[kind]
		if rows == nil || len(rows.Stocks)+len(rows.Holders) == 0 {
			continue
		}
		rows.Line = make([]int32, max(len(rows.Stock), len(rows.Holder)))
		name := "the " + string(kind) + " that an earlier version stored"
		source := market.Source{ID: migratedID(kind), File: name, Path: name, Kind: kind, Rows: rows.Len(), Read: `{"schema":1}`}
		if len(rows.Date) > 0 {
			source.First, source.Last = slices.Min(rows.Date), slices.Max(rows.Date)
		}
		a := c.arrive(&market.Input{Source: source, Name: name, Rows: rows}, nil, 1, false)
		a.source.Migration, c.arrivals = &migration{files, current}, append(c.arrivals, a)
	}
	return c, c.apply(ctx)
}

func holdingRows(h *market.Holdings, stock func(string) market.Spelling) *market.Rows {
	rows := &market.Rows{Columns: []market.Column{
		market.FloatColumn(market.ColumnShares, nil), market.FloatColumn(market.ColumnPercent, nil),
		market.FloatColumn(market.ColumnValue, nil), market.BoolColumn(market.ColumnPortfolio, nil),
	}}
	for _, row := range h.Rows {
		rows.Stock, rows.Holder, rows.Date = append(rows.Stock, row.Stock), append(rows.Holder, row.Holder), append(rows.Date, row.Date)
		for i, value := range []any{row.Shares, row.Percent, row.Value, row.Portfolio} {
			rows.Columns[i].Append(value)
		}
	}
	for _, id := range market.KeepUsed(h.Stocks, rows.Stock) {
		rows.Stocks = append(rows.Stocks, stock(id))
	}
	for _, holder := range market.KeepUsed(h.Holders, rows.Holder) {
		rows.Holders = append(rows.Holders, spellingOf(holder))
	}
	return rows
}

func spellingOf(holder market.Holder) market.Spelling {
	return market.Spelling{ID: holder.ID, Name: holder.Name, NameDate: holder.NameDate, NameRows: holder.NameRows}
}

// addUnused keeps the stocks and the holders that no row refers to, as spellings of the companies'
// source. Schema 1 left a node in the graph when its last row was dropped, and its digests count such nodes.
func addUnused(byKind map[market.Kind]*market.Rows, data *market.Dataset, stock func(string) market.Spelling) {
	stocks, holders := map[string]bool{}, map[market.Spelling]bool{}
	for _, rows := range byKind {
		for _, s := range rows.Stocks {
			stocks[s.ID] = true
		}
		for _, s := range rows.Holders {
			holders[s] = true
		}
	}
	rows := byKind[market.KindCompanies]
	for _, company := range data.Companies {
		if !stocks[company.ID] {
			rows.Stocks = append(rows.Stocks, stock(company.ID))
		}
	}
	for _, holder := range data.Holdings.Holders {
		if !holders[spellingOf(holder)] {
			rows.Holders = append(rows.Holders, spellingOf(holder))
		}
	}
}

func priceRows(p *market.Prices, stock func(string) market.Spelling) *market.Rows {
	rows, closes, adjusted := &market.Rows{}, []float64{}, []bool{}
	for i, id := range p.Stocks {
		rows.Stocks = append(rows.Stocks, stock(id))
		for day, price := range p.Closes[i] {
			if !math.IsNaN(price) {
				rows.Stock, rows.Date, closes, adjusted = append(rows.Stock, int32(i)), append(rows.Date, p.Days[day]), append(closes, price), append(adjusted, p.Adjusted[i])
			}
		}
	}
	rows.Columns = []market.Column{market.FloatColumn(market.ColumnClose, closes), market.BoolColumn(columnAdjusted, adjusted)}
	return rows
}

// addStock gives a row a spelling of its own, which the merge will join with the others of the id.
func addStock(rows *market.Rows, list *[]int32, stock market.Spelling) {
	*list, rows.Stocks = append(*list, int32(len(rows.Stocks))), append(rows.Stocks, stock)
}

func companyRows(companies market.Companies) *market.Rows {
	rows := &market.Rows{}
	for _, name := range []string{market.ColumnName, market.ColumnFullName, market.ColumnSector, market.ColumnCUSIP} {
		rows.Columns = append(rows.Columns, market.TextColumn(name, nil))
	}
	for _, c := range companies {
		if c.Declared {
			addStock(rows, &rows.Stock, market.Spelling{ID: c.ID})
			for i, value := range []string{c.Name, c.FullName, c.Sector, c.CUSIP} {
				rows.Columns[i].Append(value)
			}
		}
	}
	return rows
}

func issuerRows(issuers *market.Issuers, stock func(string) market.Spelling) *market.Rows {
	rows := &market.Rows{Date: issuers.Dates, Columns: issuers.Columns}
	for _, id := range issuers.Stocks {
		addStock(rows, &rows.Stock, stock(id))
	}
	return rows
}

func correlationRows(edges []market.Correlation, stock func(string) market.Spelling) *market.Rows {
	rows := &market.Rows{Columns: []market.Column{market.FloatColumn(market.ColumnCorrelation, nil)}}
	for _, edge := range edges {
		addStock(rows, &rows.Stock, stock(edge.A))
		addStock(rows, &rows.OtherStock, stock(edge.B))
		rows.Columns[0].Append(edge.Value)
	}
	return rows
}

func aliasRows(aliases []market.Alias) *market.Rows {
	rows := &market.Rows{}
	for _, alias := range aliases {
		rows.Holder, rows.OtherHolder = append(rows.Holder, int32(len(rows.Holders))), append(rows.OtherHolder, int32(len(rows.Holders)+1))
		rows.Holders = append(rows.Holders, spellingOf(alias.Alias), spellingOf(alias.Holder))
	}
	return rows
}
