package values

import (
	"strconv"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/market"
)

// The orders in which a date's numbers can be written.
const (
	DayFirst = iota
	MonthFirst
	YearFirst
)

// Readings is the day that a text means in each order, or [market.Undated] where it means none.
// A text that leaves no doubt has the same day in all three.
type Readings [3]market.Date

// Valid reports whether the text is a date in any order.
func (r Readings) Valid() bool { return r != Readings{} }

// Certain reports whether the text is one date whatever the order.
func (r Readings) Certain() bool { return r.Valid() && r == always(r[0]) }

func always(date market.Date) Readings { return Readings{date, date, date} }

// ParseDate reads a date in numbers or with an English month name, ignoring any weekday, time and zone.
// A month or a quarter means its last day. Two-digit years run from 1969 to 2068.
func ParseDate(s string) Readings {
	const longestDate = 64
	if len(s) > longestDate {
		return Readings{}
	}
	s = withoutTime(market.Folded(Text(s)))
	if compact := strings.TrimSuffix(strings.TrimPrefix(s, "'"), ".0"); len(compact) == 8 && Digits(compact) {
		return always(calendarDay(compact[:4], compact[4:6], compact[6:]))
	}
	numbers, month, quarter, ok := dateFields(s)
	switch {
	case !ok:
	case quarter && len(numbers) == 2:
		if len(numbers[0]) != 4 {
			numbers[0], numbers[1] = numbers[1], numbers[0]
		}
		return always(monthEnd(numbers[0], strconv.Itoa(3*atoi(numbers[1]))))
	case quarter:
	case month != "" && len(numbers) == 1:
		return always(monthEnd(numbers[0], month))
	case month != "" && len(numbers) == 2 && len(numbers[0]) == 4:
		return always(calendarDay(numbers[0], month, numbers[1]))
	case month != "" && len(numbers) == 2:
		return always(calendarDay(numbers[1], month, numbers[0]))
	case month != "":
	case len(numbers) == 2 && !strings.ContainsAny(s, "., "):
		return always(monthEnd(numbers[0], numbers[1]))
	case len(numbers) == 3 && (len(numbers[0]) == 4 || strings.Contains(s, "年")):
		return always(calendarDay(numbers[0], numbers[1], numbers[2]))
	case len(numbers) == 3:
		a, b, c := numbers[0], numbers[1], numbers[2]
		return Readings{DayFirst: calendarDay(c, b, a), MonthFirst: calendarDay(c, a, b), YearFirst: calendarDay(a, b, c)}
	}
	return Readings{}
}

// ParseDateColumn is [ParseDate] for a column known to hold dates, where a number of four digits is
// a year's last day, and one of five a spreadsheet's count of days.
func ParseDateColumn(s string) Readings {
	whole, fraction, _ := strings.Cut(s, ".")
	switch {
	case len(whole) == 4 && Digits(whole) && strings.Trim(fraction, "0") == "":
		return always(monthEnd(whole, "12"))
	case len(whole) == 5 && Digits(whole+fraction) && whole >= "10000" && whole < "73051":
		return always(Serial(atoi(whole)))
	}
	return ParseDate(s)
}

// Serial returns the day that a spreadsheet numbers days, in the 1900 date system.
func Serial(days int) market.Date { return market.NewDate(1899, time.December, 30) + market.Date(days) }

func withoutTime(s string) string {
	if colon := strings.IndexByte(s, ':'); colon >= 0 {
		return strings.TrimRight(strings.TrimRight(s[:colon], "0123456789"), "t ,上下午")
	}
	return s
}

// dateFields splits a date into its runs of digits, and reads the words between them.
func dateFields(s string) (numbers []string, month string, quarter, ok bool) {
	for s != "" {
		word := s[:len(s)-len(strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyz"))]
		digits := s[:len(s)-len(strings.TrimLeft(s, "0123456789"))]
		rest := strings.TrimLeft(s[len(word)+len(digits):], " -/.,年月日")
		switch number := monthNumber(word); {
		case rest == s:
			return nil, "", false, false
		case digits != "":
			numbers = append(numbers, digits)
		case number != "" && month == "":
			month = number
		case word == "q":
			quarter = true
		case word != "" && !isFiller(word):
			return nil, "", false, false
		}
		s = rest
	}
	return numbers, month, quarter, true
}

func monthNumber(word string) string {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
			return strconv.Itoa(int(month))
		}
	}
	return ""
}

func isFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.EqualFold(word, day.String()) || strings.EqualFold(word, day.String()[:3]) {
			return true
		}
	}
	return word == "st" || word == "nd" || word == "rd" || word == "th"
}

func calendarDay(year, month, day string) market.Date {
	y, m, d := atoi(year), atoi(month), atoi(day)
	if len(year) == 2 {
		y = 1969 + (y+31)%100
	}
	if y < 1900 || y > 2099 || len(month) > 2 || m < 1 || m > 12 || len(day) > 2 || d < 1 {
		return market.Undated
	}
	if date := market.NewDate(y, time.Month(m), d); date < market.NewDate(y, time.Month(m+1), 1) {
		return date
	}
	return market.Undated
}

func monthEnd(year, month string) market.Date {
	if first := calendarDay(year, month, "1"); first != market.Undated && len(year) == 4 {
		return first.MonthEnd()
	}
	return market.Undated
}

// atoi reads a run of digits; one too long for any part of a date gives 0, which is none.
func atoi(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 24)
	if err != nil {
		return 0
	}
	return int(n)
}
