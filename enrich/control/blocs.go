package control

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/market"
)

// tie is something that makes allies of the holders who have it in common.
type tie struct{ kind, key string }

// caster returns a function that turns the stakes in one company after another into votes. Passive
// holders have none, and allies give theirs to the largest among them.
func (s *Structure) caster() func(company int32, stakes []control.Stake) {
	const compared = 10 // how many of the largest holders a name is compared with, letter by letter
	var ties []tie
	var largest []control.Stake
	leaders := map[tie]int32{}
	return func(company int32, stakes []control.Stake) {
		if clear(leaders); len(stakes) > 100 { // a map that has once been large is slow to clear
			defer func() { leaders = map[tie]int32{} }()
		}
		slices.SortStableFunc(stakes, func(a, b control.Stake) int { return cmp.Compare(b.Percent, a.Percent) })
		largest = append(largest[:0], stakes[:min(compared, len(stakes))]...)
		alone := len(stakes) == 1 || stakes[0].Percent > 50 && stakes[0].Owner != company && !s.Holder(stakes[0].Owner).Passive // it needs no allies
		for i := range stakes {
			stake := &stakes[i]
			if s.Holder(stake.Owner).Passive {
				stake.Percent = 0
			}
			if stake.Percent == 0 || stake.Owner == company || alone {
				continue
			}
			ties = s.appendTies(ties[:0], company, stake.Owner)
			if name := s.NameOf(stake.Owner); name.national != "" && s.groupOf[stake.Owner] == "" {
				for _, other := range largest {
					if full := s.NameOf(other.Owner); name.shortens(full) && s.groupOf[other.Owner] == "" {
						ties = append(ties, tie{"root", full.Line()})
					}
				}
			}
			for _, t := range ties {
				if leader, met := leaders[t]; met {
					s.allies[[2]int32{company, leader}] = append(s.allies[[2]int32{company, leader}], stake.Owner)
					stake.Owner = leader
					break
				}
			}
			for _, t := range ties {
				if _, met := leaders[t]; !met {
					leaders[t] = stake.Owner
				}
			}
		}
	}
}

func (s *Structure) appendTies(ties []tie, company, owner int32) []tie {
	holder := s.Holder(owner)
	if declared := s.declarations[company]; declared != nil && slices.Contains(declared.parties, owner) {
		ties = append(ties, tie{"concert", "declared"})
	}
	if group := s.groupOf[owner]; group != "" {
		ties = append(ties, tie{"group", group})
	} else {
		name := s.NameOf(owner)
		ties = append(ties, tie{"root", name.Line()}, tie{"stem", name.Brand()})
	}
	if holder.Kind != market.HolderPerson && holder.Kind != market.HolderPlan { // a trustee's plans have different clients
		ties = append(ties, tie{"family", market.HolderID(cmp.Or(holder.Family, holder.NameKey()))})
	}
	return slices.DeleteFunc(ties, func(t tie) bool { return t.key == "" })
}

// Allies returns the owners of a company whose stakes vote with another's.
func (s *Structure) Allies(company, leader int32) []int32 { return s.allies[[2]int32{company, leader}] }

// Leader returns the holder with the most votes in a company, with its allies', or control.None.
func (s *Structure) Leader(company int32) int32 { return largestOf(s.votes, company) }

// mayLead reports whether being clearly ahead is a sign of control. It is none for those who invest other
// people's money, nor in a bank, whose large holders are kept from control by law. Nor is a small stake
// in a list too short to show that nobody has more.
func (s *Structure) mayLead(owner, company int32) bool {
	return !s.tooFewSeen(company) && !isInvestor(s.Holder(owner).Kind) && !s.isBank(company) && !s.listsInstitutions(company)
}

func (s *Structure) tooFewSeen(company int32) bool {
	const telling = 20 // percent
	return len(s.snapshot.RowsOf(company)) < fewestRows && !slices.ContainsFunc(s.Stakes(company), func(stake control.Stake) bool { return stake.Percent >= telling })
}

func isInvestor(kind market.HolderKind) bool {
	return kind != market.HolderPerson && kind != market.HolderCompany && kind != market.HolderState && kind != market.HolderUnknown
}

func (s *Structure) isBank(company int32) bool {
	return s.classifier.Named(s.Holder(company).Name).Kind == market.HolderBank
}

// listsInstitutions reports whether a company's holders look like a list of institutions, as those made
// from 13F filings are. Such a list leaves out founders and parents, so its largest may not be the largest.
func (s *Structure) listsInstitutions(company int32) bool {
	const fewest = 2
	rows, managers := s.snapshot.RowsOf(company), 0
	for _, row := range rows {
		holder := &s.snapshot.Holders[row.Holder]
		// A company's own list has the funds and accounts, each by its name, and not their managers.
		if row.Portfolio || isInvestor(holder.Kind) && !holder.Nominee && !IsChinese(holder.Name) {
			managers++
		}
	}
	return managers >= fewest && 2*managers >= len(rows) || !slices.ContainsFunc(rows, func(row market.Holding) bool { return !row.Portfolio })
}
