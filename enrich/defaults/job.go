// Package defaults matches lists of defaults to companies and shareholders, and finds the companies that each default
// touches through control, a group or a stake.
package defaults

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Job returns the job `defaults`.
func Job() job.Job {
	return job.Job{
		Name: "defaults", Version: 3, CurrentOnly: true,
		Needs: []market.Kind{market.KindDefaults}, Uses: append([]market.Kind{market.KindHoldings}, control.Uses()...),
		Method: job.With(func(s *config.Settings) config.Control { return s.Control }, run),
	}
}

// exposure is a tie together with its company.
type exposure struct {
	Tie
	company market.Company
}

func run(ctx context.Context, in *job.Input, settings config.Control) (*result.Result, error) {
	events := Events(in)
	holders := result.Table{Label: result.Shareholder, Columns: []market.Column{market.DateColumn("defaultedOn", nil)}}
	ties, holdingsDate, matchedHolders := map[string][]Tie{}, market.Undated, map[*Event]bool{}
	var exposures []exposure
	if in.Snapshot != nil {
		o, err := NewOwnership(ctx, in, settings)
		if err != nil {
			return nil, err
		}
		holdingsDate, matchedHolders = in.Snapshot.AsOf, o.markHolders(&holders, events)
		for stock, list := range o.Ties(events) {
			for _, tie := range list {
				company := in.Snapshot.Stocks[stock]
				ties[company.ID], exposures = list, append(exposures, exposure{tie, company})
			}
		}
	}
	out := &result.Result{Tables: []result.Table{stockTable(ByCompany(events), ties, holdingsDate), holders}}
	describe(out, events, matchedHolders, exposures, holdingsDate)
	return out, nil
}

// markHolders adds the shareholders that have defaulted to a table, and returns their events.
func (o *Ownership) markHolders(table *result.Table, events []Event) map[*Event]bool {
	byNode, matched := map[int32]*Event{}, map[*Event]bool{}
	for i := range events {
		for _, node := range o.nodesOf(&events[i]) {
			byNode[node] = cmp.Or(byNode[node], &events[i])
		}
	}
	for i, holder := range o.Snapshot.Holders {
		if event := byNode[o.NodeOf(i)]; event != nil {
			table.IDs, matched[event] = append(table.IDs, holder.ID), true
			table.Columns[0].Append(event.Date)
		}
	}
	return matched
}

func stockTable(defaulted map[string]market.Date, ties map[string][]Tie, holdingsDate market.Date) result.Table {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(defaulted)), maps.Keys(ties))
	slices.Sort(ids)
	ids = slices.Compact(ids)
	own, seen := make([]market.Date, len(ids)), make([]market.Date, len(ids))
	issuers, texts, dates := make([][]string, len(ids)), make([][]string, len(ids)), make([][]string, len(ids))
	for i, id := range ids {
		own[i] = defaulted[id]
		for _, tie := range ties[id] {
			issuers[i], texts[i], dates[i], seen[i] = append(issuers[i], tie.Issuer), append(texts[i], tie.Text), append(dates[i], tie.Date.String()), holdingsDate
		}
	}
	return result.Table{Label: result.Stock, IDs: ids, Columns: []market.Column{
		market.DateColumn("defaultedOn", own), market.TextListColumn("exposedTo", issuers), market.TextListColumn("exposedTies", texts),
		market.TextListColumn("exposedSince", dates), market.DateColumn("exposedAt", seen),
	}}
}

func describe(out *result.Result, events []Event, ofHolders map[*Event]bool, exposures []exposure, holdingsDate market.Date) {
	const tableRows = 30
	companies, holders := 0, len(ofHolders)
	var unmatched []string
	for i, event := range slices.Backward(events) {
		if companies += min(1, len(event.Companies)); len(event.Companies) == 0 && !ofHolders[&events[i]] {
			unmatched = append(unmatched, event.Issuer)
		}
	}
	controlled, touched := map[string]bool{}, map[string]bool{}
	for _, e := range exposures {
		if touched[e.company.ID] = true; e.Closeness == Controls {
			controlled[e.company.ID] = true
		}
	}
	out.Summary = map[string]any{"issuers": len(events), "companies": companies, "shareholders": holders, "exposed": len(touched), "controlled": len(controlled)}
	out.Findings = []string{fmt.Sprintf("Of %s, %s matched to a company on file and %s to a shareholder.",
		prose.Count(len(events), "defaulted issuer", "defaulted issuers"), prose.Count(companies, "is", "are"), prose.Comma(holders))}
	if len(unmatched) > 0 {
		out.Findings[0] += fmt.Sprintf(" Not matched: %s. One that has been renamed needs its other name among the companies' former names.", prose.SomeOf(unmatched))
	}
	if len(exposures) == 0 {
		return
	}
	when := "the loaded holdings"
	if holdingsDate != market.Undated {
		when = "the holdings of " + holdingsDate.String()
	}
	out.Findings = append(out.Findings, fmt.Sprintf("By %s, a defaulter controls %s, and is tied by a group or a stake to %s more. The query `exposed` lists them.",
		when, prose.Count(len(controlled), "company", "companies"), prose.Comma(len(touched)-len(controlled))))
	slices.SortStableFunc(exposures, func(a, b exposure) int { return cmp.Or(int(a.Closeness-b.Closeness), int(b.Date-a.Date)) })
	figure := result.Figure{
		ID: "exposed", Title: "Companies closest to a default", Caption: fmt.Sprintf("The closest ties first, and of those the newest defaults. The ties are those of %s.", when),
		Header: []string{"id", "company", "defaulter", "which", "defaulted on"},
	}
	for _, e := range exposures[:min(len(exposures), tableRows)] {
		figure.Rows = append(figure.Rows, []string{e.company.ID, e.company.DisplayName(), e.Issuer, e.Text, e.Date.String()})
	}
	out.Figures = []result.Figure{figure}
}
