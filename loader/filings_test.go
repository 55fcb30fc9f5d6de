package loader

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

// report is a filing for 2022-09-30 by manager 42. A position is "CUSIP value amount type option".
type report struct {
	filed, amendment string
	positions        []string
}

func dataSet(firstAccession int, reports ...report) files {
	set := files{
		submissionFile:  "ACCESSION_NUMBER\tFILING_DATE\tSUBMISSIONTYPE\tCIK\tPERIODOFREPORT\n",
		coverFile:       "ACCESSION_NUMBER\tAMENDMENTNO\tAMENDMENTTYPE\tFILINGMANAGER_NAME\n",
		positionsFile:   "ACCESSION_NUMBER\tNAMEOFISSUER\tCUSIP\tVALUE\tSSHPRNAMT\tSSHPRNAMTTYPE\tPUTCALL\n",
		"SIGNATURE.tsv": "ACCESSION_NUMBER\tNAME\n",
	}
	for i, r := range reports {
		set[submissionFile] += fmt.Sprintf("%d\t%s\t13F-HR\t42\t30-SEP-2022\n", firstAccession+i, r.filed)
		set[coverFile] += fmt.Sprintf("%d\t\t%s\t\"Oak\" Partners\n", firstAccession+i, r.amendment)
		for _, position := range r.positions {
			set[positionsFile] += fmt.Sprintf("%d\t\t%s\n", firstAccession+i, strings.ReplaceAll(position, " ", "\t"))
		}
	}
	return set
}

func Test13F(t *testing.T) {
	const a, b, c = "00000A101", "00000B101", "00000C101"
	holds := func(cusip string, shares, value int) string {
		return fmt.Sprintf("id:0000000042 %s 2022-09-30 %d - %d", cusip, shares, value)
	}
	original := report{"14-NOV-2022", "", []string{a + " 1 100 SH ", b + " 1 50 SH "}}
	restated := report{"10-FEB-2023", "RESTATEMENT", []string{a + " 7 120 SH "}}
	added := report{"11-FEB-2023", "NEW HOLDINGS", []string{c + " 8 10 SH "}}
	amended := holds(a, 120, 7) + "; " + holds(c, 10, 8)
	runCases(t, []readCase{
		{name: "amendments", files: files{"q.zip": dataSet(1, added, original, restated).zipped(t)}, want: amended},
		{name: "amendments in the next data set", files: files{"q4.zip": dataSet(1, original).zipped(t), "q1.zip": dataSet(2, restated, added).zipped(t)}, want: amended},
		{name: "one data set twice", files: files{"a.zip": dataSet(1, restated).zipped(t), "b.zip": dataSet(1, restated).zipped(t)}, want: holds(a, 120, 7)},
		{name: "a restatement with no rows", files: files{"a.zip": dataSet(1, original).zipped(t),
			"b.zip": dataSet(2, report{"10-FEB-2023", "RESTATEMENT", nil}, added).zipped(t)}, want: holds(c, 10, 8)},
		{name: "options and debt", files: dataSet(1, report{"10-FEB-2023", "", []string{
			a + " 2 100 SH ", strings.ToLower(a) + " 1 50 SH ", a + " 9 500 SH Put", b + " 9 500 SH Put", c + " 9 500 PRN "}}), want: holds(a, 150, 3)},
		{name: "equal rows are separate accounts", files: dataSet(1, report{"10-FEB-2023", "", []string{a + " 1 5 SH ", a + " 1 5 SH "}}), want: holds(a, 10, 2)},
		{name: "thousands of dollars", files: dataSet(1, report{"14-NOV-2022", "", []string{a + " 50 1 SH "}}), want: holds(a, 1, 50_000)},
		{name: "dollars", files: dataSet(1, report{"14-FEB-2023", "", []string{a + " 50000 1 SH "}}), want: holds(a, 1, 50_000)},
		{name: "a word for an amount", files: dataSet(1, report{"14-FEB-2023", "", []string{a + " 1 many SH "}}), refusal: `INFOTABLE.tsv:2: "many" in SSHPRNAMT`},
		{name: "a missing file", files: files{submissionFile: "", coverFile: ""}, refusal: "lacks INFOTABLE.tsv"},
	})

	period := market.NewDate(2022, 9, 30)
	var modes []market.Mode
	for _, filing := range dataSet(1, original, restated, added).inputs(t, Options{})[0].Rows.Filings {
		modes = append(modes, filing.Amends)
	}
	require.Equal(t, []market.Mode{market.Ask, market.Replace, market.Merge}, modes)
	for _, reports := range [][]report{{original, added}, {added}, {original, restated, added}} {
		data, _ := dataSet(1, reports...).read(t, Options{})
		require.True(t, data.Holdings.Rows[0].Portfolio)
		require.Equal(t, `"Oak" Partners`, data.Holdings.Holders[0].Name)
	}

	set := dataSet(1, original, restated)
	set["companies.csv"] = "ticker,cusip\nAA," + a + "\n"
	data, summary := set.read(t, Options{})
	require.Equal(t, "AA", data.Snapshot(period, market.SnapshotRules{}).Stocks[0].ID)
	require.Equal(t, [4]int{3, 1, 0, 2}, counts(summary.Files[0]))
	require.Empty(t, summary.Warnings)
}

func TestALarge13FKeepsItsOrderWhateverTheThreads(t *testing.T) {
	set := dataSet(1, report{filed: "14-FEB-2023"})
	var positions strings.Builder
	const count = 150_000 // several blocks
	for i := range count {
		fmt.Fprintf(&positions, "1\tIssuer number %d\t%09d\t1\t1\tSH\t\n", i/10, 1+i/10)
	}
	set[positionsFile] += positions.String()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	rows := set.inputs(t, Options{})[0].Rows
	require.Equal(t, count, rows.Len())
	require.True(t, slices.IsSorted(rows.Line) && slices.IsSorted(rows.Stock))
	require.Equal(t, market.Spelling{ID: "000015000", Name: "Issuer number 14999"}, rows.Stocks[rows.Stock[count-1]])
}
