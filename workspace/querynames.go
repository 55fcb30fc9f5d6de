package workspace

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

// nodeKind says what a saved query's parameter names: "company", "holder", or nothing.
func nodeKind(query cypher.Saved, parameter string) string {
	if strings.HasPrefix(query.Name, "find-") {
		return ""
	}
	return map[string]string{"company": "company", "other": "company", "holder": "holder"}[parameter]
}

// candidate is a company or shareholder that a text matches.
type candidate struct{ id, name string }

func (c candidate) describe(kind string) string {
	if kind == "holder" || c.id == c.name || c.id == market.HolderID(c.name) {
		return c.name
	}
	return c.id + " " + c.name
}

// findNodes returns what the saved query find-company or find-holder does for a text, the best match first.
func findNodes(ctx context.Context, db *graphdb.DB, kind, text string, limit int) ([]candidate, error) {
	finder, _ := cypher.FindSaved("find-" + kind)
	answer, err := db.Query(ctx, finder.Statement, map[string]any{kind: text, "limit": limit}, false)
	if err != nil {
		return nil, err
	}
	found := make([]candidate, len(answer.Rows))
	for i, row := range answer.Rows {
		found[i].id, _ = row[0].(string)
		found[i].name, _ = row[1].(string)
	}
	return found, nil
}

// findCompanies returns what [market.Companies.Lookup] does, so that a query takes the same company as other
// commands. Several matches come in the order of find-company, which puts the most widely held first.
func findCompanies(ctx context.Context, db *graphdb.DB, text string) ([]candidate, error) {
	ranked, err := findNodes(ctx, db, "company", text, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	if len(ranked) > 0 && ranked[0].id == text { // the commonest case needs no list of all companies
		return ranked[:1], nil
	}
	stored, err := db.Pull(ctx, market.Selection{})
	if err != nil {
		return nil, err
	}
	lead := make(map[string]int, len(ranked)) // 0 for a match that find-company misses, so it comes last
	for i, company := range ranked {
		lead[company.id] = len(ranked) - i
	}
	var found []candidate
	for _, company := range stored.Companies.Lookup(text) {
		found = append(found, candidate{company.ID, company.DisplayName()})
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return lead[b.id] - lead[a.id] })
	return found, nil
}

// chooseNodes replaces each name among the parameters by an id. A saved query can match a name by itself,
// as it must in Browser, but it cannot say that nothing matches, or that others do too.
func chooseNodes(ctx context.Context, db *graphdb.DB, query cypher.Saved, parameters map[string]any) (notes []string, err error) {
	const shown = 5
	var taken string // by the parameter before, since a query on two companies needs different ones
	for _, p := range query.Parameters {
		kind := nodeKind(query, p.Name)
		if kind == "" {
			continue
		}
		text := parameters[p.Name].(string)
		var found []candidate
		if kind == "company" && text != "" {
			found, err = findCompanies(ctx, db, text)
		} else {
			found, err = findNodes(ctx, db, kind, text, shown+2)
		}
		if err != nil {
			return nil, err
		}
		named := func(c candidate) bool { return strings.EqualFold(c.id, text) || strings.EqualFold(c.name, text) }
		if len(found) > 0 && found[0].id == taken && (len(found) == 1 || named(found[0])) {
			return nil, market.BadInput("both names stand for %s; give two different companies", found[0].describe(kind))
		}
		found = slices.DeleteFunc(found, func(c candidate) bool { return c.id == taken })
		switch {
		case len(found) == 0 && text == "":
			return nil, market.BadInput("the database has no %s; 'stakegraph status' shows what is loaded", kind)
		case len(found) == 0:
			return nil, market.BadInput("no %s has the id %q or a name that contains it", kind, text)
		case text == "":
			notes = append(notes, fmt.Sprintf("taking %s as an example; choose with --param %s=NAME", found[0].describe(kind), p.Name))
		case len(found) > 1 && (!named(found[0]) || named(found[1])):
			var others []string
			for _, other := range found[1:min(len(found), shown+1)] {
				others = append(others, other.describe(kind))
			}
			notes = append(notes, fmt.Sprintf("taking %q for %s; it also matches %s ('query find-%s' lists all)",
				text, found[0].describe(kind), strings.Join(others, ", "), kind))
		}
		parameters[p.Name], taken = found[0].id, found[0].id
	}
	return notes, nil
}

// Names returns the names of the companies or shareholders that contain a text, for a saved query's
// parameter that takes one. It is for completion, so it never starts a server, and returns none instead.
func (w *Workspace) Names(ctx context.Context, query cypher.Saved, parameter, text string) (names []string, err error) {
	kind := nodeKind(query, parameter)
	if kind == "" || text == "" || w.usesOwnServer() && !w.ownServerRuns() {
		return nil, nil
	}
	err = w.withDBAsItIs(ctx, func(db *graphdb.DB) error {
		found, err := findNodes(ctx, db, kind, text, 200)
		for _, node := range found {
			names = append(names, node.name)
		}
		return err
	})
	return names, err
}
