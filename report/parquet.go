package report

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/stakegraph/stakegraph/market"
)

// rowsPerGroup bounds the memory of the writer, and of a reader that streams.
const rowsPerGroup = 1 << 20

func (s sheet) writeParquet(w io.Writer) error {
	writer := parquet.NewWriter(w, s.parquetSchema(), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))
	batch := make([]parquet.Row, 1024)
	for first := 0; first < s.rows; first += len(batch) {
		batch = batch[:min(len(batch), s.rows-first)]
		for i := range batch {
			batch[i] = batch[i][:0]
			for column := range s.fields {
				batch[i] = append(batch[i], parquetValue(s.fields[column].value(first+i), column))
			}
		}
		if _, err := writer.WriteRows(batch); err != nil {
			return err
		}
	}
	return writer.Close()
}

func (s sheet) parquetSchema() *parquet.Schema {
	types := map[market.ColumnType]parquet.Node{
		market.Float: parquet.Leaf(parquet.DoubleType),
		market.Int:   parquet.Int(64),
		market.Text:  parquet.String(),
		market.Bool:  parquet.Leaf(parquet.BooleanType),
		market.Day:   parquet.Date(),
	}
	group := orderedGroup{Group: parquet.Group{}}
	for _, f := range s.fields {
		group.Group[f.name] = parquet.Optional(types[f.kind()])
		group.names = append(group.names, f.name)
	}
	return parquet.NewSchema(s.name, group)
}

// orderedGroup keeps the sheet's order of columns, where a plain group sorts them by name.
type orderedGroup struct {
	parquet.Group
	names []string
}

func (g orderedGroup) Fields() []parquet.Field {
	fields := g.Group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int {
		return slices.Index(g.names, a.Name()) - slices.Index(g.names, b.Name())
	})
	return fields
}

func parquetValue(cell any, column int) parquet.Value {
	const missing, present = 0, 1 // definition levels
	switch cell := cell.(type) {
	case nil:
		return parquet.NullValue().Level(0, missing, column)
	case market.Date:
		return parquet.Int32Value(int32(cell-market.NewDate(1970, 1, 1))).Level(0, present, column)
	}
	return parquet.ValueOf(cell).Level(0, present, column)
}
