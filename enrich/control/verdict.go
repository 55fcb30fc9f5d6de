package control

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/market"
)

// fewestRows is the shortest list of holders that can be taken for a list of the largest.
const fewestRows = 3

// verdict says who controls a company, in words that are as sure as the tier is.
func (s *Structure) verdict(stock int32) string {
	d, declared := s.Decisions[stock], s.declarations[stock]
	if d.Tier == control.Declared {
		return s.declaredVerdict(stock, declared)
	}
	text := s.computedVerdict(stock)
	if d.Tier == control.Dominant && d.Percent < s.settings.Lead*d.Rival {
		text += " The lead is narrow, so control may be shared or contested."
	}
	if hidden, matters := s.hiddenByNominees(stock); matters {
		text += fmt.Sprintf(" Nominees hold %.2f%%, which may hide a larger owner.", hidden)
	}
	if d.Controller != control.None && d.End == control.TopDispersed {
		if hidden, matters := s.hiddenByNominees(d.Ultimate); matters {
			text += fmt.Sprintf(" Nominees hold %.2f%% of %s, which may hide a larger owner.", hidden, s.Party(d.Ultimate).Name)
		}
	}
	if s.byShares[stock] {
		text += " A stake with no percentage on file is sized by its shares."
	}
	if s.mayHideControl(stock) {
		text += " This is in doubt, as a stake of unknown size may be larger."
	}
	if declared != nil {
		text += fmt.Sprintf(" Its declaration of %s is overtaken: %s.", s.declaredSide(declared), declared.Overtaken)
	}
	if _, overfull := slices.BinarySearch(s.register.Overfull, stock); overfull {
		text += " This is in doubt, as the stakes on file total over 100%."
	}
	if date := s.reportDate(stock); date != s.snapshot.AsOf && date != market.Undated {
		text += fmt.Sprintf(" Its holders are those of %s.", date)
	}
	return text
}

func (s *Structure) computedVerdict(stock int32) string {
	d, name := s.Decisions[stock], s.Party(stock).Name
	if d.Controller == control.None {
		return s.verdictOfNone(stock)
	}
	how, stake := "controlled", fmt.Sprintf("%.2f%%", d.Percent)
	if s.ownStake(stock, d.Controller) < d.Percent-0.005 {
		stake += " with its bloc"
	}
	if d.Tier == control.Probable {
		how = "probably controlled"
	}
	if d.Tier != control.Majority && d.Rival > 0 {
		stake += fmt.Sprintf(", the next has %.2f%%", d.Rival)
	}
	text := fmt.Sprintf("%s is %s by %s (%s)", name, how, s.Party(d.Controller).Name, stake)
	if d.Ultimate != d.Controller {
		if text += ", and "; s.weakestLink(stock) == control.Probable {
			text += "probably "
		}
		text += "ultimately by " + s.Party(d.Ultimate).Name
	}
	switch top := s.Holder(d.Ultimate); {
	case d.End == control.TopDeclared:
		text += ", as declared further up the chain"
	case d.End == control.TopDispersed:
		text += ", which no holder is seen to control"
	case d.End == control.TopInLoop:
		text += ", one of a loop of companies that control each other"
	case top.Kind != market.HolderPerson && !top.IsGovernment():
		text += ", whose own owners are not loaded"
	}
	return text + "."
}

func (s *Structure) verdictOfNone(stock int32) string {
	d, name := s.Decisions[stock], s.Party(stock).Name
	switch {
	case d.Tier == control.Unknown && len(s.Stakes(stock)) > 0:
		return fmt.Sprintf("The holders of %s on file are all passive or nominees, so control cannot be told.", name)
	case d.Tier == control.Unknown && s.behindNominees(stock) == 0:
		return fmt.Sprintf("No holder of %s has a percentage, so control cannot be told.", name)
	case d.Tier == control.Unknown:
		return fmt.Sprintf("No holder of %s but a nominee has a percentage, so control cannot be told.", name)
	case d.Tied:
		return fmt.Sprintf("Nobody controls %s alone: its two largest blocs have %.2f%% each.", name, d.Percent)
	case d.Unsettled:
		return fmt.Sprintf("Cross-holdings leave the control of %s undecidable.", name)
	case s.listsInstitutions(stock):
		return fmt.Sprintf("No holder on file controls %s: the largest that is not passive has %.2f%%. The files seem to list only institutions or portfolios, so a founder or a parent may be missing.", name, d.Percent)
	case s.tooFewSeen(stock), d.Percent < smallestVehicle && (len(s.snapshot.RowsOf(stock)) < fewestRows || s.behindNominees(stock) > 50 || s.mayHideControl(stock)):
		return fmt.Sprintf("No holder on file controls %s: the largest bloc has %.2f%%, but too few of its owners are seen to tell more.", name, d.Percent)
	case d.Percent < smallestVehicle:
		return fmt.Sprintf("%s is widely held: its largest bloc has %.2f%%, passive holders and nominees aside.", name, d.Percent)
	case d.Percent < s.settings.Lead*d.Rival:
		return fmt.Sprintf("No holder of %s is clearly ahead: the largest bloc has %.2f%% and the next %.2f%%. Some may act together.", name, d.Percent, d.Rival)
	}
	why := "that is too little"
	if s.isBank(stock) {
		why = "in a bank that is no sign of control"
	} else if s.settings.Probable > 0 && d.Percent >= s.settings.Probable {
		why = "it is a financial investor's"
	}
	return fmt.Sprintf("No holder is seen to control %s: the largest bloc has %.2f%% and the next %.2f%%, but %s.", name, d.Percent, d.Rival, why)
}

func (s *Structure) declaredVerdict(stock int32, declared *Declaration) string {
	d, name := s.Decisions[stock], s.Party(stock).Name
	if d.Controller == control.None {
		return fmt.Sprintf("%s declares %s.", name, s.declaredSide(declared))
	}
	text := fmt.Sprintf("%s is declared to be controlled by %s.", name, s.declaredSide(declared))
	_, side := s.declaredBloc(stock, declared)
	if side > 0 {
		text += fmt.Sprintf(" That side has %.2f%% on file.", side)
	}
	if computed := declared.Computed; computed.Controller != control.None && computed.Percent > side+0.005 {
		text += fmt.Sprintf(" The holdings point to %s (%.2f%%), which the declaration does not name: it may be on that side, or have taken over.", s.Party(computed.Controller).Name, computed.Percent)
	}
	return text
}

// declaredSide returns a text such as "Ash, through Ash Ltd (2024-12-31)".
func (s *Structure) declaredSide(d *Declaration) string {
	parts := []string{"no controller"}
	if len(d.Controllers) > 0 {
		parts[0] = s.names(d.Controllers, " and ")
	}
	if len(d.Through) > 0 && !slices.Equal(d.Through, d.Controllers) {
		parts = append(parts, "through "+s.names(d.Through, " and "))
	}
	if d.Date == market.Undated {
		return strings.Join(append(parts, "(undated)"), " ")
	}
	return strings.Join(append(parts, "("+d.Date.String()+")"), " ")
}

// weakestLink returns the lowest tier along a stock's chain.
func (s *Structure) weakestLink(stock int32) control.Tier {
	weakest, chain := s.Decisions[stock].Tier, s.Chain(stock)
	for i := 1; i < len(chain); i++ {
		if link := s.Decisions[chain[i-1]]; link.Controller == chain[i] {
			weakest = min(weakest, link.Tier)
		}
	}
	return weakest
}

func (s *Structure) hiddenByNominees(stock int32) (percent float64, matters bool) {
	d, percent := s.Decisions[stock], s.behindNominees(stock)
	return percent, d.Tier != control.Unknown && d.Tier != control.Majority && percent >= max(d.Percent, smallestVehicle)
}

func (s *Structure) behindNominees(stock int32) (percent float64) {
	for _, row := range s.snapshot.RowsOf(stock) {
		if s.snapshot.Holders[row.Holder].Nominee && row.Percent > 0 {
			percent += row.Percent
		}
	}
	return percent
}

func (s *Structure) ownStake(stock, owner int32) float64 {
	for _, stake := range s.Stakes(stock) {
		if stake.Owner == owner {
			return stake.Percent
		}
	}
	return 0
}
