package workspace

import (
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
)

// findPages returns up to limit pages that a text may mean, of some kinds or of all, and whether the first is the one plain meaning.
func findPages(ctx context.Context, db *graphdb.DB, text string, limit int, kinds ...page.Kind) (refs []page.Ref, plain bool, err error) {
	var subjects []market.SubjectKind
	for _, kind := range kinds {
		subjects = append(subjects, market.SubjectKind(slices.Index(page.SubjectKinds, kind)))
	}
	found, err := db.Find(ctx, []string{text}, max(limit, 2), subjects...) // the second tells whether the first is plain
	if err != nil {
		return nil, false, err
	}
	for _, match := range found[0].Best() {
		refs = append(refs, page.RefTo(match.Subject))
	}
	return refs[:min(limit, len(refs))], found[0].Plain(), nil
}
