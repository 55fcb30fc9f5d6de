package control_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/market"
)

func read(t *testing.T, names ...string) *job.Input {
	for i, name := range names {
		names[i] = realdata.Path(t, name)
	}
	data := loadtest.Dataset(t, names...)
	return newest(data)
}

func TestChineseListedCompanies(t *testing.T) {
	in := read(t, "china/holdings-2018-12-31.csv", "china/companies.csv")
	result := run(t, in)
	majority, _ := result.Number("majority")
	require.InDelta(t, 560, majority, 30)
	dominant, _ := result.Number("dominant")
	require.InDelta(t, 1970, majority+dominant, 60)
	for _, controller := range result.Links.Sources {
		require.NotRegexp(t, "结算|結算|hkscc|nominee", controller)
	}
	require.Equal(t, "601318", owners(t, in, "000001").Chain[0].Controller.ID)
}

func TestGroupsWithIndirectStakes(t *testing.T) {
	in, listed := read(t, "groups"), read(t, "groups/subsidiaries-level-1.xlsx").Snapshot
	result := run(t, in)
	require.LessOrEqual(t, slices.Max(result.Links.Column("percent").Floats), 100.0)

	o := owners(t, in, "上海振铎国际贸易有限公司")
	require.Len(t, o.Chain, 3)
	_, isListedParent := listed.FindHolder(o.Chain[2].Controller.ID)
	require.True(t, isListedParent)

	s, err := control.AnalyseInput(t.Context(), &job.Input{Snapshot: in.Snapshot}, config.Default().Control)
	require.NoError(t, err)
	third, traced := read(t, "groups/subsidiaries-level-3.xlsx").Snapshot.Stocks, 0
	for stock, company := range in.Snapshot.Stocks {
		o, err := s.Owners(t.Context(), int32(stock))
		require.NoError(t, err)
		total, reachesListed := 0.0, false
		for _, stake := range o.Stakes {
			_, found := listed.FindHolder(stake.Holder)
			if reachesListed = reachesListed || found; !stake.Intermediate {
				total += stake.LookThrough
			}
		}
		if notes := strings.Join(o.Notes, " "); o.Overfull {
			require.Contains(t, notes, "shown as filed")
		} else {
			require.LessOrEqual(t, total, 100.1+1e-6, company.Name) // published stakes are rounded
			require.NotContains(t, notes, "Shown as 100%")
		}
		if _, found := third.Find(company.ID); found && reachesListed {
			traced++
		}
	}
	require.Equal(t, len(third)-1, traced, "all but one, whose parent no file lists as a subsidiary")
}

// The vendor's indirect rows are look-through stakes of its own making, so the chains that replace them
// should give them back. A few of its rows contradict each other.
func TestLookThroughGivesBackTheVendorsIndirectStakes(t *testing.T) {
	in := read(t, "groups")
	s, err := control.AnalyseInput(t.Context(), &job.Input{Snapshot: in.Snapshot}, config.Default().Control)
	require.NoError(t, err)
	indirect, agree := 0.0, 0.0
	for _, row := range in.Snapshot.Rows {
		o, err := s.Owners(t.Context(), row.Stock)
		require.NoError(t, err)
		for _, stake := range o.Stakes {
			if stake.Holder == in.Snapshot.Holders[row.Holder].ID && stake.Direct < row.Percent-0.01 {
				if indirect++; math.Abs(stake.LookThrough-row.Percent) <= 0.1 {
					agree++
				}
			}
		}
	}
	require.Greater(t, indirect, 2149.0)
	require.Greater(t, agree/indirect, 0.98)
}

func TestSharesStandInForTheLargestStakesPercentage(t *testing.T) {
	in := read(t, "china/holdings-2018-12-31.csv", "china/companies.csv")
	want := run(t, in).Tables[0].Column("controller").Texts
	for stock := range int32(len(in.Snapshot.Stocks)) {
		if rows := in.Snapshot.RowsOf(stock); len(rows) > 1 {
			largest := slices.MaxFunc(rows, func(a, b market.Holding) int { return cmp.Compare(a.Percent, b.Percent) })
			rows[slices.IndexFunc(rows, func(row market.Holding) bool { return row.Holder == largest.Holder })].Percent = math.NaN()
		}
	}
	same := 0
	for stock, controller := range run(t, in).Tables[0].Column("controller").Texts {
		if controller == want[stock] {
			same++
		}
	}
	t.Logf("%d of %d companies keep their controller", same, len(want))
	require.Greater(t, float64(same), 0.99*float64(len(want))) // the vendor rounds its percentages, which moves a few over a threshold
}
