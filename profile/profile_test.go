package profile_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/page"
	"github.com/stakegraph/stakegraph/profile"
	"github.com/stakegraph/stakegraph/result"
)

func computed(t *testing.T, jobs []string, paths ...string) (*enrich.Runner, *result.Analysis) {
	memory, err := enrich.NewMemory(t.Context(), loadtest.Change(t, paths...))
	require.NoError(t, err)
	runner := enrich.NewRunner(memory, config.Default())
	_, err = runner.Run(t.Context(), enrich.Request{Jobs: jobs})
	require.NoError(t, err)
	analysis, err := runner.Analysis(t.Context(), market.Undated)
	require.NoError(t, err)
	return runner, analysis
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func smallMarket(t *testing.T) string {
	return folderOf(t, map[string]string{
		"companies.csv": "stock,name,full_name\nAA,Ash,Ash Mills Ltd\nBB,Birch,Birch Glass Ltd\nCC,Cedar,Cedar Steel Ltd\nDD,Date,Date Foods Ltd\nEE,Elm,\n",
		"q3.csv":        "holder,stock,date,percent,pledged\nOak Holdings Ltd,AA,2018-09-30,55,no\nFir Ltd,AA,2018-09-30,4,no\nAsh Mills Ltd,BB,2018-09-30,55,no\n",
		"q4.csv": "holder,stock,date,percent,pledged\nOak Holdings Ltd,AA,2018-12-31,60,yes\nAsh Mills Ltd,BB,2018-12-31,55,no\n" +
			"Pine Holdings Ltd,CC,2018-12-31,70,no\nYew Ltd,DD,2018-12-31,51,no\nOak Holdings Ltd,DD,2018-12-31,2.5,no\nOak Holdings Ltd,CC,2018-12-31,6,no\n",
		"controllers.csv": "stock,controller,through\nCC,Larch Foundation,Pine Holdings Ltd\n",
		"defaults.csv":    "issuer,default date\nOak Holdings Ltd,2019-03-01\n",
	})
}

func sectionOf(t *testing.T, m *profile.Market, kind page.Kind, id, key string) page.Section {
	made, err := m.Page(page.Ref{Kind: kind, ID: id})
	require.NoError(t, err)
	for _, s := range made.Sections {
		if s.Key == key {
			return s
		}
	}
	require.Failf(t, "no such section", "%s of %s", key, id)
	return page.Section{}
}

// rowsOf writes each row's cells that are not blank.
func rowsOf(s page.Section) (rows []string) {
	for _, row := range s.Rows {
		var cells []string
		for k, value := range row {
			if cell := s.Columns[k].Text(value); cell != "" {
				cells = append(cells, cell)
			}
		}
		rows = append(rows, strings.Join(cells, " | "))
	}
	return rows
}

func TestPagesHaveTheFactsWithTheirDatesAndFiles(t *testing.T) {
	_, analysis := computed(t, nil, smallMarket(t))
	m := profile.Of(analysis)
	for _, want := range []struct {
		kind            page.Kind
		id, key, source string
		rows            []string
	}{
		{page.Company, "BB", "control", "q4.csv", []string{"BB Birch | AA Ash | 55.00% | majority", "AA Ash | Oak Holdings Ltd | 60.00% | majority"}},
		{page.Company, "CC", "control", "controllers.csv, q4.csv", []string{"CC Cedar | Pine Holdings Ltd | 70.00% | declared", "Pine Holdings Ltd | Larch Foundation | declared"}},
		{page.Company, "BB", "owners", "q4.csv", []string{"AA Ash Mills Ltd | 55.00% | company"}},
		{page.Company, "BB", "group", "q4.csv, controllers.csv", []string{"AA Ash | control"}},
		{page.Holder, "oakholdingsltd", "controls", "q4.csv, controllers.csv", []string{"AA Ash | 60.00% | majority", "BB Birch | 55.00% | majority | AA Ash"}},
		{page.Holder, "oakholdingsltd", "reach", "q4.csv", []string{"AA Ash | controlled by it", "BB Birch | controlled by it", "CC Cedar | held by it", "DD Date | held by it"}},
		{page.Holder, "larchfoundation", "controls", "q4.csv, controllers.csv", []string{"CC Cedar | 70.00% | declared | Pine Holdings Ltd"}},
		{page.Holder, "ashmillsltd", "holdings", "q4.csv", []string{"BB Birch | 55.00%"}},
		{page.Group, "oakholdingsltd", "companies", "q4.csv, controllers.csv",
			[]string{"AA Ash | control | Oak Holdings Ltd | 60.00% | 60.00%", "BB Birch | control | AA Ash | 55.00% | 0.00%"}},
	} {
		s := sectionOf(t, m, want.kind, want.id, want.key)
		require.Equal(t, want.rows, rowsOf(s), "%s of %s", want.key, want.id)
		require.Equal(t, "2018-12-31 "+want.source, s.AsOf.String()+" "+s.Source, "%s of %s", want.key, want.id)
	}
	require.Equal(t, []string{"Any stakes of its own are unseen, since the files give it no full name to find among the holders."}, sectionOf(t, m, page.Company, "EE", "reach").Text)
	changes := sectionOf(t, m, page.Company, "AA", "changes")
	require.Equal(t, "q3.csv, q4.csv", changes.Source)
	require.Len(t, changes.Rows, 1)
	require.Equal(t, "Fir Ltd", changes.Rows[0][0])
	require.Contains(t, rowsOf(sectionOf(t, m, page.Company, "AA", "owners"))[0], "from 55.00% to 60.00%")
	require.Equal(t, []string{"Oak Holdings Ltd | 2019-03-01 | controls it through Ash"}, rowsOf(sectionOf(t, m, page.Company, "BB", "defaults")))
	require.Contains(t, sectionOf(t, m, page.Company, "CC", "group").Text, "Members of the group Oak Holdings Ltd hold 6.00% of it.")
	require.Contains(t, sectionOf(t, m, page.Company, "AA", "reach").Text, "That of its controller, Oak Holdings Ltd: this company and 3 others.")
}

func TestAnEmptySectionSaysItsTrueReason(t *testing.T) {
	_, analysis := computed(t, []string{"control", "stocks"}, smallMarket(t))
	m := profile.Of(analysis)
	for _, want := range [][3]string{
		{"AA", "peers", "Not known: it needs prices, which are not loaded."},
		{"AA", "group", `Not known yet: the job "groups" has not run.`},
		{"AA", "sharedHolders", "None. A single shared holder is never beyond chance, even a controlling one."},
		{"EE", "control", "Not known: none of its holders is on file."},
		{"EE", "sharedHolders", "Not known: none of its holders is on file."},
	} {
		require.Equal(t, want[2:], sectionOf(t, m, page.Company, want[0], want[1]).Text)
	}
	_, err := m.Page(page.Ref{Kind: page.Company, ID: "ZZ"})
	require.ErrorContains(t, err, `no company with the id "ZZ"`)
}

func TestTheCorrelatedSectionSaysWhatItsLinksAre(t *testing.T) {
	_, analysis := computed(t, []string{"correlation"}, smallMarket(t), folderOf(t, map[string]string{"pairs.csv": "stock_a,stock_b,correlation\nAA,BB,0.8\nBB,CC,0.7\n"}))
	m := profile.Of(analysis)
	require.Equal(t, []string{"2 stocks, by the loaded correlations."}, sectionOf(t, m, page.Company, "BB", "correlated").Text)
	require.Equal(t, []string{"None in the loaded correlations."}, sectionOf(t, m, page.Company, "DD", "correlated").Text)

	rng, noise := rand.New(rand.NewPCG(1, 1)), "stock,date,close\n"
	for stock := range 30 {
		for day, price := 0, 100.0; day < 150; day, price = day+1, price*(1+0.01*rng.NormFloat64()) {
			noise += fmt.Sprintf("S%d,%s,%f\n", stock, market.NewDate(2018, 1, 1)+market.Date(day/5*7+day%5), price)
		}
	}
	_, analysis = computed(t, []string{"correlation"}, folderOf(t, map[string]string{"prices.csv": noise}))
	require.Equal(t, []string{"Either it has no prices, or no stock moves with it enough for a link."}, sectionOf(t, profile.Of(analysis), page.Company, "S1", "correlated").Text)
}

func TestAStaleScoreNamesTheDayOfItsAge(t *testing.T) {
	rng, statements := rand.New(rand.NewPCG(1, 1)), "stock,date,leverage,default\nOLD,2017-12-31,0.5,\n"
	for stock := range 120 {
		statements += fmt.Sprintf("S%d,2020-12-31,%f,%d\n", stock, rng.Float64(), stock%4/3)
	}
	_, analysis := computed(t, []string{"risk"}, folderOf(t, map[string]string{
		"issuers.csv": statements, "defaults.csv": "issuer,default date\nS3,2021-06-30\n",
	}))
	require.Contains(t, sectionOf(t, profile.Of(analysis), page.Company, "OLD", "risk").Text, "The score is stale: its statement was 1,277 days old on 2021-06-30.")
}

func TestAResultOfOtherSettingsIsMarked(t *testing.T) {
	runner, _ := computed(t, nil, smallMarket(t))
	runner.Settings.Control.Lead *= 2
	analysis, err := runner.Analysis(t.Context(), market.Undated)
	require.NoError(t, err)
	m := profile.Of(analysis)
	require.True(t, sectionOf(t, m, page.Company, "AA", "control").Stale)
	require.False(t, sectionOf(t, m, page.Company, "AA", "sharedHolders").Stale)
}

func TestTheChinesePages(t *testing.T) {
	var paths []string
	for _, name := range []string{"holdings-2018-12-31.csv", "companies.csv", "controllers-2018.csv", "bond-defaults.csv"} {
		paths = append(paths, realdata.Path(t, "china/"+name))
	}
	runner, analysis := computed(t, []string{"control", "groups", "defaults"}, paths...)
	m := profile.Of(analysis)

	t.Run("are whole, and every link leads to one", func(t *testing.T) {
		pages := map[[2]string]page.Page{}
		for _, ref := range m.Subjects(analysis) {
			made, err := m.Page(ref)
			require.NoError(t, err)
			pages[[2]string{string(ref.Kind), ref.ID}] = made
		}
		for _, made := range pages {
			for _, s := range made.Sections {
				require.NotZero(t, len(s.Text)+len(s.Facts)+len(s.Rows), "%s of %s", s.Key, made.Name)
				for _, row := range s.Rows {
					for _, value := range row {
						if ref, link := value.(page.Ref); link && pages[[2]string{string(ref.Kind), ref.ID}].ID == "" {
							t.Errorf("%s of %s leads to %v", s.Key, made.Name, ref)
						}
					}
				}
			}
		}
		_, err := json.Marshal(pages[[2]string{"company", "000001"}])
		require.NoError(t, err)
	})

	t.Run("draw no stake twice", func(t *testing.T) {
		for _, company := range analysis.Snapshot.Stocks {
			made, err := m.Page(page.Ref{Kind: page.Company, ID: company.ID})
			require.NoError(t, err)
			onFile := map[page.Ref]any{}
			for _, row := range sectionOf(t, m, page.Company, company.ID, "owners").Rows {
				if owner := row[0].(page.Ref); onFile[page.Ref{Kind: owner.Kind, ID: owner.ID}] == nil {
					onFile[page.Ref{Kind: owner.Kind, ID: owner.ID}] = row[1]
				}
			}
			for _, stake := range made.Chart {
				if stake.Owned.Is(made.Ref) && !math.IsNaN(stake.Percent) {
					require.Equal(t, onFile[page.Ref{Kind: stake.Owner.Kind, ID: stake.Owner.ID}], stake.Percent, company.ID)
				}
			}
		}
	})

	t.Run("have the chains that the register gives", func(t *testing.T) {
		in, err := runner.InputOf(t.Context(), control.Job(), market.Undated)
		require.NoError(t, err)
		structure, err := control.AnalyseInput(t.Context(), in, runner.Settings.Control)
		require.NoError(t, err)
		for stock, company := range in.Snapshot.Stocks {
			var want, got []string
			for _, node := range structure.Chain(int32(stock)) {
				want = append(want, structure.Party(node).Name)
			}
			for _, row := range sectionOf(t, m, page.Company, company.ID, "control").Rows {
				ref, _ := row[1].(page.Ref)
				name, _ := row[1].(string)
				got = append(got, ref.Name+name)
			}
			require.Equal(t, want, got, company.ID)
		}
	})

	t.Run("foretell what real defaults reached", func(t *testing.T) {
		touched := map[string][]string{}
		for _, company := range analysis.Snapshot.Stocks {
			for _, defaulter := range m.Nodes(result.Stock, company.ID)[0].Texts("exposedTo") {
				touched[market.HolderID(defaulter)] = append(touched[market.HolderID(defaulter)], company.ID)
			}
		}
		compared := 0
		for _, holder := range m.Nodes(result.Shareholder, analysis.Result("defaults").Table(result.Shareholder).IDs...) {
			if touched[holder.ID] == nil {
				continue // the list has it under another name
			}
			var got []string
			for _, row := range sectionOf(t, m, page.Holder, holder.ID, "reach").Rows {
				got = append(got, row[0].(page.Ref).ID)
			}
			require.ElementsMatch(t, touched[holder.ID], got, holder.Name)
			compared++
		}
		require.Greater(t, compared, 50)
	})
}
