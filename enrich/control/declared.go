package control

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// overtaking is how many times the declared parties' stakes another bloc must have to contradict them.
const overtaking = 2

// staleDays is the age at which a declaration has missed an annual report.
const staleDays = 400

// Declaration is what a company has said about who controls it.
type Declaration struct {
	Date        market.Date
	Controllers []int32 // none where it says that nobody does
	Through     []int32
	// Overtaken says how the holdings contradict it, and is empty where they do not.
	Overtaken string
	// Bypassed marks one that stands, though a holder other than its vehicle has a majority. That holder may be
	// the vehicle's subsidiary or its successor, so the declaration does not tell the company's group.
	Bypassed bool
	// Computed is what the holdings alone say.
	Computed control.Decision

	parties []int32 // the controllers, their vehicles, and those in concert with them
}

// Declaration returns a stock's declaration, or nil.
func (s *Structure) Declaration(stock int32) *Declaration { return s.declarations[stock] }

// DeclaredGroup returns the group in which a table of groups has a node, if any.
func (s *Structure) DeclaredGroup(node int32) string { return s.groupOf[node] }

// readDeclarations takes each company's newest. One with no date counts at the newest snapshot, unless a dated one is there.
func (s *Structure) readDeclarations(in *job.Input) {
	rows := in.Records[market.KindControllers]
	if rows == nil {
		return
	}
	resolver, newest := in.Companies.Resolver(), slices.Repeat([]int{-1}, len(s.snapshot.Stocks))
	for row := range rows.Len() {
		stock, held := s.snapshot.Stocks.Find(resolver.Resolve(rows.Key(row)[0]))
		if !held {
			s.unheld++
		} else if date := rows.DateOf(row); (date != market.Undated || !in.Past) && (newest[stock] < 0 || date > rows.DateOf(newest[stock])) {
			newest[stock] = row
		}
	}
	s.declarations = map[int32]*Declaration{}
	for stock, row := range newest {
		if row < 0 {
			continue
		}
		parties := func(name string) (nodes []int32) {
			if column := rows.Column(name); column != nil && column.Type == market.Text && column.Texts[row] != market.NoController {
				for _, text := range market.SplitNames(column.Texts[row]) {
					if node := s.declaredParty(int32(stock), text); node != int32(stock) {
						nodes = append(nodes, node)
					}
				}
			}
			return nodes
		}
		d := &Declaration{Date: rows.DateOf(row), Controllers: parties(market.ColumnController), Through: parties(market.ColumnThrough)}
		d.parties = slices.Concat(d.Through, d.Controllers, parties(market.ColumnInConcert))
		if len(d.Controllers) > 0 || rows.Column(market.ColumnController).Texts[row] == market.NoController { // else it names only itself
			s.declarations[int32(stock)] = d
		}
	}
}

// declaredParty returns the node of a name, and adds one where the holdings have none.
func (s *Structure) declaredParty(stock int32, name string) int32 {
	key := market.FirmKey(name)
	for _, row := range s.snapshot.RowsOf(stock) { // among holders with ids, a name may fit several, but rarely two of one company
		if node := s.nodeOf[row.Holder]; node != control.None && s.snapshot.Holders[row.Holder].FirmKey() == key {
			return node
		}
	}
	node, found := s.Find(name)
	if !found {
		node, s.holderOf = int32(len(s.holderOf)), append(s.holderOf, control.None)
		s.absent[node], s.byName[key] = s.classifier.Named(name), node
	}
	return node
}

func (s *Structure) readGroups(in *job.Input) {
	rows := in.Records[market.KindGroups]
	if rows == nil || rows.Len() == 0 {
		return
	}
	s.groupOf = map[int32]string{}
	spelt := map[string]string{} // one spelling for each group
	for row, group := range rows.Column(market.ColumnGroup).Texts {
		member, key := rows.Holders[rows.Holder[row]], market.HolderID(group)
		if spelt[key] == "" {
			spelt[key] = group
		}
		if strings.HasPrefix(member.ID, market.IDPrefix) {
			member.Name = member.ID
		}
		if node, found := s.Find(member.Name); found {
			s.groupOf[node] = spelt[key]
		} else {
			s.Unmatched = append(s.Unmatched, member.Name)
		}
	}
}

// applyDeclarations puts those that stand in the place of what was computed, and then ends every chain that passes through them.
func (s *Structure) applyDeclarations() {
	if len(s.declarations) == 0 {
		return
	}
	for stock, d := range s.declarations {
		d.Computed, d.Overtaken = s.Decisions[stock], s.overtaken(stock, d)
	}
	for stock, d := range s.declarations {
		if d.Overtaken == "" {
			s.Decisions[stock] = s.declaredDecision(stock, d)
		}
	}
	settled := make([]bool, len(s.Decisions))
	for stock := range int32(len(s.snapshot.Stocks)) {
		var path []int32
		node := stock
		for ; !settled[node] && s.Decisions[node].Controller != control.None && s.Decisions[node].Tier != control.Declared; node = s.Decisions[node].Controller {
			settled[node], path = true, append(path, node)
		}
		for _, below := range path {
			switch d, above := &s.Decisions[below], s.Decisions[node]; {
			case above.Controller != control.None:
				d.Ultimate, d.End = above.Ultimate, above.End
			case above.Tier == control.Declared:
				d.Ultimate, d.End = node, control.TopDispersed
			}
		}
	}
}

func (s *Structure) declaredDecision(stock int32, d *Declaration) control.Decision {
	if len(d.Controllers) == 0 {
		return control.Decision{Tier: control.Declared, Controller: control.None, Ultimate: control.None, Percent: d.Computed.Percent, Rival: d.Computed.Rival}
	}
	decision := control.Decision{Tier: control.Declared, End: control.TopDeclared, Controller: d.parties[0], Ultimate: d.Controllers[0]}
	if voter, percent := s.declaredBloc(stock, d); percent > 0 {
		decision.Controller, decision.Percent = voter, percent
	}
	if len(d.Through) > 0 && d.Computed.Tier == control.Majority && decision.Percent < d.Computed.Percent/overtaking && !s.isCurrent(stock, d) {
		decision.Controller, decision.Percent = d.Computed.Controller, d.Computed.Percent // whoever is above it
		d.Bypassed = true
	}
	return decision
}

// declaredBloc returns the largest of the voters that are on the declared side, and the sum of their votes.
func (s *Structure) declaredBloc(stock int32, d *Declaration) (leader int32, percent float64) {
	largest := 0.0
	for _, vote := range s.votes.Owners(stock) {
		side := slices.Concat([]int32{vote.Owner}, s.Allies(stock, vote.Owner), s.computedChain(vote.Owner))
		if vote.Owner == stock || !slices.ContainsFunc(side, func(node int32) bool { return s.onSideOf(node, d) }) {
			continue
		}
		if percent += vote.Percent; vote.Percent > largest {
			leader, largest = vote.Owner, vote.Percent
		}
	}
	return leader, min(percent, 100)
}

// computedChain is a node's chain by the holdings alone, whichever declarations have been applied.
func (s *Structure) computedChain(node int32) (chain []int32) {
	for len(chain) < longestChain {
		d := s.Decisions[node]
		if d.Tier == control.Declared {
			d = s.declarations[node].Computed
		}
		if node = d.Controller; node == control.None {
			break
		}
		chain = append(chain, node)
	}
	return chain
}

// onSideOf reports whether a node is a declared party, is named like one, or declares one of them itself.
func (s *Structure) onSideOf(node int32, d *Declaration) bool {
	name, own := s.NameOf(node), s.declarations[node]
	return slices.ContainsFunc(d.parties, func(party int32) bool {
		return party == node || name.Like(s.NameOf(party)) || own != nil && own != d && slices.Contains(own.parties, party)
	})
}

// overtaken says how the holdings plainly contradict a declaration. A holder that the declaration does
// not name is no contradiction by itself, since it may be the controller's vehicle or kin.
func (s *Structure) overtaken(stock int32, d *Declaration) string {
	computed := s.Decisions[stock]
	if computed.Tier == control.Unknown || s.isCurrent(stock, d) {
		return ""
	}
	if len(d.Controllers) == 0 {
		if computed.Tier == control.Majority && computed.End != control.TopDispersed {
			return "a holder has a majority"
		}
		return ""
	}
	_, declared := s.declaredBloc(stock, d)
	if computed.Controller == control.None {
		if declared == 0 && computed.Percent < smallestVehicle && !s.listsInstitutions(stock) && !s.NamedAfter(stock, s.Leader(stock)) {
			return "no declared party is among the holders, and none of those is large enough to be its vehicle"
		}
		return ""
	}
	if computed.Percent < overtaking*declared {
		return ""
	}
	top, controller := s.Holder(computed.Ultimate), s.Holder(d.Controllers[0])
	onFile := func(node int32) bool {
		return slices.ContainsFunc(s.Stakes(stock), func(stake control.Stake) bool { return stake.Owner == node })
	}
	viaVehicle := controller.Kind == market.HolderPerson && len(d.Through) > 0 && !s.NamedAfter(stock, computed.Controller)
	switch {
	case top.Kind == market.HolderPerson && (controller.Kind != market.HolderPerson || !mayBeKin(top.Name, controller.Name)),
		top.Kind == market.HolderState && controller.Kind == market.HolderPerson,
		computed.End == control.TopDispersed && s.Decisions[computed.Ultimate].Percent < smallestVehicle:
		return fmt.Sprintf("%s leads, and cannot be its vehicle", s.Party(computed.Ultimate).Name)
	// A corporate parent often holds a little itself, and the rest through a subsidiary of another name.
	case viaVehicle && slices.ContainsFunc(d.Through, onFile),
		computed.Tier == control.Majority && declared > 0 && !controller.IsGovernment() && d.Date != market.Undated && s.reportDate(stock)-d.Date > staleDays:
		return fmt.Sprintf("its side has %.2f%%, against %.2f%%", declared, computed.Percent)
	// Buyers stop short of a dominant stake. A larger holder may as well be the vehicle under a new name.
	case viaVehicle && declared == 0 && computed.Tier == control.Probable:
		return fmt.Sprintf("neither the person nor the vehicle is among the holders, and %s leads", s.Party(computed.Controller).Name)
	}
	return ""
}

// isCurrent reports whether a declaration is no older than the company's holdings.
func (s *Structure) isCurrent(stock int32, d *Declaration) bool {
	return d.Date != market.Undated && d.Date >= s.reportDate(stock)
}

// smallestVehicle is the least percentage through which a controller is taken to hold a company.
const smallestVehicle = 10

// mayBeKin reports whether two people have one surname, or are named in scripts that cannot be compared.
func mayBeKin(a, b string) bool {
	x, _ := utf8.DecodeRuneInString(a)
	y, _ := utf8.DecodeRuneInString(b)
	if market.IsHan(x) || market.IsHan(y) {
		return x == y || market.IsHan(x) != market.IsHan(y)
	}
	words := strings.Fields(market.Folded(a))
	return slices.ContainsFunc(strings.Fields(market.Folded(b)), func(word string) bool { return slices.Contains(words, word) })
}
