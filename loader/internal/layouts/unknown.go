package layouts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/market"
)

// explainUnknown shows the columns found, and the flag that would complete the nearest kind.
func (r *Recogniser) explainUnknown(t *formats.Table) error {
	at := likelyHeader(t.Head)
	l := newLayout(t.Head, at, r.Columns)
	kind := r.suggestedKind(l, false)
	if kind == nil && l.Has(RoleQuote, RoleClose, RoleAdjusted) {
		kind = r.kindNamed(market.KindPrices)
	} else if kind == nil {
		kind = r.kindNamed(market.KindHoldings)
	}
	const shown, longest = 20, 40
	var found, flags []string
	for i, h := range l.Headings[:min(len(l.Headings), shown)] {
		found = append(found, fmt.Sprintf("%d %q", i+1, prose.Shorten(h.Text, longest)))
	}
	if len(l.Headings) > shown {
		found = append(found, fmt.Sprintf("and %d more", len(l.Headings)-shown))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Columns)) {
		if l.find(r.Columns[name]) >= 0 {
			flags = append(flags, name+"="+r.Columns[name])
		}
	}
	lacking := l.lacks(kind, false)
	for _, r := range lacking {
		flags = append(flags, string(r)+"=COLUMN")
	}
	advice := fmt.Sprintf("To read it as %s, add --columns %s, where COLUMN is a name or a position.", kind.Name, strings.Join(flags, ","))
	if len(lacking) == 0 {
		advice = "If that row is not the header, give the header's line with --header."
	}
	if slices.Equal(lacking, []Role{RoleStock}) {
		advice += " If the file is about one stock, name it after the code or add --stock CODE."
	}
	if r.Kind == "" {
		advice += " If it is another kind of table, say which with --kind."
	}
	if t.Format == formats.Text && t.Encoding != "UTF-8" {
		advice += fmt.Sprintf(" It was read as %s; --encoding changes that.", t.Encoding)
	}
	return UnknownTable{market.Complaint(t.Name, t.Head[at].Line, "the header is not one that stakegraph knows. Its columns are %s. %s", strings.Join(found, ", "), advice)}
}
