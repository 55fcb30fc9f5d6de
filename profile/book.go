package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var (
	weightField = page.Field{Key: "weight", Title: "Weight", Format: page.Share}

	leftOutHeading   = &page.Heading{Key: "leftOut", Title: "Left out", Brief: 20, Inline: true, Columns: []page.Field{{Key: "line", Title: "Line"}, {Key: "why", Title: "Why"}, weightField}}
	positionsHeading = &page.Heading{Key: "positions", Title: "Positions", Brief: 5, Columns: []page.Field{
		companyField, weightField, sectorField, {Key: "ultimateController", Title: "At the top"}, tierField,
	}}
)

// A position is a stock of a book that the data has.
type position struct {
	*result.Node
	weight float64
}

// digest is a book while its page is made.
type digest struct {
	*Market
	positions []position // the largest first
	gross     float64    // longs and shorts together, with the lines that are left out and without cash
}

// Book returns the digest of a book. Companies are all those of the loaded data.
func (m *Market) Book(book *market.Book, companies market.Companies, risk Covariance) (page.Page, error) {
	d := &digest{Market: m}
	leftOut := d.takePositions(book, companies)
	p := page.Page{Ref: page.Ref{Kind: page.Book, ID: book.Name, Name: book.Name}, About: d.about(book, len(leftOut))}

	if len(leftOut) > 0 {
		s := page.Section{Heading: leftOutHeading, AsOf: book.SavedOn, Source: book.File}
		for _, line := range leftOut {
			s.Rows = append(s.Rows, []any{line.Text, line.Why, numberCell(line.Weight)})
		}
		p.Sections = append(p.Sections, s)
	}
	if len(d.positions) > 0 {
		p.Sections = append(p.Sections, d.controlChanges(), d.changes(), d.byController(), d.byGroup(), d.byPeerGroup(), d.bySector(), d.byHolder(),
			d.pledges(), d.scores(), d.defaults(), d.volatility(risk))
	}
	p.Sections = append(p.Sections, d.list(book))
	return p, m.Err()
}

// takePositions follows changed codes, and returns the lines that have no stock.
func (d *digest) takePositions(book *market.Book, companies market.Companies) []market.LeftOut {
	resolver, weights, leftOut := companies.Resolver(), map[string]float64{}, slices.Clone(book.LeftOut)
	var ids []string
	for _, listed := range book.Positions {
		id := resolver.Resolve(listed.Stock)
		if _, loaded := companies.Find(id); !loaded {
			leftOut = append(leftOut, market.LeftOut{Text: id, Why: "no loaded file names it any longer", Weight: listed.Weight})
			continue
		}
		if _, repeated := weights[id]; !repeated {
			ids = append(ids, id)
		}
		weights[id] += listed.Weight
	}
	stocks := slices.DeleteFunc(d.Nodes(result.Stock, ids...), func(node *result.Node) bool { return node == nil })
	d.Prefetch(stocks, result.Owners, result.OwnGroup)
	for _, stock := range stocks {
		d.positions = append(d.positions, position{stock, weights[stock.ID]})
		d.gross += math.Abs(weights[stock.ID])
	}
	for _, line := range leftOut {
		d.gross = market.Add(d.gross, math.Abs(line.Weight))
	}
	slices.SortFunc(d.positions, func(a, b position) int { return cmp.Or(heavierFirst(a.weight, b.weight), strings.Compare(a.ID, b.ID)) })
	return leftOut
}

// heavierFirst takes sums that differ only by rounding as equal.
func heavierFirst(a, b float64) int {
	return cmp.Compare(math.Round(math.Abs(b)*1e12), math.Round(math.Abs(a)*1e12))
}

func numberCell(number float64) any {
	if math.IsNaN(number) {
		return nil
	}
	return number
}

func (d *digest) about(book *market.Book, leftOut int) []page.Fact {
	var long, short float64
	for _, p := range d.positions {
		long, short = long+max(0, p.weight), short+min(0, p.weight)
	}
	facts := []page.Fact{{Field: page.Field{Key: "stocks", Title: "Stocks", Format: page.Count}, Value: int64(len(d.positions))}}
	add := func(key, title string, format page.Format, value any, wanted bool) {
		if wanted {
			facts = append(facts, page.Fact{Field: page.Field{Key: key, Title: title, Format: format}, Value: value})
		}
	}
	add("long", "Long", page.Share, long, true)
	add("short", "Short", page.Share, short, short != 0)
	add("cash", "Cash and other", page.Share, book.Cash, book.Cash != 0)
	add("linesLeftOut", "Lines left out", page.Count, int64(leftOut), leftOut > 0)
	add("weighting", "Weights", "", book.Weighting, true)
	return facts
}

func (d *digest) list(book *market.Book) page.Section {
	s := page.Section{Heading: positionsHeading, AsOf: book.SavedOn, Source: book.File}
	for _, p := range d.positions {
		var controller any
		if top, controlled := d.top(p.Node); controlled {
			controller = top
		}
		s.Rows = append(s.Rows, []any{Ref(p.Node), p.weight, p.Value("sector"), controller, p.Value("controlTier")})
	}
	return s
}

func (d *digest) where(test func(position) bool) []position {
	return slices.DeleteFunc(slices.Clone(d.positions), func(p position) bool { return !test(p) })
}

func (d *digest) having(property string) []position {
	return d.where(func(p position) bool { return p.Value(property) != nil })
}

func (d *digest) withOwners() []position {
	return d.where(func(p position) bool { return len(d.Links(p.Node, result.Owners)) > 0 })
}

func weightOf(positions []position) (net, gross float64) {
	for _, p := range positions {
		net, gross = net+p.weight, gross+math.Abs(p.weight)
	}
	return math.Round(net*1e12)/1e12 + 0, gross // longs and shorts that cancel give 0, with no sign
}

// part returns a phrase such as "3 stocks (7.5%)".
func part(positions []position) string {
	net, _ := weightOf(positions)
	return fmt.Sprintf("%s (%s)", prose.Count(len(positions), "stock", "stocks"), weightField.Text(net))
}

// cover says how much of the book a section knows about, and what the other stocks lack. It reports whether that is any.
func (d *digest) cover(s *page.Section, known []position, lacking string) bool {
	share := 0.0
	if _, gross := weightOf(known); d.gross > 0 {
		share = gross / d.gross
	}
	s.Facts = append(s.Facts,
		page.Fact{Field: page.Field{Key: "stocksCovered", Title: "Stocks covered", Format: page.Count}, Value: int64(len(known))},
		page.Fact{Field: page.Field{Key: "covered", Title: "By weight", Format: page.Share}, Value: share})
	covered := map[*result.Node]bool{}
	for _, p := range known {
		covered[p.Node] = true
	}
	if s.Stale {
		lacking += " when this was computed"
	}
	switch others := d.where(func(p position) bool { return !covered[p.Node] }); {
	case len(known) == 0:
		s.Text = append(s.Text, "Not known: the stocks have "+lacking+".")
	case len(others) > 0:
		s.Text = append(s.Text, fmt.Sprintf("Not covered, having %s: %s.", lacking, prose.SomeOf(namesOf(others))))
	}
	return len(known) > 0
}

// lead puts a section's finding before what it says of its coverage.
func lead(s *page.Section, format string, args ...any) {
	s.Text = slices.Insert(s.Text, 0, fmt.Sprintf(format, args...))
}

func namesOf(positions []position) []string {
	names := make([]string, len(positions))
	for i, p := range positions {
		names[i] = p.Name
	}
	return names
}
