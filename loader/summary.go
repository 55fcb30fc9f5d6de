package loader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/market"
)

// Summary says how each file was understood, and what in the data could bend a result.
type Summary struct {
	Files    []FileSummary `json:"files"`
	Warnings []Warning     `json:"warnings"`
}

// FileSummary describes one table. Rows, which leaves out the header and empty rows, equals Used plus
// Merged plus Skipped. Where a row has columns for several holders, each holder counts as a row.
type FileSummary struct {
	Name      string      `json:"name"`
	Kind      market.Kind `json:"kind"`
	Layout    string      `json:"layout"`
	Format    string      `json:"format"`
	Encoding  string      `json:"encoding,omitempty"`
	Separator string      `json:"separator,omitempty"`
	Mapping   []Mapped    `json:"mapping"`
	Unused    []string    `json:"unusedColumns,omitempty"`

	Stocks    int         `json:"stocks"`
	Dates     int         `json:"dates"`
	FirstDate market.Date `json:"firstDate,omitempty"`
	LastDate  market.Date `json:"lastDate,omitempty"`

	Rows    int      `json:"rows"`
	Used    int      `json:"used"`
	Merged  int      `json:"merged"`
	Skipped int      `json:"skipped"`
	Reasons []Reason `json:"reasons,omitempty"`

	// BlankCloses and NonPositiveCloses count the closes that give no return.
	BlankCloses       int `json:"blankCloses,omitempty"`
	NonPositiveCloses int `json:"nonPositiveCloses,omitempty"`
}

// Mapped says where a role's values came from.
type Mapped struct {
	Role   string `json:"role"`
	Column string `json:"column"`
}

// Reason counts the rows that were merged or skipped for one cause.
type Reason struct {
	Outcome string `json:"outcome"` // "merged" or "skipped"
	Reason  string `json:"reason"`
	Rows    int    `json:"rows"`
	Lines   []int  `json:"lines"` // the first few
}

// cause is why a row is not used as it stands. A loss is one that the user may want to repair.
type cause struct {
	merged, loss bool
	text         string
}

func skipped(text string) cause { return cause{text: text} }
func lost(text string) cause    { return cause{loss: true, text: text} }
func merged(text string) cause  { return cause{merged: true, text: text} }

const (
	slipped    = "columns have slipped"
	repeated   = "repeats another row"
	superseded = "replaced by a later announcement"
)

// tally counts rows by cause.
type tally map[cause]*Reason

func (t tally) add(c cause, rows int, lines ...int) {
	const linesKept = 5
	reason := t[c]
	if reason == nil {
		reason = &Reason{Outcome: "skipped", Reason: c.text}
		if t[c] = reason; c.merged {
			reason.Outcome = "merged"
		}
	}
	reason.Rows += rows
	for _, line := range lines {
		if at, found := slices.BinarySearch(reason.Lines, line); !found && at < linesKept {
			reason.Lines = slices.Insert(reason.Lines[:min(len(reason.Lines), linesKept-1)], at, line)
		}
	}
}

func (t tally) absorb(other tally) {
	for c, reason := range other {
		t.add(c, reason.Rows, reason.Lines...)
	}
}

// file is what was read from one table, before it is merged with the others.
type file struct {
	FileSummary
	tally       tally
	unread      error // why it was left out, if it was
	doubtful    bool  // its encoding is
	optionsUsed []string

	stocks       []string // sorted ids; its rows refer to them by position
	mentions     []mention
	holdings     []*holdingRows
	quotes       []*quoteRows
	grid         *grid
	adjusted     bool
	companies    []companyRow
	issuers      *issuerTable
	correlations []correlationRow
	aliases      []aliasRow
}

func newFile(t *formats.Table) *file {
	f := &file{FileSummary: FileSummary{Name: t.Name, Format: t.Format, Encoding: t.Encoding}, tally: tally{}, doubtful: t.Doubtful}
	if t.Separator != 0 {
		f.Separator = string(rune(t.Separator))
	}
	return f
}

// place is a line of a file.
type place struct {
	file *file
	line int32
}

func (p place) count(c cause) { p.file.tally.add(c, 1, int(p.line)) }

// conflict complains that two lines disagree. The format's %s stands for the other line.
func (p place) conflict(other place, format string, args ...any) error {
	where := fmt.Sprintf("line %d", other.line)
	if other.file != p.file {
		where += " of " + other.file.Name
	}
	return complaint(p.file.Name, int(p.line), format, append(args, where)...)
}

func (f *file) setDates(dates map[market.Date]bool) {
	delete(dates, market.Undated)
	if sorted := sortedKeys(dates); len(sorted) > 0 {
		f.Dates, f.FirstDate, f.LastDate = len(sorted), sorted[0], sorted[len(sorted)-1]
	}
}

func summarize(ctx context.Context, data *market.Dataset, files []*file) *Summary {
	s := &Summary{Warnings: warnings(ctx, data, files)}
	for _, f := range files {
		if f.unread != nil {
			continue
		}
		for _, reason := range f.tally {
			if f.Reasons = append(f.Reasons, *reason); reason.Outcome == "merged" {
				f.Merged += reason.Rows
			} else {
				f.Skipped += reason.Rows
			}
		}
		slices.SortFunc(f.Reasons, func(a, b Reason) int {
			return cmp.Or(cmp.Compare(a.Outcome, b.Outcome), cmp.Compare(a.Reason, b.Reason))
		})
		f.Used, f.Stocks = f.Rows-f.Merged-f.Skipped, len(f.stocks)
		s.Files = append(s.Files, f.FileSummary)
	}
	return s
}

func complaint(file string, line int, format string, args ...any) *market.InputError {
	return &market.InputError{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

func shorten(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
