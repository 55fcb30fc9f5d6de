package ledger

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// amounts is the size of a holding. Any of the three may be missing.
type amounts struct{ shares, percent, value float64 }

func noAmounts() amounts { return amounts{math.NaN(), math.NaN(), math.NaN()} }

// String returns a text such as "8.15% (1630 shares)".
func (a amounts) String() string {
	var parts []string
	for i, amount := range []float64{a.percent, a.shares, a.value} {
		if !math.IsNaN(amount) {
			parts = append(parts, fmt.Sprintf([]string{"%.12g%%", "%.12g shares", "a value of %.12g"}[i], amount))
		}
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return parts[0] + " (" + strings.Join(parts[1:], ", ") + ")"
}

func (a amounts) with(b amounts, join func(x, y float64) float64) amounts {
	return amounts{join(a.shares, b.shares), join(a.percent, b.percent), join(a.value, b.value)}
}

func (a amounts) plus(b amounts) amounts { return a.with(b, market.Add) }

// filledFrom takes from b what a lacks.
func (a amounts) filledFrom(b amounts) amounts {
	return a.with(b, func(x, y float64) float64 {
		if math.IsNaN(x) {
			return y
		}
		return x
	})
}

// compare takes missing amounts as equal.
func (a amounts) compare(b amounts) int {
	return cmp.Or(cmp.Compare(a.shares, b.shares), cmp.Compare(a.percent, b.percent), cmp.Compare(a.value, b.value))
}

// comparable reports whether both have one of the three.
func (a amounts) comparable(b amounts) bool {
	return !math.IsNaN(a.shares+b.shares) || !math.IsNaN(a.percent+b.percent) || !math.IsNaN(a.value+b.value)
}

// agrees reports whether two sums of some rows differ by no more than vendors' rounding of those rows.
func (a amounts) agrees(b amounts, rows int) bool {
	const coarsestPercent = 0.01
	return rounded(a.percent, b.percent, coarsestPercent, rows) && roundedLike(a.shares, b.shares, rows) && roundedLike(a.value, b.value, rows)
}

// roundedLike is [rounded] for numbers of any size, which are taken to keep about three digits.
func roundedLike(x, y float64, roundings int) bool {
	const coarsestPart = 2e-3
	return rounded(x, y, coarsestPart*max(math.Abs(x), math.Abs(y)), roundings)
}

// rounded reports whether one number could be the other rounded, to a unit no coarser than the one
// given. So 8.15 agrees with 8.153, but 10 does not with 10.01. A missing number agrees with any.
func rounded(x, y, coarsest float64, roundings int) bool {
	if x == y || math.IsNaN(x+y) {
		return true
	}
	const noise = 1e-9
	return math.Abs(x-y) <= float64(roundings)*min(coarsest, max(lastDigit(x), lastDigit(y)))/2+noise*math.Abs(x)
}

// finer returns, of two numbers that agree, the one with more digits. Their order does not matter.
func finer(x, y float64) float64 {
	switch {
	case x == y || math.IsNaN(y):
		return x
	case math.IsNaN(x) || cmp.Or(cmp.Compare(lastDigit(y), lastDigit(x)), cmp.Compare(x, y)) < 0:
		return y
	}
	return x
}

// lastDigit returns the unit of a number's last digit that is not zero: 0.01 for 8.15, and 100 for 1,200.
func lastDigit(x float64) float64 {
	if x == 0 {
		return math.Inf(1)
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', 12, 64), "e")
	exponent, _ := strconv.Atoi(power)
	return math.Pow10(exponent - (len(strings.TrimRight(digits, "0")) - len("1.")))
}
