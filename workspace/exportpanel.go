package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/result"
)

// ExportPanel writes a table with a row for each stock and date up to asOf, and returns the paths. What is not
// stored, or is out of date, it computes and does not keep. Out is as for [Workspace.Export].
func (w *Workspace) ExportPanel(ctx context.Context, out string, asOf market.Date, formats ...report.Format) ([]string, error) {
	if !slices.ContainsFunc(formats, func(f report.Format) bool { return f != report.GEXF }) {
		return nil, market.BadInput("a panel is a table, so its formats are csv and parquet")
	}
	var panel *report.Panel
	err := w.reading(ctx, func(db *graphdb.DB) (err error) {
		if panel, err = w.panel(ctx, enrich.ReadOnly(db), asOf); err == nil {
			panel.Sources, err = db.Sources(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	w.progress("exporting", 0, 0)
	return report.ExportPanel(ctx, cmp.Or(out, filepath.Join(w.defaultOut(), "export")), panel, formats...)
}

func (w *Workspace) panel(ctx context.Context, store enrich.Store, asOf market.Date) (*report.Panel, error) {
	panel := &report.Panel{Version: w.version, MaxAge: w.settings.Holdings.MaxAge, LeftOut: map[string]string{}}
	runner := w.newRunner(tablesOnly{store})
	steps, err := runner.Plan(ctx, Request{AsOf: asOf})
	if err != nil {
		return nil, err
	}
	request := Request{AsOf: asOf, AllDates: true}
	for _, j := range runner.Jobs {
		switch {
		case !slices.ContainsFunc(steps, func(step enrich.Step) bool { return step.Job == j.Name }):
			panel.LeftOut[j.Name] = "the data that it needs is not loaded"
		case j.CurrentOnly:
			panel.LeftOut[j.Name] = "it runs at one date only"
		default:
			request.Jobs = append(request.Jobs, j.Name)
		}
	}
	if request.Jobs == nil {
		return nil, market.BadInput("a panel needs holdings or prices; start with '%s'", w.CommandLine("run FILE..."))
	}
	outcomes, err := runner.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int {
		return cmp.Or(slices.Index(request.Jobs, a.Job)-slices.Index(request.Jobs, b.Job), cmp.Compare(a.AsOf, b.AsOf))
	})
	computed := 0
	for _, outcome := range outcomes {
		whole, err := store.Result(ctx, outcome.Job, outcome.AsOf)
		if err != nil {
			return nil, err
		}
		if whole == nil {
			return nil, market.BadInput("%s is being written; try again", outcome.Ref())
		}
		if outcome.Stale {
			computed++
		}
		panel.Results = append(panel.Results, stockPart(whole))
	}
	if computed > 0 {
		w.log.Info().Msgf("computed %d of %d results for this export; '%s' stores them", computed, len(outcomes), w.CommandLine("enrich --all-dates"))
	}
	isDescribed := func(job string) bool {
		return slices.ContainsFunc(panel.Results, func(r *result.Result) bool { return r.Job == job && (r.Tables != nil || r.Skipped != "") })
	}
	for _, job := range request.Jobs {
		if !isDescribed(job) {
			panel.LeftOut[job] = "it gives stocks no property"
		}
	}
	panel.Results = slices.DeleteFunc(panel.Results, func(r *result.Result) bool { return panel.LeftOut[r.Job] != "" })
	return panel, nil
}

func stockPart(whole *result.Result) *result.Result {
	part := &result.Result{Job: whole.Job, AsOf: whole.AsOf, Fingerprint: whole.Fingerprint, Skipped: whole.Skipped, Settings: whole.Settings}
	if table := whole.Table(result.Stock); table != nil {
		part.Tables = []result.Table{*table}
	}
	return part
}

// tablesOnly lets go of the links of the job correlation, which may be a million at each month end. No job of a panel reads them.
type tablesOnly struct{ enrich.Store }

func (s tablesOnly) Publish(ctx context.Context, computed *result.Result, placement result.Placement) error {
	if computed.Job == correlationJob {
		computed = stockPart(computed)
	}
	return s.Store.Publish(ctx, computed, placement)
}
