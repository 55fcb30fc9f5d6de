package market

import (
	"fmt"
	"maps"
	"slices"
)

// LoadRules are the settings that shape a load.
type LoadRules struct {
	SnapshotRules
	Mode        Mode
	AcceptSmall bool // make a snapshot current even if it has under half the stocks of the one before
	Today       Date // later rows are refused
}

// Loaded is the state after a load, for a store to keep.
type Loaded struct {
	Dataset
	Inventory *Inventory
	Snapshot  *Snapshot // the current one; nil where the load cannot have changed it
	Notes     []string  // what the user should know
}

// NeededBy returns the stored data that [Load] needs beside the incoming data.
func (v *Inventory) NeededBy(incoming *Dataset, rules LoadRules) Selection {
	if v.Unfinished {
		return Selection{[]Kind{KindHoldings, KindPrices, KindIssuers, KindCorrelations}, Undated, Latest}
	}
	needed := Selection{From: rules.Oldest(v.Current), To: Latest}
	for _, kind := range []Kind{KindPrices, KindIssuers, KindCorrelations} {
		if incoming.Has(kind) {
			needed.Kinds = append(needed.Kinds, kind)
		}
	}
	if incoming.Has(KindHoldings) {
		needed.From = min(needed.From, incoming.Holdings.Rows[0].Date)
	}
	if incoming.Has(KindHoldings) || incoming.Has(KindAliases) || incoming.Has(KindCompanies) || v.Rules != rules.Digest() {
		needed.Kinds = append(needed.Kinds, KindHoldings)
	}
	return needed
}

// Load checks incoming data against what is stored, and works out the state after it. It is given
// the stored data that [Inventory.NeededBy] selects.
func Load(before *Inventory, stored, incoming *Dataset, rules LoadRules) (*Loaded, error) {
	if err := checkDates(before, incoming, rules.Today); err != nil {
		return nil, err
	}
	merged, err := mergeAll(stored, incoming, rules.Mode)
	if err != nil {
		return nil, err
	}
	after := *before
	after.Rules, after.Unfinished = rules.Digest(), false
	after.Parts, after.Counts = map[Kind]map[Date]Part{}, map[string]int{}
	maps.Copy(after.Parts, before.Parts)
	maps.Copy(after.Counts, before.Counts)
	loaded := &Loaded{Dataset: merged.Dataset, Inventory: &after}
	if n := len(merged.Rescaled); n > 0 {
		loaded.Notes = append(loaded.Notes, fmt.Sprintf("The stored closes of %d stocks, such as %s, were rescaled to match the new ones.", n, merged.Rescaled[0]))
	}

	needed := before.NeededBy(incoming, rules)
	after.Parts[KindCompanies], after.Counts["companies"] = loaded.Parts(KindCompanies), len(loaded.Companies)
	for _, kind := range needed.Kinds {
		after.Parts[kind] = loaded.Parts(kind)
		switch kind {
		case KindHoldings:
			for date, part := range before.Parts[kind] {
				if date < needed.From {
					after.Parts[kind][date] = part
				}
			}
			after.Parts[KindAliases], after.Names = loaded.Parts(KindAliases), loaded.Holdings.NamesDigest()
			loaded.chooseSnapshot(before, rules)
		case KindPrices:
			after.Counts["pricedStocks"], after.Counts["tradingDays"] = len(loaded.Prices.Stocks), len(loaded.Prices.Days)
		case KindIssuers:
			after.Counts["issuers"], after.Counts["statements"] = len(loaded.stockIDs(kind)), len(loaded.Issuers.Stocks)
			after.Indicators = map[string]ColumnType{}
			for _, column := range loaded.Issuers.Columns {
				after.Indicators[column.Name] = column.Type
			}
		case KindCorrelations:
			after.Counts["correlations"] = len(loaded.Correlations)
		}
	}
	maps.DeleteFunc(after.Parts, func(_ Kind, parts map[Date]Part) bool { return len(parts) == 0 })
	maps.DeleteFunc(after.Counts, func(_ string, count int) bool { return count == 0 })
	if len(after.Indicators) == 0 {
		after.Indicators = nil
	}
	return loaded, nil
}

// chooseSnapshot moves the current date forward through the newer dates, past any whose snapshot has
// under half the stocks of the last good one: that is more often a mistyped date than a real collapse.
func (l *Loaded) chooseSnapshot(before *Inventory, rules LoadRules) {
	current, heldBack := before.Current, Undated
	var stocks, heldStocks int
	for _, date := range l.Holdings.Dates() {
		if date < before.Current {
			continue
		}
		if count := l.Holdings.stocksBetween(rules.Oldest(date), date); 2*count < stocks && !rules.AcceptSmall {
			heldBack, heldStocks = date, count
		} else {
			current, stocks, heldBack = date, count, Undated
		}
	}
	l.Snapshot = l.Dataset.Snapshot(current, rules.SnapshotRules)
	if heldBack != Undated {
		l.Notes = append(l.Notes, fmt.Sprintf("The holdings of %s are stored but not current: their snapshot has %d stocks, and that of %s has %d. "+
			"If that is right, load again with --accept-small.", heldBack, heldStocks, current, stocks))
	}
	l.Inventory.Current = l.Snapshot.AsOf
	maps.Copy(l.Inventory.Counts, l.Snapshot.Counts())
}

func (h *Holdings) stocksBetween(first, last Date) (count int) {
	seen := make([]bool, len(h.Stocks))
	for _, row := range h.Between(first, last) {
		if !seen[row.Stock] {
			seen[row.Stock] = true
			count++
		}
	}
	return count
}

// Counts returns the snapshot's entries of [Inventory.Counts].
func (s *Snapshot) Counts() map[string]int {
	return map[string]int{"shareholders": len(s.Holders), "stocks": len(s.Stocks), "holdings": len(s.Rows)}
}

func checkDates(before *Inventory, incoming *Dataset, today Date) error {
	for kind, dates := range map[Kind][]Date{
		KindHoldings: incoming.Holdings.Dates(), KindPrices: incoming.Prices.Days, KindIssuers: incoming.Issuers.Dates,
	} {
		if len(dates) == 0 {
			continue
		}
		if newest := slices.Max(dates); newest > today {
			return BadInput("the %s have rows dated %s, which is in the future", kind, newest)
		}
		all := slices.AppendSeq(slices.Clone(dates), maps.Keys(before.Parts[kind]))
		if slices.Max(all) == Undated || slices.Min(all) != Undated {
			continue
		}
		if slices.Min(dates) == Undated {
			return BadInput("some %s have no date, while others have; give their date with --as-of YYYY-MM-DD", kind)
		}
		return BadInput("the stored %s have no date, so dated ones cannot join them; load them all into a new workspace (-C DIR), the undated ones with --as-of", kind)
	}
	return nil
}
