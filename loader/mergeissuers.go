package loader

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// statement is a row of one file's issuers table.
type statement struct {
	stock     int32
	date      market.Date
	file, row int32
}

// mergeIssuers joins tables on stock and date, so that one may add rows to another, or columns.
func mergeIssuers(ctx context.Context, files []*file) (all market.Issuers, err error) {
	ids, stockAt := mergeStocks(files)
	var statements []statement
	byName := map[string][]*market.Column{} // by file
	for i, f := range files {
		statements = slices.Grow(statements, len(f.issuers.stocks))
		for row, stock := range f.issuers.stocks {
			statements = append(statements, statement{stockAt[i][stock], f.issuers.dates[row], int32(i), int32(row)})
		}
		for c := range f.issuers.columns {
			column := &f.issuers.columns[c]
			if byName[column.Name] == nil {
				byName[column.Name] = make([]*market.Column, len(files))
			}
			byName[column.Name][i] = column
		}
	}
	placeOf := func(s statement) place { return place{files[s.file], files[s.file].issuers.lines[s.row]} }
	undated := func(s statement) bool { return s.date == market.Undated }
	if at := slices.IndexFunc(statements, undated); at >= 0 && slices.ContainsFunc(statements, func(s statement) bool { return !undated(s) }) {
		p := placeOf(statements[at])
		return all, complaint(p.file.Name, int(p.line), "this statement has no date, and others have one; give undated rows theirs with --as-of YYYY-MM-DD")
	}
	slices.SortFunc(statements, func(a, b statement) int {
		return cmp.Or(int(a.stock-b.stock), int(a.date-b.date), int(a.file-b.file), int(a.row-b.row))
	})
	rowOf, fileRows := make([]int32, len(statements)), make([]int32, len(statements))
	all.Stocks, all.Dates = slices.Grow(all.Stocks, len(statements)), slices.Grow(all.Dates, len(statements))
	for i, s := range statements {
		if i > 0 && s.stock == statements[i-1].stock && s.date == statements[i-1].date {
			placeOf(s).count(merged("describes the same statement as another row"))
		} else {
			all.Stocks, all.Dates = append(all.Stocks, ids[s.stock]), append(all.Dates, s.date)
		}
		rowOf[i], fileRows[i] = int32(len(all.Stocks)-1), s.row
	}
	names := sortedKeys(byName)
	all.Columns = slices.Grow(all.Columns, len(names))[:len(names)]
	return all, forEach(ctx, len(names), func(c int) error {
		sources, joined := byName[names[c]], &all.Columns[c]
		if len(files) == 1 && len(all.Stocks) == len(statements) {
			*joined = sources[0].Pick(fileRows)
			return nil
		}
		if slices.ContainsFunc(sources, func(source *market.Column) bool { return source != nil && source.Type == market.Text }) {
			*joined = market.TextColumn(names[c], make([]string, len(all.Stocks)))
		} else {
			*joined = market.FloatColumn(names[c], slices.Repeat([]float64{math.NaN()}, len(all.Stocks)))
		}
		var setBy statement
		for i, s := range statements {
			switch source, from, to := sources[s.file], int(s.row), int(rowOf[i]); {
			case source == nil || source.Missing(from):
			case source.Type != joined.Type:
				return complaint(files[s.file].Name, 0, "the column %q holds numbers here and text in another file; rename one", names[c])
			case !joined.Missing(to) && !joined.Same(to, source, from):
				return placeOf(s).conflict(placeOf(setBy), "%s has two statements of one date: %s is %v here and %v in %s; keep one row for each company and date",
					ids[s.stock], names[c], source.Value(from), joined.Value(to))
			case joined.Type == market.Text:
				joined.Texts[to], setBy = source.Texts[from], s
			default:
				joined.Floats[to], setBy = source.Floats[from], s
			}
		}
		return nil
	})
}
