package change

import (
	"cmp"
	"slices"

	"github.com/stakegraph/stakegraph/result"
)

// Fate is what became of one or more communities.
type Fate string

// The fates of communities.
const (
	Merged    Fate = "merged"
	Split     Fate = "split"
	Born      Fate = "born"
	Dissolved Fate = "dissolved"
	Continued Fate = "continued"
)

func fates() []Fate { return []Fate{Merged, Split, Born, Dissolved, Continued} }

// CommunityEvent is some communities of one date and what they became at the next.
type CommunityEvent struct {
	Event  Fate        `json:"event"`
	Before []Community `json:"before,omitempty"`
	After  []Community `json:"after,omitempty"`
	// Borderline is set where no link was firmly gained or lost there, so that the event may be chance.
	Borderline bool `json:"borderline"`
}

// Community is a community at one date.
type Community struct {
	Number   int64  `json:"-"`
	SizeRank int    `json:"sizeRank"`
	Size     int    `json:"size"`
	Name     string `json:"name"`
}

// Classify says what became of every community of two sorted results.
//
// Several communities merged where each gave more than half of its members to one, and one split where
// several each drew more than half of theirs from it. Of the rest, a community continued as the one with
// which it shares most, if that is more than half of the smaller. The others dissolved or were born.
func Classify(before, after *result.Result) []CommunityEvent {
	then, now := byNumber(before), byNumber(after)
	flows := result.MatchCommunities(before, after)
	// Ties go by size rank, since numbers depend on the order in which dates were published.
	slices.SortFunc(flows, func(a, b result.Flow) int {
		return cmp.Or(b.Shared-a.Shared, then[a.From].SizeRank-then[b.From].SizeRank, now[a.To].SizeRank-now[b.To].SizeRank)
	})
	sources, heirs := map[int64][]Community{}, map[int64][]Community{}
	for _, flow := range flows {
		if 2*flow.Shared > then[flow.From].Size {
			sources[flow.To] = append(sources[flow.To], then[flow.From])
		}
		if 2*flow.Shared > now[flow.To].Size {
			heirs[flow.From] = append(heirs[flow.From], now[flow.To])
		}
	}

	var events []CommunityEvent
	placedThen, placedNow := map[int64]bool{}, map[int64]bool{}
	add := func(fate Fate, from, to []Community) {
		events = append(events, CommunityEvent{Event: fate, Before: from, After: to})
		for _, c := range from {
			placedThen[c.Number] = true
		}
		for _, c := range to {
			placedNow[c.Number] = true
		}
	}
	for _, c := range after.Communities {
		if len(sources[c.Number]) > 1 {
			add(Merged, sources[c.Number], []Community{now[c.Number]})
		}
	}
	for _, c := range before.Communities {
		if len(heirs[c.Number]) > 1 {
			add(Split, []Community{then[c.Number]}, heirs[c.Number])
		}
	}
	for _, flow := range flows {
		from, to := then[flow.From], now[flow.To]
		if !placedThen[flow.From] && !placedNow[flow.To] && 2*flow.Shared > min(from.Size, to.Size) {
			add(Continued, []Community{from}, []Community{to})
		}
	}
	for _, c := range after.Communities {
		if !placedNow[c.Number] {
			add(Born, nil, []Community{now[c.Number]})
		}
	}
	for _, c := range before.Communities {
		if !placedThen[c.Number] {
			add(Dissolved, []Community{then[c.Number]}, nil)
		}
	}

	order := fates()
	rank := func(e CommunityEvent) int { return slices.Concat(e.After, e.Before)[0].SizeRank }
	for _, e := range events {
		for _, side := range [][]Community{e.Before, e.After} {
			slices.SortFunc(side, func(a, b Community) int { return a.SizeRank - b.SizeRank })
		}
	}
	slices.SortStableFunc(events, func(a, b CommunityEvent) int {
		return cmp.Or(slices.Index(order, a.Event)-slices.Index(order, b.Event), rank(a)-rank(b))
	})
	return events
}

func byNumber(r *result.Result) map[int64]Community {
	communities := make(map[int64]Community, len(r.Communities))
	for _, c := range r.Communities {
		communities[c.Number] = Community{c.Number, c.SizeRank, c.Size, c.Name}
	}
	return communities
}
