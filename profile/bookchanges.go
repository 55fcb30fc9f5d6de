package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
)

var (
	controlChangesHeading = &page.Heading{Key: "controlChanges", Title: "Changes of control", Brief: 10, Inline: true, Columns: []page.Field{
		companyField, {Key: "controlChange", Title: "Change"}, weightField,
	}}
	bookChangesHeading = &page.Heading{Key: "changes", Title: "Changes of holders", Brief: 8, Columns: []page.Field{
		companyField, weightField, holderField, changeField, {Key: "changedSince", Title: "Since", Minor: true},
	}}
)

// compared returns the stocks that have two reports, those with the largest change first, and words for when the first was.
func (d *digest) compared() (stocks []position, since string) {
	stocks = d.having("changedSince")
	slices.SortStableFunc(stocks, func(a, b position) int {
		return cmp.Compare(b.Number("largestOwnerChange"), a.Number("largestOwnerChange"))
	})
	for _, p := range stocks {
		if since = cmp.Or(since, "since "+p.Text("changedSince")); since != "since "+p.Text("changedSince") {
			return stocks, "since each stock's report before"
		}
	}
	return stocks, since
}

func (d *digest) controlChanges() page.Section {
	s, ready := d.fromJob(controlChangesHeading, "change", market.KindHoldings)
	compared, since := d.compared()
	known := slices.DeleteFunc(compared, func(p position) bool { return p.Value("controlTier") == nil })
	if !ready || !d.cover(&s, known, "no two reports from which to tell control") {
		return s
	}
	doubt := func(p position) int {
		return slices.Index([]string{"transfer or rename", "renamed"}, p.Text("controlEvent"))
	}
	slices.SortStableFunc(known, func(a, b position) int { return doubt(a) - doubt(b) })
	for _, p := range known {
		if change := p.Value("controlChange"); change != nil {
			s.Rows = append(s.Rows, []any{Ref(p.Node), change, p.weight})
		}
	}
	if len(s.Rows) == 0 {
		lead(&s, "None is seen %s.", since)
	}
	return s
}

// changes lists each stock's largest change of a holder, and then the others.
func (d *digest) changes() page.Section {
	s, ready := d.fromJob(bookChangesHeading, "change", market.KindHoldings)
	if !ready {
		return s
	}
	compared, since := d.compared()
	d.cover(&s, compared, "no two reports to compare")
	for _, p := range d.having("laterCode") {
		s.Text = append(s.Text, fmt.Sprintf("%s seems to have the code %s now; load the alias %s,%[2]s for the book to follow it.", Ref(p.Node).Label(), p.Text("laterCode"), p.ID))
	}
	var lesser [][]any
	cut := false
	for _, p := range compared {
		for i, holder := range p.Texts("changedOwners") {
			if row := []any{Ref(p.Node), p.weight, holder, p.Texts("ownerChanges")[i], p.Text("changedSince")}; i == 0 {
				s.Rows = append(s.Rows, row)
			} else {
				lesser = append(lesser, row)
			}
		}
		cut = cut || int(p.Number("ownerChangeCount")) > len(p.Texts("changedOwners"))
	}
	if s.Rows = append(s.Rows, lesser...); cut {
		lead(&s, "Of a stock with very many changes, only the largest are listed.")
	}
	if changed := d.having("changedOwners"); len(changed) > 0 {
		lead(&s, "In %s, a stake, a pledge or a holder's name has changed %s.", part(changed), since)
	} else if len(compared) > 0 {
		lead(&s, "No stake on file has changed %s.", since)
	}
	return s
}
