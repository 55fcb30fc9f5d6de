// Package groups is the job that finds business groups: the companies and holders under one private or corporate top.
package groups

import (
	"context"
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Why a member is in its group.
const (
	Declared  = "declared"
	ByControl = "control"
	ByName    = "name"
)

// Job returns the job `groups`.
func Job() job.Job {
	return job.Job{
		Name: "groups", Version: 4, Needs: []market.Kind{market.KindHoldings}, Uses: control.Uses(),
		Method: job.With(func(s *config.Settings) config.Control { return s.Control }, run),
	}
}

func run(ctx context.Context, in *job.Input, settings config.Control) (*result.Result, error) {
	structure, err := control.AnalyseInput(ctx, in, settings)
	if err != nil {
		return nil, err
	}
	f := newFinder(structure, in.Snapshot)
	groups := f.find()
	out := f.tables(groups)
	f.describe(out, groups)
	return out, ctx.Err()
}

func (f *finder) tables(groups []*group) *result.Result {
	type membership struct {
		*group
		basis string
	}
	out, of := &result.Result{Groups: result.NewGroups()}, map[int32]membership{}
	nodes := &out.Groups.Nodes
	for _, g := range groups {
		nodes.IDs = append(nodes.IDs, g.id)
		nodes.Columns[0].Append(g.name)
		nodes.Columns[1].Append(int64(g.companies))
		for _, m := range g.members {
			of[m.node] = membership{g, m.basis}
		}
	}
	nodes.Sort()
	for i := range out.Groups.Members {
		out.Tables = append(out.Tables, result.Table{Label: out.Groups.Members[i].From, Columns: []market.Column{market.TextColumn("group", nil), market.TextColumn("groupBasis", nil)}})
	}
	add := func(side int, id string, node int32) {
		if m, found := of[node]; found {
			table, links := &out.Tables[side], &out.Groups.Members[side]
			table.IDs, links.Sources, links.Targets = append(table.IDs, id), append(links.Sources, id), append(links.Targets, m.id)
			table.Columns[0].Append(m.name)
			table.Columns[1].Append(m.basis)
			links.Columns[0].Append(m.basis)
		}
	}
	for i, stock := range f.snapshot.Stocks {
		add(0, stock.ID, int32(i))
	}
	for i, holder := range f.snapshot.Holders {
		add(1, holder.ID, f.NodeOf(i))
	}
	return out
}

func (f *finder) describe(out *result.Result, groups []*group) {
	const tableRows, examples = 15, 3
	figure := result.Figure{
		ID: "largest-groups", Title: "The largest groups",
		Caption: "Companies under one private or corporate top, by why each is a member. A membership by name is inferred, and worth checking.",
		Header:  []string{"group", "companies", "declared", "by control", "by name", "for example"},
	}
	total := map[string]int{}
	var largest []string
	for rank, g := range groups {
		bases, names := map[string]int{}, []string{}
		for _, m := range g.members[:g.companies] {
			bases[m.basis]++
			total[m.basis]++
			names = append(names, f.Party(m.node).Name)
		}
		if rank < tableRows {
			figure.Rows = append(figure.Rows, []string{
				g.name, prose.Comma(g.companies), prose.Comma(bases[Declared]), prose.Comma(bases[ByControl]), prose.Comma(bases[ByName]),
				strings.Join(names[:min(len(names), examples)], ", "),
			})
		}
		if rank < examples {
			largest = append(largest, fmt.Sprintf("%s (%s)", g.name, prose.Comma(g.companies)))
		}
	}
	members := len(out.Tables[0].IDs)
	out.Summary = map[string]any{
		"groups": len(groups), "companies": members, "declared": total[Declared], "byControl": total[ByControl], "byName": total[ByName],
		"namesakes": f.namesakes, "unmatchedMembers": len(f.Unmatched),
	}
	out.Findings = []string{"No two companies are seen to be under one private or corporate top."}
	if !control.HasPercentages(f.snapshot) {
		out.Findings = []string{"The holdings give no percentages, so groups are not known."}
	}
	if len(groups) > 0 {
		out.Figures = []result.Figure{figure}
		out.Findings = []string{
			fmt.Sprintf("The largest groups, by their companies: %s.", strings.Join(largest, ", ")),
			fmt.Sprintf("In %s there are %s: %s declared, %s by a chain of control, and %s inferred from a name.", prose.Count(len(groups), "group", "groups"),
				prose.Count(members, "company", "companies"), prose.Comma(total[Declared]), prose.Comma(total[ByControl]), prose.Comma(total[ByName])),
		}
	}
	if f.namesakes > 0 {
		out.Findings = append(out.Findings, fmt.Sprintf("Personal names at the top of several companies, with no second sign that they are one person: %s.", prose.Comma(f.namesakes)))
	}
	if n := len(f.Unmatched); n > 0 {
		out.Findings = append(out.Findings, fmt.Sprintf("Declared members that match no one company or shareholder: %s, such as %s.", prose.Comma(n), strings.Join(f.Unmatched[:min(n, examples)], ", ")))
	}
}

// group is one that was found. Its members are in the order of their nodes, so the companies come first.
type group struct {
	id, name  string
	members   []member
	companies int
}

type member struct {
	node  int32
	basis string
}
