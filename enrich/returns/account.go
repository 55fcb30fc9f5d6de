package returns

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// LeftOut returns the ids of the stocks that were not kept, each with the reason in words.
func (p *Panel) LeftOut() (ids, reasons []string) {
	for _, stock := range p.Constant {
		ids, reasons = append(ids, p.prices.Stocks[stock]), append(reasons, fmt.Sprintf("its price or return is constant from %s to %s", p.First(), p.Last()))
	}
	for _, stock := range p.Sparse {
		closes, dropped, has := p.prices.Closes[stock], droppedReturns(p.flaws[stock]), 0
		slices.Sort(dropped)
		for day := range p.Days() {
			if _, flawed := slices.BinarySearch(dropped, int32(day)); !flawed && closes[day] > 0 && closes[day+1] > 0 {
				has++
			}
		}
		ids, reasons = append(ids, p.prices.Stocks[stock]), append(reasons, fmt.Sprintf("it has %s of the %s returns from %s to %s, and correlation.coverage asks for %s",
			prose.Comma(has), prose.Comma(p.Days()), p.First(), p.Last(), prose.Percent(p.coverage)))
	}
	return ids, reasons
}

// AddLeftOut adds a row for each stock that was not kept to a table of those that were, with the reason in a column of texts.
func (p *Panel) AddLeftOut(table *result.Table, column string) {
	ids, reasons := p.LeftOut()
	table.IDs = slices.Concat(table.IDs, ids)
	for i := range table.Columns {
		for _, reason := range reasons {
			var value any
			if table.Columns[i].Name == column {
				value = reason
			}
			table.Columns[i].Append(value)
		}
	}
	table.Sort()
}

// StockFindings count and name the stocks that took no part.
func (p *Panel) StockFindings() (findings []string) {
	if len(p.Sparse) > 0 {
		findings = append(findings, fmt.Sprintf("Left out for having under %s of the period's returns: %s of %s (%s).", prose.Percent(p.coverage),
			prose.Count(len(p.Sparse), "stock", "stocks"), prose.Comma(len(p.prices.Stocks)), prose.SomeOf(lists.Pick(p.prices.Stocks, p.Sparse))))
	}
	if len(p.Constant) > 0 {
		findings = append(findings, fmt.Sprintf("Left out for a constant price or return: %s (%s).",
			prose.Count(len(p.Constant), "stock", "stocks"), prose.SomeOf(lists.Pick(p.prices.Stocks, p.Constant))))
	}
	return findings
}

// wording is what a kind of flaw is called in the summary and in the table, and how a finding counts it.
type wording struct{ key, name, finding, noun string }

func (k flawKind) wording() wording {
	return [...]wording{
		carried:    {"carriedCloses", "carried through a suspension", "Taken as gaps, for only repeating the last close before a suspension", "close"},
		spike:      {"spikes", "spike", "Left out as spikes that the next day undoes", "close"},
		unitChange: {"unitChanges", "change of unit", "Left out as a change of unit, as between pence and pounds", "jump"},
		split:      {"splits", "split or bonus issue", "Left out as splits or bonus issues that the closes are not adjusted for", "jump"},
		likeSplit:  {"movesLikeSplits", "kept as a real move", "Kept as real moves, since nothing but their size suggests a split", "jump"},
	}[k]
}

// stockFlaw is a flaw with what it takes to name it.
type stockFlaw struct {
	flaw
	id            string
	date          market.Date // of its first wrong close
	before, after float64
}

// allFlaws lists them by kind, the gravest of each first.
func (p *Panel) allFlaws() (all []stockFlaw) {
	for stock, flaws := range p.flaws {
		for _, f := range flaws {
			all = append(all, stockFlaw{f, p.prices.Stocks[stock], p.Dates[f.from+1], p.prices.Closes[stock][f.from], p.prices.Closes[stock][f.from+1]})
		}
	}
	size := func(f stockFlaw) float64 { return math.Abs(math.Log(f.after / f.before)) }
	slices.SortStableFunc(all, func(a, b stockFlaw) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(b.closes, a.closes), cmp.Compare(size(b), size(a)))
	})
	return all
}

// Account adds to a result the stocks, days and returns that were left out: as counts, as findings, and for a
// current result as tables that name them. What was left out makes one finding, the third, since a run prints three.
func (p *Panel) Account(out *result.Result) {
	out.Summary["sparseStocks"], out.Summary["constantStocks"] = len(p.Sparse), len(p.Constant)
	out.Summary["missingReturns"], out.Summary["closedDays"] = p.Missing(), len(p.closed)
	leftOut := p.StockFindings()
	if len(p.closed) > 0 {
		var days []string
		for _, day := range p.closed {
			days = append(days, day.String())
		}
		leftOut = append(leftOut, fmt.Sprintf("Left out because most stocks did not trade: %s (%s).", prose.Count(len(days), "day", "days"), prose.SomeOf(days)))
	}
	flaws := p.allFlaws()
	for kind := range likeSplit + 1 {
		count, cases := 0, []string{}
		for _, f := range flaws {
			if f.kind == kind {
				count, cases = count+f.closes, append(cases, f.id+" on "+f.date.String())
			}
		}
		w := kind.wording()
		if out.Summary[w.key] = count; count == 0 {
			continue
		}
		counted := prose.Count(count, w.noun, w.noun+"s")
		if count != len(cases) {
			counted += " in " + prose.Count(len(cases), "run", "runs")
		}
		finding := fmt.Sprintf("%s: %s (%s).", w.finding, counted, prose.SomeOf(cases))
		if kind == likeSplit {
			out.Findings = append(out.Findings, finding)
		} else {
			leftOut = append(leftOut, finding)
		}
	}
	if len(leftOut) > 0 {
		out.Findings = slices.Insert(out.Findings, min(2, len(out.Findings)), strings.Join(leftOut, " "))
	}
	if missing := p.Missing(); missing > 0 {
		out.Findings = append(out.Findings, fmt.Sprintf("The stocks kept lack %s (%.1f%%) because a close is blank, not positive or left out; those days add nothing to a correlation.",
			prose.Count(missing, "return", "returns"), 100*float64(missing)/float64(p.Stocks()*p.Days())))
	}
	if len(p.Sparse)+len(p.Constant) > 0 && !p.in.Past {
		out.Figures = append(out.Figures, p.leftOutTable())
	}
	if len(flaws) > 0 && !p.in.Past {
		out.Figures = append(out.Figures, flawTable(flaws))
	}
}

func (p *Panel) leftOutTable() result.Figure {
	table := result.Figure{
		ID: "left-out", Title: "Stocks left out", Header: []string{"Stock", "Name", "Reason"},
		Caption: "A shorter period, or a lower correlation.coverage, brings in stocks that were listed late or suspended for long.",
	}
	ids, reasons := p.LeftOut()
	for i, id := range ids {
		table.Rows = append(table.Rows, []string{id, p.in.Companies.Get(id).Name, reasons[i]})
	}
	return table
}

func flawTable(flaws []stockFlaw) result.Figure {
	const perKind = 500
	table := result.Figure{
		ID: "flawed-returns", Title: "Returns that are not returns", Header: []string{"Stock", "Day", "Close before", "Close", "Closes", "Taken as", "Second sign"},
		Caption: fmt.Sprintf("The gravest of each kind, up to %d. Stored closes are not changed, and correlation.clean=false uses them all.", perKind),
	}
	shown := map[flawKind]int{}
	for _, f := range flaws {
		if shown[f.kind]++; shown[f.kind] <= perKind {
			table.Rows = append(table.Rows, []string{f.id, f.date.String(), fmt.Sprintf("%.6g", f.before), fmt.Sprintf("%.6g", f.after), strconv.Itoa(f.closes), f.kind.wording().name, f.sign})
		}
	}
	return table
}
