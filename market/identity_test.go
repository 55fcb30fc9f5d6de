package market

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/internal/suite"
)

func TestHolderID(t *testing.T) {
	for name, want := range map[string]string{
		"Northwind Capital, L.P.": "northwindcapitallp",
		"ＮＯＲＴＨＷＩＮＤ　capital lp":    "northwindcapitallp",
		"青山（集团）有限公司":              "青山集团有限公司",
		"青山(集团) 有限公司":             "青山集团有限公司",
		"Fund 1 - 2":              "fund1-2",
		"Fund 12":                 "fund12",
		"1号 2期":                   "1号2期",
		"Straße AG":               "strasseag",
		"Cafe\u0301":              "café",
		"राम":                     "राम",
		"रीमा":                    "रीमा",
		"มานี":                    "มานี",
		"มานู":                    "มานู",
		"İş Bankası":              "işbankası",
		"葛\U000E0100城 ❤\uFE0F":    "葛城",
		"Ꭰꭰ":                      "ꭰꭰ",
		"\u1100 \u1161":           "가",
		" *** ":                   "***",
	} {
		require.Equal(t, want, HolderID(name), name)
	}
}

func TestHolderIDIsTheSameOnTheFastPath(t *testing.T) {
	suite.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-cA-C0-2 .(青山-]{0,12}x`).Draw(t, "name")
		// The ideographic space forces the general path, and is itself dropped.
		require.Equal(t, HolderID("\u3000"+name), HolderID(name))
	})
}

func TestStockID(t *testing.T) {
	for want, spellings := range map[string][]string{
		"000001":    {"000001", "000001.SZ", "sz.000001", "SZ000001", "'000001", `="000001"`, "000001.XSHE", "０００００１"},
		"000001.SH": {"000001.SH", "sh000001", "000001.SS"},
		"600519":    {"600519.SS", "600519.0", "600519 CH Equity", "600519 CG Equity", "600519-CN"},
		"920002":    {"920002.BJ"},
		"BRK.B":     {"BRK-B", "brk.b", "BRK/B", "BRK_B.N", "BRK-B.US", "BRK/B UN Equity", "BRK.B-US"},
		"AAPL":      {"AAPL.US", "AAPL.O", "aapl", "NASDAQ:AAPL", "AAPL US Equity", "AAPL UW Equity", "AAPL UN", "AAPL-US", "NasdaqGS:AAPL", "XNAS:AAPL", "US.AAPL"},
		"QXB-N":     {"QXB-N", "qxb/n", "QXB-N.N"},
		"QXB":       {"QXB.N"},
		"NA":        {"NA"},
		"O":         {"O", "O.N"},
		"VOD.L":     {"VOD.L", "VOD LN Equity", "LSE:VOD", "VOD/ LN"},
		"sapse":     {"SAP SE"},
		"QXB:PW":    {"QXB PW Equity"},
		"0700.HK":   {"700.HK", "00700.HK", "700 HK Equity", "SEHK:700", "HK.00700"},
		"1":         {"1"},
		"northwind": {"Northwind"},
		"acmeltd":   {"Acme Ltd."},
		"青山集团有限公司":  {"青山(集团)有限公司"},
	} {
		for _, text := range spellings {
			require.Equal(t, want, StockID(text), text)
		}
	}
	_, ok := StockCode("36.677")
	require.False(t, ok)
}

func TestCountryOf(t *testing.T) {
	for code, want := range map[string]string{
		"000001": "China", "000001.SH": "China", "0700.HK": "Hong Kong", "AAPL": "US", "BRK.B": "US",
		"03783A100": "US", "VOD.L": "", "acme": "", "青山": "", "PL00001": "", "": "",
	} {
		require.Equal(t, want, CountryOf(code), code)
	}
}

func TestANormalisedCodeStaysAsItIs(t *testing.T) {
	suite.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(NYSE:|sz\.?)?([A-C]{1,3}|[016]{1,6})([-._/](N|O|B|US|HK|SH|SZ|0)){0,3}\.?`).Draw(t, "text")
		if code, ok := StockCode(text); ok {
			require.Equal(t, code, StockID(code))
		}
	})
}

func TestANormalisedNameStaysAsItIs(t *testing.T) {
	awkward := []rune("aZ1 2-.(青İßǰΐﬁ½²ｶﾞ가\u1100\u1161रा\u093cมีำ\u0301\u0307\u0323\u034f\uFE0F\u200d*")
	suite.Check(t, func(t *rapid.T) {
		id := HolderID(rapid.OneOf(rapid.StringOfN(rapid.RuneFrom(awkward), 0, 6, -1), rapid.String()).Draw(t, "name"))
		require.Equal(t, id, HolderID(id))
	})
}

func TestOneFirmInItsUsualSpellings(t *testing.T) {
	seen := map[string]bool{}
	for _, spellings := range [][]string{
		{"The Ash & Elm Company Limited", "ASH AND ELM CO LTD", "Ash & Elm Co., Ltd. (The)"},
		{"Ash Private Limited", "Ash Pvt. Ltd."},
		{"Ash Limited", "Ash Ltd"},
		{"Ash Incorporated", "Ash, Inc."},
		{"Ash Corporation", "ASH CORP"},
		{"Ash"},
		{"Theash Ltd"},
		{"云雀集团有限责任公司", "云雀集团有限公司", "云雀集团公司"},
		{"云雀集团股份有限公司"},
	} {
		key := FirmKey(spellings[0])
		require.False(t, seen[key], spellings)
		for _, name := range spellings {
			require.Equal(t, key, FirmKey(name), name)
		}
		seen[key] = true
	}
}
