package change_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/change"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/network"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func inputAt(t *testing.T, data *market.Dataset, date market.Date, seed uint64) *job.Input {
	in := &job.Input{AsOf: date, Seed: seed, Upstream: map[string]*result.Result{}}
	in.Snapshot = data.Snapshot(date, config.Default().Holdings.Rules())
	for _, j := range []job.Job{network.Holders(), network.Stocks()} {
		got, err := j.Run(t.Context(), in, config.Default())
		require.NoError(t, err)
		got.Sort()
		in.Upstream[j.Name] = got
	}
	return in
}

func compare(t *testing.T, before, after *job.Input) *change.Diff {
	d, err := change.Compare(t.Context(), before, after, config.Default().Control, math.MaxInt)
	require.NoError(t, err)
	_, err = json.Marshal(d)
	require.NoError(t, err)
	return d
}

func compareFirstAndLast(t *testing.T, data *market.Dataset) *change.Diff {
	dates := data.Holdings.Dates()
	return compare(t, inputAt(t, data, dates[0], 1), inputAt(t, data, dates[len(dates)-1], 1))
}

func controlEvents(d *change.Diff) map[string]change.ControlEvent {
	events := map[string]change.ControlEvent{}
	for _, c := range d.Controllers {
		events[c.Company.ID] = c.Event
	}
	return events
}

func TestPlantedEventsAreFound(t *testing.T) {
	suite.Long(t)
	for seed := range uint64(3) {
		m := synth.Generate(synth.Options{Seed: seed, Stocks: 2000, Quarters: 2})
		data, truth := m.Dataset(), m.Latest()
		before, after := inputAt(t, data, market.DateOf(m.Quarters[0].Date), 1), inputAt(t, data, market.DateOf(truth.Date), 1)
		d := compare(t, before, after)

		for _, n := range d.Networks {
			member := func(g synth.Group) string { return m.Companies[g.Stocks[0]].Code }
			if n.Job == "holders" {
				member = func(g synth.Group) string { return m.HolderID(g.Holders[0]) }
			}
			numbers := func(in *job.Input, groups ...synth.Group) (numbers []int64) {
				r := in.Upstream[n.Job]
				for _, g := range groups {
					numbers = append(numbers, r.Tables[0].Column(r.CommunityColumn).Ints[slices.Index(r.Tables[0].IDs, member(g))])
				}
				return slices.Sorted(slices.Values(numbers))
			}
			var want, got []string
			for _, merge := range truth.Merges {
				want = append(want, fmt.Sprint(change.Merged, numbers(before, merge.Parts[:]...), numbers(after, merge.Whole)))
			}
			for _, split := range truth.Splits {
				want = append(want, fmt.Sprint(change.Split, numbers(before, split.Whole), numbers(after, split.Parts[:]...)))
			}
			for _, e := range n.Communities {
				if !e.Borderline && (e.Event == change.Merged || e.Event == change.Split) {
					got = append(got, fmt.Sprint(e.Event, numbersOf(e.Before), numbersOf(e.After)))
				}
			}
			require.Len(t, want, 4)
			require.ElementsMatch(t, want, got, "%s, seed %d", n.Job, seed)
		}

		want, got := map[string]change.ControlEvent{}, controlEvents(d)
		for _, s := range truth.Renames {
			want[m.Companies[s.Stock].Code] = change.Renamed
		}
		for _, s := range truth.Takeovers {
			want[m.Companies[s.Stock].Code] = change.NewController
		}
		for stock, company := range m.Companies {
			sold := slices.ContainsFunc(truth.Takeovers, func(s synth.Succession) bool { return s.To == truth.Controllers[stock] })
			if sold && want[company.Code] == "" {
				want[company.Code] = change.ChangeAbove
			}
		}
		require.Equal(t, want, got)
		require.Len(t, d.Aliases(), len(truth.Renames))
	}
}

func numbersOf(communities []change.Community) (numbers []int64) {
	for _, c := range communities {
		numbers = append(numbers, c.Number)
	}
	return slices.Sorted(slices.Values(numbers))
}

// holdings reads two dates from lines of "holder stock shares percent". Companies hold shares under their codes.
func holdings(t *testing.T, portfolio bool, dates ...string) *market.Dataset {
	m := &synth.Market{}
	for i, lines := range dates {
		q := synth.Quarter{Date: market.NewDate(2020+i, 12, 31).Time()}
		for line := range strings.SplitSeq(lines, ";") {
			var holder, stock string
			var h synth.Holding
			_, err := fmt.Sscan(line, &holder, &stock, &h.Shares, &h.Percent)
			require.NoError(t, err)
			h.Holder, h.Stock = place(&m.Holders, holder), place(&m.Companies, synth.Company{Code: stock, FullName: stock})
			q.Holdings = append(q.Holdings, h)
		}
		m.Quarters = append(m.Quarters, q)
	}
	data := m.Dataset()
	slices.SortFunc(data.Companies, func(a, b market.Company) int { return strings.Compare(a.ID, b.ID) })
	for i := range data.Holdings.Rows {
		data.Holdings.Rows[i].Portfolio = portfolio
	}
	return data
}

func place[T comparable](list *[]T, item T) int32 {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
	return int32(slices.Index(*list, item))
}

func TestEventsOfControl(t *testing.T) {
	d := compareFirstAndLast(t, holdings(t, false,
		"old A 600 60; A B 700 70; seller C 400 40; C D 510 51; p E 350 35; p F 100 10; p G 900 90; G H 800 80; I J 600 60",
		"new A 600 60; A B 700 70; buyer C 450 45; C D 510 51; p E 200 20; p F 310 31; p G 900 90; p H 790 79; I J 600 60; q I 900 90"))
	require.Equal(t, map[string]change.ControlEvent{
		"A": change.Renamed, "C": change.NewController, "D": change.ChangeAbove,
		"E": change.ControlLost, "F": change.ControlGained, "H": change.WithinGroup,
	}, controlEvents(d), "B only has a renamed grandparent, and J a parent whose owners are newly loaded")
	require.Equal(t, [][]string{{"old", "new"}}, d.Aliases())
	require.Equal(t, 1, d.Holdings.InNewReports)
	require.Equal(t, "F", d.Holdings.Changes.Largest[0].Company.ID)
	require.Contains(t, d.Findings()[0], "2 entries, 2 exits and 2 changes of stake")
	require.Equal(t, "Changes of control (1 of 5)", d.Figures(1)[0].Title)
}

func TestDoubtfulRenamesAreNotOfferedAsAliases(t *testing.T) {
	d := compareFirstAndLast(t, holdings(t, false,
		"a A 10 1; b A 10 1; stays B 20 2; stays C 5 1; torn D 30 3; torn E 40 4",
		"c A 10 1; buyer B 20 2; stays C 5 1; one D 30 3; other E 40 4"))
	require.Len(t, d.Renames, 5)
	require.Empty(t, d.Aliases())
}

func TestPortfoliosAreComparedByManager(t *testing.T) {
	d := compareFirstAndLast(t, holdings(t, true,
		"a A 100 NaN; a B 50 NaN; b B 7 NaN", "a B 80 NaN; b A 100 NaN; b B 7 NaN; b C 900 NaN; late A 1 NaN"))
	require.Empty(t, d.Renames)
	require.Empty(t, d.Controllers)
	h := d.Holdings
	require.Equal(t, []int{2, 1, 1, 1}, []int{h.Entries.Count, h.Exits.Count, h.Changes.Count, h.InNewReports})
	require.Equal(t, "C", h.Entries.Largest[0].Company.ID)
}

// partition reads communities from words whose letters are their members.
func partition(words string) *result.Result {
	r := &result.Result{CommunityColumn: "community"}
	table := result.Table{Label: result.Stock, Columns: []market.Column{market.IntColumn("community", nil)}}
	for i, word := range strings.Fields(words) {
		r.Communities = append(r.Communities, result.Community{Number: int64(100 - i), SizeRank: i + 1, Size: len(word), Name: word})
		for _, member := range word {
			table.IDs = append(table.IDs, string(member))
			table.Columns[0].Append(int64(100 - i))
		}
	}
	r.Tables = []result.Table{table}
	r.Sort()
	return r
}

func TestClassify(t *testing.T) {
	var got []string
	for _, e := range change.Classify(partition("abcdef ghi jkl mno pq rs"), partition("ghijk abc def mnop tu rv")) {
		line := string(e.Event)
		for _, c := range slices.Concat(e.Before, []change.Community{{Name: ">"}}, e.After) {
			line += " " + c.Name
		}
		got = append(got, line)
	}
	require.Equal(t, []string{
		"merged ghi jkl > ghijk", "split abcdef > abc def", "born > tu", "born > rv",
		"dissolved pq >", "dissolved rs >", "continued mno > mnop",
	}, got)
}
