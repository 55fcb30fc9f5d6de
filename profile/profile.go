// Package profile makes the page of a company, a holder, a group or a book. It computes next to nothing: a fact
// is a property or a link of the graph, so the terminal, the report, the exports and Cypher agree.
package profile

import (
	"maps"
	"slices"
	"sync"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

// Market is what pages are made from.
type Market struct {
	result.Graph
	jobs        map[string]result.JobState
	fileOf      map[string]string      // by the id of a source
	filesOfKind map[market.Kind]string // as a phrase
	reached     sync.Map               // see reachOfController
}

// New returns a market. Its pages may be made side by side if the graph allows that.
func New(graph result.Graph, jobs []result.JobState, sources []market.Source) *Market {
	m := &Market{Graph: graph, jobs: map[string]result.JobState{}}
	for _, state := range jobs {
		m.jobs[state.Job] = state
	}
	m.nameFiles(sources)
	return m
}

// Of returns the market of an analysis.
func Of(analysis *result.Analysis) *Market {
	return New(analysis.Graph(), analysis.Jobs, analysis.Sources)
}

// Page returns the page of a company, a holder or a group. A holder that is a company has the company's page.
func (m *Market) Page(ref page.Ref) (made page.Page, err error) {
	label := map[page.Kind]result.Label{page.Company: result.Stock, page.Holder: result.Shareholder, page.Group: result.Group}[ref.Kind]
	node := m.Nodes(label, ref.ID)[0]
	if node == nil && label == result.Shareholder {
		node = m.declaredOnly(ref.ID)
	}
	switch {
	case m.Err() != nil:
	case node == nil:
		return made, market.BadInput("there is no %s with the id %q", ref.Kind, ref.ID)
	case node.Company != "":
		return m.Page(Ref(node))
	case label == result.Stock:
		made = m.company(node)
	case label == result.Shareholder:
		made = m.holder(node)
	default:
		made = m.group(node)
	}
	return made, m.Err()
}

// declaredOnly returns a controller that companies declare and that holds no stake on file, and so has no node.
func (m *Market) declaredOnly(id string) *result.Node {
	under := m.Under(id)
	if len(under) == 0 {
		return nil
	}
	named := market.SnapshotRules{}.Classifier().Named(under[0].Text("ultimateController"))
	return &result.Node{Label: result.Shareholder, ID: id, Name: under[0].Text("ultimateController"), Values: result.Values{Rows: result.Map{"kind": string(named.Kind)}}}
}

// Ref returns the link to a node's page.
func Ref(node *result.Node) page.Ref {
	switch {
	case node.Label == result.Stock:
		return page.Ref{Kind: page.Company, ID: node.ID, Name: node.Name}
	case node.Label == result.Group:
		return page.Ref{Kind: page.Group, ID: node.ID, Name: node.Name}
	case node.Company != "":
		return page.Ref{Kind: page.Company, ID: node.Company, Name: node.Name}
	}
	return page.Ref{Kind: page.Holder, ID: node.ID, Name: node.Name}
}

// Subjects lists the companies, the holders and the groups of the analysis that the market is of.
func (m *Market) Subjects(analysis *result.Analysis) (refs []page.Ref) {
	resolver, tops := analysis.Companies.Resolver(), map[string]page.Ref{}
	for _, company := range analysis.Companies {
		if resolver[company.ID] == "" {
			stock := m.Nodes(result.Stock, company.ID)[0]
			if top, controlled := m.top(stock); controlled && top.Kind == page.Holder && tops[top.ID].ID == "" {
				tops[top.ID] = top
			}
			refs = append(refs, Ref(stock))
		}
	}
	for _, holder := range analysis.Snapshot.Holders {
		delete(tops, holder.ID)
		if node := m.Nodes(result.Shareholder, holder.ID)[0]; node.Company == "" {
			refs = append(refs, Ref(node))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(tops)) {
		refs = append(refs, tops[id])
	}
	if found := analysis.Result("groups"); found != nil {
		for _, node := range m.Nodes(result.Group, found.Groups.Nodes.IDs...) {
			refs = append(refs, Ref(node))
		}
	}
	return refs
}

// Job returns the state of a job's result.
func (m *Market) Job(name string) result.JobState { return m.jobs[name] }
