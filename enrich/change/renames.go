package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// Rename is an exit and an entry in one company with the same share count: probably one holder under
// a new name, though a whole stake that changed hands looks the same.
type Rename struct {
	Company Named `json:"company"`
	From    Named `json:"from"`
	To      Named `json:"to"`
	Position
	// Ambiguous is set where another exit or entry of the company has that share count too.
	Ambiguous bool `json:"ambiguous"`
	// Everywhere is set where the old name holds nothing any more, and has no other candidate for its new one.
	// Only then is it safe to make one an alias of the other.
	Everywhere bool `json:"everywhere"`
}

// mostPairings is how many ways of pairing the exits and entries of one share count are still taken
// for renames. More mean that the count is a round lot that many hold.
const mostPairings = 9

// takeRenames moves the probable renames out of the entries and exits, the largest stakes first.
// Portfolios have none: managers are known by number, and equal counts in a stock are common.
func (m *match) takeRenames() []Rename {
	type lot struct {
		stock  int32
		shares float64
	}
	lotOf := func(d *dated, row int32) (lot, bool) {
		h := &d.Rows[row]
		return lot{d.stockRank[h.Stock], h.Shares}, h.Shares > 0 && !h.Portfolio
	}
	exits, entries := map[lot][]int32{}, map[lot][]int32{}
	for _, pair := range m.exits {
		if key, ok := lotOf(m.before, pair.before); ok {
			exits[key] = append(exits[key], pair.before)
		}
	}
	for _, pair := range m.entries {
		if key, ok := lotOf(m.after, pair.after); ok && exits[key] != nil {
			entries[key] = append(entries[key], pair.after)
		}
	}

	renames, taken := []Rename{}, map[rowPair]bool{}
	for key, arrivals := range entries {
		pairings := len(arrivals) * len(exits[key])
		if pairings > mostPairings {
			continue
		}
		for _, from := range exits[key] {
			for _, to := range arrivals {
				taken[rowPair{from, -1}], taken[rowPair{-1, to}] = true, true
				renames = append(renames, Rename{
					Company: m.after.company(to), From: m.before.holder(from), To: m.after.holder(to), Position: m.after.position(to),
					Ambiguous: pairings > 1, Everywhere: pairings == 1 && !m.before.holderInBoth[m.before.Rows[from].Holder],
				})
			}
		}
	}
	isTaken := func(pair rowPair) bool { return taken[pair] }
	m.entries, m.exits = slices.DeleteFunc(m.entries, isTaken), slices.DeleteFunc(m.exits, isTaken)
	dropRivals(renames)
	slices.SortFunc(renames, func(a, b Rename) int {
		return cmp.Or(cmp.Compare(b.Percent, a.Percent), strings.Compare(a.Company.ID, b.Company.ID),
			strings.Compare(a.From.ID, b.From.ID), strings.Compare(a.To.ID, b.To.ID))
	})
	return renames
}

// dropRivals clears Everywhere for an old name that became different names in different companies.
func dropRivals(renames []Rename) {
	successor, contested := map[string]string{}, map[string]bool{}
	for _, r := range renames {
		if other, seen := successor[r.From.ID]; seen && other != r.To.ID {
			contested[r.From.ID] = true
		}
		successor[r.From.ID] = r.To.ID
	}
	for i := range renames {
		renames[i].Everywhere = renames[i].Everywhere && !contested[renames[i].From.ID]
	}
}

// Aliases returns the rows of an aliases table, old name and then new, for the renames that hold everywhere.
// Holders with a holder_id are left out, as their ids say that they are not the same.
func (d *Diff) Aliases() [][]string {
	var rows [][]string
	listed := map[string]bool{}
	for _, r := range d.Renames {
		byName := !strings.HasPrefix(r.From.ID, market.IDPrefix) && !strings.HasPrefix(r.To.ID, market.IDPrefix)
		if r.Everywhere && byName && !listed[r.From.ID] {
			rows, listed[r.From.ID] = append(rows, []string{r.From.Name, r.To.Name}), true
		}
	}
	return rows
}
