package market

import (
	"slices"
	"strings"
)

// joinCompanies finds the holders that are companies: under their full name, a former one, an alias of either, or their code.
// A name that one company has now is no other's former name, nor another spelling of its name.
func (s *Snapshot) joinCompanies(companies Companies, resolver Resolver, aliases map[string]Holder) {
	withID := map[string][]int{}
	s.Self = slices.Repeat([]int32{-1}, len(s.Holders))
	for i := range s.Holders {
		if holder := &s.Holders[i]; strings.HasPrefix(holder.ID, IDPrefix) {
			withID[holder.NameKey()] = append(withID[holder.NameKey()], i)
		}
	}
	names, present := make([]string, len(companies)), make(map[string]bool, len(companies))
	for i, company := range companies {
		if resolver[company.ID] == "" {
			names[i] = HolderID(company.FullName)
			present[names[i]] = true
		}
	}
	respelt := s.holdersByFirm(companies, present)
	for i, company := range companies {
		if resolver[company.ID] != "" {
			continue
		}
		own := []string{names[i], StockPrefix + company.ID}
		for _, former := range company.Former() {
			if name := HolderID(former); !present[name] {
				own = append(own, name)
			}
		}
		holders := slices.Clone(respelt[FirmKey(company.FullName)])
		for _, name := range own {
			if name != "" {
				holders = append(holders, withID[name]...)
			}
			if target, ok := aliases[name]; ok {
				name = target.ID
			}
			if at, found := s.FindHolder(name); found {
				holders = append(holders, at)
			}
		}
		slices.Sort(holders)
		for _, holder := range slices.Compact(holders) {
			s.ActsAs = append(s.ActsAs, ActsAs{company.ID, s.Holders[holder].ID})
			if stock, held := s.Stocks.Find(company.ID); held && s.Self[holder] < 0 {
				s.Self[holder] = int32(stock)
			}
		}
	}
}

// holdersByFirm returns the holders that have a company's full name in another spelling, by [FirmKey].
func (s *Snapshot) holdersByFirm(companies Companies, present map[string]bool) map[string][]int {
	holders := make(map[string][]int, len(companies))
	for _, company := range companies {
		if company.FullName != "" {
			holders[FirmKey(company.FullName)] = nil
		}
	}
	for i := 0; i < len(s.Holders) && len(holders) > 0; i++ {
		key := s.Holders[i].FirmKey()
		if known, wanted := holders[key]; wanted && !present[s.Holders[i].NameKey()] {
			holders[key] = append(known, i)
		}
	}
	return holders
}
