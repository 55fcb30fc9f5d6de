package config

import (
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// Read says how to read input files where that cannot be told from the files. Each setting has a flag of
// the same name, which wins over it.
type Read struct {
	Kind        market.Kind       `key:"kind" doc:"What the files hold, where the header does not say: holdings, prices, companies, issuers, correlations or aliases."`
	Columns     map[string]string `key:"columns" doc:"The column, by name or position, for each role whose header is unknown, such as holder: Investor."`
	Header      string            `key:"header" doc:"The header's line number, or none."`
	AsOf        market.Date       `key:"as_of" doc:"The date of holdings and statements that have none."`
	Stock       string            `key:"stock" doc:"The stock that a file with no stock column is about, instead of the one in its name."`
	Encoding    string            `key:"encoding" doc:"The encoding of text files, such as gbk; detected where empty."`
	Sheet       string            `key:"sheet" doc:"The sheet of a workbook, by name or position; every visible one where empty."`
	DateOrder   string            `key:"date_order" doc:"How to read 03/04/2020 where no other row settles it: dmy, mdy or ymd."`
	Decimal     string            `key:"decimal" doc:"The decimal mark, where no number settles it: point or comma."`
	PercentUnit string            `key:"percent_unit" doc:"What a stake without a percent sign is: percent (0 to 100) or fraction (0 to 1)."`
	Exclude     []string          `key:"exclude" doc:"Columns of issuers tables to leave out."`
}

func defaultRead() Read { return Read{} }

// Options returns the settings as the loader takes them.
func (r Read) Options() loader.Options {
	return loader.Options{
		Kind: r.Kind, Columns: r.Columns, Header: r.Header, AsOf: r.AsOf, Stock: r.Stock, Encoding: r.Encoding, Sheet: r.Sheet,
		DateOrder: r.DateOrder, Decimal: r.Decimal, PercentUnit: r.PercentUnit, Exclude: r.Exclude,
	}
}

func (r Read) validate() error {
	options := r.Options()
	return options.Validate()
}
