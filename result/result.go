// Package result holds what a job returns: properties of nodes, links, communities, findings and figures.
//
// A result is stored as a gob, which matches fields by name, so renaming a field needs a migration.
package result

import "github.com/stakegraph/stakegraph/market"

// Result is what any job produces. One publisher writes it to Neo4j and one exporter to files.
//
// A result also declares what its job owns: it always has the job's tables, columns and link type,
// even when they have no rows, and publishing removes those properties and links everywhere else.
type Result struct {
	// The runner sets these six.
	Job         string
	AsOf        market.Date
	Fingerprint string
	Settings    map[string]any
	Seconds     float64 // the computation alone
	Skipped     string  // why the job had nothing to do; such a result is otherwise empty

	Tables []Table // at most one a label
	Links  *Links  // nil for a job that writes none
	Groups *Groups // nil for a job that finds none; only one job may have them

	// CommunityColumn names the [market.Int] column that holds Community.Number, in every table.
	CommunityColumn string
	Communities     []Community // largest first

	// Summary holds finite numbers, texts and flags under camelCase names, for summary.json and the
	// Network node. Stored and read back, every number is a float64; [Result.Number] reads both.
	Summary map[string]any
	Stages  map[string]float64 // seconds, by part of the computation
	// Findings are plain sentences for an analyst, the most important first. A run prints them and
	// the report leads with them. They call a community by its name or size rank, never by its number.
	Findings  []string
	Figures   []Figure
	Artifacts []Artifact
}

// Community is one group of a network's nodes.
type Community struct {
	// Number is SizeRank when a job returns it. Publishing changes it to that of the community it replaces.
	Number   int64
	SizeRank int // from 1
	Size     int
	Name     string             // a short description, such as its leading sectors
	Leaders  []string           // names of its most central members
	Measures map[string]float64 // finite; such as meanDegree
}

// Artifact is a job's own data beside the generic parts, such as loadings or a trained model.
type Artifact struct {
	Name    string
	Version int // of the format of Data
	Data    []byte
}

// Table returns the table for a label, or nil.
func (r *Result) Table(label Label) *Table {
	for i := range r.Tables {
		if r.Tables[i].Label == label {
			return &r.Tables[i]
		}
	}
	return nil
}

// Artifact returns the artifact with the name, or nil.
func (r *Result) Artifact(name string) *Artifact {
	for i := range r.Artifacts {
		if r.Artifacts[i].Name == name {
			return &r.Artifacts[i]
		}
	}
	return nil
}

// Number returns a numeric entry of the summary, and whether there is one.
func (r *Result) Number(name string) (float64, bool) { return NumberOf(r.Summary[name]) }

// NumberOf returns a value as a number, and whether it is one.
func NumberOf(value any) (float64, bool) {
	switch value := value.(type) {
	case float64:
		return value, true
	case int:
		return float64(value), true
	case int64:
		return float64(value), true
	}
	return 0, false
}

// DateOfData returns the date to show beside a result. A job on prices has the date of the holdings where those are
// newer, and gives its last day of prices as "to".
func DateOfData(asOf market.Date, summary map[string]any) market.Date {
	to, _ := summary["to"].(string)
	if last, err := market.ParseDate(to); err == nil && last != market.Undated {
		return last
	}
	return asOf
}

// Sort puts the rows of tables and links into the order in which a stored result comes back.
func (r *Result) Sort() {
	for i := range r.Tables {
		r.Tables[i].Sort()
	}
	if r.Links != nil {
		r.Links.Sort()
	}
}
