package config

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cast"
	"github.com/spf13/viper"

	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// Read says how to read input files where that cannot be told from the files. Each setting has a flag of
// the same name, which wins over it.
type Read struct {
	Kind        market.Kind       `key:"kind" doc:"What the files hold, where the header does not say: holdings, prices, companies, issuers, correlations, aliases, controllers, groups or defaults."`
	Columns     map[string]string `key:"columns" doc:"The column, by name or position, for each role whose header is unknown, such as holder: Investor."`
	Header      string            `key:"header" doc:"The header's line number, or none."`
	AsOf        market.Date       `key:"as_of" doc:"The date of holdings and statements that have none."`
	Stock       string            `key:"stock" doc:"The stock that a file with no stock column is about, instead of the one in its name."`
	Holder      string            `key:"holder" doc:"The holder whose stocks a file with no holder column lists, instead of the one in its title or name."`
	DatedBy     string            `key:"dated_by" doc:"What a date of holdings belongs to: a company's list, a holder's list, or each row's last change: company, holder or row."`
	TimeZone    string            `key:"time_zone" doc:"The market's time zone, such as Asia/Tokyo, for dates that are written with a time in UTC."`
	Encoding    string            `key:"encoding" doc:"The encoding of text files, such as gbk; detected where empty."`
	Sheet       string            `key:"sheet" doc:"The sheet of a workbook, by name or position; every visible one where empty."`
	DateOrder   string            `key:"date_order" doc:"How to read 03/04/2020 where no other row settles it: dmy, mdy or ymd."`
	Decimal     string            `key:"decimal" doc:"The decimal mark, where no number settles it: point or comma."`
	PercentUnit string            `key:"percent_unit" doc:"What a stake without a percent sign is: percent (0 to 100) or fraction (0 to 1)."`
	Exclude     []string          `key:"exclude" doc:"Columns of issuers tables to leave out."`
	Files       []ReadFiles       `key:"files" doc:"Settings for some files alone. Each entry has 'for', which is a name, a folder or a glob, and any of the settings above."`
}

// ReadFiles says how to read some of the files.
type ReadFiles struct {
	For  string `key:"for"`
	Read `key:",squash"`

	typed bool // on the command line, so it has to match a file
}

// MarshalJSON writes the entry as a settings file has it.
func (f ReadFiles) MarshalJSON() ([]byte, error) {
	given := map[string]any{"for": f.For}
	for key, value := range Describe(f.Read) {
		if text := fmt.Sprint(value); text != "" && text != "[]" && text != "map[]" {
			given[strings.TrimPrefix(key, "read.")] = value
		}
	}
	return json.Marshal(given)
}

// AddFiles adds an entry to Files, from its settings as they are typed.
func (r *Read) AddFiles(typed map[string]string) error {
	v, files := viper.New(), ReadFiles{typed: true}
	for key, value := range typed {
		v.Set(key, value)
	}
	if err := decodeInto(v, &files); err != nil {
		return err
	}
	r.Files = append(r.Files, files)
	return r.validate()
}

// Options returns the settings as the loader takes them.
func (r Read) Options() loader.Options {
	options := loader.Options{
		Kind: r.Kind, Columns: r.Columns, Header: r.Header, AsOf: r.AsOf, Stock: r.Stock, Encoding: r.Encoding, Sheet: r.Sheet,
		DateOrder: r.DateOrder, Decimal: r.Decimal, PercentUnit: r.PercentUnit, Exclude: r.Exclude, Holder: r.Holder, DatedBy: r.DatedBy, TimeZone: r.TimeZone,
	}
	for _, some := range r.Files {
		options.Files = append(options.Files, loader.FileOptions{For: some.For, Required: some.typed, Options: some.Options()})
	}
	return options
}

func (r Read) validate() error {
	options := r.Options()
	return options.Validate()
}

// checkStockCodes refuses a code that YAML has read as a number and may have changed: 000123 is 83 there, in octal.
func checkStockCodes(v *viper.Viper) error {
	codes := []any{v.Get("read.stock")}
	for _, entry := range cast.ToSlice(v.Get("read.files")) {
		codes = append(codes, cast.ToStringMap(entry)["stock"])
	}
	for _, code := range codes {
		if _, text := code.(string); !text && code != nil && len(fmt.Sprint(code)) < len("600000") {
			return fmt.Errorf("a stock's code was read as the number %v; put it in quotes", code)
		}
	}
	return nil
}
