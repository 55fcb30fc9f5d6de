package loader

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

func TestASourceSaysWhereItCameFrom(t *testing.T) {
	const content = "holder,stock,date\nOak,AA,2020-06-30\nOak,AA,2020-03-31\nTotal,,\n"
	dir := files{"a.zip": files{"in/h.csv": content}.zipped(t)}.save(t)
	t.Chdir(dir)
	found, err := Read(t.Context(), []string{"a.zip"}, Options{})
	require.NoError(t, err)
	require.Equal(t, "a.zip/in/h.csv", found.Inputs[0].Name)
	// Workspaces store the id, so a change to it would make every loaded file look new.
	require.Equal(t, market.Source{
		ID: "c5180290b7fe", File: filepath.Join(dir, "a.zip") + "/in/h.csv", Path: filepath.Join(dir, "a.zip"), Kind: market.KindHoldings,
		Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
		Read:   `{"kind":"holdings","layout":"long","header":1,"columns":{"date":3,"holder":1,"stock":2}}`,
		Rows:   3, First: market.NewDate(2020, 3, 31), Last: market.NewDate(2020, 6, 30),
	}, found.Inputs[0].Source)
	require.Equal(t, found.Inputs[0].Source.ID, found.Summary(nil, nil).Files[0].Source)
}

func TestAnIDDoesNotDependOnThePathOrOnOtherFiles(t *testing.T) {
	for _, content := range cleanTables() {
		want := one(content).inputs(t, Options{})[0].Source.ID
		for _, f := range []files{{"deep/AA.txt": content}, {"a.zip": files{"x.csv": content}.zipped(t)}, {"a.csv": content, "b.csv": "Wer,Papier,Menge\nOak,AA,1\n"}} {
			var opts Options
			if len(f) > 1 {
				opts = columns("holder", "1", "stock", "2")
			}
			require.Equal(t, want, f.inputs(t, opts)[0].Source.ID, content)
		}
	}
}

func TestOnlyAnOptionThatTakesEffectChangesAnID(t *testing.T) {
	june, july := Options{AsOf: market.NewDate(2020, 6, 30)}, Options{AsOf: market.NewDate(2020, 7, 31)}
	const plain, issuers = "holder,stock,date,percent\nOak,AA,2020-06-30,12%\n", "code,a,b,c\nAA,1,2,3\n"
	const gbk = "holder,stock\n\xd6\xd0\xb9\xfa\xd2\xf8\xd0\xd0\xb9\xc9\xb7\xdd\xd3\xd0\xcf\xde\xb9\xab\xcb\xbe,AA\n"
	for name, c := range map[string]struct {
		content string
		a, b    Options
		same    bool
	}{
		"options with nothing to settle": {content: plain, same: true, b: Options{
			Kind: market.KindHoldings, Header: "1", AsOf: june.AsOf, Stock: "BB", Encoding: "gbk", Sheet: "2", DateOrder: "mdy",
			Decimal: "comma", PercentUnit: "fraction", Exclude: []string{"a"}, Columns: map[string]string{"holder": "1"},
		}},
		"the order that the dates show":  {content: "holder,stock,date\nOak,AA,30/06/2020\n", b: Options{DateOrder: "dmy"}, same: true},
		"orders that give one date":      {"holder,stock,date\nOak,AA,24-Mar-15\n", Options{}, Options{DateOrder: "mdy"}, true},
		"the mark that the numbers show": {content: "holder;stock;percent\nOak;AA;2,5\n", b: Options{Decimal: "comma"}, same: true},
		"the unit that the stakes show":  {content: "holder,stock,percent\nOak,AA,25\n", b: Options{PercentUnit: "percent"}, same: true},
		"the detected encoding":          {content: gbk, b: Options{Encoding: "gbk"}, same: true},
		"encodings that give one text":   {gbk, Options{Encoding: "gb18030"}, Options{Encoding: "gbk"}, true},

		"as-of":          {content: "holder,stock\nOak,AA\n", a: june, b: july},
		"issuers' as-of": {content: issuers, b: july},
		"stock":          {content: "date,close\n2020-01-14,1\n", a: Options{Stock: "AA"}, b: Options{Stock: "BB"}},
		"date order":     {content: "holder,stock,date\nOak,AA,03/04/2020\n", a: Options{DateOrder: "dmy"}, b: Options{DateOrder: "mdy"}},
		"a grid's dates": {content: "stock,03/04/2020,05/06/2020\nAA,1,2\n", a: Options{DateOrder: "dmy"}, b: Options{DateOrder: "mdy"}},
		"decimal mark":   {content: "holder;stock;shares\nOak;AA;1.234\n", a: Options{Decimal: "point"}, b: Options{Decimal: "comma"}},
		"unit":           {content: "holder,stock,percent\nOak,AA,0.5\n", a: Options{PercentUnit: "percent"}, b: Options{PercentUnit: "fraction"}},
		"encoding":       {content: gbk, b: Options{Encoding: "windows-1252"}},
		"columns":        {content: plain, b: columns("percent", "")},
		"exclusion":      {content: issuers, b: Options{Exclude: []string{"b"}}},
		"kind":           {content: "stock,name,size\nAA,Ash,1\n", b: Options{Kind: market.KindIssuers}},
	} {
		a, b := one(c.content).inputs(t, c.a)[0].Source, one(c.content).inputs(t, c.b)[0].Source
		require.Equal(t, c.same, a.ID == b.ID, "%s: %s and %s", name, a.Read, b.Read)
	}
}

func TestTheSameBytesMayBeSeveralSources(t *testing.T) {
	const quotes = "date,close\n2020-01-14,1\n"
	sheet := [][]any{{"holder", "stock"}, {"Oak", "AA"}}
	positions := []string{"00000A101 1 100 SH "}
	for _, f := range []files{
		{"AA.csv": quotes, "BB.csv": quotes},
		{"b.xlsx": workbook(t, sheet, sheet)},
		{"a.zip": dataSet(1, report{"14-NOV-2022", "", positions}).zipped(t), "b.zip": dataSet(1, report{"14-FEB-2023", "", positions}).zipped(t)},
	} {
		inputs := f.inputs(t, Options{})
		require.Equal(t, inputs[0].Source.Digest, inputs[1].Source.Digest)
		require.NotEqual(t, inputs[0].Source.ID, inputs[1].Source.ID)
	}
}

func TestA13FDataSetHasOneIDPackedOrNot(t *testing.T) {
	set := dataSet(1, report{"14-NOV-2022", "", []string{"00000A101 1 100 SH "}})
	source := set.inputs(t, Options{})[0].Source
	require.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(set[positionsFile]))), source.Digest)
	require.Equal(t, source.ID, files{"q.zip": set.zipped(t)}.inputs(t, Options{})[0].Source.ID)
}
