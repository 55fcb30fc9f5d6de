package synth

import "slices"

// An alliance is two groups of sister companies that merge or split in one quarter.
// While they are joined, each group's holders also sit in the other's stocks.
type alliance struct {
	Regrouping
	joined  bool
	quarter int
}

const allianceHolders, allianceStocks = 4, 3 // in each part

// plantAlliances plans merges and splits for every quarter after the first, in at most half of the stocks.
func (l *ledger) plantAlliances(quarters int) {
	for quarter := quarters - 1; quarter > 0; quarter-- {
		for i := range 2 * max(1, l.scaled(2)) {
			if len(l.unused)-2*allianceStocks < len(l.seats)/2 {
				return
			}
			a := alliance{joined: i%2 == 1, quarter: quarter}
			for part := range a.Parts {
				a.Parts[part] = l.seatGroup(allianceHolders, l.take(allianceStocks), true)
			}
			a.Whole = Group{
				Holders: slices.Concat(a.Parts[0].Holders, a.Parts[1].Holders),
				Stocks:  slices.Concat(a.Parts[0].Stocks, a.Parts[1].Stocks),
				Sisters: true,
			}
			if !a.joined { // it ends merged, so in the newest quarter its holders have twice the stocks
				l.quota[allianceStocks] += len(a.Whole.Holders)
				l.quota[2*allianceStocks] -= len(a.Whole.Holders)
			}
			l.seatGuests(a)
			l.alliances = append(l.alliances, a)
		}
	}
}

// seatGuests fills the seats that each part keeps for the other's holders.
func (l *ledger) seatGuests(a alliance) {
	for part, own := range a.Parts {
		for _, stock := range own.Stocks {
			for i, guest := range a.Parts[1-part].Holders {
				if !a.joined {
					guest = l.newSmallHolder()
				}
				s := &l.seats[stock][allianceHolders+i]
				s.holder, s.planted = guest, true
				s.percent *= between(l.rng, 0.8, 0.99) // an unchanged share count would read as a rename
			}
		}
	}
}

func (l *ledger) plantGroups() {
	plant := func(holders, stocks int, sisters bool) {
		if taken := l.take(stocks); taken != nil {
			l.groups = append(l.groups, l.seatGroup(holders, taken, sisters))
		}
	}
	for range max(1, l.scaled(22)) {
		plant(4+l.rng.IntN(2), 3+l.rng.IntN(2), true)
	}
	for range max(1, l.scaled(10)) {
		plant(5+l.rng.IntN(2), 5+l.rng.IntN(3), false)
	}
}

// seatGroup puts new holders in all of the stocks, and counts them against the holders of that degree.
func (l *ledger) seatGroup(holders int, stocks []int32, sisters bool) Group {
	group := Group{Stocks: stocks, Sisters: sisters}
	rank := 1
	if sisters {
		rank = 0
	}
	for ; len(group.Holders) < holders; rank++ {
		name := l.names.fund
		if rank == 0 {
			name = l.names.parent
		}
		holder := l.market.addHolder(name(l.rng))
		group.Holders = append(group.Holders, holder)
		l.quota[len(stocks)]--
		for _, stock := range stocks {
			l.seats[stock][rank] = seat{holder: holder, planted: true}
			if rank == 0 {
				l.seats[stock][rank].percent = l.controllingStake()
			}
		}
	}
	return group
}

// plantListedParents makes chains of two to four listed companies, each controlling the next,
// and a few companies that hold their own shares.
func (l *ledger) plantListedParents() {
	for range max(1, l.scaled(30)) {
		chain := l.take(2 + l.rng.IntN(3))
		for i := 1; i < len(chain); i++ {
			l.seats[chain[i]][0] = seat{holder: l.asHolder(chain[i-1]), percent: l.controllingStake(), planted: true}
		}
	}
	for _, stock := range l.take(l.scaled(12)) {
		l.seats[stock][seatsPerStock-1] = seat{holder: l.asHolder(stock), planted: true}
	}
}

func (l *ledger) asHolder(stock int32) int32 {
	holder := l.market.addHolder(l.market.Companies[stock].FullName)
	l.companyOf[holder] = stock
	return holder
}
