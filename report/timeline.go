package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// A flow chart stays legible up to about this many dates, and communities at each.
const (
	flowDates       = 12
	flowCommunities = 8
)

// timeline is one job's results over time.
type timeline struct {
	Title    string        `json:"-"`
	Dates    []market.Date `json:"dates"`
	Measures []measure     `json:"measures"`
	Bands    []band        `json:"bands"`
	Flows    []flow        `json:"flows"`
}

// measure is a number of the summary at each date; nil where that date has none.
type measure struct {
	Name   string     `json:"name"`
	Values []*float64 `json:"values"`
}

// band is a community at one date.
type band struct {
	drawnCommunity
	Date int `json:"date"` // position in Dates
}

type flow struct {
	From   int `json:"from"` // positions in Bands
	To     int `json:"to"`
	Shared int `json:"shared"`
}

// timelinesOf returns a timeline for each job that has changed over two dates or more.
func timelinesOf(analysis *market.Analysis) []*timeline {
	var timelines []*timeline
	for _, result := range analysis.Results {
		moments := slices.DeleteFunc(slices.Clone(analysis.History), func(m market.Moment) bool { return m.Job != result.Job })
		if len(moments) < 2 {
			continue
		}
		t := &timeline{
			Title:    topicOf(result.Job).title,
			Dates:    each(moments, func(m market.Moment) market.Date { return m.AsOf }),
			Measures: measuresOf(moments, topicOf(result.Job).highlights),
		}
		if t.addFlows(moments); len(t.Measures) > 0 || len(t.Flows) > 0 {
			timelines = append(timelines, t)
		}
	}
	return timelines
}

// measuresOf returns the numbers of the newest summary, the job's highlights first.
func measuresOf(moments []market.Moment, highlights []string) []measure {
	names := slices.Concat(highlights, slices.Sorted(maps.Keys(moments[len(moments)-1].Summary)))
	measures := []measure{}
	for i, name := range names {
		values := each(moments, func(m market.Moment) *float64 {
			if value, ok := (&market.Result{Summary: m.Summary}).Number(name); ok && finite(value) {
				return &value
			}
			return nil
		})
		if values[len(values)-1] != nil && slices.Index(names, name) == i {
			measures = append(measures, measure{words(name), values})
		}
	}
	return measures
}

// addFlows adds the largest communities of the latest dates, and the members that they share.
func (t *timeline) addFlows(moments []market.Moment) {
	t.Bands, t.Flows = []band{}, []flow{}
	var before map[int64]int
	for date := max(0, len(moments)-flowDates); date < len(moments); date++ {
		communities := slices.SortedFunc(slices.Values(moments[date].Communities), func(a, b market.Community) int {
			return cmp.Compare(a.SizeRank, b.SizeRank)
		})
		now := map[int64]int{}
		for _, c := range communities[:min(flowCommunities, len(communities))] {
			now[c.Number] = len(t.Bands)
			t.Bands = append(t.Bands, band{drawnCommunity{c.SizeRank, c.Size, communityName(c)}, date})
		}
		for _, f := range moments[date].Flows {
			from, wasLarge := before[f.From]
			if to, isLarge := now[f.To]; wasLarge && isLarge {
				t.Flows = append(t.Flows, flow{from, to, f.Shared})
			}
		}
		before = now
	}
}
