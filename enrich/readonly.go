package enrich

import (
	"context"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// ReadOnly returns a store that never writes to its source: what is published to it stays in memory.
// It lets a question compute what it needs while another run is writing.
func ReadOnly(source Source) Store { return &overlay{Source: source} }

type overlay struct {
	Source
	shelf
}

func (o *overlay) LoadedSnapshot() *market.Snapshot { return nil }

func (o *overlay) Stored(ctx context.Context) ([]result.Stored, error) {
	stored, err := o.Source.Stored(ctx)
	for _, entry := range o.stored {
		stored = withEntry(stored, entry)
	}
	return stored, err
}

func (o *overlay) Result(ctx context.Context, job string, asOf market.Date) (*result.Result, error) {
	if stored := o.results[Ref{job, asOf}]; stored != nil {
		return stored, nil
	}
	return o.Source.Result(ctx, job, asOf)
}
