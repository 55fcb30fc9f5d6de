package loader

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// cursor reads the cells of one row after another. Its first complaint ends the scan.
type cursor struct {
	*input
	row   formats.Row
	err   error
	rows  int
	tally tally

	mark     byte
	dates    map[string]market.Date
	lastText string
	lastDate market.Date
}

func (in *input) newCursor() *cursor {
	return &cursor{input: in, tally: tally{}, dates: map[string]market.Date{}}
}

func (c *cursor) skip(why cause) { c.tally.add(why, 1, c.row.Line) }

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = complaint(c.table.Name, c.row.Line, format, args...)
	}
}

// failCell complains about a cell, by its text and its column's name.
func (c *cursor) failCell(text string, index int, problem string) {
	c.fail("%q in %s %s", shorten(text, 60), c.title(index), problem)
}

// text returns a cell as a name, or "" where it has none.
func (c *cursor) text(index int) string {
	if index < 0 {
		return ""
	}
	return nameIn(c.row.Cell(index))
}

func nameIn(text string) string {
	if text = values.Text(text); values.Blank(text) {
		return ""
	}
	return text
}

// number returns a cell's value, scaled by 10^shift unless it has its own unit, or NaN where it is missing.
func (c *cursor) number(text string, index, shift int) values.Number {
	if text == "" {
		return values.Number{Value: math.NaN()}
	}
	if value, pointed, ok := values.Plain(text); ok && shift == 0 && (!pointed || c.mark == values.Point) {
		return values.Number{Value: value}
	}
	if values.Missing(text) {
		return values.Number{Value: math.NaN()}
	}
	if c.mark == 0 && strings.ContainsAny(text, ".,．，") {
		c.mark = c.decimalMark()
	}
	n, ok := values.ParseNumber(text, cmp.Or(c.mark, values.Point), shift)
	switch {
	case c.mark == 0 && markOf(text) == ambiguous:
		c.failCell(text, index, "could have a decimal mark or a thousands separator, and no other number settles it; add --decimal point or --decimal comma")
	case ok:
	case !values.IsNumber(text):
		c.failCell(text, index, "is not a number; correct it, or leave it empty")
	case c.table.Format != formats.Text:
		c.failCell(text, index, "is text with a decimal comma; store it as a number")
	default:
		c.failCell(text, index, "does not have the decimal mark of the file's other numbers, or of --decimal; write them all one way")
	}
	return n
}

const ambiguous = '?'

// markOf returns the decimal mark that a number must have, ambiguous where the two give different
// values, and 0 where it makes no difference.
func markOf(text string) byte {
	point, withPoint := values.ParseNumber(text, values.Point, 0)
	comma, withComma := values.ParseNumber(text, values.Comma, 0)
	switch {
	case withPoint && withComma && point != comma:
		return ambiguous
	case withPoint && !withComma:
		return values.Point
	case withComma && !withPoint:
		return values.Comma
	}
	return 0
}

// findDecimalMark takes the mark from the first number that can have only one. Where every number
// could have either, the separator settles it: commas go with points, and 1.234 is read with a
// decimal point except between semicolons.
func (in *input) findDecimalMark() (mark byte) {
	switch {
	case in.table.Format != formats.Text || in.opts.Decimal == "point":
		return values.Point
	case in.opts.Decimal == "comma":
		return values.Comma
	}
	const enoughPoints = 2000
	points := 0
	in.eachCell(in.numberColumns, func(text string) bool {
		if !strings.ContainsAny(text, ".,．，") {
			return true
		}
		if found := markOf(text); found != ambiguous {
			mark = found
		} else if strings.Contains(text, ".") && in.table.Separator != ';' {
			points++
		}
		return mark == 0 && points < enoughPoints
	})
	if mark == 0 && (points > 0 || in.table.Separator == ',') {
		return values.Point
	}
	return mark
}

// eachCell visits the given columns of the data until visit returns false.
func (in *input) eachCell(indexes []int, visit func(text string) bool) {
	// A row that cannot be read ends the search; the scan of the data reports it.
	_ = in.table.Scan(func(row formats.Row) error {
		if _, skip := in.notData(row); !skip && slices.ContainsFunc(indexes, func(i int) bool { return !visit(row.Cell(i)) }) {
			return formats.ErrStop
		}
		return nil
	})
}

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

func (c *cursor) parseDate(text string, index int) (date market.Date) {
	readings := values.ParseDateColumn(text)
	switch {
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
	if in.shape == shapeAcross {
		for _, s := range in.series {
			narrow(s.head)
		}
	} else {
		in.eachCell([]int{in.column(roleDate).index, in.column(roleAnnounced).index}, narrow)
	}
	return allowed
}
