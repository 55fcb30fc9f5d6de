package workspace

import (
	"context"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
)

// Owners says who controls a company, given by its code or part of its name, and who owns it through
// every chain of stakes.
func (w *Workspace) Owners(ctx context.Context, data Data, company string) (*control.Owners, error) {
	var in *job.Input
	_, err := w.withData(ctx, data, func(runner *enrich.Runner) (err error) {
		in, err = runner.InputOf(ctx, control.Job(), data.AsOf)
		return err
	})
	if err != nil {
		return nil, err
	}
	stock, err := control.FindStock(in, company)
	if err != nil {
		return nil, err
	}
	structure, err := control.Analyse(ctx, in.Snapshot, w.settings.Control)
	if err != nil {
		return nil, err
	}
	return structure.Owners(ctx, stock)
}
