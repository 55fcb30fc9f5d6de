package risk

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/enrich/ego"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/result"
)

const (
	// graphPrefix keeps the graph features' names apart from the statements' own.
	graphPrefix = "ego."
	// maxSnapshots is the most statement dates that each get their own snapshot.
	// With more, a statement takes the holdings of the last quarter end.
	maxSnapshots = 48
)

// A source turns statements into features.
type source struct {
	*Input
	hops int
	egos map[market.Date]result.Table // by the date of a snapshot
}

func newSource(in *Input) *source {
	return &source{in, in.Settings.Ego.Hops, map[market.Date]result.Table{}}
}

// indicator returns a column of the statements as a feature of the given rows.
func indicator(column *market.Column, rows []int) models.Column {
	if column.Type == market.Text {
		categories := lists.Pick(column.Texts, rows)
		for i, category := range categories {
			categories[i] = market.Folded(category)
		}
		return models.Categorical(column.Name, categories)
	}
	return models.Numeric(column.Name, lists.Pick(column.Floats, rows))
}

// eachSnapshot calls visit with the holdings that were known at each date of the
// rows, never later ones, and with the positions among rows that have that date.
func (s *source) eachSnapshot(rows []int, visit func(snapshot *market.Snapshot, positions []int) error) error {
	if s.Snapshot == nil {
		return nil
	}
	dates := map[market.Date]bool{}
	for _, date := range s.Issuers.Dates {
		dates[date] = true
	}
	byDate := map[market.Date][]int{}
	for i, row := range rows {
		date := s.Issuers.Dates[row]
		if len(dates) > maxSnapshots {
			date = lastQuarterEnd(date)
		}
		byDate[date] = append(byDate[date], i)
	}
	for _, date := range slices.Sorted(maps.Keys(byDate)) {
		snapshot := s.SnapshotAt(date)
		stale := snapshot.AsOf != market.Undated && snapshot.AsOf < s.SnapshotRules.Oldest(date)
		if stale || len(snapshot.Rows) == 0 {
			continue
		}
		if err := visit(snapshot, byDate[date]); err != nil {
			return err
		}
	}
	return nil
}

func lastQuarterEnd(date market.Date) market.Date {
	if date == market.Undated || date.IsQuarterEnd() {
		return date
	}
	year, month, _ := date.Time().Date()
	return market.NewDate(year, (month-time.January)/3*3+time.January, 0)
}

// held reports, for each of the rows, whether the issuer has holders at its date.
func (s *source) held(rows []int) ([]bool, error) {
	held := make([]bool, len(rows))
	return held, s.eachSnapshot(rows, func(snapshot *market.Snapshot, positions []int) error {
		for _, i := range positions {
			_, held[i] = snapshot.Stocks.Find(s.Issuers.Stocks[rows[i]])
		}
		return nil
	})
}

// graph returns the ego-net features of the rows by kind. They are missing for an
// issuer with no holders, and there are no columns when no date has holdings.
func (s *source) graph(ctx context.Context, rows []int) (map[FeatureSet]models.Table, error) {
	tables := map[FeatureSet]models.Table{}
	return tables, s.eachSnapshot(rows, func(snapshot *market.Snapshot, positions []int) error {
		egos, err := s.egoTable(ctx, snapshot)
		if err != nil {
			return err
		}
		for kind, name := range map[FeatureSet]string{Structure: ego.StructureColumn, Distance: ego.DistanceColumn} {
			column := egos.Column(name)
			for _, part := range column.Parts[len(tables[kind]):] {
				tables[kind] = append(tables[kind], blankColumn(graphPrefix+part, len(rows)))
			}
			table := tables[kind]
			for _, i := range positions {
				if at, found := slices.BinarySearch(egos.IDs, s.Issuers.Stocks[rows[i]]); found {
					for j, value := range column.Vectors[at] {
						table[j].Values[i] = value
					}
				}
			}
		}
		return nil
	})
}

func (s *source) egoTable(ctx context.Context, snapshot *market.Snapshot) (result.Table, error) {
	table, found := s.egos[snapshot.AsOf]
	if found {
		return table, nil
	}
	settings := s.Settings.Ego
	settings.Hops = s.hops
	table, err := ego.Features(ctx, snapshot, settings)
	if skip, ok := errors.AsType[*job.Skip](err); ok {
		return table, shortage(skip.Reason)
	} else if err == nil {
		s.egos[snapshot.AsOf] = table
	}
	return table, err
}

func blankColumn(name string, rows int) models.Column {
	return models.Numeric(name, slices.Repeat([]float64{math.NaN()}, rows))
}

// latestRows returns each issuer's newest statement.
func latestRows(issuers market.Issuers) []int {
	var rows []int
	for row, id := range issuers.Stocks {
		if row+1 == len(issuers.Stocks) || issuers.Stocks[row+1] != id {
			rows = append(rows, row)
		}
	}
	return rows
}
