package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

const (
	leadingFindings = 2 // of each job, which open the report
	leadingFigures  = 6 // of each job; the others are folded away, unless they are only a few
	fewFigures      = 3
)

// section is one job's part of the page.
type section struct {
	ID, Title, About string
	AsOf             market.Date
	Lead, Findings   []string
	Highlights       []entry
	Drawing          *drawing
	Figures, Folded  []figure
	Numbers          []entry
}

type entry struct{ Name, Value string }

// figure is a table, which the page holds as HTML, or a chart, which its script draws.
type figure struct {
	ID, Title, Caption string
	Wide               bool // takes a whole row of the page
	Header             []cell
	Rows               [][]cell
	chart              *chart
}

type cell struct {
	Text    string
	Numeric bool
	Long    bool // may wrap
}

func sectionOf(jobResult *result.Result, drawing *drawing) section {
	topic := topicOf(jobResult.Job)
	s := section{
		ID: jobResult.Job, Title: topic.title, About: topic.about, AsOf: jobResult.AsOf, Drawing: drawing,
		Lead: jobResult.Findings[:min(leadingFindings, len(jobResult.Findings))], Findings: jobResult.Findings,
		Numbers: entriesOf(jobResult.Summary, words, readable),
	}
	for _, key := range topic.highlights {
		if value, ok := jobResult.Summary[key]; ok {
			s.Highlights = append(s.Highlights, entry{words(key), readable(value)})
		}
	}
	for _, source := range jobResult.Figures {
		f := figure{ID: jobResult.Job + "-" + source.ID, Title: source.Title, Caption: source.Caption, chart: chartOf(source)}
		if len(source.Rows) > 0 {
			f.setTable(source.Header, source.Rows)
		} else if f.chart == nil {
			continue
		}
		s.Figures = append(s.Figures, f)
	}
	if len(s.Figures) > leadingFigures+fewFigures {
		s.Figures, s.Folded = s.Figures[:leadingFigures], s.Figures[leadingFigures:]
	}
	return s
}

// Widths of text are taken in bytes, which gives wide Chinese characters their extra room.
const (
	halfRowLetters = 56 // about what a table can show in half a row of the page
	wrappedCell    = 36 // what a column of longer cells needs
	longCell       = 28
)

// setTable aligns the columns that hold numbers, and decides whether the table needs a whole row.
func (f *figure) setTable(header []string, rows [][]string) {
	columns := len(header)
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	textual, widths := make([]bool, columns), make([]int, columns)
	for _, row := range rows {
		for i, text := range row {
			textual[i] = textual[i] || !looksNumeric(text)
			widths[i] = max(widths[i], len(text))
		}
	}
	for i, title := range header {
		for word := range strings.FieldsSeq(title) {
			widths[i] = max(widths[i], len(word))
		}
	}
	letters := 0
	for _, width := range widths {
		letters += min(max(width, 8), wrappedCell) + 2
	}
	cells := func(texts []string) []cell {
		row := make([]cell, len(texts))
		for i, text := range texts {
			row[i] = cell{text, !textual[i], len(text) > longCell}
		}
		return row
	}
	f.Header, f.Rows, f.Wide = cells(header), each(rows, cells), letters > halfRowLetters
}

// looksNumeric accepts numbers with their signs, units and intervals, and blanks.
func looksNumeric(text string) bool {
	return strings.Trim(strings.ReplaceAll(text, " to ", " "), "0123456789.,%+-−–—±×<>()[]e ") == ""
}

// entriesOf lists a map by key.
func entriesOf[V any](values map[string]V, name func(string) string, show func(V) string) []entry {
	return each(slices.Sorted(maps.Keys(values)), func(key string) entry { return entry{name(key), show(values[key])} })
}
