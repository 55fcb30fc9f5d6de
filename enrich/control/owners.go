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
	Traced float64 `json:"tracedPercent"`
	// WithoutPercent counts the stakes in the company, or in one above it, that have no percentage. They are not traced.
	WithoutPercent int `json:"withoutPercent,omitempty"`
	// Overfull says that the stakes on file in the company, or in one above it, total over 100%.
	Overfull bool     `json:"overfull,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Step is one link in a chain of control.
type Step struct {
	Company    Party   `json:"company"`
	Controller Party   `json:"controller"`
	Percent    float64 `json:"percent"`
	Tier       string  `json:"tier"`
	// With names the allies whose stakes are in Percent.
	With []string `json:"with,omitempty"`
}

// Stake is an owner's part of the company, in percent.
type Stake struct {
	Party
	Direct      float64 `json:"direct"`
	LookThrough float64 `json:"lookThrough"`
	// Intermediate marks a company whose own owners are listed too, so that its part is counted again in theirs.
	Intermediate bool `json:"intermediate"`
	// Reported is the date of the oldest of its rows on the way to the company, and AgeDays its age at the date asked for.
	Reported market.Date       `json:"reported,omitzero"`
	AgeDays  int               `json:"ageDays,omitempty"`
	Kind     market.HolderKind `json:"kind"`
	Passive  bool              `json:"passive,omitempty"`
	Pledged  bool              `json:"pledged,omitempty"` // its direct stake, in whole or in part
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
		ChainEnd: d.End.String(), Chain: []Step{}, Stakes: []Stake{}, WithoutPercent: len(s.WithoutPercent(stock)),
	}
	below := stock
	for _, node := range s.Chain(stock) {
		link := s.Decisions[below]
		if link.Controller != node { // from a declared vehicle to its controller
			link = control.Decision{Tier: control.Declared}
		}
		step := Step{Company: s.Party(below), Controller: s.Party(node), Percent: Rounded(link.Percent), Tier: link.Tier.String()}
		for _, ally := range s.allies[[2]int32{below, node}] {
			step.With = append(step.With, s.Party(ally).Name)
		}
		o.Chain, below = append(o.Chain, step), node
	}
	var capped []int32
	reported, pledged := s.rowsBehind(stock, ownership.Interests)
	for _, interest := range ownership.Interests {
		intermediate := len(s.register.Owners(interest.Owner)) > 0
		holder := s.Holder(interest.Owner)
		o.Stakes = append(o.Stakes, Stake{
			Party: s.Party(interest.Owner), Direct: Rounded(interest.Direct), LookThrough: Rounded(interest.Percent), Intermediate: intermediate,
			Reported: reported[interest.Owner], Kind: holder.Kind, Passive: holder.Passive, Pledged: pledged[interest.Owner],
		})
		if !intermediate {
			o.Traced += interest.Percent
		}
		if interest.Owner != stock {
			o.WithoutPercent += len(s.WithoutPercent(interest.Owner))
		}
		if interest.Capped {
			capped = append(capped, interest.Owner)
		}
	}
	o.Traced = min(Rounded(o.Traced), 100)
	o.AgeAt(s.snapshot.AsOf)
	for _, company := range s.register.Overfull {
		if _, above := reported[company]; (above || company == stock) && len(o.Notes) < tableRows {
			o.Overfull = true
			o.Notes = append(o.Notes, fmt.Sprintf("The stakes on file in %s total %.2f%%, so some are wrong or counted twice. They are shown as filed.", s.Party(company).Name, s.register.Total(company)))
		}
	}

	note := func(nodes []int32, text string) {
		if len(nodes) > 0 {
			o.Notes = append(o.Notes, fmt.Sprintf(text, s.names(nodes[:min(len(nodes), tableRows)], ", ")))
		}
	}
	note(ownership.ClosedLoop, "Chains stop at %s: above lies a loop of companies that own each other wholly or more, whose sum does not converge.")
	note(capped, "Shown as 100%%, because their chains add up to more: %s.")
	if ownership.Circling > 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("A loop is so nearly closed that the sum did not converge; %.2g%% is not yet placed.", ownership.Circling))
	}
	return o, nil
}

// rowsBehind returns the date of each owner's oldest row on the way to a company, and which direct stakes are pledged.
func (s *Structure) rowsBehind(stock int32, interests []control.Interest) (reported map[int32]market.Date, pledged map[int32]bool) {
	reported, pledged = map[int32]market.Date{}, map[int32]bool{}
	companies := []int32{stock}
	for _, interest := range interests {
		companies = append(companies, interest.Owner)
	}
	for _, company := range companies {
		for _, row := range s.snapshot.RowsOf(company) {
			owner := s.nodeOf[row.Holder]
			if date, known := reported[owner]; !known || row.Date < date {
				reported[owner] = row.Date
			}
			pledged[owner] = pledged[owner] || company == stock && row.Pledge == market.Pledged
		}
	}
	return reported, pledged
}

// AgeAt measures the age of each stake at a date.
func (o *Owners) AgeAt(date market.Date) {
	for i := range o.Stakes {
		if stake := &o.Stakes[i]; stake.Reported != market.Undated {
			stake.AgeDays = int(date - stake.Reported)
		}
	}
}

// KeepAtLeast drops the owners that have less than a percentage through all chains.
func (o *Owners) KeepAtLeast(percent float64) {
	o.Stakes = slices.DeleteFunc(o.Stakes, func(stake Stake) bool { return stake.LookThrough < percent })
}

// FindStock returns the position in the input's snapshot of the company that a text names. Where the
// text matches several, those without holders are passed over.
func FindStock(in *job.Input, text string) (int32, error) {
	var matches market.Companies
	for _, match := range in.Companies.Index(in.Snapshot).Find(text).Best() {
		matches = append(matches, in.Companies.Get(match.ID))
	}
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
