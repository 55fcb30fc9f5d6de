package market

import (
	"fmt"
	"slices"
	"strings"
)

// Lookup returns the companies that a user may mean by a text, from the first of these rules that finds any:
//
//  1. the text is an id, as it is stored;
//  2. it is another way to write a code, such as "brk-b", "000001.SZ", "1" or a CUSIP;
//  3. it is a whole name, short or full, whatever its case, spaces and punctuation;
//  4. it is part of a name.
//
// Call it on all the companies, not on those that have some kind of data, so that a text means the
// same company in every command.
func (c Companies) Lookup(text string) Companies {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	resolver := c.Resolver()
	ids := []string{text, strings.ToUpper(text), StockID(text)}
	if allDigits(text) && len(text) < 6 { // spreadsheets drop the leading zeros of Chinese codes
		ids = append(ids, strings.Repeat("0", 6-len(text))+text)
	}
	for _, id := range ids {
		if i, found := c.Find(resolver.Resolve(id)); found {
			return Companies{c[i]}
		}
	}

	var matches Companies
	for _, id := range c.named(text, resolver) {
		matches = append(matches, c.Get(id))
	}
	return matches
}

// named returns the sorted, resolved ids of the companies whose whole name is the text, or failing
// that of those whose name contains it.
func (c Companies) named(text string, resolver Resolver) []string {
	var whole, partial []string
	key := HolderID(text)
	for _, company := range c {
		for _, name := range []string{company.Name, company.FullName} {
			switch nameKey := HolderID(name); {
			case nameKey == key:
				whole = append(whole, resolver.Resolve(company.ID))
			case strings.Contains(nameKey, key), strings.Contains(name, text): // a key has no punctuation to find
				partial = append(partial, resolver.Resolve(company.ID))
			}
		}
	}
	if whole == nil {
		whole = partial
	}
	slices.Sort(whole)
	return slices.Compact(whole)
}

// OnlyMatch returns the one company that [Companies.Lookup] found for a text, or else an error that lists the choices.
func OnlyMatch(matches Companies, text string) (Company, error) {
	const mostListed = 15
	switch len(matches) {
	case 0:
		return Company{}, BadInput("no company has the code or name %q", text)
	case 1:
		return matches[0], nil
	}
	var lines strings.Builder
	for _, company := range matches[:min(len(matches), mostListed)] {
		fmt.Fprintf(&lines, "\n  %s  %s", company.ID, company.DisplayName())
	}
	return Company{}, BadInput("%d companies match %q; give a code or a whole name:%s", len(matches), text, &lines)
}
