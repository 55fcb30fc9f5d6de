package loader

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

func TestCompanies(t *testing.T) {
	runCases(t, []readCase{
		{name: "plain", files: one("stock,name,full_name,sector\nAA,Ash,Ash Ltd,Mining\n"), want: "AA: Ash Ash Ltd Mining"},
		{name: "a CUSIP that lost its zero", files: one("ticker,cusip\nAA,12345678\n"), want: "AA: 012345678"},
		{name: "names only", files: one("company,sector\nAsh Ltd,Mining\n"), want: "ashltd: Ash Ltd Ash Ltd Mining"},
		{name: "figures beside them", files: one("Symbol,Name,Sector,Price,PE,EPS,Cap\nAA,Ash,Mining,1,2,3,4\n"), want: "AA: Ash Mining"},
		{name: "files complete each other", files: files{"a.csv": "stock,name\nAA,Ash\n", "b.csv": "stock,sector\nAA,Mining\n"}, want: "AA: Ash Mining"},
		{name: "the newest row wins", files: one("Symbol,EndDate,ShortName\nAA,2020-12-31,New\nAA,2019-12-31,Old\n"), want: "AA: New"},
		{name: "rows that disagree", files: one("stock,name\nAA,Ash\nAA,Elm\n"), refusal: `input.csv:3: the name of AA is "Elm" here and "Ash" in line 2`},
	})
	data, summary := one("Symbol,ShortName,FullName\n600001,白云,\n12.3456,XX0001,\n600002,红日,红日公司\n").read(t, Options{})
	require.Len(t, data.Companies, 2)
	require.Contains(t, summary.Warnings.Cases(WarnSkippedRows)[0], "input.csv:3: columns have slipped")
}

func TestIssuers(t *testing.T) {
	const table = "code,date,ROA,industry,Default,Label Loss\nBB,2018-12-31,inf,Mining,,3%\nAA,2018-12-31,-0.5,Retail,yes,\n"
	runCases(t, []readCase{
		{name: "labels get their plain names", files: one(table), want: "AA 2018-12-31 default=1 industry=Retail roa=-0.5; BB 2018-12-31 industry=Mining label_loss=3"},
		{name: "an indicator in another letter case", files: files{"a.csv": "code,date,roe,default\nAA,2023-12-31,1,0\n", "b.csv": "code,date,ROE,default\nAA,2024-12-31,2,\n"},
			want: "AA 2023-12-31 default=0 roe=1; AA 2024-12-31 roe=2"},
		{name: "excluded columns", files: one(table), opts: Options{Exclude: []string{"roa", "Industry"}}, want: "AA 2018-12-31 default=1; BB 2018-12-31 label_loss=3"},
		{name: "a misspelt exclusion", files: one(table), opts: Options{Exclude: []string{"rao"}}, refusal: `--exclude names "rao"`},
		{name: "no labels and no date", files: one("code,a,b,c\nAA,1,2,3\n"), want: "AA a=1 b=2 c=3"},
		{name: "few indicators need the kind", files: one("code,year,roa\nAA,2018,1\n"), refusal: "--kind"},
		{name: "the kind given", files: one("code,year,roa\nAA,2018,1\n"), opts: Options{Kind: market.KindIssuers}, want: "AA 2018-12-31 roa=1"},
		{name: "by name", files: one("issuer,roa,bust\nAsh Ltd,1,0\n"), opts: columns("default", "bust"), want: "ashltd: Ash Ltd Ash Ltd; ashltd default=0 roa=1"},
		{name: "a name is no indicator", files: one("code,name,roa,default\nAA,Ash,1,0\n"), want: "AA: Ash; AA default=0 roa=1"},
		{name: "files add columns", files: files{"a.csv": "code,a,b,c\nAA,1,2,3\n", "b.csv": "code,default\nAA,1\nBB,0\n"}, want: "AA a=1 b=2 c=3 default=1; BB default=0"},
		{name: "two statements of one date", files: one("code,roa,default\nAA,1,0\nAA,2,0\n"), refusal: "roa is 2 here and 1 in line 2"},
		{name: "a word among numbers", files: one("code,roa,default\nAA,1,0\nBB,high,0\nCC,2,0\n"), refusal: `input.csv:3: "high" in roa is not a number`},
		{name: "a default that is neither", files: one("code,roa,default\nAA,1,2\n"), refusal: "must be 1 for a default"},
	})
}

func TestCorrelationsAndAliases(t *testing.T) {
	const edges, aliases = "stock_a,stock_b,correlation\n", "alias,holder\n"
	runCases(t, []readCase{
		{name: "a whole matrix", files: one(edges + "2,2,1\n600001,2,-0.25\n2,600001.SH,-0.25\n"), want: "000002 600001 -0.25"},
		{name: "halves that differ", files: one(edges + "AA,BB,0.2\nBB,AA,0.3\n"), refusal: "is 0.3 here and 0.2 in line 2"},
		{name: "out of range", files: one(edges + "AA,BB,35\n"), refusal: "between -1 and 1"},
		{name: "aliases", files: one(aliases + "Oak Ltd,Oak\nOAK LTD,oak\nElm,id:7\n"), want: "elm is id:7; oakltd is oak"},
		{name: "one alias for two", files: one(aliases + "Oak Ltd,Oak\nOak Ltd,Elm\n"), refusal: "keep one"},
	})
}
