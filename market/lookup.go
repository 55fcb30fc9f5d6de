package market

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// SubjectKind is what sort of thing a name stands for.
type SubjectKind int

// The kinds of subject, in the order in which equally good matches are listed.
const (
	CompanySubject SubjectKind = iota
	GroupSubject
	HolderSubject
)

// Subject is a company, a group or a shareholder.
type Subject struct {
	Kind     SubjectKind
	ID, Name string
	Size     int // a company's holders, a group's companies, or a shareholder's holdings
}

// Label returns a subject as a list of choices shows it: its name, after its code if it has one.
func (s Subject) Label() string {
	if s.Kind != CompanySubject {
		return s.Name
	}
	return CompanyLabel(s.ID, s.Name)
}

// CompanyLabel is a company's code and name, or its name alone if it is keyed by that.
func CompanyLabel(id, name string) string {
	if id == name || id == HolderID(name) {
		return name
	}
	return id + " " + name
}

// Rule says how a text matches. A smaller one is better. The Cypher in cypher/statements/lookup.cypher numbers them alike.
type Rule int

// The rules.
const (
	ByID   Rule = iota // a code or a holder_id as it is stored, in any case
	ByCode             // another spelling of a code, an old code, or a CUSIP
	ByName             // a whole name: short, full, former or an alias
	ByPart             // a part of such a name
)

// Match is a subject that a text may mean.
type Match struct {
	Subject
	Rule   Rule
	SameID bool // the text is its id, which settles a tie among namesakes
}

// Matches is a list with the best first.
type Matches []Match

// Ranked sorts matches, and keeps each subject's best.
func Ranked(matches []Match) Matches {
	otherID := func(m Match) int {
		if m.SameID {
			return 0
		}
		return 1
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Kind, b.Kind), otherID(a)-otherID(b), b.Size-a.Size, strings.Compare(a.ID, b.ID))
	})
	seen := map[Subject]bool{}
	return slices.DeleteFunc(matches, func(m Match) bool {
		repeated := seen[m.Subject]
		seen[m.Subject] = true
		return repeated
	})
}

// Best returns those that match by the same rule as the first.
func (m Matches) Best() Matches {
	if worse := slices.IndexFunc(m, func(match Match) bool { return match.Rule != m[0].Rule }); worse >= 0 {
		return m[:worse]
	}
	return m
}

// Plain reports whether the first is the one plain meaning: no other of its kind matches as well.
func (m Matches) Plain() bool {
	return len(m) == 1 || len(m) > 1 && (m[1].Rule != m[0].Rule || m[1].Kind != m[0].Kind)
}

// Entry is one node's way to a subject: the subject's own, or that of an alias or an old code.
type Entry struct {
	Subject
	Node   string // the node's id
	Search string // see [SearchText]
}

// Index finds subjects in memory, as the graph does through its indexes.
type Index []Entry

// Find returns every subject that a text matches.
func (index Index) Find(text string) Matches {
	typed := Type(text)
	var matches []Match
	for _, entry := range index {
		if rule, found := typed.rule(entry.Node, entry.Search); found {
			matches = append(matches, Match{entry.Subject, rule, entry.Node == typed.Text})
		}
	}
	return Ranked(matches)
}

// Index returns the entries of all companies. The snapshot, which may be nil, gives their sizes.
func (c Companies) Index(snapshot *Snapshot) Index {
	holders := map[string]int{}
	if snapshot != nil {
		for stock, rows := range snapshot.rowsByStock() {
			holders[snapshot.Stocks[stock].ID] = len(rows)
		}
	}
	resolver, index := c.Resolver(), make(Index, len(c))
	for i, company := range c {
		meant := c.Get(resolver.Resolve(company.ID))
		index[i] = Entry{Subject{CompanySubject, meant.ID, meant.DisplayName(), holders[meant.ID]}, company.ID, company.SearchText()}
	}
	return index
}

// NewIndex returns the entries of all companies, and of a snapshot's holders under their names and aliases.
// A holder that is one of the companies leads to that company. The snapshot may be nil.
func NewIndex(companies Companies, snapshot *Snapshot, aliases []Alias) Index {
	index := companies.Index(snapshot)
	if snapshot == nil {
		return index
	}
	subjects := make([]Subject, len(snapshot.Holders))
	for i, holder := range snapshot.Holders {
		subjects[i] = Subject{Kind: HolderSubject, ID: holder.ID, Name: holder.Name}
	}
	for _, row := range snapshot.Rows {
		subjects[row.Holder].Size++
	}
	for _, pair := range slices.Backward(snapshot.ActsAs) { // of several classes of shares, the smallest code
		holder, _ := findHolder(snapshot.Holders, pair.Holder)
		if company, found := companies.Find(pair.Stock); found {
			subjects[holder] = index[company].Subject
		}
	}
	for i, holder := range snapshot.Holders {
		index = append(index, Entry{subjects[i], holder.ID, SearchText(holder.ID, holder.Name)})
	}
	targets := aliasTargets(aliases)
	for _, alias := range aliases {
		if i, found := findHolder(snapshot.Holders, targets[alias.Alias.ID].ID); found {
			index = append(index, Entry{subjects[i], alias.Alias.ID, SearchText(alias.Alias.ID, alias.Alias.Name)})
		}
	}
	return index
}

// GroupEntry returns the entry of a group of some companies.
func GroupEntry(id, name string, size int) Entry {
	return Entry{Subject{GroupSubject, id, name, size}, id, SearchText(id, name)}
}

// Lookup returns the companies that a text matches by the best [Rule] that finds any. For many texts, use [Companies.Index].
//
// Call it on all the companies, not on those that have some kind of data, so that a text means the
// same company in every command.
func (c Companies) Lookup(text string) Companies {
	if i, found := c.Find(text); found && codeShaped(text) { // the commonest case needs no keys
		return Companies{c.Get(c.Resolver().Resolve(c[i].ID))}
	}
	var companies Companies
	for _, match := range c.Index(nil).Find(text).Best() {
		companies = append(companies, c.Get(match.ID))
	}
	return companies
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
