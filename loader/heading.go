package loader

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// heading is a header cell, with what its notes in brackets say: "持股数量(万股)", or Wind's
// "大股东名称 [日期] 2018-12-31 [排名] 第1名".
type heading struct {
	text     string
	meanings []meaning
	rank     int // of the holder, in a table with columns for each
	shift    int // the unit, as a power of ten
	percent  bool
	adjusted bool
	date     market.Date
}

var (
	rankNote = regexp.MustCompile(`第(\d{1,3})名`)
	dateNote = regexp.MustCompile(`\d{4}[-/]\d\d?[-/]\d\d?|\d{8}`)
	unitNote = regexp.MustCompile(`\[单位\]\s*([^\s\[]+)|[(\[](?:单位:)?([^()\[\]]+)[)\]]`)
	// otherNote marks a different quantity from the one that the header's first words name.
	otherNote = regexp.MustCompile(`流通|变动|增减|float|change|chg|prev`)
)

// headerKey makes headers that differ in case, width, spaces or punctuation equal. A leading percent
// sign is a word ("% Out"); elsewhere it is a unit.
func headerKey(text string) string {
	if rest, ok := strings.CutPrefix(text, "%"); ok {
		text = "pct" + rest
	}
	return market.HolderID(text)
}

func parseHeading(text string) heading {
	h := heading{text: values.Text(text)}
	folded := market.Folded(h.text)
	if strings.Contains(folded, "第") {
		if match := rankNote.FindStringSubmatch(folded); match != nil {
			h.rank, _ = strconv.Atoi(match[1])
			folded = strings.Replace(folded, match[0], "", 1)
		}
	}
	h.percent = strings.Contains(folded, "%")
	h.meanings = meaningsByKey()[headerKey(folded)]
	at := strings.IndexAny(folded, "([")
	if at <= 0 || h.meanings != nil {
		return h
	}
	notes := folded[at:]
	h.adjusted = strings.Contains(notes, "前复权") || strings.Contains(notes, "后复权") || strings.Contains(notes, "adj") && !strings.Contains(notes, "unadj")
	if readings := values.ParseDate(dateNote.FindString(notes)); readings.Certain() {
		h.date = readings[0]
	}
	for _, match := range unitNote.FindAllStringSubmatch(notes, -1) {
		h.setUnit(match[1] + match[2])
	}
	if !otherNote.MatchString(notes) {
		h.meanings = meaningsByKey()[headerKey(folded[:at])]
	}
	if h.adjusted && h.is(roleClose) {
		h.meanings = meaningsByKey()["adjclose"]
	}
	return h
}

// setUnit reports whether text is a unit, and applies it.
func (h *heading) setUnit(text string) bool {
	unit := strings.Trim(market.Folded(text), " '()[]")
	power, ok := values.Unit(unit)
	if power != 0 {
		h.shift = power
	}
	h.percent = h.percent || unit == "%"
	return ok || unit == "没有单位"
}

func (h *heading) is(roles ...role) bool {
	return slices.ContainsFunc(h.meanings, func(m meaning) bool { return slices.Contains(roles, m.role) })
}

// isIndex reports whether a column has no name, or the one that pandas gives its index when saved twice.
func (h *heading) isIndex() bool {
	const unnamed = "unnamed: "
	return h.text == "" || len(h.text) > len(unnamed) && strings.EqualFold(h.text[:len(unnamed)], unnamed)
}

// label returns the name under which risk models know a label column, or "".
func (h *heading) label() string {
	words := strings.FieldsFunc(strings.ToLower(h.text), func(r rune) bool { return r == ' ' || r == '_' || r == '-' })
	if len(words) > 1 && words[0] == "label" {
		return strings.Join(words, "_")
	}
	return ""
}

func parseHeadings(cells []string) []heading {
	headings := make([]heading, len(cells))
	for i, text := range cells {
		if text != "" {
			headings[i] = parseHeading(text)
		}
	}
	return headings
}
