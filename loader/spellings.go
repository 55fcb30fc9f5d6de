package loader

import (
	"slices"
	"strings"
	"sync"

	"github.com/stakegraph/stakegraph/market"
)

// role is what a column means. Its value is the column's plain name, and its name in --columns.
type role string

const (
	roleHolder      role = "holder"
	roleHolderID    role = "holder_id"
	roleStock       role = "stock"
	roleDate        role = "date"
	roleAnnounced   role = "announced"
	roleShares      role = "shares"
	rolePercent     role = "percent"
	roleValue       role = "value"
	roleClass       role = "share_class"
	roleName        role = "name"
	roleFullName    role = "full_name"
	roleSector      role = "sector"
	roleCUSIP       role = "cusip"
	roleClose       role = "close"
	roleAdjusted    role = "adj_close"
	roleFactor      role = "adj_factor"
	roleDefault     role = "default"
	roleMeanReturn  role = "mean_return"
	roleMaxReturn   role = "max_return"
	roleStockA      role = "stock_a"
	roleStockB      role = "stock_b"
	roleCorrelation role = "correlation"
	roleAlias       role = "alias"
	roleQuote       role = "quote" // the rest of a day's quote, which only marks a table as prices
)

// rolesOf lists the roles that a kind of table reads.
func rolesOf(kind market.Kind) []role {
	switch kind {
	case market.KindHoldings:
		return []role{roleHolder, roleHolderID, roleStock, roleDate, roleAnnounced, roleShares, rolePercent, roleValue, roleClass, roleName, roleFullName}
	case market.KindPrices:
		return []role{roleDate, roleStock, roleClose, roleAdjusted, roleFactor}
	case market.KindCompanies:
		return []role{roleStock, roleName, roleFullName, roleSector, roleCUSIP, roleDate}
	case market.KindIssuers:
		return []role{roleStock, roleDate, roleAnnounced, roleName, roleFullName, roleDefault, roleMeanReturn, roleMaxReturn}
	case market.KindCorrelations:
		return []role{roleStockA, roleStockB, roleCorrelation}
	}
	return []role{roleAlias, roleHolder}
}

func mappableRoles() (all []role) {
	for _, kind := range market.Kinds() {
		all = append(all, rolesOf(kind)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func roleNamed(name string) role {
	if name = strings.ToLower(strings.TrimSpace(name)); name == "stock_name" {
		return roleName
	}
	return role(name)
}

// trait is what a spelling says about its column beyond the role.
type trait uint8

const (
	ordinary   trait = iota
	inPercent        // stakes from 0 to 100
	inFraction       // stakes from 0 to 1
	sixDigits        // Chinese codes, whatever zeros they have lost
	nineLong         // CUSIPs, likewise
	lastFiling       // each row has its holder's last filing date, and the file is one snapshot
	subsidiary       // the stock is a subsidiary, so the company named beside it is its holder
	parent           // that company
	vague            // in a table of holdings it could be the holder's or the stock's
)

// spellings lists the headers that each role goes by, as [headerKey] writes them. Where a table has
// several for one role, the earliest here wins. A new vendor's layout is new words in this table.
func spellings() []spelling {
	return []spelling{
		{roleHolder, ordinary, "holder holdername shareholder shareholdername stockholder 股东名称 股东 大股东名称 流通股东名称 " +
			"s0301a s0401a sinfoholdername sholdername investor investorname institution institutionname ownername owner " +
			"managername filingmanagername filername 机构名称 持有人名称"},
		{roleHolder, parent, "企业名称"},
		{roleHolderID, ordinary, "holderid shareholderid investorid 股东id"},

		{roleStock, subsidiary, "控股企业名称 参控股企业名称 被投资企业名称"},
		{roleStock, ordinary, "stock code stockcode stockid tscode secucode windcode sinfowindcode thscode ticker tickersymbol symbol " +
			"securitycode seccode orderbookid 证券代码 股票代码 wind代码 代码"},
		{roleStock, sixDigits, "stkcd"},
		{roleStock, nineLong, "cusip"},

		{roleDate, ordinary, "date asof asofdate enddate reptdt accper reportdate reportperiod periodofreport periodend tradedate tradingdate " +
			"trddt tradedt sholderenddate 日期 截止日期 截至日期 统计截止日期 报告期 报告日期 会计期间 交易日期 datetime timestamp quarter period year"},
		{roleDate, lastFiling, "datereported"},
		{roleAnnounced, ordinary, "announced anndate anndt noticedate filingdate 公告日期 公告日"},

		{roleShares, ordinary, "shares sharesheld holdamount holderamount holdnum s0302a s0402a sholderquantity 持股数量 持股数 " +
			"大股东持股数量 流通股东持股数量 期末持股数量 numberofshares quantity"},
		{rolePercent, ordinary, "percent percentage pct stake ownership percentheld 持股比例 占总股本比例 占总股本持股比例"},
		{rolePercent, inPercent, "holdratio holdnumratio s0304a sholderpct 大股东持股比例 percentout pctout"},
		{rolePercent, inFraction, "pctheld"},
		{roleValue, ordinary, "value marketvalue holdermarketcap 持股市值 参考市值 期末参考市值"},
		{roleClass, ordinary, "shareclass class sharestype s0305a s0405a 股份性质 股份类型 股本性质"},

		{roleName, ordinary, "stockname shortname securitynameabbr securityname secname stknme 证券简称 股票简称 股票名称 证券名称 " +
			"companyname company issuername issuer nameofissuer security 公司简称"},
		{roleName, vague, "name 名称 简称"},
		{roleFullName, ordinary, "fullname legalname longname conme 公司全称 公司名称 公司中文名称 企业名称 发行人"},
		{roleSector, ordinary, "sector gicssector industry industryname nnindnme indnme 行业 行业名称 所属行业"},
		{roleCUSIP, nineLong, "cusip"},

		{roleAdjusted, ordinary, "adjclose adjustedclose closeadj adjprcwd adjprcnd sdqadjclose closehfq closeqfq 复权收盘价 后复权收盘价 前复权收盘价"},
		{roleClose, ordinary, "close closelast closeprice closingprice clsprc sdqclose pxlast 收盘 收盘价 price"},
		{roleFactor, ordinary, "adjfactor 复权因子"},
		{roleQuote, ordinary, "open high low volume vol opnprc hiprc loprc 开盘 开盘价 最高 最高价 最低 最低价 成交量 成交额 涨跌幅 换手率"},

		{roleDefault, ordinary, "default"},
		{roleMeanReturn, ordinary, "meanreturn"},
		{roleMaxReturn, ordinary, "maxreturn"},
		{roleStockA, ordinary, "stocka stock1 tickera ticker1"},
		{roleStockB, ordinary, "stockb stock2 tickerb ticker2"},
		{roleCorrelation, ordinary, "correlation corr 相关系数"},
		{roleAlias, ordinary, "alias 别名"},
	}
}

type spelling struct {
	role  role
	trait trait
	words string
}

// meaning is one thing that a header can mean. Of two for one role, the lower priority wins.
type meaning struct {
	role     role
	trait    trait
	priority int
}

var meaningsByKey = sync.OnceValue(func() map[string][]meaning {
	meanings, priority := map[string][]meaning{}, 0
	for _, s := range spellings() {
		for word := range strings.FieldsSeq(s.words) {
			priority++
			meanings[word] = append(meanings[word], meaning{s.role, s.trait, priority})
		}
	}
	return meanings
})
