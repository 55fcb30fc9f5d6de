package enrich

import (
	"slices"

	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Orphans returns the stored results whose data is gone, as after an unload, and which no run would replace.
func Orphans(jobs []job.Job, inventory *market.Inventory, stored []result.Stored) []result.Stored {
	p := planner{jobs: jobs, inventory: inventory}
	return slices.DeleteFunc(slices.Clone(stored), func(entry result.Stored) bool {
		j := findJob(jobs, entry.Job)
		if j == nil { // a comparison of risk models
			return len(inventory.Parts[market.KindIssuers]) > 0
		}
		if _, missing := p.date(j, market.Latest); missing == "" && entry.Current && !entry.Lasting {
			return true // the job's next result takes its place, and its community numbers
		}
		date, missing := p.date(j, entry.AsOf)
		return missing == "" && date == entry.AsOf
	})
}
