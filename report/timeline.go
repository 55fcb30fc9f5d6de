package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// A flow chart stays legible up to about this many dates, and communities at each.
const (
	flowDates       = 12
	flowCommunities = 8
	flowForebears   = 12
)

// timeline is one job's results over time.
type timeline struct {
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

// timelineOf returns nil unless a job has results at two dates or more.
func timelineOf(job string, history []result.Moment) *timeline {
	moments := slices.DeleteFunc(slices.Clone(history), func(m result.Moment) bool { return m.Job != job })
	if len(moments) < 2 {
		return nil
	}
	t := &timeline{
		Dates:    each(moments, func(m result.Moment) market.Date { return m.AsOf }),
		Measures: measuresOf(moments, topicOf(job).highlights),
	}
	if t.addFlows(moments); len(t.Measures) == 0 && len(t.Flows) == 0 {
		return nil
	}
	return t
}

// measuresOf returns the numbers of the newest summary, the job's highlights first.
func measuresOf(moments []result.Moment, highlights []string) []measure {
	names := slices.Concat(highlights, slices.Sorted(maps.Keys(moments[len(moments)-1].Summary)))
	measures := []measure{}
	for i, name := range names {
		values := each(moments, func(m result.Moment) *float64 {
			if value, ok := result.NumberOf(m.Summary[name]); ok && finite(value) {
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

// addFlows traces the largest communities of the newest date back through their forebears. Taking
// each date's largest instead would show a community that only changed rank as dissolved.
func (t *timeline) addFlows(moments []result.Moment) {
	t.Bands, t.Flows = []band{}, []flow{}
	date := len(moments) - 1
	newest := moments[date].Communities
	later := t.addBands(date, newest, each(newest[:min(flowCommunities, len(newest))], func(c result.Community) int64 { return c.Number }))
	for ; date > max(0, len(moments)-flowDates) && len(later) > 0; date-- {
		flows := slices.DeleteFunc(slices.Clone(moments[date].Flows), func(f result.Flow) bool {
			_, shown := later[f.To]
			return !shown
		})
		earlier := t.addBands(date-1, moments[date-1].Communities, forebears(flows, later))
		for _, f := range flows {
			if from, shown := earlier[f.From]; shown {
				t.Flows = append(t.Flows, flow{from, later[f.To], f.Shared})
			}
		}
		later = earlier
	}
}

// forebears returns the communities behind the largest flows, which come first. They are put in
// the order of their main heirs, so that few ribbons cross.
func forebears(flows []result.Flow, heirs map[int64]int) []int64 {
	var main []result.Flow
	for _, f := range flows {
		if len(main) < flowForebears && !slices.ContainsFunc(main, func(m result.Flow) bool { return m.From == f.From }) {
			main = append(main, f)
		}
	}
	slices.SortStableFunc(main, func(a, b result.Flow) int { return cmp.Compare(heirs[a.To], heirs[b.To]) })
	return each(main, func(f result.Flow) int64 { return f.From })
}

// addBands adds the communities with the given numbers, and returns their positions by number.
func (t *timeline) addBands(date int, communities []result.Community, numbers []int64) map[int64]int {
	positions := map[int64]int{}
	for _, number := range numbers {
		if i := slices.IndexFunc(communities, func(c result.Community) bool { return c.Number == number }); i >= 0 {
			c := communities[i]
			positions[number] = len(t.Bands)
			t.Bands = append(t.Bands, band{drawnCommunity{c.Number, c.Size, communityName(c)}, date})
		}
	}
	return positions
}
