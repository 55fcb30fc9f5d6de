package workspace

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/profile"
)

// Show returns the page of a company, a holder or a group, given by a code, a name or a part of one. Kinds, if any, narrow
// the search. Where the name may mean several, the error lists them. It computes nothing, and reads only around its subject.
func (w *Workspace) Show(ctx context.Context, name string, kinds ...page.Kind) (shown page.Page, err error) {
	if !w.hasDatabase() {
		return shown, w.nothingLoaded()
	}
	var found []page.Ref
	err = w.reading(ctx, func(db *graphdb.DB) error {
		var plain bool
		if found, plain, err = findPages(ctx, db, name, mostChoices+1, kinds...); err != nil {
			return err
		}
		if !plain {
			return w.unclearName(ctx, db, name, found)
		}
		m, err := w.market(ctx, db)
		if err == nil {
			shown, err = m.Page(found[0])
		}
		return err
	})
	if err == nil && len(found) > 1 {
		w.log.Info().Msg(prose.Printable(fmt.Sprintf("taking %q for the %s %s; it also matches the %s %s ('--as %s' shows that)",
			name, shown.Kind, shown.Label(), found[1].Kind, found[1].Label(), found[1].Kind)))
	}
	return shown, err
}

const mostChoices = 20

func (w *Workspace) unclearName(ctx context.Context, db *graphdb.DB, name string, found []page.Ref) error {
	if len(found) == 0 {
		if inventory, err := db.Inventory(ctx); err != nil || len(inventory.Parts) == 0 {
			return cmp.Or(err, w.nothingLoaded())
		}
		return market.BadInput("no code or name on file is %q, or has it as a part", name)
	}
	var choices strings.Builder
	for _, ref := range found[:min(len(found), mostChoices)] {
		fmt.Fprintf(&choices, "\n  %-7s  %s", ref.Kind, ref.Label())
		if ref.Kind == page.Holder && ref.ID != market.HolderID(ref.Name) { // only its id tells it from a namesake
			fmt.Fprintf(&choices, "  (%s)", ref.ID)
		}
	}
	if len(found) > mostChoices {
		choices.WriteString("\n  and more")
	}
	return market.BadInput("%q may mean several; give a code or a whole name:%s", name, &choices)
}

// market returns what pages are made from, to be read from the database as far as they need it.
func (w *Workspace) market(ctx context.Context, db *graphdb.DB) (*profile.Market, error) {
	current, err := db.CurrentResults(ctx)
	if err != nil {
		return nil, err
	}
	jobs, err := w.newRunner(enrich.ReadOnly(db)).States(ctx, market.Undated, current)
	if err != nil {
		return nil, err
	}
	sources, err := db.Sources(ctx)
	return profile.New(db.Graph(ctx), jobs, sources), err
}
