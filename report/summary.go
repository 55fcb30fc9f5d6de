package report

import (
	"maps"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// summaryFormat rises when a field of summary.json changes its meaning or goes away.
const summaryFormat = 1

// Overview is what summary.json holds.
type Overview struct {
	Format  int            `json:"format"`
	Version string         `json:"version"`
	AsOf    market.Date    `json:"asOf"`
	Inputs  map[string]int `json:"inputs"`
	// Jobs has each job's own summary, and beside it asOf, seconds, stages, findings and linksFile.
	Jobs    map[string]map[string]any `json:"jobs"`
	Seconds map[string]float64        `json:"seconds"`
}

// Summary returns the value of summary.json.
func Summary(analysis *result.Analysis) Overview {
	jobs := map[string]map[string]any{}
	for _, jobResult := range analysis.Results {
		entry := copyOf(jobResult.Summary)
		entry["asOf"] = jobResult.AsOf
		entry["seconds"] = jobResult.Seconds
		entry["stages"] = copyOf(jobResult.Stages)
		entry["findings"] = append([]string{}, jobResult.Findings...)
		if jobResult.Links != nil || jobResult.Groups != nil {
			entry["linksFile"] = linksFile(jobResult.Job)
		}
		jobs[jobResult.Job] = entry
	}
	return Overview{summaryFormat, analysis.Version, analysis.AsOf, copyOf(analysis.Inputs), jobs, copyOf(analysis.Seconds)}
}

// copyOf never returns nil, which JSON would show as null.
func copyOf[V any](entries map[string]V) map[string]V {
	copied := make(map[string]V, len(entries))
	maps.Copy(copied, entries)
	return copied
}
