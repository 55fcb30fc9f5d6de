package defaults

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	algorithm "github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/groups"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// Closeness is how a defaulter stands to a company, the closest first.
type Closeness int

// The ties between a defaulter and a company.
const (
	Controls Closeness = iota
	Subsidiary
	SameGroup
	LargeHolder // of 5% or more
	SmallHolder // or one with no percentage
)

const largeStake = 5

// Tie is a default that touches a company other than the defaulter.
type Tie struct {
	*Event
	Closeness Closeness
	Text      string // what the defaulter is to the company
}

// Ownership is who controls what, and in which group, at one date.
type Ownership struct {
	*control.Structure
	Snapshot *market.Snapshot
	Groups   []groups.Membership // by node

	declared map[string]string // the group of each member of a table of groups, by its normalised name
}

// NewOwnership analyses the input's snapshot.
func NewOwnership(ctx context.Context, in *job.Input, settings config.Control) (*Ownership, error) {
	structure, err := control.AnalyseInput(ctx, in, settings)
	if err != nil {
		return nil, err
	}
	o := &Ownership{structure, structure.Sized(), groups.Of(structure, in.Snapshot), map[string]string{}}
	if rows := in.Records[market.KindGroups]; rows != nil {
		for row := range rows.Len() {
			o.declared[rows.Key(row)[2]] = rows.Column(market.ColumnGroup).Texts[row]
		}
	}
	return o, nil
}

// nodesOf returns what a defaulter is on file: companies, or a shareholder.
func (o *Ownership) nodesOf(event *Event) (nodes []int32) {
	for _, id := range event.Companies {
		if stock, held := o.Snapshot.Stocks.Find(id); held {
			nodes = append(nodes, int32(stock))
		}
	}
	if node, found := o.Find(event.Issuer); found && !slices.Contains(nodes, node) {
		nodes = append(nodes, node)
	}
	return nodes
}

// Ties returns the defaults that touch each stock of the snapshot, the closest first.
func (o *Ownership) Ties(events []Event) [][]Tie {
	ties := make([][]Tie, len(o.Snapshot.Stocks))
	if len(events) == 0 {
		return ties
	}
	type member struct {
		*Event
		inferred bool
	}
	byNode, byGroup, brands := map[int32]*Event{}, map[string][]member{}, o.brands()
	for i := range events {
		event := &events[i]
		nodes, group := o.nodesOf(event), groups.Membership{}
		if len(nodes) == 0 {
			group = o.groupOffFile(event.Issuer, brands)
		}
		for _, node := range nodes {
			if byNode[node] = cmp.Or(byNode[node], event); o.Groups[node].Group != "" {
				group = o.Groups[node]
			}
		}
		key := market.HolderID(group.Group)
		byGroup[key] = append(byGroup[key], member{event, group.Basis == groups.ByName})
	}
	add := func(stock int32, event *Event, closeness Closeness, text string) {
		if slices.Contains(event.Companies, o.Snapshot.Stocks[stock].ID) || byNode[stock] == event {
			return
		}
		if at := slices.IndexFunc(ties[stock], func(t Tie) bool { return t.Event == event }); at < 0 {
			ties[stock] = append(ties[stock], Tie{event, closeness, text})
		} else if closeness < ties[stock][at].Closeness {
			ties[stock][at] = Tie{event, closeness, text}
		}
	}
	for stock := range int32(len(ties)) {
		chain := o.Chain(stock)
		for step, above := range chain {
			if event := byNode[above]; event != nil {
				add(stock, event, Controls, o.describeControl(stock, chain[:step]))
			}
			if event := byNode[stock]; event != nil && int(above) < len(ties) {
				add(above, event, Subsidiary, "is controlled by it")
			}
		}
		if own := o.Groups[stock]; own.Group != "" {
			for _, m := range byGroup[market.HolderID(own.Group)] {
				text := "is in its group, " + own.Group
				if m.inferred || own.Basis == groups.ByName {
					text = "may be in its group, " + own.Group + ", going by names alone"
				}
				add(stock, m.Event, SameGroup, text)
			}
		}
		for _, stake := range o.Stakes(stock) {
			if event, closeness := byNode[stake.Owner], SmallHolder; event != nil {
				if stake.Percent >= largeStake {
					closeness = LargeHolder
				}
				add(stock, event, closeness, fmt.Sprintf("holds %.3g%% of it", stake.Percent))
			}
		}
		for _, owner := range o.WithoutPercent(stock) {
			if event := byNode[owner]; event != nil {
				add(stock, event, SmallHolder, "holds a stake in it, with no percentage on file")
			}
		}
	}
	for _, list := range ties {
		slices.SortStableFunc(list, func(a, b Tie) int { return cmp.Or(int(a.Closeness-b.Closeness), int(a.Date-b.Date)) })
	}
	return ties
}

// brands maps the stem of a group's name to the group, where that stem is already seen to mark its members.
func (o *Ownership) brands() map[string]string {
	brands := map[string]string{}
	for _, m := range o.Groups {
		if m.Basis == groups.ByName {
			brands[control.ParseName(m.Group).Stem] = m.Group
		}
	}
	delete(brands, "")
	return brands
}

// groupOffFile places a defaulter that is no company or shareholder here: by a table of groups, by its brand, or as
// what a group is called.
func (o *Ownership) groupOffFile(name string, brands map[string]string) groups.Membership {
	declared := o.declared[market.HolderID(name)]
	if group := brands[control.ParseName(name).Stem]; declared == "" && group != "" {
		return groups.Membership{Group: group, Basis: groups.ByName}
	}
	return groups.Membership{Group: cmp.Or(declared, name)}
}

// describeControl says how sure a chain is, given the controllers between a stock and the defaulter.
func (o *Ownership) describeControl(stock int32, between []int32) string {
	text := "controls it"
	if slices.ContainsFunc(append([]int32{stock}, between...), func(node int32) bool { return o.Decisions[node].Tier == algorithm.Probable }) {
		text = "probably controls it"
	}
	if len(between) > 0 {
		text += " through " + o.Party(between[0]).Name
	}
	return text
}
