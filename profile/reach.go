package profile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

var reachHeading = &page.Heading{Key: "reach", Title: "What a default would reach", Columns: []page.Field{companyField, tieField, riskField}}

// A circle is the companies that have one kind of tie to a defaulter, and no closer one.
type circle struct {
	stocks    []*result.Node
	tie       string
	one, many string // after their number
}

// circles returns the companies that the job `defaults` would tie to a subject if it defaulted, the closest first.
func (m *Market) circles(subject *result.Node, selves []*result.Node, below []step) (circles []circle) {
	seen := map[*result.Node]bool{subject: true, nil: true}
	add := func(stocks []*result.Node, tie, one, many string) {
		c := circle{nil, tie, one, many}
		for _, stock := range stocks {
			if !seen[stock] {
				seen[stock], c.stocks = true, append(c.stocks, stock)
			}
		}
		if len(c.stocks) > 0 {
			circles = append(circles, c)
		}
	}
	var controlled, grouped, held []*result.Node
	for _, down := range below {
		controlled = append(controlled, down.stock)
	}
	for _, own := range m.Links(subject, result.OwnGroup) {
		grouped = append(grouped, farEnds(m.members(own.To, result.Stock))...)
	}
	for _, self := range selves {
		held = append(held, farEnds(largestFirst(m.Links(self, result.Holdings), "percent"))...)
	}
	add(controlled, "controlled by it", "company that it controls", "companies that it controls")
	add(m.Nodes(result.Stock, subject.Texts("controlChain")...), "controls it", "company that controls it", "companies that control it")
	add(grouped, "in its group", "company of its group", "companies of its group")
	add(held, "held by it", "company in which it has a stake", "companies in which it has stakes")
	return circles
}

func (m *Market) reach(subject *result.Node, selves []*result.Node, below []step) page.Section {
	s, ready := m.fromJob(reachHeading, "groups", market.KindHoldings)
	if !ready {
		return s
	}
	var counts []string
	for _, c := range m.circles(subject, selves, below) {
		counts = append(counts, prose.Count(len(c.stocks), c.one, c.many))
		for _, stock := range c.stocks {
			s.Rows = append(s.Rows, []any{Ref(stock), c.tie, stock.Value("defaultRisk")})
		}
	}
	if s.Text = []string{"Its own: " + strings.Join(counts, "; ") + "."}; len(counts) == 0 {
		s.Text = []string{"Its own: no other company on file, by control, a group or a stake."}
	}
	if len(selves) == 0 && subject.Text("fullName") == "" {
		s.Text = append(s.Text, "Any stakes of its own are unseen, since the files give it no full name to find among the holders.")
		if len(counts) == 0 {
			s.Text = s.Text[1:]
		}
	}
	if controller := m.Links(subject, result.Controller); len(controller) > 0 {
		s.Text = append(s.Text, m.reachOfController(subject, controller[0].To)...)
	}
	return s
}

// reachOfController says nothing of a government, which is no single debtor.
func (m *Market) reachOfController(stock, controller *result.Node) []string {
	if isGovernment(controller, "") {
		return nil
	}
	if above := stock.Texts("controlChain"); len(above) > 0 {
		controller = cmp.Or(m.Nodes(result.Stock, above[0])[0], controller)
	}
	others, known := m.reached.Load(controller)
	if !known {
		selves, count := []*result.Node{controller}, -1 // the stock is not one of the others
		if m.Prefetch(selves, result.Holdings, result.Controlled, result.OwnGroup, result.AsHolder); controller.Label == result.Stock {
			selves = farEnds(m.Links(controller, result.AsHolder))
		}
		for _, c := range m.circles(controller, selves, m.below(controller, selves)) {
			count += len(c.stocks)
		}
		others, _ = m.reached.LoadOrStore(controller, count)
	}
	reached := "this company alone"
	if others.(int) > 0 {
		reached = "this company and " + prose.Count(others.(int), "other", "others")
	}
	return []string{fmt.Sprintf("That of its controller, %s: %s.", stock.Text("controller"), reached)}
}
