package market

import (
	"fmt"
	"time"
)

// Date is a calendar day. Dates order as integers, and their difference is a number of days.
type Date int32

// Undated is the zero Date. It sorts before every real one.
const Undated Date = 0

const (
	secondsPerDay      = 24 * 60 * 60
	unixEpoch     Date = 719163 // 1970-01-01, where 0001-01-01 is 1
)

// NewDate returns the given day.
func NewDate(year int, month time.Month, day int) Date {
	return unixEpoch + Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay)
}

// Period returns the date that stands for a numbered period, such as the third of a panel: that many days after 1900-01-01.
func Period(number int) Date { return NewDate(1900, time.January, 1+number) }

// DateOf returns the day on which t falls in its own time zone.
func DateOf(t time.Time) Date { return NewDate(t.Date()) }

// ParseDate reads YYYY-MM-DD. The empty text is [Undated].
func ParseDate(text string) (Date, error) {
	if text == "" {
		return Undated, nil
	}
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return Undated, fmt.Errorf("%q is not a date; write it as YYYY-MM-DD", text)
	}
	return DateOf(t), nil
}

// Time returns the day's midnight in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d-unixEpoch)*secondsPerDay, 0).UTC() }

// Year returns the calendar year.
func (d Date) Year() int { return d.Time().Year() }

// MonthEnd returns the last day of d's month.
func (d Date) MonthEnd() Date {
	year, month, _ := d.Time().Date()
	return NewDate(year, month+1, 0)
}

// IsQuarterEnd reports whether d is the last day of March, June, September or December.
func (d Date) IsQuarterEnd() bool {
	return d != Undated && d.Time().Month()%3 == 0 && d == d.MonthEnd()
}

// String returns YYYY-MM-DD, or the empty text for [Undated].
func (d Date) String() string {
	if d == Undated {
		return ""
	}
	return d.Time().Format(time.DateOnly)
}

// MarshalText writes the date as [Date.String] does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the date as [ParseDate] does.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// IsWeekend reports whether d is a Saturday or a Sunday.
func (d Date) IsWeekend() bool {
	weekday := d.Time().Weekday()
	return weekday == time.Saturday || weekday == time.Sunday
}

// IsPeriod reports whether a date stands for a numbered period. See [Period].
func (d Date) IsPeriod() bool {
	const mostPeriods = 999
	return d >= Period(0) && d <= Period(mostPeriods)
}
