package graphdb

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

func sourceProperties(s market.Source) params {
	properties := params{
		"id": s.ID, "file": s.File, "kind": string(s.Kind), "digest": s.Digest, "read": s.Read, "rows": s.Rows,
		"loadedAt": s.LoadedAt.UTC(), "firstDate": dateValue(s.First), "lastDate": dateValue(s.Last), "mode": nil,
	}
	if s.Mode != market.Ask {
		properties["mode"] = string(s.Mode)
	}
	return properties
}

// sourceWrites creates or updates the nodes of some sources, and deletes those of others.
func sourceWrites(loaded, unloaded []market.Source) []write {
	rows, ids := make([]any, len(loaded)), make([]string, len(unloaded))
	for i, source := range loaded {
		rows[i] = sourceProperties(source)
	}
	for i, source := range unloaded {
		ids[i] = source.ID
	}
	own := slices.Collect(maps.Keys(sourceProperties(market.Source{})))
	return []write{
		{cypher.Statement("write sources", nil), len(rows), 2, func(from, to int) params { return params{"rows": rows[from:to]} }},
		{cypher.Statement("delete sources", nil), len(ids), 2, func(from, to int) params { return params{"ids": ids[from:to], "own": own} }},
	}
}

// diffSources returns the sources whose nodes are missing or out of date, and those that only the graph has.
func (db *DB) diffSources(ctx context.Context, wanted []market.Source) (missing, extra []market.Source, err error) {
	loadedAt := map[string]time.Time{}
	err = db.read(ctx, cypher.Statement("read sources", nil), nil, func(values []any) { loadedAt[as[string](values[0])] = as[time.Time](values[1]) })
	for _, source := range wanted {
		if at, found := loadedAt[source.ID]; !found || !at.Equal(source.LoadedAt) {
			missing = append(missing, source)
		}
		delete(loadedAt, source.ID)
	}
	for id := range loadedAt {
		extra = append(extra, market.Source{ID: id})
	}
	return missing, extra, err
}
