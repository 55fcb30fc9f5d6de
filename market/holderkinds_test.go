package market

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/internal/suite"
)

func describe(h Holder) string {
	return strings.Join(strings.Fields(fmt.Sprint(h.Kind, " ", h.Family, " ", map[bool]string{true: "passive"}[h.Passive], " ", map[bool]string{true: "government"}[h.IsGovernment()])), " ")
}

func TestHoldersAreToldByTheirNames(t *testing.T) {
	classifier := SnapshotRules{Nominees: []string{"nominee"}}.Classifier()
	for name, want := range map[string]string{
		"林云": "person", "Ada Lark": "person", "LARK HOLDINGSLIMITEDPARTNERS": "unknown", "云雀集团": "company", "Lark S.A.": "company", "Lark Nominees Ltd": "nominee",
		"云雀银行股份有限公司－易方达云雀混合型证券投资基金(LOF)":   "fund 易方达",
		"云雀银行-中证900交易型开放式指数证券投资基金":         "fund passive",
		"云雀银行-华夏沪深900指数增强型证券投资基金":          "fund 华夏",
		"华夏基金-云雀银行-云雀1号资产管理计划":             "plan 华夏",
		"华夏云雀信托有限公司-云雀1号单一资金信托":            "plan 华夏云雀信托有限公司",
		"云雀股权投资基金合伙企业(有限合伙)":               "company",
		"云雀人寿保险股份有限公司-万能产品":                "insurer 云雀人寿保险股份有限公司",
		"全国社保基金九九九组合":                      "pension 全国社保基金",
		"云雀市人民政府国有资产监督管理委员会":               "state government",
		"云雀市国有资产经营有限公司":                    "state",
		"Lark Asset Management - Sky Fund": "fund Lark Asset Management",
		"Lark Capital, LLC":                "fund",
		"Lark Investments Ltd":             "company",
		"Larkbank National Association":    "bank",
		"Lark Bank N.A. as Depositary":     "nominee",
		"Lark-Wren Fund":                   "fund",
		"Vanguard Group, Inc. (The)":       "fund Vanguard passive",
		"Indexa Bankside Ltd":              "company",
		"President of Larkland":            "state government",
		"Governor of Wren Pradesh":         "state government",
		"Minister of Finance Inc":          "state",
		"Duchy of Lark":                    "unknown",
		"Lark Staff Plan":                  "plan",
		"Lark Trading":                     "company",
		"中国投资有限责任公司":                       "state government",
		"中国投资有限公司":                         "company",
	} {
		require.Equal(t, want, describe(classifier.Named(name)), name)
	}
}

func TestSettingsWinOverFilesAndFilesOverPatterns(t *testing.T) {
	classify := func(rules SnapshotRules, name, stated string) string {
		h := Holder{ID: HolderID(name), Name: name, Stated: StatedKind(stated)}
		rules.Classifier().Classify(&h)
		return describe(h)
	}
	require.Equal(t, "state", classify(SnapshotRules{}, "云雀集团", "国有法人"))
	require.Equal(t, "company", classify(SnapshotRules{}, "Ada Lark", "境内非国有法人"))
	require.Equal(t, "bank", classify(SnapshotRules{}, "云雀银行", "国有法人"))
	own := SnapshotRules{Kinds: []string{"^lark=fund"}, Families: []string{"sky fund$ = Lark", "vanguard="}, Passive: []string{"LARK=yes", "vanguard=no"}}
	require.Equal(t, "fund Lark passive", classify(own, "Lark Sky Fund", "company"))
	require.Equal(t, "fund", classify(own, "Vanguard Group", ""))
	require.True(t, ValidPatterns(own.Kinds, HolderKinds()...))
	for _, bad := range []string{"lark", "=fund", "^$=fund", "lark=bird"} {
		require.False(t, ValidPatterns([]string{bad}, HolderKinds()...), bad)
	}
}

func TestPatternsFindWhatAPlainSearchDoes(t *testing.T) {
	phrase := func(most int) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b", "云", "雀"}), 1, most), func(words []string) string { return strings.Join(words, " ") })
	}
	suite.Check(t, func(t *rapid.T) {
		list, name, want := rapid.SliceOfN(phrase(3), 1, 5).Draw(t, "patterns"), phrase(6).Draw(t, "name"), ""
		for _, pattern := range list {
			if want == "" && strings.Contains(wordsOf(name), strings.Trim(wordsOf(pattern), "^$")) {
				want = pattern
			}
		}
		got, _ := ParsePatterns("[t]\n" + strings.Join(list, ","))["t"].Find(name)
		require.Equal(t, want, got)
	})
}
