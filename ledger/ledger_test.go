package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

func TestWhatNoModeLetsIn(t *testing.T) {
	var mondays, tuesdays []string
	for week := range market.Date(12) {
		monday := date(t, "2024-01-01") + 7*week
		mondays = append(mondays, fmt.Sprintf("%s,600001,5", monday), fmt.Sprintf("%s,600001,6", monday+3))
		tuesdays = append(tuesdays, fmt.Sprintf("%s,600002,5", monday+1))
	}
	s := newStore(t)
	s.load(market.Ask, s.reports("2024-09-30", 0, 3), s.file("prices.csv", append([]string{closes}, mondays...)...), s.file("undated.csv", "stock,default,roe", "600001,0,5"))
	for want, lines := range map[string][]string{
		"bad.csv:3: this row is dated 2026-06-03, which is in the future": {closes, "2026-06-02,600001,5", "2026-06-03,600001,5"},
		"bad.csv:2: this row has no date":                                 {"holder,stock,percent", "Oak,600001,5"},
		"the stored issuers have no date":                                 {"stock,date,default,roe", "600001,2023-12-31,0,5"},
		"bad.csv:2: this row is announced on 2099-01-01":                  {withNotices, "Oak,600001,2024-06-30,2099-01-01,,5"},
		"codes of the US market":                                          {stakes, "Oak,TMB,2024-09-30,5"},
		"are not stored trading days":                                     append([]string{closes}, tuesdays...),
	} {
		s.refuse(want, market.Replace, s.file("bad.csv", lines...))
	}
}

func TestLoadingASourceAgain(t *testing.T) {
	s := newStore(t)
	ten, twelve := s.file("a.csv", stakes, "Oak,TMB,2024-09-30,10"), s.file("b.csv", stakes, "Oak,TMB,2024-09-30,12")
	s.load(market.Ask, ten)
	s.load(market.Merge, twelve)
	again := s.load(market.Ask, ten)
	require.True(t, again.Idle)
	require.Contains(t, again.Notes[0], "overrides 1 row of "+ten)
	require.True(t, s.load(market.Replace, twelve).Idle, "a mode that changes nothing")
	again = s.load(market.Ask, s.file("copy.csv", stakes, "Oak,TMB,2024-09-30,12"))
	require.True(t, again.Idle)
	require.Contains(t, again.Notes[0], "is a copy of "+twelve)
	require.Equal(t, facts{"TMB oak": "12%"}, s.snapshot.of("holds"))

	s.load(market.Merge, ten)
	require.Equal(t, facts{"TMB oak": "10%"}, s.snapshot.of("holds"))
	files, err := s.shelf.open(t).Files(t.Context())
	require.NoError(t, err)
	require.Equal(t, []string{twelve, ten}, files)
}

func TestAModeUndoesNoCorrectionWithFilesThatNobodyNamed(t *testing.T) {
	for _, scheduled := range []bool{false, true} {
		s := newStore(t)
		quarter := s.file("quarter.csv", stakes, "Oak,TMB,2024-09-30,60", "Elm,TMB,2024-09-30,20")
		all := func() *ledger.Change {
			if s.rules.Scheduled = scheduled; scheduled {
				paths, _ := loader.Present([]string{s.dir})
				return s.load(market.Replace, paths...)
			}
			return s.load(market.Replace, s.dir)
		}
		all()
		s.file("fix.csv", stakes, "Oak,TMB,2024-09-30,62", "Fir,TMB,2024-09-30,20")
		all()
		require.True(t, all().Idle)
		require.Equal(t, facts{"TMB oak": "62%", "TMB fir": "20%"}, s.snapshot.of("holds"))

		for _, percent := range []string{"63", "62"} { // the second puts earlier bytes back
			s.file("fix.csv", stakes, "Oak,TMB,2024-09-30,"+percent, "Fir,TMB,2024-09-30,20")
			all()
			require.Equal(t, percent+"%", s.snapshot["holds TMB oak"])
			require.True(t, all().Idle)
		}
		s.rules.Scheduled = false
		s.load(market.Replace, quarter)
		require.Equal(t, facts{"TMB oak": "60%", "TMB elm": "20%"}, s.snapshot.of("holds"))
	}
}

func TestAFolderWinsAgainOverOthersWithItsOwnCorrections(t *testing.T) {
	for mode, want := range map[market.Mode]facts{
		market.Replace: {"TMB oak": "62%", "TMB fir": "20%", "TMB ash": "4%"},
		market.Merge:   {"TMB oak": "62%", "TMB fir": "20%", "TMB ash": "4%", "UMB yew": "2%"},
	} {
		s := newStore(t)
		s.load(market.Ask, s.file("quarter.csv", stakes, "Oak,TMB,2024-09-30,60", "Elm,TMB,2024-09-30,20", "Oak,UMB,2024-09-30,3"))
		s.load(market.Replace, s.file("fix.csv", stakes, "Oak,TMB,2024-09-30,62", "Fir,TMB,2024-09-30,20"))
		s.load(market.Merge, s.file("addition.csv", stakes, "Ash,TMB,2024-09-30,4"))
		require.True(t, s.load(mode, s.dir).Idle)

		_, err := s.try(market.Merge, tables(t, stakes+"; Oak,TMB,2024-09-30,7; Yew,UMB,2024-09-30,2"))
		require.NoError(t, err)
		s.load(mode, s.dir)
		want["UMB oak"] = "3%"
		require.Equal(t, want, s.snapshot.of("holds"), mode)
	}
}

func TestAFileThatHasGrownKeepsItsPlaceBeforeACorrection(t *testing.T) {
	for _, mode := range []market.Mode{market.Ask, market.Merge, market.Replace} {
		s := newStore(t)
		report := []string{stakes, "Oak,TMB,2024-09-30,10", "Elm,TMB,2024-09-30,20"}
		beginnings := s.load(mode, s.series("prices.csv", "2024-05-06", 100, 120, 10), s.file("report.csv", report...)).Loaded()
		s.load(market.Replace, s.series("fix.csv", "2024-05-07", 102), s.file("shorter.csv", stakes, "Oak,TMB,2024-09-30,10", "Fir,TMB,2024-09-30,3"))

		grown := read(t, s.series("prices.csv", "2024-05-06", 100, 120, 104, 106), s.file("report.csv", append(report, "Ash,UMB,2024-09-30,5")...))
		for i, input := range grown {
			input.Continues = []string{beginnings[i].ID}
		}
		change, err := s.try(mode, grown)
		require.NoError(t, err)
		require.Len(t, change.Unloaded(), 2)
		require.Equal(t, "100 102 104 106", history(s.graph), mode)
		require.Equal(t, facts{"TMB oak": "10%", "TMB fir": "3%", "UMB ash": "5%"}, s.snapshot.of("holds"), mode)
	}
}

func TestAFileThatIsReadInASecondWayNamesTheFirst(t *testing.T) {
	s := newStore(t)
	path := s.file("list.csv", "holder,stock,percent", "Oak,TMB,10")
	at := func(day string) *ledger.Change {
		files, err := loader.Read(t.Context(), []string{path}, loader.Options{AsOf: date(t, day)})
		require.NoError(t, err)
		change, err := s.shelf.open(t).Load(t.Context(), files.Inputs, s.rules)
		require.NoError(t, err)
		s.shelf.write(t, change, finished)
		return change
	}
	first := at("2024-03-04")
	require.Empty(t, first.Notes)
	require.Contains(t, at("2024-04-03").Notes[0], "unload "+first.Loaded()[0].ID)
}

func TestAContradictionOfAFilesEarlierBytesSaysSo(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.series("today.csv", "2024-05-06", 10))
	s.refuse("today.csv as it was loaded on 2026-", market.Ask, s.series("today.csv", "2024-05-06", 11))
}

func TestAFolderThatOneCommandLoadedIsUnloadedByItsName(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.reports("2024-06-30", 0, 1), s.reports("2024-09-30", 0, 1))
	later := s.reports("2024-12-31", 0, 1)
	s.load(market.Ask, later)
	_, err := s.tryUnload(false, s.dir)
	require.ErrorContains(t, err, "stands for 3 sources")
	s.unload(later)
	require.Len(t, s.unload(s.dir).Unloaded(), 2)
}

func TestAnIdleModeLeavesEachHoldingItsSource(t *testing.T) {
	s := newStore(t)
	paths := []string{s.file("a.csv", stakes, "Oak,TMB,2024-09-30,10"), s.file("b.csv", stakes, "Oak,TMB,2024-09-30,10.0")}
	s.load(market.Ask, paths...)
	before := s.state()
	for _, path := range paths {
		require.True(t, s.load(market.Replace, path).Idle)
		require.Equal(t, before, s.state())
	}
}

// A newer loader may read the same bytes otherwise, and the graph must still follow from the shelf.
func TestAKnownSourceKeepsItsStoredRows(t *testing.T) {
	s, inputs := newStore(t), tables(t, stakes+"; Oak,TMB,2024-09-30,10", stakes+"; Elm,TMB,2024-09-30,10")
	_, err := s.try(market.Ask, inputs[:1])
	require.NoError(t, err)
	inputs[1].Source = inputs[0].Source
	change, err := s.try(market.Ask, inputs[1:])
	require.NoError(t, err)
	require.True(t, change.Idle)
}

func TestUnloadingEverythingLeavesAnEmptyLedger(t *testing.T) {
	s := newStore(t)
	empty := s.state()
	s.load(market.Ask, s.reports("2024-09-30", 0, 3), s.file("prices.csv", closes, "2024-09-30,600001,5"))
	_, err := s.tryUnload(false, "rices.csv")
	require.ErrorContains(t, err, "no source has the id or the name")
	require.Len(t, s.unload("prices.csv", "2024-09-30-0.csv", "prices.csv").Unloaded(), 2)
	require.Equal(t, empty, s.state())
	sources, err := s.shelf.open(t).Sources(t.Context())
	require.NoError(t, err)
	require.Empty(t, sources)
}

func TestOnlyAPersonBringsBackWhatWasUnloaded(t *testing.T) {
	s := newStore(t)
	path := s.reports("2024-09-30", 0, 1)
	scheduled := func() *ledger.Change {
		rules := defaultRules()
		rules.Scheduled = true
		change, err := s.shelf.open(t).Load(t.Context(), read(t, path), rules)
		require.NoError(t, err)
		return change
	}
	require.Len(t, scheduled().Loaded(), 1)
	s.load(market.Ask, path)
	s.unload(path)
	change := scheduled()
	require.True(t, change.Idle)
	require.Contains(t, change.Notes[0], "was unloaded")
	require.Equal(t, map[string]int{"its file was unloaded": 2}, reasons(change))

	s.load(market.Ask, path)
	require.Len(t, s.snapshot.of("holds"), 2)
	require.Empty(t, scheduled().Notes)
}

func TestADamagedShelfIsReported(t *testing.T) {
	s := newStore(t)
	s.load(market.Ask, s.reports("2024-09-30", 0, 1))
	for key, value := range s.shelf.values {
		if strings.HasPrefix(key, "version ") { // only loads look at it
			continue
		}
		for _, damaged := range [][]byte{value[:len(value)/2], nil} {
			if s.shelf.values[key] = damaged; damaged == nil {
				delete(s.shelf.values, key)
			}
			_, err := s.shelf.open(t).Pull(t.Context(), market.Selection{Kinds: market.Kinds(), To: market.Latest})
			require.ErrorContains(t, err, "restore a backup", key)
		}
		s.shelf.values[key] = value
	}
}

// failingShelf fails at one of its reads.
type failingShelf struct {
	*shelf
	readsLeft int
}

var errOffline = errors.New("offline")

func (f *failingShelf) Read(ctx context.Context, prefixes []string) (map[string][]byte, error) {
	if f.readsLeft--; f.readsLeft == -1 {
		return nil, errOffline
	}
	return f.shelf.Read(ctx, prefixes)
}

func TestAReadThatFailsCanBeTriedAgain(t *testing.T) {
	s := newStore(t)
	path := s.reports("2024-09-30", 0, 1)
	s.load(market.Ask, path)
	for reads := range 4 {
		l, err := ledger.Open(&failingShelf{s.shelf, reads}, *s.memory.Inventory(), s.shelf.head)
		require.NoError(t, err)
		_, err = l.Load(t.Context(), read(t, path), s.rules)
		require.ErrorIs(t, err, errOffline)
		change, err := l.Load(t.Context(), read(t, path), s.rules)
		require.NoError(t, err)
		require.True(t, change.Idle)
	}
}

func TestWarningsSeeTheNewRowsBesideTheStoredOnes(t *testing.T) {
	for code, c := range map[string]struct{ stored, incoming, want string }{
		ledger.WarnOver100:      {stakes + "; Oak,TMB,2024-09-30,70", stakes + "; Elm,TMB,2024-09-30,45", "TMB: 115.00% on 2024-09-30"},
		ledger.WarnSimilarNames: {stakes + "; Oak Ltd,TMB,2024-06-30,7", stakes + "; Oak,TMB,2024-09-30,7", "Oak Ltd,Oak"},
		ledger.WarnNoReturns:    {series(t, "2024-05-06", 7, 7), series(t, "2024-05-08", 7), "TMB"},
		ledger.WarnFewShared:    {stakes + "; Oak,UMB,2024-09-30,7", series(t, "2024-05-08", 7), "(such as TMB) share 0 of 1"},
	} {
		s, inputs := newStore(t), tables(t, c.stored, c.incoming)
		change, err := s.try(market.Ask, inputs[:1])
		require.NoError(t, err)
		require.Empty(t, change.Warnings)
		change, err = s.try(market.Merge, inputs[1:])
		require.NoError(t, err)
		require.Len(t, change.Warnings, 1)
		require.Len(t, change.Warnings.Cases(code), 1)
		require.True(t, strings.HasSuffix(change.Warnings.Cases(code)[0], c.want), change.Warnings)
	}
}
