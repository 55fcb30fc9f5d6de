package market

import "slices"

// Cause is why a row of a file is not used as it stands.
type Cause struct {
	Merged bool // into another row; otherwise it is skipped
	Loss   bool // the user may want to repair it
	Text   string
}

// Repeated is the cause of a row that says what another does.
var Repeated = Cause{Merged: true, Text: "repeats another row"}

// Reason counts the rows of one cause.
type Reason struct {
	Outcome string `json:"outcome"` // "merged" or "skipped"
	Reason  string `json:"reason"`
	Rows    int    `json:"rows"`
	Lines   []int  `json:"lines"` // the first few
}

// Tally counts a file's rows by cause.
type Tally map[Cause]*Reason

// Add counts rows, some of whose lines are given.
func (t Tally) Add(c Cause, rows int, lines ...int) {
	const linesKept = 5
	reason := t[c]
	if reason == nil {
		reason = &Reason{Outcome: "skipped", Reason: c.Text}
		if t[c] = reason; c.Merged {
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

// Absorb adds the counts of another tally.
func (t Tally) Absorb(other Tally) {
	for c, reason := range other {
		t.Add(c, reason.Rows, reason.Lines...)
	}
}
