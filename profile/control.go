package profile

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

const tierDeclared = "declared"

var (
	controlHeading  = &page.Heading{Key: "control", Title: "Control", Columns: []page.Field{companyField, controllerField, blocField, tierField}}
	controlsHeading = &page.Heading{Key: "controls", Title: "Controls", Brief: 10,
		Columns: []page.Field{companyField, blocField, tierField, {Key: "through", Title: "Through"}, riskField, defaultedField}}
)

// A step is one link of a chain of control.
type step struct {
	owned   page.Ref
	stock   *result.Node // what is owned, where that is a company on file
	owner   any          // a page.Ref, or the name of a declared vehicle that is nowhere else on file
	percent any          // nil where no stake is on file
	tier    string
	direct  bool // below a holder: the holder itself is the owner
}

// top returns a company's ultimate controller, and whether it has one.
func (m *Market) top(stock *result.Node) (page.Ref, bool) {
	ref := page.Ref{Kind: page.Holder, ID: stock.Text("ultimateControllerId"), Name: stock.Text("ultimateController")}
	if ref.ID == stock.ID || slices.Contains(stock.Texts("controlChain"), ref.ID) {
		ref.Kind = page.Company
	}
	return ref, ref.ID != ""
}

// stepUp returns the link from a company to its nearest controller.
func (m *Market) stepUp(stock *result.Node) step {
	s := step{owned: Ref(stock), stock: stock, owner: stock.Text("controller"), tier: stock.Text("controlTier")}
	if top, _ := m.top(stock); s.owner == top.Name {
		s.owner = top
	}
	for _, link := range m.Links(stock, result.Controller) {
		owner := Ref(link.To)
		owner.Name = stock.Text("controller")
		s.owner, s.percent = owner, link.Value("percent")
	}
	if above := stock.Texts("controlChain"); len(above) > 0 { // the link may be from one of that company's accounts
		s.owner = page.Ref{Kind: page.Company, ID: above[0], Name: stock.Text("controller")}
	}
	return s
}

// chain returns the steps from a company up to its ultimate controller.
func (m *Market) chain(stock *result.Node) (steps []step) {
	top, controlled := m.top(stock)
	if !controlled {
		return nil
	}
	above := slices.DeleteFunc(m.Nodes(result.Stock, stock.Texts("controlChain")...), func(node *result.Node) bool { return node == nil })
	m.Prefetch(above, result.Controller)
	for below := stock; ; below, above = above[0], above[1:] {
		up := m.stepUp(below)
		steps = append(steps, up)
		owner := refOf(up.owner)
		if owner.ID == top.ID || owner.Name == top.Name {
			return steps
		}
		if len(above) == 0 || above[0].ID != owner.ID || above[0].Text("ultimateControllerId") != top.ID || above[0].Text("controller") == stock.Name {
			return append(steps, step{owned: owner, owner: top, tier: tierDeclared}) // nothing on file joins the two
		}
	}
}

// refOf gives a bare name a link that leads nowhere.
func refOf(owner any) page.Ref {
	if name, bare := owner.(string); bare {
		return page.Ref{Name: name}
	}
	return owner.(page.Ref)
}

func linkOrName(ref page.Ref) any {
	if ref.Kind == "" {
		return ref.Name
	}
	return ref
}

func (m *Market) control(stock *result.Node, owners []result.Link, chain []step) page.Section {
	s, ready := m.fromJob(controlHeading, "control")
	if !ready {
		return s
	}
	if stock.Text("controlTier") == "" {
		s.Text = []string{m.whyNotCovered("control", owners)}
		return s
	}
	s.Source = m.filesBehind(&s, owners)
	if stock.Text("controlTier") == tierDeclared || stock.Text("controlChainEnd") == tierDeclared {
		s.Source = joinFiles(m.filesOfKind[market.KindControllers], s.Source)
	}
	s.Text, s.Facts = []string{stock.Text("controlVerdict")}, factsOf(stock, tierField)
	if top, controlled := m.top(stock); controlled {
		s.Facts = append(s.Facts, page.Fact{Field: page.Field{Key: "ultimateController", Title: "At the top"}, Value: top})
	}
	for _, up := range chain {
		s.Rows = append(s.Rows, []any{linkOrName(up.owned), up.owner, up.percent, up.tier})
	}
	return s
}

// whyNotCovered explains a company that a job on holdings says nothing of.
func (m *Market) whyNotCovered(job string, owners []result.Link) string {
	if len(owners) > 0 && m.jobs[job].Stale {
		return "Not known: its holders were loaded after this was computed."
	}
	return "Not known: none of its holders is on file."
}

// below returns the companies that a holder or a company controls, directly or through others, the direct ones first.
// Selves are the subject as a shareholder.
func (m *Market) below(subject *result.Node, selves []*result.Node) (steps []step) {
	level, seen := m.Under(subject.ID), map[*result.Node]bool{subject: true}
	var stocks []*result.Node
	for owners := selves; len(owners)+len(level) > 0; level = nil {
		m.Prefetch(owners, result.Controlled)
		level = slices.Clone(level)
		for _, owner := range owners {
			level = append(level, farEnds(m.Links(owner, result.Controlled))...)
		}
		level = slices.DeleteFunc(level, func(stock *result.Node) bool {
			known := seen[stock]
			seen[stock] = true
			return known
		})
		m.Prefetch(level, result.Controller, result.AsHolder)
		stocks, owners = append(stocks, level...), nil
		for _, stock := range level {
			owners = append(owners, farEnds(m.Links(stock, result.AsHolder))...)
		}
	}
	for _, stock := range stocks {
		up := m.stepUp(stock)
		up.direct = refOf(up.owner).ID == subject.ID
		steps = append(steps, up)
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		first, _ := a.percent.(float64)
		second, _ := b.percent.(float64)
		return cmp.Or(trueFirst(a.direct, b.direct), cmp.Compare(second, first))
	})
	return steps
}

func (m *Market) controls(below []step, stakes []result.Link) page.Section {
	s, ready := m.fromJob(controlsHeading, "control", market.KindHoldings, market.KindControllers)
	if ready && len(below) == 0 {
		s.Text = controlsNothing
		if slices.ContainsFunc(stakes, func(stake result.Link) bool { return !hasPercent(stake) }) {
			s.Text = []string{"It is not seen to control any company, but a stake with no percentage may hide one."}
		}
	}
	for _, down := range below {
		through := down.owner
		if down.direct {
			through = nil
		}
		s.Rows = append(s.Rows, []any{down.owned, down.percent, down.tier, through, down.stock.Value("defaultRisk"), cell(down.stock.Values, "defaultedOn")})
	}
	return s
}

var controlsNothing = []string{"By the stakes on file, it controls no company."}
