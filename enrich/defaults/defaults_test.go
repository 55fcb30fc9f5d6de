package defaults

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func runOn(t *testing.T, paths ...string) *result.Result {
	data, settings := loadtest.Dataset(t, paths...), config.Default()
	in := &job.Input{Companies: data.Companies, Records: data.Records, SnapshotRules: settings.Holdings.Rules()}
	in.Snapshot = data.Snapshot(market.NewDate(2018, 12, 31), in.SnapshotRules)
	out, err := run(t.Context(), in, settings.Control)
	require.NoError(t, err)
	return out
}

func TestADefaultReachesCompaniesThroughControlGroupsAndStakes(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"companies.csv": "stock,name,full_name,former_name\nAA,Ash,Ash Mills Ltd,\nBB,Birch,Birch Glass Ltd,\nCC,Cedar,Cedar Steel Ltd,Old Cedar Ltd\nDD,Date,Date Foods Ltd,\nEE,Elm,Elm Oil Ltd,\n",
		"holdings.csv": "holder,stock,date,percent\nOak Holdings Ltd,AA,2018-12-31,60\nAsh Mills Ltd,BB,2018-12-31,55\n" +
			"Pine Holdings Ltd,CC,2018-12-31,70\nPine Holdings Ltd,DD,2018-12-31,70\nOak Holdings Ltd,DD,2018-12-31,2.5\nYew Holdings Ltd,EE,2018-12-31,80\n",
		"list.csv": "issuer,default date\nOak Holdings Ltd,2020-06-01\nOAK HOLDINGS LTD,2019-03-01\nOld Cedar Ltd,2019-05-02\nUnknown Ltd,2019-01-01\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	out := runOn(t, dir)
	var got []string
	for row, id := range out.Tables[0].IDs {
		c := out.Tables[0].Columns
		got = append(got, fmt.Sprint(id, " ", c[0].Dates[row], " ", c[2].TextLists[row], c[3].TextLists[row]))
	}
	require.Equal(t, []string{
		"AA  [controls it] [2019-03-01]",
		"BB  [controls it through Ash] [2019-03-01]",
		"CC 2019-05-02 [] []",
		"DD  [is in its group, Pine Holdings Ltd holds 2.5% of it] [2019-05-02 2019-03-01]",
	}, got)
	require.Equal(t, []string{"oakholdingsltd"}, out.Tables[1].IDs)
	require.Equal(t, map[string]any{"issuers": 3, "companies": 1, "shareholders": 1, "exposed": 3, "controlled": 2}, out.Summary)
}

func TestTheChineseBondDefaults(t *testing.T) {
	out := runOn(t, realdata.Path(t, "china/bond-defaults.csv"), realdata.Path(t, "china/holdings-2018-12-31.csv"), realdata.Path(t, "china/companies.csv"))
	require.Subset(t, out.Summary, map[string]any{"issuers": 223, "companies": 44, "shareholders": 63})
}

func TestOwnershipHasTheStakesThatControlIsDecidedFrom(t *testing.T) {
	path := filepath.Join(t.TempDir(), "holdings.csv")
	require.NoError(t, os.WriteFile(path, []byte("holder,stock,date,shares,percent\nFir Ltd,AA,2018-12-31,3500,35\nYew Ltd,AA,2018-12-31,5500,\n"), 0o600))
	settings := config.Default()
	in := &job.Input{SnapshotRules: settings.Holdings.Rules()}
	in.Snapshot = loadtest.Dataset(t, path).Snapshot(market.NewDate(2018, 12, 31), in.SnapshotRules)
	o, err := NewOwnership(t.Context(), in, settings.Control)
	require.NoError(t, err)
	require.InDelta(t, 55, o.Snapshot.Rows[1].Percent, 1e-9)
}
