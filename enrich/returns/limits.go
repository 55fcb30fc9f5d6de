package returns

import (
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// dailyLimits has the exchanges whose limit on a day's move the prices bear out.
type dailyLimits map[string]bool

// exchangeLimit returns the exchange that a code suggests, and the most that a price may move there in a day, or 0.
// Where that has changed or differs between stocks, it is the widest.
func exchangeLimit(id string, date market.Date) (exchange string, limit float64) {
	code, suffix, _ := strings.Cut(id, ".")
	switch {
	case suffix == "TW" || suffix == "TWO":
		return "Taiwan", 0.1
	case suffix == "KS" || suffix == "KQ":
		return "Korea", 0.3
	case suffix != "" || !market.HasSixDigits(code) || date < market.NewDate(1997, 1, 1):
		return "", 0
	case code[0] == '4' || code[0] == '8' || code[:2] == "92": // Beijing
		return "China", 0.3
	case code[:2] == "68", code[:2] == "30" && date >= market.NewDate(2020, 8, 24): // STAR and ChiNext
		return "China", 0.2
	case code[:2] == "00" || code[:2] == "30" || code[:2] == "60":
		return "China", 0.1
	}
	return "", 0
}

// limitsObeyed checks the limits against the jumps of each stock. Other markets have codes of six digits too, and weekly
// closes obey no daily limit; either shows in rises beyond it, which no split explains.
func limitsObeyed(prices market.Prices, jumps [][]int) dailyLimits {
	const rare, daysPerClose = 2000, 3
	obeyed, days := dailyLimits{}, len(prices.Days)
	if int(prices.Days[days-1]-prices.Days[0]) > daysPerClose*days {
		return obeyed
	}
	returns, broken := map[string]int{}, map[string]int{}
	for stock, closes := range prices.Closes {
		exchange, _ := exchangeLimit(prices.Stocks[stock], prices.Days[days-1])
		returns[exchange] += days
		for _, day := range jumps[stock] {
			if limit := limitOn(prices, stock, day); limit > 0 && closes[day+1] > closes[day] && beyond(limit, closes[day], closes[day+1]) {
				broken[exchange]++
			}
		}
	}
	for exchange, count := range returns {
		obeyed[exchange] = broken[exchange] <= 1+count/rare
	}
	return obeyed
}

// limitOn returns the limit on a return, or 0. There is none in the first days after a listing or a suspension.
func limitOn(prices market.Prices, stock, day int) float64 {
	const freeDays, longestHoliday = 5, 12
	if day >= freeDays && !(prices.Closes[stock][day-freeDays] > 0) || prices.Days[day+1]-prices.Days[day] > longestHoliday {
		return 0
	}
	_, limit := exchangeLimit(prices.Stocks[stock], prices.Days[day+1])
	return limit
}

func (l dailyLimits) of(prices market.Prices, stock, day int) float64 {
	if exchange, _ := exchangeLimit(prices.Stocks[stock], prices.Days[day+1]); !l[exchange] {
		return 0
	}
	return limitOn(prices, stock, day)
}

// beyond allows for closes that are rounded to a cent, and for a dividend on the same day.
func beyond(limit, before, after float64) bool {
	const cent, dividend = 0.01, 0.02
	return max(after-before, before-after) > (limit+dividend)*before+cent
}
