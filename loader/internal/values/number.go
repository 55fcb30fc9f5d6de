package values

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// The decimal marks.
const (
	Point byte = '.'
	Comma byte = ','
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Plain reads a number that is only digits, with perhaps a minus sign and a decimal point, and says
// whether it has the point. Up to 15 digits and their power of ten are both exact in a float64, so
// one division rounds correctly.
func Plain(s string) (value float64, pointed, ok bool) {
	if len(s) >= 4 && len(s) <= 8 {
		if value, pointed, ok = short(s); ok {
			return value, pointed, true
		}
	}
	var mantissa uint64
	start, point := 0, -1
	if s != "" && s[0] == '-' {
		start = 1
	}
	for i := start; i < len(s); i++ {
		if digit := s[i] - '0'; digit < 10 {
			mantissa = mantissa*10 + uint64(digit)
		} else if s[i] == '.' && point < 0 {
			point = i
		} else {
			return 0, false, false
		}
	}
	digits, decimals := len(s)-start, 0
	if point >= 0 {
		digits, decimals = digits-1, len(s)-point-1
	}
	if digits == 0 || digits >= len(powersOfTen) {
		value, err := strconv.ParseFloat(s, 64)
		return value, point >= 0, err == nil
	}
	value = float64(int64(mantissa)) / powersOfTen[decimals]
	if start == 1 {
		value = 0 - value // not -value, which would make a negative zero
	}
	return value, point >= 0, true
}

// short reads four to eight characters, digits with at most one point, as one machine word. Prices
// vary in length at random, so a loop over their digits would be mispredicted at nearly every one.
func short(s string) (value float64, pointed, ok bool) {
	const ones = 0x0101010101010101
	head, tail := s[:4], s[len(s)-4:]
	padding := uint(8-len(s)) * 8 & 63
	// The digits, the last in the top byte, with zeros before them.
	digits := uint64(uint32(head[0])|uint32(head[1])<<8|uint32(head[2])<<16|uint32(head[3])<<24^0x30303030)<<padding |
		uint64(uint32(tail[0])|uint32(tail[1])<<8|uint32(tail[2])<<16|uint32(tail[3])<<24^0x30303030)<<32
	decimals := 0
	if others := digits & (0xF0 * ones); others != 0 {
		at := uint(bits.TrailingZeros64(others)) & 56
		if byte(digits>>at) != '.'^'0' {
			return 0, false, false
		}
		before := uint64(1)<<at - 1
		digits, decimals, pointed = digits&^(before<<8|0xFF)|digits&before<<8, int(7-at/8), true
	}
	if (digits|(digits+6*ones))&(0xF0*ones) != 0 {
		return 0, false, false
	}
	digits = (digits*10 + digits>>8) & 0x00FF00FF00FF00FF
	digits = (digits*100 + digits>>16) & 0x0000FFFF0000FFFF
	return float64(uint32(digits*10000+digits>>32)) / powersOfTen[decimals&7], pointed, true
}

// Number is a value read from a cell.
type Number struct {
	Value   float64
	Percent bool // it was written with a percent sign, which does not scale it
}

// ParseNumber reads a finite number with the given decimal mark. It may have digits grouped in
// threes, an exponent, a currency, an accountant's minus, and a multiplier such as 万 or M. One with
// neither a multiplier nor a percent sign is scaled by 10^shift, its column's unit, before rounding.
func ParseNumber(s string, mark byte, shift int) (Number, bool) {
	s, negative := cutSign(market.Folded(Text(s)))
	s = cutCurrency(s)
	if !negative {
		s, negative = cutSign(s)
	}
	end := strings.LastIndexAny(s, "0123456789") + 1
	unit := strings.TrimSpace(strings.TrimPrefix(s[end:], string(mark)))
	power, known := Unit(unit)
	if !known {
		return Number{}, false
	}
	if power != 0 || unit == "%" {
		shift = power
	}
	mantissa, exponent, scientific := strings.Cut(s[:end], "e")
	if scientific {
		n, err := strconv.ParseInt(exponent, 10, 16)
		if err != nil {
			return Number{}, false
		}
		shift += int(n)
	}
	whole, fraction, _ := strings.Cut(mantissa, string(mark))
	whole, ok := ungroup(whole)
	if !ok || !Digits(whole+fraction) {
		return Number{}, false
	}
	value, err := strconv.ParseFloat(whole+"."+fraction+"e"+strconv.Itoa(shift), 64)
	if negative {
		value = 0 - value
	}
	return Number{value, unit == "%"}, err == nil && !math.IsInf(value, 0)
}

// IsNumber reports whether s is a number with either decimal mark.
func IsNumber(s string) bool {
	if _, _, ok := Plain(s); ok || !strings.ContainsFunc(s, func(r rune) bool { return r >= '0' && r <= '9' || r >= '０' && r <= '９' }) {
		return ok
	}
	_, point := ParseNumber(s, Point, 0)
	_, comma := ParseNumber(s, Comma, 0)
	return point || comma
}

func cutSign(s string) (rest string, negative bool) {
	if len(s) > 2 && s[0] == '(' && s[len(s)-1] == ')' {
		return s[1 : len(s)-1], true
	}
	for _, minus := range [...]string{"-", "−", "–"} {
		if rest, ok := strings.CutPrefix(s, minus); ok {
			return rest, true
		}
	}
	return strings.CutSuffix(strings.TrimLeft(s, "+'"), "-")
}

func cutCurrency(s string) string {
	for _, currency := range [...]string{"us$", "hk$", "$", "¥", "€", "£", "usd", "cny", "rmb", "hkd", "eur", "gbp"} {
		if rest, ok := strings.CutPrefix(s, currency); ok {
			return strings.TrimSpace(rest)
		}
	}
	return s
}

// Unit returns the power of ten that a lower-case unit such as "万股", "usd m" or "%" stands for.
func Unit(unit string) (power int, ok bool) {
	unit = cutCurrency(strings.TrimPrefix(strings.TrimPrefix(unit, "in "), "x"))
	for _, noun := range [...]string{"股", "美元", "港元", "元", "shares", "$", "€", "£", "usd", "cny", "rmb", "hkd", "eur", "gbp"} {
		unit = strings.TrimSuffix(unit, noun)
	}
	switch strings.TrimSpace(unit) {
	case "", "%":
		return 0, true
	case "k", "千", "thousand", "thousands", "000", "000s", "'000", "1000", "1,000":
		return 3, true
	case "万", "萬":
		return 4, true
	case "m", "mm", "mn", "mln", "百万", "million", "millions":
		return 6, true
	case "千万":
		return 7, true
	case "亿", "億":
		return 8, true
	case "b", "bn", "billion", "billions":
		return 9, true
	case "t", "万亿":
		return 12, true
	}
	return 0, false
}

// ungroup removes thousands separators, which must be of one sort and three digits apart.
func ungroup(whole string) (string, bool) {
	at := strings.IndexAny(whole, ",. '")
	if at < 0 {
		return whole, true
	}
	groups := strings.Split(whole, whole[at:at+1])
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return "", false
		}
	}
	return strings.Join(groups, ""), at >= 1 && at <= 3 && whole[0] != '0'
}
