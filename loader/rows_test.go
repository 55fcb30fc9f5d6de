package loader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/stakegraph/stakegraph/market"
)

func TestRowsComeAsTheyAreInTheFile(t *testing.T) {
	rows := one("holder,stock,stock_name,shares,share_class,announced,date\n"+
		"Oak,2,Ash,10,A,2020-08-01,2020-06-30\n,600009,Fir,1,,,\nOak,000002,Ash,10,A,,2020-06-30\nOAK,600001,,4,H,,2020-03-31\n").inputs(t, Options{})[0].Rows
	june := market.NewDate(2020, 6, 30)
	require.Equal(t, &market.Rows{
		Stocks:  []market.Spelling{{ID: "000002", Name: "Ash"}, {ID: "600001"}},
		Holders: []market.Spelling{{ID: "oak", Name: "Oak"}, {ID: "oak", Name: "OAK"}},
		Line:    []int32{2, 4, 5}, Date: []market.Date{june, june, market.NewDate(2020, 3, 31)}, Stock: []int32{0, 0, 1}, Holder: []int32{0, 0, 1},
		Columns: []market.Column{
			market.FloatColumn(market.ColumnShares, []float64{10, 10, 4}), market.TextColumn(market.ColumnClass, []string{"A", "A", "H"}),
			market.DateColumn(market.ColumnAnnounced, []market.Date{market.NewDate(2020, 8, 1), market.Undated, market.Undated}),
		},
	}, rows)
}

func TestCompaniesHaveOnlyTheColumnsOfTheirFile(t *testing.T) {
	rows := one("stock,name,sector\nAA,Ash,\n").inputs(t, Options{})[0].Rows
	require.Equal(t, []market.Column{market.TextColumn(market.ColumnName, []string{"Ash"}), market.TextColumn(market.ColumnSector, []string{""})}, rows.Columns)
}

func TestBlankClosesAreKeptButDateNothing(t *testing.T) {
	for _, content := range []string{"date,stock,close\n2020-01-14,AA,1\n2099-01-15,AA,\n", "date,AA\n2020-01-14,1\n2099-01-15,\n", "stock,2020-01-14,2099-01-15\nAA,1,\n"} {
		input := one(content).inputs(t, Options{})[0]
		require.Equal(t, "[1 NaN]", fmt.Sprint(input.Rows.Column(market.ColumnClose).Floats))
		require.Equal(t, market.NewDate(2020, 1, 14), input.Source.Last)
	}
}

func TestACopyOfAGridIsCountedOnce(t *testing.T) {
	const grid = "date,AA,BB\n2020-01-14,1,2\n2020-01-14,1,2\n"
	_, summary := files{"a.csv": grid, "b.csv": grid}.read(t, Options{})
	require.Equal(t, [][4]int{{2, 1, 1, 0}, {2, 0, 2, 0}}, [][4]int{counts(summary.Files[0]), counts(summary.Files[1])})
}

func TestANameThatCannotBeStoredIsRefused(t *testing.T) {
	long := strings.Repeat("x", market.MaxNameBytes+1)
	for content, place := range map[string]string{
		"holder,stock\nOak,AA\n@,AA\n":         "input.csv:3:",
		"holder_id,stock\n@,AA\n":              "input.csv:2:",
		"holder,stock\nOak,@\n":                "input.csv:2:",
		"holder,stock,stock_name\nOak,AA,@\n":  "input.csv:2:",
		"stock,full_name\nAA,@\n":              "input.csv:2:",
		"date,AA,BB,@\n2020-01-14,1,2,3\n":     "input.csv:1:",
		"code,default,@\nAA,1,2\n":             "input.csv:1:",
		"alias,holder\nOak,@\n":                "input.csv:2:",
		"stock_a,stock_b,correlation\nA,@,0\n": "input.csv:2:",
	} {
		refusal := one(strings.Replace(content, "@", long, 1)).refusal(t, Options{})
		require.Regexp(t, "^"+place+".* is too long for a name", refusal, content)
		require.Less(t, len(refusal), 300)
	}
	for _, name := range []string{coverFile, positionsFile} {
		set := dataSet(1, report{"14-FEB-2023", "", []string{"00000A101 1 1 SH "}})
		set[name] = strings.NewReplacer("Partners", long, "00000A101", long).Replace(set[name])
		require.Regexp(t, "^"+name+":2:.* is too long for a name", set.refusal(t, Options{}))
	}
	one("holder,stock\n"+long[1:]+",AA\n").read(t, Options{})
}

func TestAPlainDayNumberCountsFromItsWorkbooksEpoch(t *testing.T) {
	for from1904, want := range map[bool]string{false: "oak AA 2020-12-30 - - -", true: "oak AA 2024-12-31 - - -"} {
		book := excelize.NewFile()
		require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"holder", "stock", "date"}))
		require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{"Oak", "AA", 44195}))
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		data, _ := files{"b.xlsx": saved.String()}.read(t, Options{})
		require.Equal(t, want, describe(data))
	}
}
