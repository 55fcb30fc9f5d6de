package graphdb

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// linkSet is a set of relationships, and how it lies in the graph.
type linkSet struct {
	result.Links
	Reversed bool // they point from Targets to Sources
	Dated    bool // others of the type, at other dates, are not in the set
	// KeepsAdditions says that an analyst's properties outlive a link, and come back with it.
	KeepsAdditions bool
	asOf           market.Date // of a dated set
	twin           string      // a second type to create beside each link, with the same properties
}

// Properties, IsFlag, AmongStocks and Types serve the statements' templates.
func (s *linkSet) Properties() []string { return columnNames(s.Columns) }

func (s *linkSet) IsFlag(property string) bool { return property == market.ColumnPledged }

func (s *linkSet) AmongStocks() bool { return s.From == result.Stock && s.To == result.Stock }

func (s *linkSet) Types() []string {
	if s.twin == "" {
		return []string{s.Type}
	}
	return []string{s.Type, s.twin}
}

// readLinks returns the stored relationships of a set's type, at all dates and unsorted.
func (db *DB) readLinks(ctx context.Context, like *linkSet) (*result.Links, error) {
	links := &result.Links{Type: like.Type, From: like.From, To: like.To, Columns: emptyColumns(like.Columns)}
	var count int64 // the server knows it without a scan
	err := db.read(ctx, cypher.Statement("count links", like), nil, func(values []any) { count = as[int64](values[0]) })
	if err != nil || count == 0 {
		return links, err
	}
	ids := map[string]string{} // of stocks, by the element ids that this one statement gives them
	err = db.read(ctx, cypher.Statement("read links", like), nil, func(values []any) {
		if source, ok := values[1].(string); ok {
			if links.Targets = appendRows(links.Targets, links.Columns, values[0]); like.AmongStocks() {
				ids[as[string](values[2])] = source
			}
			for len(links.Sources) < len(links.Targets) {
				links.Sources = append(links.Sources, source)
			}
		}
	})
	if like.AmongStocks() {
		nameTargets(links, ids)
	}
	return links, err
}

// nameTargets replaces element ids. A link to a node without a text id is not ours.
func nameTargets(links *result.Links, ids map[string]string) {
	named := make([]int32, 0, len(links.Targets))
	for row, element := range links.Targets {
		if id, found := ids[element]; found {
			links.Targets[row], named = id, append(named, int32(row))
		}
	}
	if len(named) < len(links.Targets) {
		*links = links.Pick(named)
	}
}

// linkDiff has the rows in which a wanted set differs from the stored one.
type linkDiff struct {
	stored         *result.Links
	wanted         *linkSet
	added, changed []int32 // of the wanted set
	dropped        []int32 // of the stored one
}

// diffStored compares a sorted set with all the stored relationships of its type.
func (db *DB) diffStored(ctx context.Context, wanted *linkSet) (*linkDiff, error) {
	stored, err := db.readLinks(ctx, wanted)
	stored.Sort()
	return diffLinks(stored, wanted), err
}

// diffLinks compares two sorted sets. A link that is stored twice is deleted, which takes both, and made anew.
func diffLinks(stored *result.Links, wanted *linkSet) *linkDiff {
	diff := &linkDiff{stored: stored, wanted: wanted}
	repeated := func(i int) bool {
		return i+1 < len(stored.Sources) && stored.Targets[i] == stored.Targets[i+1] && stored.Sources[i] == stored.Sources[i+1]
	}
	for i, j := range market.AlignBy(len(stored.Sources), len(wanted.Sources), func(i, j int) int { return compareLinks(stored, i, &wanted.Links, j) }) {
		switch {
		case j < 0:
			diff.dropped = append(diff.dropped, int32(i))
		case i < 0 || repeated(i):
			diff.added = append(diff.added, int32(j))
		case !sameRow(stored.Columns, i, wanted.Columns, j):
			diff.changed = append(diff.changed, int32(j))
		}
	}
	return diff
}

func compareLinks(a *result.Links, i int, b *result.Links, j int) int {
	return cmp.Or(strings.Compare(a.Sources[i], b.Sources[j]), strings.Compare(a.Targets[i], b.Targets[j]))
}

// writes returns what makes the stored set equal the wanted one.
func (d *linkDiff) writes() []write {
	set, weight := d.wanted, rowWeight(d.wanted.Columns)
	return []write{{
		statement: cypher.Statement("delete links", set), rows: len(d.dropped), weight: weight,
		params: func(from, to int) params { return set.finding(d.stored, d.dropped[from:to]) },
	}, {
		statement: cypher.Statement("update links", set), rows: len(d.changed), weight: weight,
		params: func(from, to int) params {
			return withColumns(set.finding(&set.Links, d.changed[from:to]), set.Columns, d.changed[from:to])
		},
	}, {
		statement: cypher.Statement("create links", set), rows: len(d.added), weight: weight * len(set.Types()),
		params: func(from, to int) params {
			rows, ends := d.added[from:to], params{}
			ends["as"], ends["a"] = distinctIDs(set.Sources, rows)
			ends["bs"], ends["b"] = distinctIDs(set.Targets, rows)
			return withColumns(ends, set.Columns, rows)
		},
	}}
}

// finding returns the parameters that find some sorted rows of links in the graph.
func (s *linkSet) finding(links *result.Links, rows []int32) params {
	var sources []string
	var groups []any
	var group map[string]int
	for i, row := range rows {
		if i == 0 || links.Sources[row] != sources[len(sources)-1] {
			group = map[string]int{}
			sources, groups = append(sources, links.Sources[row]), append(groups, group)
		}
		group[links.Targets[row]] = i
	}
	return params{"as": sources, "rows": groups, "asOf": dateKey(s.asOf)}
}

// distinctIDs returns the ids in some rows, and each row's position among them. They are sorted,
// which lets the server walk its index in order.
func distinctIDs(ids []string, rows []int32) (distinct []string, positions []int64) {
	position := map[string]int64{}
	for _, row := range rows {
		if _, seen := position[ids[row]]; !seen {
			position[ids[row]], distinct = 0, append(distinct, ids[row])
		}
	}
	slices.Sort(distinct)
	for i, id := range distinct {
		position[id] = int64(i)
	}
	positions = make([]int64, len(rows))
	for i, row := range rows {
		positions[i] = position[ids[row]]
	}
	return distinct, positions
}
