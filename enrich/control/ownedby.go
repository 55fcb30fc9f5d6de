package control

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// Owned is the companies of which a list of holders own enough in sum.
type Owned struct {
	AsOf      market.Date `json:"asOf"`
	AtLeast   float64     `json:"atLeast"`
	Holders   []Party     `json:"holders"`
	Companies []Holding   `json:"companies"` // the largest sum first
	Unknown   []string    `json:"unknown"`   // the names on the list that no one party on file has
	Similar   []string    `json:"similar"`   // holders whose names start as one of those does
	Namesakes []string    `json:"namesakes"` // those that match a person by name alone
	// Undecided are the other companies in which the holders, or the companies found, have a stake with no percentage.
	Undecided []Party `json:"undecided,omitempty"`
}

// Holding is the list's part of one company. Percent adds to Direct the whole stakes of the other companies found.
type Holding struct {
	Company  Party       `json:"company"`
	Direct   float64     `json:"direct"`
	Percent  float64     `json:"percent"`
	Reported market.Date `json:"reported,omitzero"`
}

// OwnedBy finds what some holders own by a percentage or more in sum, themselves or through what they so own.
// A holder's accounts, and a house's funds, count as its own.
func (s *Structure) OwnedBy(names []string, percent float64) *Owned {
	o := &Owned{AsOf: s.snapshot.AsOf, AtLeast: percent, Holders: []Party{}, Companies: []Holding{}, Unknown: []string{}, Similar: []string{}, Namesakes: []string{}}
	families := map[string][]int32{}
	for i, holder := range s.snapshot.Holders {
		if holder.Family != "" && !holder.Nominee && holder.Kind != market.HolderPlan { // a plan holds for its clients
			key := market.HolderID(holder.Family)
			families[key] = append(families[key], s.nodeOf[i])
		}
	}
	var owners []int32
	for _, name := range names {
		nodes := slices.Clone(families[market.HolderID(name)])
		if node, found := s.Find(name); found {
			if nodes = append(nodes, node); s.Namesake(node) {
				o.Namesakes = append(o.Namesakes, name)
			}
		}
		if owners = append(owners, nodes...); len(nodes) == 0 {
			o.Unknown, o.Similar = append(o.Unknown, name), append(o.Similar, s.namedLike(name)...)
		}
	}
	slices.Sort(owners)
	counted := make([]bool, len(s.holderOf))
	for _, node := range slices.Compact(slices.Clone(owners)) {
		o.Holders, counted[node] = append(o.Holders, s.Party(node)), true
	}
	for _, owned := range s.register.OwnedBy(owners, percent) {
		o.Companies = append(o.Companies, Holding{s.Party(owned.Company), Rounded(owned.Direct), Rounded(owned.Percent), s.reportDate(owned.Company)})
		counted[owned.Company] = true
	}
	for stock := range int32(len(s.snapshot.Stocks)) {
		if !counted[stock] && slices.ContainsFunc(s.WithoutPercent(stock), func(owner int32) bool { return counted[owner] }) {
			o.Undecided = append(o.Undecided, s.Party(stock))
		}
	}
	slices.SortStableFunc(o.Companies, func(a, b Holding) int { return cmp.Compare(b.Percent, a.Percent) })
	return o
}

// namedLike returns the first few holders whose names start with one that has lost its legal form.
func (s *Structure) namedLike(name string) (names []string) {
	const most = 3
	start := market.WithoutLegalForm(name)
	at, _ := s.snapshot.FindHolder(start)
	for _, holder := range s.snapshot.Holders[at:min(at+most, len(s.snapshot.Holders))] {
		if start != "" && strings.HasPrefix(holder.ID, start) {
			names = append(names, holder.Name)
		}
	}
	return names
}

// reportDate returns the date of a stock's newest row.
func (s *Structure) reportDate(stock int32) (date market.Date) {
	for _, row := range s.snapshot.RowsOf(stock) {
		date = max(date, row.Date)
	}
	return date
}
