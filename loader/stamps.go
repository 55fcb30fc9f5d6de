package loader

import (
	"fmt"
	"time"

	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// East of Greenwich a day begins on the evening before in UTC, and programs often write that moment for the day.
// A close in New York has such a time too, so the column has to show which it is.

// localDay returns the day that a date with a time of day stands for.
func (c *cursor) localDay(date market.Date, stamp values.Stamp, text string, index int) (day market.Date) {
	const nearestZones, halfHour = 22 * 60, 30
	const india, sydney, newZealand, afterAsianCloses = 18*60 + 30, 13 * 60, 11 * 60, 16 * 60
	defer func() { c.movedDay = c.movedDay || day != date }()
	if c.zone != nil && (stamp.UTC || stamp.Minute != 0) {
		return market.DateOf(date.Time().Add(time.Duration(stamp.Minute) * time.Minute).In(c.zone))
	}
	if stamp.Minute%halfHour != 0 || stamp.Minute < newZealand || stamp.Minute >= 24*60 || !stamp.UTC && stamp.Minute < afterAsianCloses {
		return date
	}
	gain := 0
	for minute, own := range c.stampGains() {
		if minute >= stamp.Minute-60 && minute <= stamp.Minute+60 { // summer time
			gain += own
		}
	}
	switch {
	case gain > 0 && stamp.Minute >= sydney, gain == 0 && stamp.UTC && (stamp.Minute >= nearestZones || stamp.Minute == india):
		return date + 1
	case gain < 0, gain == 0 && (!stamp.UTC || stamp.Minute%60 != 0 || stamp.Minute < sydney):
		return date
	}
	c.failCell(text, index, fmt.Sprintf("could be a time on %s, or the midnight that begins %s further east; add --time-zone with the market's, such as Asia/Tokyo", date, date+1),
		"--time-zone ZONE")
	return date
}

// findStampGains counts, for each time of day, how many more of the table's dates would be likely ones if they were a day later.
// A likely date is a weekday, or for a report the end of a month.
func (in *input) findStampGains() map[int]int {
	likely := func(date market.Date) (points int) {
		if in.Kind != market.KindPrices && date == date.MonthEnd() {
			points = 2
		} else if !date.IsWeekend() {
			points = 1
		}
		return points
	}
	gains, seen := map[int]int{}, map[string]bool{}
	count := func(text string) bool {
		if seen[text] {
			return true
		}
		seen[text], text = true, values.FromUnix(text)
		if stamp, ok := values.ParseStamp(text); ok {
			if readings := values.ParseDate(text); readings.Certain() {
				gains[stamp.Minute] += likely(readings[0]+1) - likely(readings[0])
			}
		}
		return true
	}
	in.eachDate(count, layouts.RoleDate)
	return gains
}
