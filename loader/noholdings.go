package loader

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/market"
)

// This file knows the rows among holdings that are none: totals, the free float, and a fund's cash, bonds and derivatives.

var (
	aTotal    = skipped("total")
	aCrowd    = skipped("total of a share class, or of other holders")
	notEquity = skipped("not equity")
	soldShort = skipped("a short position")

	// A company or a holder may be called Total. None is called by the other words.
	totalWords = wordSet("totals subtotal sub-total grand_total summe gesamt insgesamt totale totaal totalt summa razem yhteensä toplam jumlah tổng tổng_cộng итого всего รวม " +
		"合计 总计 小计 合計 總計 小計 計 합계 소계 계")
	// The crowds have names of their own, or ones that are made of a few words. All are matched as they are in an id.
	crowdNames = wordSet("other others public general_public minorities float free_float unknown unidentified treasury_shares treasury_stock streubesitz sonstige übrige übrige_aktionäre " +
		"eigene_aktien flottant autres autres_actionnaires autodétention otros outros altri altri_azionisti mercato övriga övriga_ägare övriga_aktieägare pozostali " +
		"pozostali_akcjonariusze diğer halka_açık masyarakat cổ_đông_khác các_cổ_đông_khác прочие прочие_акционеры sonstige_aktionäre otros_accionistas outros_acionistas diğer_ortaklar muut muut_osakkeenomistajat andre øvrige overige " +
		"その他 自己株式 기타 소액주주 자사주 其他 其它 其余 公众 社会公众")
	englishCrowd = regexp.MustCompile(`^(?:(?:total|all)?(?:of)?(?:the)?(?:others?|remaining|public|minority|retail|institutional|individual|private|top\d+|\d+largest)` +
		`(?:shareholders|holders|investors|shareholding|float)?$|totals?(?:top\d|remaining|shares|holding$|issued|shareholders|outstanding|number))`)
	chineseCrowd = regexp.MustCompile(`^(?:其[他它余]|中小|已上市|未上市|[无有非]|限售|条件|流通|社会|公众|境[内外]|上市|国[有家]|[内外]资|法人|自然人|发起人|高管|人民币|普通|[abh])+(?:持股|股|股份|股?股[东東])(?:合计)?$`)

	// Companies are called Cash Converters and Future too, so a name has to say more than one such word.
	otherPositions = regexp.MustCompile(`^(?:[a-z]{3} )?cash(?: [a-z]{3})?$|\bcash (?:and |&)?(?:other|equiv|collateral|fund|mgmt|management|balance|offset|component|sweep)|\bcsh fnd\b|` +
		`\bmoney market\b|\bliquidity (?:fund|fd)\b|\bgov(?:t|ernment)? (?:cash|money|oblig)|^net (?:other|current) assets|^other assets|^net (?:cash|receivables)|` +
		`^(?:u ?s|hong kong|canadian|australian|singapore|new taiwan) dollars?$|^(?:euro|euro currency|pound sterling|british pound|japanese yen|swiss franc)$|` +
		`\btreasury (?:bill|note|bond)|\bt bill\b|\b(?:fut|futures?|e ?mini)\b.*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) ?\d|\d pct .*\d|` +
		`\b\d\d \d\d \d{2,4}\b|\d{6} [cp] \d{8}|\d (?:index|comdty|curncy)$|` +
		`^(?:现金|現金|银行存款|원화예금|원화현금|현금)`)
)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[market.HolderID(word)] = true
	}
	return set
}

// isTotal reports whether a cell is a word for a total. It may be a name as well: see [maybeNamed].
func isTotal(text string) bool {
	const longest = len("grand total:")
	if len(text) > longest || text == "" || text[0] <= '9' || len(text) < len("total") && text[0] < 0x80 {
		return false
	}
	id := market.HolderID(text)
	return id == "total" || totalWords[id]
}

func maybeNamed(total string) bool { return strings.EqualFold(total, "total") }

// isTotalRow reports whether a row that begins with a word for a total has no more to say than its amounts.
func (in *input) isTotalRow(cells []string, first int) bool {
	if !isTotal(cells[first]) {
		return false
	}
	if !maybeNamed(cells[first]) || !slices.Contains(in.keyColumns, first) {
		return true
	}
	others := slices.DeleteFunc(slices.Clone(in.keyColumns), func(i int) bool { return i == first })
	if len(others) == 0 {
		return cells[first] != "TOTAL" && in.Kind != market.KindHoldings
	}
	return !slices.ContainsFunc(others, func(i int) bool { return i < len(cells) && nameIn(cells[i]) != "" })
}

// otherAsset reports whether a row is of something else than shares, as its class or, in a fund's list, its name says.
func (c *cursor) otherAsset(classAt int, nameAt []int) bool {
	if text := c.row.Cell(classAt); text != "" {
		class, known := c.assetClasses[text]
		if !known {
			class = layouts.ClassOf(text)
			c.assetClasses[text] = class
		}
		if class != layouts.UnknownAsset {
			return class == layouts.OtherAsset
		}
	}
	return c.Portfolio && slices.ContainsFunc(nameAt, func(i int) bool {
		return c.row.Cell(i) != "" && isCash(c.row.Cell(i))
	})
}

// withoutCrowds leaves out the holders that stand for many, and the rows called Total that add the others up.
func (in *input) withoutCrowds(rows *market.Rows) *market.Rows {
	crowd, holderTotal := map[int32]bool{}, map[int32]bool{}
	for i, holder := range rows.Holders {
		if holder.ID == "total" {
			holderTotal[int32(i)] = true
		} else if isCrowd(holder.ID) {
			crowd[int32(i)] = true
		}
	}
	stockTotal := slices.IndexFunc(rows.Stocks, func(s market.Spelling) bool { return s.ID == "TOTAL" })
	if len(crowd)+len(holderTotal) == 0 && stockTotal < 0 {
		return rows
	}
	isTotalStock := func(row int) bool { return rows.Stocks[rows.Stock[row]].ID == "TOTAL" }
	ofHolders := addUp(rows, rows.Stock, func(row int) bool { return holderTotal[rows.Holder[row]] })
	ofStocks := addUp(rows, rows.Holder, isTotalStock)
	return in.keep(rows, func(row int) *market.Cause {
		switch {
		case crowd[rows.Holder[row]]:
			return &aCrowd
		case holderTotal[rows.Holder[row]] && ofHolders(row), isTotalStock(row) && ofStocks(row):
			return &aTotal
		}
		return nil
	})
}

// isCrowd reports whether a holder's id stands for many holders. The tests of its ends spare most names the slower one.
func isCrowd(id string) bool {
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(id, ending) })
	}
	return totalWords[id] || crowdNames[id] || ends("股", "股份", "股东", "股東", "合计") && chineseCrowd.MatchString(id) ||
		(strings.HasPrefix(id, "to") || ends("holders", "investors", "shareholding", "float", "others")) && englishCrowd.MatchString(id)
}

// addUp returns a test of whether a row is the total of the others that have its owner and date: it has their sum, 100%, or no amount at all.
func addUp(rows *market.Rows, owner []int32, isCandidate func(row int) bool) func(row int) bool {
	type key struct {
		owner  int32
		date   market.Date
		column string
	}
	sums := map[key]float64{}
	columns := slices.DeleteFunc([]*market.Column{rows.Column(market.ColumnShares), rows.Column(market.ColumnPercent), rows.Column(market.ColumnValue)},
		func(c *market.Column) bool { return c == nil })
	for row := range rows.Len() {
		for _, c := range columns {
			if k := (key{owner[row], rows.Date[row], c.Name}); !isCandidate(row) {
				sums[k] = market.Add(sums[k], c.Floats[row])
			}
		}
	}
	return func(row int) bool {
		const rounding = 0.01
		blank := len(columns) > 0
		for _, c := range columns {
			amount := c.Floats[row]
			if math.Abs(amount-sums[key{owner[row], rows.Date[row], c.Name}]) <= rounding*amount || c.Name == market.ColumnPercent && amount == 100 {
				return true
			}
			blank = blank && math.IsNaN(amount)
		}
		return blank
	}
}

func isCash(text string) bool {
	return otherPositions.MatchString(strings.TrimSpace(string(layouts.WordsOf(text))))
}
