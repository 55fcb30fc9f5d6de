package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
)

func TestAColumnThatHasTextAtAnyDateIsTextAtAll(t *testing.T) {
	number, text := "stock,date,default,grade; TMB,2022-12-31,0,4", "stock,date,default,grade; TMB,2023-12-31,0,CC"
	require.Equal(t, facts{"TMB 2022-12-31": `default=0 grade="4"`, "TMB 2023-12-31": `default=0 grade="CC"`}, inEveryOrder(t, market.Ask, tables(t, number, text)).of("statement"))

	s, inputs := newStore(t), tables(t, number, text)
	_, err := s.try(market.Ask, inputs)
	require.NoError(t, err)
	s.unload(inputs[1].Source.ID)
	require.Equal(t, facts{"TMB 2022-12-31": "default=0 grade=4"}, s.graph.of("statement"))
}

func TestRoundingAloneKeepsTheFinerValue(t *testing.T) {
	for _, mode := range []market.Mode{market.Ask, market.Merge} {
		for key, c := range map[string]struct{ text, want string }{
			"close TMB 2024-05-06":     {"date,stock,close; 2024-05-06,TMB,0.617", "0.6172"},
			"statement TMB 2023-12-31": {"stock,date,default,roe; TMB,2023-12-31,0,0.617", "default=0 roe=0.6172"},
			"correlation TMB UMB":      {"stock_a,stock_b,correlation; TMB,UMB,0.617", "0.6172"},
		} {
			require.Equal(t, c.want, inEveryOrder(t, mode, tables(t, c.text, c.text+"2"))[key])
		}
	}
}

func TestABlankInAStoredStatement(t *testing.T) {
	for mode, want := range map[market.Mode]string{market.Merge: "debt=3 default=0 roe=5", market.Replace: "default=0"} {
		s := newStore(t)
		s.load(market.Ask, s.file("a.csv", "stock,date,default,roe,debt", "TMB,2023-12-31,0,5,3", "TMB,2022-12-31,0,6,4"))
		blank := s.file("b.csv", "stock,date,default,roe", "TMB,2023-12-31,0,", "UMB,2023-12-31,1,7")
		s.refuse("roe of TMB at 2023-12-31 is blank", market.Ask, blank)
		s.refuse("roe of TMB at 2023-12-31 is blank", market.Ask, blank, s.file("c.csv", "stock,date,default,cash", "TMB,2023-12-31,0,9"))
		s.load(mode, blank)
		require.Equal(t, facts{"TMB 2023-12-31": want, "TMB 2022-12-31": "debt=4 default=0 roe=6", "UMB 2023-12-31": "default=1 roe=7"}, s.graph.of("statement"))
	}
}

func TestReplaceOnCompaniesCoversOnlyItsOwnColumns(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.file("a.csv", "stock,name,full_name,sector", "TMB,Timber,Timber Mills Inc,Paper", "UMB,Umber,Umber Inc,Paint"))
	s.load(market.Replace, s.file("b.csv", "stock,name,sector", "TMB,Timberline,"))
	require.Equal(t, facts{"TMB": "Timberline|Timber Mills Inc||", "UMB": "Umber|Umber Inc|Paint|"}, s.graph.of("company"))
}

func TestCorrelationsCoverThePairsAmongTheirStocks(t *testing.T) {
	const header = "stock_a,stock_b,correlation"
	s := newStore(t)
	s.load(market.Ask, s.file("pairs.csv", header, "A,B,0.1", "A,C,0.2", "B,C,0.3", "C,D,0.4"))
	fewer := s.file("pairs.csv", header, "B,A,0.1", "A,C,0.2")
	s.refuse("omit that of B and C", market.Ask, fewer)
	s.load(market.Replace, fewer)
	require.Equal(t, facts{"A B": "0.1", "A C": "0.2", "C D": "0.4"}, s.graph.of("correlation"))
}

func TestAnAliasMergesStakesAndCanBeUndone(t *testing.T) {
	s := newStore(t)
	alias := s.file("aliases.csv", "alias,holder", "Oak Ltd,Oak")
	s.load(market.Ask, alias)
	s.load(market.Ask, s.file("holdings.csv", stakes, "Oak,TMB,2024-09-30,10", "Oak Ltd,TMB,2024-09-30,5"))
	require.Equal(t, facts{"TMB oak": "15%"}, s.snapshot.of("holds"))

	itself := s.file("undo.csv", "alias,holder", "Oak Ltd,Oak Ltd")
	s.refuse("--mode", market.Ask, itself)
	s.load(market.Merge, itself)
	require.Equal(t, facts{"TMB oak": "10%", "TMB oakltd": "5%"}, s.snapshot.of("holds"))
	s.unload(itself)
	require.Len(t, s.snapshot.of("holds"), 1)
	s.unload(alias)
	require.Len(t, s.snapshot.of("holds"), 2)
}

func TestReplaceOnAliasesDropsOnlyTheSameFilesEarlierLines(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.file("mine.csv", "alias,holder", "Oak Ltd,Oak", "Elm Ltd,Elm"), s.file("theirs.csv", "alias,holder", "Fir Ltd,Fir"))
	edited := s.file("mine.csv", "alias,holder", "Oak Ltd,Oak")
	require.Contains(t, s.load(market.Ask, edited).Notes[0], "no longer has 1 alias")
	require.Len(t, s.graph.of("alias"), 3)
	s.load(market.Replace, edited)
	require.Equal(t, facts{"oakltd": "oak", "firltd": "fir"}, s.graph.of("alias"))
}

func TestATableWithNoRowsTakesNothingAway(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.file("a.csv", "stock,name", "TMB,Timber"), s.file("b.csv", "alias,holder", "Oak Ltd,Oak"), s.file("c.csv", stakes, "Oak,TMB,2024-09-30,10"))
	before := s.state()
	for _, kind := range market.Kinds() {
		_, err := s.try(market.Replace, []*market.Input{{Source: market.Source{ID: string(kind), File: "empty.csv", Kind: kind}, Rows: &market.Rows{}}})
		require.NoError(t, err)
		require.Equal(t, before, s.state(), kind)
		s.unload(string(kind))
		require.Equal(t, before, s.state(), kind)
	}
}

func TestANewKindOfInputNeedsNoCodeInTheLedger(t *testing.T) {
	membership := func(id, day string, column market.Column) []*market.Input {
		return []*market.Input{{Source: market.Source{ID: id, File: id, Kind: recordKind, Rows: 1}, Name: id, Rows: &market.Rows{
			Stocks: []market.Spelling{{ID: "TMB", Name: "Timber"}}, Holders: []market.Spelling{{ID: "oak", Name: "Oak"}},
			Line: []int32{2}, Date: []market.Date{date(t, day)}, Stock: []int32{0}, Holder: []int32{0}, Columns: []market.Column{column},
		}}}
	}
	role := func(text string) market.Column { return market.TextColumn("role", []string{text}) }
	inputs := append(membership("a", "2023-12-31", role("parent")), membership("b", "2023-12-31", market.FloatColumn("seats", []float64{3}))...)
	state := inEveryOrder(t, market.Ask, append(inputs, membership("c", "2024-12-31", role("partner"))...))
	require.Equal(t, facts{"[TMB  oak] 2023-12-31": `role="parent" seats=3`, "[TMB  oak] 2024-12-31": `role="partner"`}, state.of("record"))
	require.Equal(t, []string{"Timber|||", "Oak"}, []string{state["company TMB"], state["holder oak"]})

	s := newStore(t)
	_, err := s.try(market.Ask, inputs)
	require.NoError(t, err)
	before, other := s.state(), membership("d", "2023-12-31", role("rival"))
	_, err = s.try(market.Ask, other)
	require.ErrorContains(t, err, "--mode")
	change, err := s.try(market.Replace, other)
	require.NoError(t, err)
	require.Equal(t, []ledger.Effect{{Kind: recordKind, Changed: 1, ChangedExample: "TMB and oak at 2023-12-31"}}, change.Effects)
	s.unload("d")
	require.Equal(t, before, s.state())
}
