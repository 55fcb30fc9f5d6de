package loader

import (
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// date returns a cell's date, or [market.Undated] where it is missing.
func (c *cursor) date(text string, index int) market.Date {
	switch text {
	case "":
		return market.Undated
	case c.lastText:
		return c.lastDate
	}
	date, known := c.dates[text]
	if !known {
		date = c.parseDate(text, index)
		c.dates[text] = date
	}
	c.lastText, c.lastDate = text, date
	return date
}

// orAsOf gives a row that has no date the one from --as-of.
func (c *cursor) orAsOf(date market.Date) market.Date {
	if date != market.Undated {
		return date
	}
	c.usedAsOf = true
	return c.opts.AsOf
}

func (c *cursor) parseDate(text string, index int) (date market.Date) {
	readings := values.ParseDateColumn(text)
	switch {
	case c.table.From1904 && values.IsDayNumber(text):
		return readings[0] + values.DaysFrom1900To1904
	case readings.Certain():
		return readings[0]
	case values.Missing(text):
		return market.Undated
	case !readings.Valid():
		c.failCell(text, index, "is not a date; write it as YYYY-MM-DD")
		return market.Undated
	}
	var choices []string
	settled := true
	for order, allowed := range c.dateOrders() {
		if reading := readings[order]; allowed && reading != market.Undated {
			settled = settled && (date == market.Undated || date == reading)
			date, choices = reading, append(choices, "--date-order "+dateOrders[order]+" for "+reading.String())
		}
	}
	if date == market.Undated {
		c.failCell(text, index, "does not have the order of day and month of the file's other dates, or of --date-order; write them all one way")
	} else if !settled {
		c.failCell(text, index, "could be more than one date, and no other row settles it; add "+strings.Join(choices, " or "))
	}
	for order, reading := range readings {
		c.wrongOrders[order] = c.wrongOrders[order] || reading != date
	}
	return date
}

// findDateOrders narrows the orders of day, month and year to those in which the table's dates exist.
func (in *input) findDateOrders() [3]bool {
	if order := slices.Index(dateOrders[:], in.opts.DateOrder); order >= 0 {
		return [3]bool{order == values.DayFirst, order == values.MonthFirst, order == values.YearFirst}
	}
	allowed, seen := [3]bool{true, true, true}, map[string]bool{}
	narrow := func(text string) (open bool) {
		if seen[text] {
			return true
		}
		seen[text] = true
		readings, left, count := values.ParseDate(text), allowed, 0
		for order := range left {
			if left[order] = left[order] && readings[order] != market.Undated; left[order] {
				count++
			}
		}
		if count > 0 {
			allowed = left
		}
		return count != 1
	}
	if in.Shape == layouts.ShapeAcross {
		for _, s := range in.Series {
			narrow(s.Head)
		}
	} else {
		in.eachCell([]int{in.Column(layouts.RoleDate).Index, in.Column(layouts.RoleAnnounced).Index}, narrow)
	}
	return allowed
}
