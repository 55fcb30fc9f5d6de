package market_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

func TestLookup(t *testing.T) {
	companies := market.Companies{
		{ID: "000001", Name: "平安银行", FullName: "平安银行股份有限公司"},
		{ID: "000001.SH", Name: "上证指数"},
		{ID: "037833100", Name: "LARK COM"},
		{ID: "601318", Name: "中国平安"},
		{ID: "BRK.B", Name: "Birch & Oak"},
		{ID: "LRK", Name: "Lark", CUSIP: "037833100"},
		{ID: "QXB", Name: "Lark Bank"},
		{ID: "QXB-N", Name: "Lark Bank N"},
		{ID: "ZZ", Name: "QXB"},
		{ID: "cedarmills", Name: "Cedar Mills", FullName: "Cedar Mills"},
	}
	for text, want := range map[string][]string{
		"QXB": {"QXB"}, "qxb": {"QXB"}, "QXB-N": {"QXB-N"}, "qxb-n": {"QXB-N"},
		"brk-b": {"BRK.B"}, "000001.SZ": {"000001"}, "sh000001": {"000001.SH"}, "1": {"000001"},
		"037833100": {"LRK"}, "lark com": {"LRK"}, "CEDAR  MILLS": {"cedarmills"},
		"lark": {"LRK"}, "LARK-BANK": {"QXB"}, "平安银行股份有限公司": {"000001"},
		"平安": {"000001", "601318"}, "ark": {"LRK", "QXB", "QXB-N"}, "&": {"BRK.B"},
		"Forge": nil, "": nil, " ": nil,
	} {
		var got []string
		for _, company := range companies.Lookup(text) {
			got = append(got, company.ID)
		}
		require.Equal(t, want, got, text)
	}
}
