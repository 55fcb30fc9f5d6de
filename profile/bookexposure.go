package profile

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

const noHolders = "no holders on file"

func exposureHeading(key, title string, subject page.Field, more ...page.Field) *page.Heading {
	columns := []page.Field{subject, weightField, {Key: "stocks", Title: "Stocks", Format: page.Count}}
	return &page.Heading{Key: key, Title: title, Brief: 5, Columns: append(append(columns, more...), page.Field{Key: "names", Title: "Which"})}
}

var (
	byControllerHeading = exposureHeading("controllers", "By controller", page.Field{Key: "ultimateController", Title: "At the top"}, page.Field{Key: "government", Title: "Government"})
	byGroupHeading      = exposureHeading("groups", "By group", page.Field{Key: "group", Title: "Group"}, page.Field{Key: "byName", Title: "In it by name alone"})
	byPeerGroupHeading  = exposureHeading("peerGroups", "By peer group", page.Field{Key: "peerGroupName", Title: "Peer group"})
	bySectorHeading     = exposureHeading("sectors", "By sector", sectorField)
	byHolderHeading     = exposureHeading("holders", "Shared holders", holderField, page.Field{Key: "largestPercent", Title: "Largest stake", Format: page.Percent}, mechanicalField)
)

// An exposure is the stocks of a book that have something in common.
type exposure struct {
	subject   any // a name or a page.Ref
	positions []position
	more      []any // the cells of the heading's own columns
	// mechanical marks what is true, and no finding.
	mechanical bool
}

// exposures gathers them by key, in the order in which they are met.
type exposures struct {
	list  []*exposure
	byKey map[any]*exposure
}

// add counts a position once, however many of its holders lead to the key.
func (e *exposures) add(key, subject any, p position) *exposure {
	if e.byKey == nil {
		e.byKey = map[any]*exposure{}
	}
	found := e.byKey[key]
	if found == nil {
		found = &exposure{subject: subject}
		e.byKey[key], e.list = found, append(e.list, found)
	}
	if n := len(found.positions); n == 0 || found.positions[n-1] != p {
		found.positions = append(found.positions, p)
	}
	return found
}

// rows puts first what the list of positions hides, which is what several stocks share, and last what is mechanical.
func (e *exposures) rows() (rows [][]any) {
	slices.SortStableFunc(e.list, func(a, b *exposure) int {
		first, _ := weightOf(a.positions)
		second, _ := weightOf(b.positions)
		return cmp.Or(trueFirst(b.mechanical, a.mechanical), trueFirst(len(a.positions) > 1, len(b.positions) > 1), heavierFirst(first, second))
	})
	for _, one := range e.list {
		net, _ := weightOf(one.positions)
		rows = append(rows, slices.Concat([]any{one.subject, net, int64(len(one.positions))}, one.more, []any{namesOf(one.positions)}))
	}
	return rows
}

// shared counts those of several stocks that are not mechanical.
func (e *exposures) shared() (count int) {
	for _, one := range e.list {
		if len(one.positions) > 1 && !one.mechanical {
			count++
		}
	}
	return count
}

func (d *digest) byController() page.Section {
	s, ready := d.fromJob(byControllerHeading, "control", market.KindHoldings, market.KindControllers)
	known := d.having("controlTier")
	if !ready || !d.cover(&s, known, "no holders on file from which to tell control") {
		return s
	}
	controlled, tops := d.having("ultimateControllerId"), []string{}
	for _, p := range controlled {
		tops = append(tops, p.Text("ultimateControllerId"))
	}
	var all exposures
	var ofState []position
	for i, holder := range d.Nodes(result.Shareholder, tops...) {
		top, _ := d.top(controlled[i].Node)
		one := all.add(top.ID, top, controlled[i])
		if one.mechanical = top.Kind == page.Holder && isGovernment(holder, top.Name); one.mechanical {
			ofState = append(ofState, controlled[i])
		}
		one.more = []any{one.mechanical}
	}
	// A parent that nobody controls is the top of its subsidiaries, and part of the same exposure.
	for _, p := range known {
		if one := all.byKey[p.ID]; one != nil && p.Value("ultimateControllerId") == nil {
			one.positions = append(one.positions, p)
		}
	}
	s.Rows = all.rows()
	if free := len(known) - len(controlled); free > 0 {
		lead(&s, "No holder on file controls %s; lists of institutions alone would miss a founder.", part(slices.DeleteFunc(known, func(p position) bool { return p.Value("ultimateControllerId") != nil })))
	}
	if len(ofState) > 0 {
		lead(&s, "Governments, listed last, are at the top of %s.", part(ofState))
	}
	if len(controlled) > 1 && all.shared() == 0 {
		lead(&s, "No two stocks are seen to share a private or corporate controller.")
	}
	return s
}

func (d *digest) byGroup() page.Section {
	s, ready := d.fromJob(byGroupHeading, "groups", market.KindHoldings, market.KindControllers, market.KindGroups)
	known := d.where(func(p position) bool {
		return len(d.Links(p.Node, result.OwnGroup)) > 0 || slices.ContainsFunc(d.Links(p.Node, result.Owners), hasPercent)
	})
	if !ready || !d.cover(&s, known, "no holder with a percentage on file") {
		return s
	}
	var all exposures
	for _, p := range known {
		for _, own := range d.Links(p.Node, result.OwnGroup) {
			all.add(own.To, Ref(own.To), p)
		}
	}
	for _, one := range all.list {
		one.more = []any{nil}
		if inferred := slices.DeleteFunc(slices.Clone(one.positions), func(p position) bool { return p.Text("groupBasis") != basisName }); len(inferred) > 0 {
			one.more[0] = namesOf(inferred)
		}
	}
	switch s.Rows = all.rows(); {
	case len(s.Rows) == 0:
		lead(&s, "By the holders on file, no stock is in a business group.")
	case all.shared() == 0:
		lead(&s, "No two stocks are seen to be in one group.")
	}
	return s
}

func (d *digest) byPeerGroup() page.Section {
	s, ready := d.fromJob(byPeerGroupHeading, "peers", market.KindPrices)
	if ready && d.cover(&s, d.having("peerGroup"), "no prices, or too few") {
		var all exposures
		for _, p := range d.having("peerGroup") {
			all.add(p.Value("peerGroup"), p.Value("peerGroupName"), p)
		}
		s.Rows = all.rows()
	}
	return s
}

func (d *digest) bySector() page.Section {
	s := page.Section{Heading: bySectorHeading, Source: d.filesOfKind[market.KindCompanies]}
	var all exposures
	for _, p := range d.having("sector") {
		all.add(p.Text("sector"), p.Text("sector"), p)
	}
	d.cover(&s, d.having("sector"), "no sector in the files")
	s.Rows = all.rows()
	slices.SortStableFunc(s.Rows, func(a, b []any) int { return heavierFirst(a[1].(float64), b[1].(float64)) })
	return s
}

// fromHoldings starts a section that the holders of the book's stocks fill.
func (d *digest) fromHoldings(heading *page.Heading) (s page.Section, ready bool) {
	var stakes []result.Link
	for _, p := range d.positions {
		stakes = append(stakes, d.Links(p.Node, result.Owners)...)
	}
	s.Heading = heading
	if s.AsOf, s.Source = d.reported(stakes); len(stakes) == 0 {
		s.Text = []string{d.whyNoHoldings("Not known: the stocks have " + noHolders + ".")}
	}
	return s, len(stakes) > 0
}

// byHolder counts a house's funds as one holder, and its index funds as another.
func (d *digest) byHolder() page.Section {
	s, ready := d.fromHoldings(byHolderHeading)
	if !ready || !d.cover(&s, d.withOwners(), noHolders) {
		return s
	}
	type house struct {
		name       string
		mechanical bool
	}
	var all exposures
	largest := map[*exposure]float64{}
	for _, p := range d.positions {
		stakes := map[*exposure]float64{}
		for _, owner := range d.Links(p.Node, result.Owners) {
			holder := owner.To
			key := house{cmp.Or(market.HolderID(holder.Text("family")), holder.ID), holder.Flag("nominee") || holder.Flag("passive") || isGovernment(holder, "")}
			one := all.add(key, Ref(holder), p)
			if one.mechanical = key.mechanical; one.subject != Ref(holder) {
				one.subject = cmp.Or(holder.Text("family"), holder.Name)
			}
			stakes[one] += owner.Number("percent")
			largest[one] = max(largest[one], stakes[one])
		}
	}
	all.list = slices.DeleteFunc(all.list, func(one *exposure) bool { return len(one.positions) < 2 })
	for _, one := range all.list {
		if one.more = []any{nil, one.mechanical}; largest[one] > 0 {
			one.more[0] = largest[one]
		}
	}
	switch s.Rows = all.rows(); {
	case len(s.Rows) == 0:
		lead(&s, "No holder on file has two of the stocks.")
	case all.shared() == 0:
		lead(&s, "Only nominees, passive holders or governments have two of the stocks.")
	case all.shared() < len(s.Rows):
		lead(&s, "Nominees, passive holders and governments come last, in %s.", prose.Count(len(s.Rows)-all.shared(), "row", "rows"))
	}
	return s
}
