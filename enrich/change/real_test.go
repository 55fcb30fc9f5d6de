package change_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/enrich/change"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/market"
)

func TestTwoChineseQuarters(t *testing.T) {
	suite.Long(t)
	data := loadtest.Dataset(t,
		realdata.Path(t, "china/holdings-2018-09-30.xlsx"), realdata.Path(t, "china/holdings-2018-12-31.csv"), realdata.Path(t, "china/companies.csv"),
	)
	september, december := market.NewDate(2018, 9, 30), market.NewDate(2018, 12, 31)
	after := inputAt(t, data, december, 1)
	d := compare(t, inputAt(t, data, september, 1), after)

	// Counted by an outer join of the two files in pandas, over the 3,560 stocks that both have.
	left, arrived := map[[2]string]bool{}, map[[2]string]bool{}
	for _, r := range d.Renames {
		left[[2]string{r.Company.ID, r.From.ID}], arrived[[2]string{r.Company.ID, r.To.ID}] = true, true
	}
	require.Len(t, d.Renames, 286)
	require.Equal(t, 4953, d.Holdings.Exits.Count+len(left))
	require.Equal(t, 4945, d.Holdings.Entries.Count+len(arrived))
	require.Equal(t, 8091, d.Holdings.Traded)

	events := controlEvents(d)
	require.Equal(t, change.Renamed, events["601668"])
	require.Equal(t, change.Renamed, events["601186"])

	// Other shuffles of the same holdings move links, and none of that may be reported.
	borderline := 0
	for _, n := range compare(t, after, inputAt(t, data, december, 2)).Networks {
		require.Empty(t, n.Gained)
		require.Empty(t, n.Lost)
		require.Zero(t, n.Count(change.Born)+n.Count(change.Dissolved)+n.Count(change.Merged)+n.Count(change.Split))
		borderline += n.Borderline
	}
	require.Positive(t, borderline)
}
