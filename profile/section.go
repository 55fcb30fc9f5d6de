package profile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/result"
)

// fromJob starts a section that a job fills from some kinds of file. If the job has no result, the section says why, and ready is false.
func (m *Market) fromJob(heading *page.Heading, job string, kinds ...market.Kind) (s page.Section, ready bool) {
	state := m.jobs[job]
	s.Heading = heading
	if why := state.WhyNone(); why != "" {
		s.Text = []string{why}
		return s, false
	}
	s.AsOf, s.Stale = result.DateOfData(state.AsOf, state.Summary), state.Stale
	for _, kind := range kinds {
		s.Source = joinFiles(s.Source, m.filesOfKind[kind])
	}
	return s, true
}

func joinFiles(some, more string) string {
	if some == "" || more == "" {
		return some + more
	}
	return some + ", " + more
}

// nameFiles keeps, of the files of holdings, those that the results are from: the others hold the past.
func (m *Market) nameFiles(sources []market.Source) {
	m.fileOf, m.filesOfKind = map[string]string{}, map[market.Kind]string{}
	now := max(m.jobs["groups"].AsOf, m.jobs["holders"].AsOf, m.jobs["control"].AsOf)
	before, _ := market.ParseDate(summaryOf(m.jobs["change"]).Text("from")) // no date covers no more files
	byKind := map[market.Kind]map[string]bool{}
	add := func(kind market.Kind, file string) {
		if byKind[kind] == nil {
			byKind[kind] = map[string]bool{}
		}
		byKind[kind][file] = true
	}
	for _, source := range sources {
		file := filepath.Base(source.File)
		m.fileOf[source.ID] = file
		covers := func(date market.Date) bool { return source.First <= date && date <= source.Last }
		if source.Kind != market.KindHoldings || now == market.Undated || covers(now) {
			add(source.Kind, file)
		}
		if source.Kind == market.KindHoldings && (covers(before) || covers(m.jobs["change"].AsOf)) {
			add(comparedHoldings, file)
		}
	}
	for kind, files := range byKind {
		m.filesOfKind[kind] = listFiles(slices.Sorted(maps.Keys(files)), kind)
	}
}

// comparedHoldings stands for the files of the two dates that the job `change` compares.
const comparedHoldings market.Kind = "both dates"

func summaryOf(job result.JobState) result.Values {
	return result.Values{Rows: result.Map(job.Summary)}
}

func listFiles(names []string, kind market.Kind) string {
	const mostNamed = 2
	if len(names) > mostNamed {
		return fmt.Sprintf("%s files of %s", prose.Comma(len(names)), kind)
	}
	return strings.Join(names, ", ")
}

// reported returns the newest date of some holdings, and the files that they came from.
func (m *Market) reported(stakes []result.Link) (newest market.Date, files string) {
	var names []string
	for _, stake := range stakes {
		newest = max(newest, stake.Date("asOf"))
		if name := m.fileOf[stake.Text("source")]; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return newest, listFiles(names, market.KindHoldings)
}

// filesBehind names the files of a company's holders, unless they have changed since a section was computed.
func (m *Market) filesBehind(s *page.Section, owners []result.Link) string {
	if s.Stale {
		return m.filesOfKind[market.KindHoldings]
	}
	_, files := m.reported(owners)
	return files
}

// factsOf returns those of a node's properties that it has.
func factsOf(node *result.Node, fields ...page.Field) (facts []page.Fact) {
	for _, field := range fields {
		if value := cell(node.Values, field.Key); value != nil && value != false {
			facts = append(facts, page.Fact{Field: field, Value: value})
		}
	}
	return facts
}

// cell returns a property as a page has it.
func cell(values result.Values, name string) any {
	value := values.Value(name)
	if date, ok := value.(market.Date); ok {
		return date.String()
	}
	return value
}

// largestFirst returns links by falling values of some properties, with those that lack one last.
func largestFirst(links []result.Link, names ...string) []result.Link {
	if len(links) < 2 {
		return links
	}
	type ranked struct {
		values [3]float64
		at     int
	}
	order := make([]ranked, len(links))
	for i, link := range links {
		order[i].at = i
		for k, name := range names {
			order[i].values[k] = link.Number(name)
		}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(slices.Compare(b.values[:], a.values[:]), a.at-b.at) })
	sorted := make([]result.Link, len(links))
	for i := range order {
		sorted[i] = links[order[i].at]
	}
	return sorted
}

func farEnds(links []result.Link) []*result.Node {
	nodes := make([]*result.Node, len(links))
	for i, link := range links {
		nodes[i] = link.To
	}
	return nodes
}

// linkRows gives each link a row: its far end, and then the properties that the heading's other columns name,
// the link's own or else the far end's.
func linkRows(heading *page.Heading, links []result.Link) [][]any {
	width := len(heading.Columns)
	rows, cells := make([][]any, len(links)), make([]any, width*len(links))
	for i, link := range links {
		rows[i] = cells[i*width : (i+1)*width : (i+1)*width]
		rows[i][0] = Ref(link.To)
		for k := 1; k < width; k++ {
			if rows[i][k] = cell(link.Values, heading.Columns[k].Key); rows[i][k] == nil {
				rows[i][k] = cell(link.To.Values, heading.Columns[k].Key)
			}
		}
	}
	return rows
}

// isGovernment goes by the name where a declared controller has no node.
func isGovernment(holder *result.Node, name string) bool {
	if holder == nil {
		return market.SnapshotRules{}.Classifier().Named(name).IsGovernment()
	}
	return market.Holder{Name: holder.Name, Kind: market.HolderKind(holder.Text("kind"))}.IsGovernment()
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
