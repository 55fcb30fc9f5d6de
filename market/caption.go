package market

import (
	"slices"
	"strings"
)

// These say nothing of which holder it is. Of two that overlap, the longer comes first.
var captionWords = strings.NewReplacer(
	"股份有限公司", "", "有限责任公司", "", "有限公司", "", "(有限合伙)", "", "(普通合伙)", "", "合伙企业", "", "(集团)", "集团",
	"交易型开放式指数证券投资基金", "ETF", "交易型开放式指数基金", "ETF", "灵活配置", "", "发起式", "", "型证券投资基金", "", "私募证券投资基金", "私募", "证券投资基金", "基金",
	"国有资产监督管理委员会", "国资委", "集合资产管理计划", "计划", "资产管理计划", "计划", "集合资金信托计划", "信托", "资产管理", "资管", "（", "(", "）", ")",
)

// Caption returns a shareholder's name cut down to fit a circle in Neo4j Browser, which breaks lines only at spaces.
// A fund goes by its own name and not by its custodian's, and an account by its owner's and its own.
func (h Holder) Caption() string {
	if !strings.ContainsFunc(h.Name, IsHan) {
		words := strings.Fields(h.Name)
		for len(words) > 1 && (slices.Contains(westernForms[:], NameKey(words[len(words)-1])) || NameKey(words[len(words)-1]) == "") {
			words = words[:len(words)-1]
		}
		return strings.TrimSuffix(strings.Join(words, " "), ",")
	}
	parts := strings.FieldsFunc(h.Name, isHyphen)
	if len(parts) > 1 && h.Kind != HolderBank && isCustodian(strings.Trim(wordsOf(parts[0]), "^$")) {
		parts = parts[1:]
	}
	if len(parts) > 2 { // banks and trustees stand between
		parts = []string{parts[0], parts[len(parts)-1]}
	}
	var lines []string
	for _, part := range parts {
		lines = append(lines, evenLines(captionWords.Replace(strings.TrimSpace(part)))...)
	}
	return strings.Join(lines, " ")
}

// evenLines cuts Chinese text into lines of about one length, and never within a number or a Latin word.
func evenLines(text string) (lines []string) {
	const longest = 6
	runes := []rune(text)
	for len(runes) > longest {
		count := (len(runes) + longest - 1) / longest
		cut := (len(runes) + count - 1) / count
		for cut < len(runes) && !IsHan(runes[cut]) && !IsHan(runes[cut-1]) {
			cut++
		}
		lines, runes = append(lines, string(runes[:cut])), runes[cut:]
	}
	if len(runes) > 0 {
		lines = append(lines, string(runes))
	}
	return lines
}
