package market

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// Resolver maps a CUSIP, an old code, or the id of a company known only by name, to the code that it stands for.
type Resolver map[string]string

// Resolve returns the id that a stock has in snapshots and results.
func (r Resolver) Resolve(id string) string { return cmp.Or(r[id], id) }

// Resolver needs every stock that the data names, as a load leaves them. A full name that several share, as the classes of
// one company's shares do, stands for the smallest code. A short or former name that several share stands for none.
func (c Companies) Resolver() Resolver {
	resolver, byOtherName := Resolver{}, map[string]string{}
	codeless := map[string]bool{} // only these can stand for another, and most markets have none
	for _, company := range c {
		if !codeShaped(company.ID) {
			codeless[company.ID] = true
		}
	}
	for _, company := range slices.Backward(c) {
		if len(codeless) == 0 && company.CUSIP == "" {
			continue
		}
		full, short := HolderID(company.FullName), HolderID(company.Name)
		if company.ID == full || company.ID == short {
			continue
		}
		if company.CUSIP != "" {
			resolver[company.CUSIP] = company.ID
		}
		if codeless[full] {
			resolver[full] = company.ID
		}
		others := []string{short}
		for _, former := range company.Former() {
			others = append(others, HolderID(former))
		}
		for _, name := range others {
			if id, taken := byOtherName[name]; taken && id != company.ID {
				byOtherName[name] = ""
			} else if codeless[name] {
				byOtherName[name] = company.ID
			}
		}
	}
	for name, id := range byOtherName {
		if resolver[name] == "" && id != "" {
			resolver[name] = id
		}
	}
	for id, code := range resolver {
		resolver[id] = cmp.Or(c.Get(code).Successor, code)
	}
	for _, company := range c {
		if company.Successor != "" {
			resolver[company.ID] = company.Successor
		}
	}
	delete(resolver, "")
	return resolver
}

// WithSuccessors applies the aliases whose two sides are codes of these companies: the first has become the second,
// which keeps the first one's names as former ones.
func (c Companies) WithSuccessors(aliases []Alias) Companies {
	codeOf := func(h Holder) (Holder, bool) {
		code, isCode := StockCode(h.Name)
		if _, listed := c.Find(code); !listed {
			code = WithZeros(code, 6) // a spreadsheet drops them
		}
		_, listed := c.Find(code)
		return Holder{ID: code}, isCode && listed && !strings.HasPrefix(h.ID, IDPrefix)
	}
	var recodings []Alias
	for _, alias := range aliases {
		old, oldListed := codeOf(alias.Alias)
		if current, listed := codeOf(alias.Holder); listed && oldListed {
			recodings = append(recodings, Alias{Alias: old, Holder: current})
		}
	}
	for old, current := range aliasTargets(recodings) {
		if i, _ := c.Find(old); current.ID != old {
			c[i].Successor = current.ID
		}
	}
	for _, old := range c {
		if i, found := c.Find(old.Successor); found && old.Successor != "" {
			names := c[i].Former()
			for _, name := range append(old.Former(), cmp.Or(old.FullName, old.Name)) {
				if name != "" && name != c[i].FullName && name != c[i].Name && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
			c[i].FormerNames = strings.Join(names, "\n")
		}
	}
	return c
}

// Issuers returns the statements up to a date under resolved ids. Where a company has one
// under its code and one under its name at the same date, the former is kept.
func (r Resolver) Issuers(all Issuers, upTo Date) Issuers {
	all.Stocks = slices.Clone(all.Stocks)
	var direct, renamed []int32
	for row, id := range all.Stocks {
		switch {
		case all.Dates[row] > upTo:
		case r[id] == "":
			direct = append(direct, int32(row))
		default:
			all.Stocks[row] = r[id]
			renamed = append(renamed, int32(row))
		}
	}
	if len(direct) == len(all.Stocks) {
		return all
	}
	byKey := func(a, b int32) int { return all.Compare(int(a), &all, int(b)) }
	rows := slices.Concat(direct, renamed)
	slices.SortStableFunc(rows, byKey)
	return all.Pick(slices.CompactFunc(rows, func(a, b int32) bool { return byKey(a, b) == 0 }))
}

// Prices returns the panel under resolved ids. A series whose code has one of its own keeps its id.
func (r Resolver) Prices(p Prices) Prices {
	ids, taken := slices.Clone(p.Stocks), map[string]bool{}
	for i, id := range ids {
		if code := r[id]; code != "" && !taken[code] {
			if _, priced := slices.BinarySearch(p.Stocks, code); !priced {
				ids[i], taken[code] = code, true
			}
		}
	}
	p.Stocks = ids
	return p.Pick(lists.SortedOrder(ids))
}

// aliasTargets follows chains of aliases to their ends. Spellings in a loop share its smallest id.
func aliasTargets(aliases []Alias) map[string]Holder {
	next := make(map[string]Holder, len(aliases))
	for _, alias := range aliases {
		next[alias.Alias.ID] = alias.Holder
	}
	targets := make(map[string]Holder, len(aliases))
	for _, alias := range aliases {
		path, step := []Holder{alias.Alias}, map[string]int{alias.Alias.ID: 0}
		end := alias.Holder
		for {
			if known, ok := targets[end.ID]; ok {
				end = known
				break
			}
			if start, looped := step[end.ID]; looped {
				end = slices.MinFunc(path[start:], func(a, b Holder) int { return strings.Compare(a.ID, b.ID) })
				break
			}
			onward, ok := next[end.ID]
			if !ok {
				break
			}
			step[end.ID] = len(path)
			path, end = append(path, end), onward
		}
		for _, holder := range path {
			targets[holder.ID] = end
		}
	}
	return targets
}
