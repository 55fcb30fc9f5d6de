package defaults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// Event is an issuer's first default.
type Event struct {
	Issuer string // as the list writes it
	Date   market.Date
	// Companies has the ids of the companies on file that are this issuer: several where it has several classes of shares.
	Companies []string
}

// Events returns the first default of each issuer on the loaded lists, the oldest first.
func Events(in *job.Input) (events []Event) {
	rows := in.Records[market.KindDefaults]
	if rows == nil {
		return nil
	}
	directory, codes := newDirectory(in.Companies), rows.Column(market.ColumnStock)
	for row := range rows.Len() {
		event := Event{Issuer: rows.Holders[rows.Holder[row]].Name, Date: rows.DateOf(row)}
		if event.Companies = directory.find(event.Issuer); len(event.Companies) == 0 && codes != nil && !codes.Missing(row) {
			event.Companies = directory.find(codes.Texts[row])
		}
		events = append(events, event)
	}
	slices.SortFunc(events, func(a, b Event) int { return cmp.Or(int(a.Date-b.Date), strings.Compare(a.Issuer, b.Issuer)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(events, func(event Event) bool {
		key := cmp.Or(strings.Join(event.Companies, " "), market.FirmKey(event.Issuer))
		again := seen[key]
		seen[key] = true
		return again
	})
}

// ByCompany returns the day of each company's first default.
func ByCompany(events []Event) map[string]market.Date {
	dates := map[string]market.Date{}
	for _, event := range slices.Backward(events) {
		for _, id := range event.Companies {
			dates[id] = event.Date
		}
	}
	return dates
}

// directory finds companies by what a list may call them.
type directory struct {
	companies           market.Companies
	resolver            market.Resolver
	full, former, short map[string][]string
}

func newDirectory(companies market.Companies) *directory {
	d := &directory{companies, companies.Resolver(), map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for _, company := range companies {
		id := d.resolver.Resolve(company.ID)
		add := func(index map[string][]string, name string) {
			if key := market.FirmKey(name); key != "" && !slices.Contains(index[key], id) {
				index[key] = append(index[key], id)
			}
		}
		add(d.full, company.FullName)
		add(d.short, company.Name)
		for _, name := range company.Former() {
			add(d.former, name)
		}
	}
	return d
}

// find prefers a present full name to a former one, which another company may have taken since. A short name must be unique.
func (d *directory) find(text string) []string {
	key := market.FirmKey(text)
	for _, index := range []map[string][]string{d.full, d.former} {
		if ids := index[key]; len(ids) > 0 {
			return ids
		}
	}
	if code, isCode := market.StockCode(text); isCode {
		for _, id := range []string{code, market.WithZeros(code, len("000001"))} {
			if _, found := d.companies.Find(id); found {
				return []string{d.resolver.Resolve(id)}
			}
		}
	}
	if ids := d.short[key]; len(ids) == 1 {
		return ids
	}
	return nil
}
