package control

import (
	"context"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
)

// Owners is who controls and who owns one company.
type Owners struct {
	Company Party       `json:"company"`
	AsOf    market.Date `json:"asOf"`
	Tier    string      `json:"tier"`
	// Verdict says in a sentence who controls it, and why the chain ends where it does.
	Verdict  string  `json:"verdict"`
	Chain    []Step  `json:"chain"` // from the company upwards
	ChainEnd string  `json:"chainEnd,omitempty"`
	Stakes   []Stake `json:"stakes"` // largest first
	// Traced is the percentage that leads to holders with no owners loaded. The rest is held through
	// nominees or by holders too small to be listed, in the company or along the way.
	Traced float64  `json:"tracedPercent"`
	Notes  []string `json:"notes,omitempty"`
}

// Step is one link in a chain of control.
type Step struct {
	Company    Party   `json:"company"`
	Controller Party   `json:"controller"`
	Percent    float64 `json:"percent"`
	Tier       string  `json:"tier"`
}

// Stake is an owner's part of the company, in percent.
type Stake struct {
	Party
	Direct      float64 `json:"direct"`
	LookThrough float64 `json:"lookThrough"`
	// Intermediate marks a company whose own owners are listed too, so that its part is counted again in theirs.
	Intermediate bool `json:"intermediate"`
}

// Owners traces the stock at a position in the snapshot.
func (s *Structure) Owners(ctx context.Context, stock int32) (*Owners, error) {
	ownership, err := s.register.LookThrough(ctx, stock)
	if err != nil {
		return nil, err
	}
	d := s.Decisions[stock]
	o := &Owners{
		Company: s.Party(stock), AsOf: s.snapshot.AsOf, Tier: d.Tier.String(), Verdict: s.verdict(stock),
		ChainEnd: d.End.String(), Chain: []Step{}, Stakes: []Stake{},
	}
	below := stock
	for _, node := range s.Chain(stock) {
		link := s.Decisions[below]
		o.Chain, below = append(o.Chain, Step{s.Party(below), s.Party(node), Rounded(link.Percent), link.Tier.String()}), node
	}
	var capped, scaled []int32
	for _, interest := range ownership.Interests {
		intermediate := len(s.register.Owners(interest.Owner)) > 0
		o.Stakes = append(o.Stakes, Stake{s.Party(interest.Owner), Rounded(interest.Direct), Rounded(interest.Percent), intermediate})
		if !intermediate {
			o.Traced += interest.Percent
		}
		if interest.Capped {
			capped = append(capped, interest.Owner)
		}
		if _, found := slices.BinarySearch(s.register.Scaled, interest.Owner); found && interest.Owner != stock {
			scaled = append(scaled, interest.Owner)
		}
	}
	o.Traced = min(Rounded(o.Traced), 100)
	if slices.Contains(s.register.Scaled, stock) {
		scaled = slices.Insert(scaled, 0, stock)
	}

	note := func(nodes []int32, text string) {
		if len(nodes) > 0 {
			o.Notes = append(o.Notes, fmt.Sprintf(text, s.names(nodes[:min(len(nodes), tableRows)], ", ")))
		}
	}
	note(ownership.ClosedLoop, "Chains stop at %s: above lies a closed loop of companies owned wholly by each other, whose sum does not converge.")
	note(capped, "Shown as 100%%, because chains round a loop pass through them many times: %s.")
	note(scaled, "Scaled down, because the stakes on file total over 100%%: %s.")
	if ownership.Circling > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("A loop is so nearly closed that the sum did not converge; %.2g%% is not yet placed.", ownership.Circling))
	}
	return o, nil
}

func (s *Structure) verdict(stock int32) string {
	d, name := s.Decisions[stock], s.Party(stock).Name
	switch {
	case d.Tier == control.Unknown:
		return fmt.Sprintf("No holder of %s but a nominee has a percentage, so control cannot be told.", name)
	case d.Tied:
		return fmt.Sprintf("Nobody controls %s alone: its two largest blocs have %.2f%% each.", name, d.Percent)
	case d.Unsettled:
		return fmt.Sprintf("Cross-holdings leave the control of %s undecidable.", name)
	case d.Controller == control.None:
		return fmt.Sprintf("Nobody controls %s: its largest bloc has %.2f%%.", name, d.Percent)
	}
	return fmt.Sprintf("%s is ultimately controlled by %s, %s.", name, s.Party(d.Ultimate).Name, map[control.End]string{
		control.TopUnowned:   "whose own owners are not loaded",
		control.TopDispersed: "which has no controller",
		control.TopInLoop:    "one of a loop of companies that control each other",
	}[d.End])
}

// FindStock returns the position in the input's snapshot of the company that a text names. Where the
// text matches several, those without holders are passed over.
func FindStock(in *job.Input, text string) (int32, error) {
	matches := in.Companies.Lookup(text)
	held := slices.DeleteFunc(slices.Clone(matches), func(company market.Company) bool {
		_, found := in.Snapshot.Stocks.Find(company.ID)
		return !found
	})
	if len(held) > 0 {
		matches = held
	}
	company, err := market.OnlyMatch(matches, text)
	if err != nil {
		return 0, err
	}
	stock, found := in.Snapshot.Stocks.Find(company.ID)
	if !found {
		return 0, market.BadInput("no holders of %s are loaded, or none recent enough for holdings.max_age", company.DisplayName())
	}
	return int32(stock), nil
}
