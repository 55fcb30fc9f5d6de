package formats

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// readParquet gives the column names as line 1, and each row group as a part.
func readParquet(name string, data []byte) (t *Table, err error) {
	defer damagedOnPanic(name, &err)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, unreadable(name, err)
	}
	if err := checkParquetLimits(name, file); err != nil {
		return nil, err
	}
	zone, err := pandasZone(file)
	if err != nil {
		return nil, complain(name, 0, "its time zone is unknown here (%v); save the dates without one", err)
	}
	var header []string
	var writers []func(parquet.Value) string
	for _, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			return nil, complain(name, 0, "the column %q holds lists or records; save the file without it", column.Name())
		}
		title := column.Name()
		if strings.HasPrefix(title, "__index_level_") { // pandas' name for an index that has none
			title = ""
		}
		header, writers = append(header, title), append(writers, valueWriter(column.Type(), zone))
	}
	t = &Table{Name: name, Format: Parquet}
	t.Parts = []Part{{1, func(visit func(Row) error) error { return visit(Row{1, header}) }}}
	line := 2
	for _, group := range file.RowGroups() {
		first := line
		t.Parts = append(t.Parts, Part{int(group.NumRows()), func(visit func(Row) error) error {
			return scanRowGroup(name, group, writers, first, visit)
		}})
		line += int(group.NumRows())
	}
	return t, nil
}

// damagedOnPanic turns the Parquet library's panics on malformed files into a complaint.
func damagedOnPanic(name string, err *error) {
	if cause := recover(); cause != nil {
		*err = complain(name, 0, "the Parquet file is damaged: %v", cause)
	}
}

func checkParquetLimits(name string, file *parquet.File) error {
	var rows, size int64
	for _, group := range file.Metadata().RowGroups {
		if rows += min(group.NumRows, MaxRows+1); group.NumRows < 0 {
			return complain(name, 0, "the Parquet file is damaged: it has a negative number of rows")
		}
		size += min(max(group.TotalByteSize, 0), MaxFileBytes+1)
	}
	switch columns := int64(len(file.Root().Columns())); {
	case columns > MaxColumns:
		return tooWide(name, 0)
	case rows > MaxRows:
		return tooManyRows(name)
	case size > MaxFileBytes:
		return tooLarge(name)
	case rows*columns > MaxParquetCells:
		return complain(name, 0, "it has more than the limit of %d million cells; split it into several files", MaxParquetCells/1_000_000)
	}
	return nil
}

// pandasZone returns the zone in which the file's instants were local times. Without it, midnight
// in Shanghai would fall on the day before.
func pandasZone(file *parquet.File) (*time.Location, error) {
	metadata, _ := file.Lookup("pandas")
	match := regexp.MustCompile(`"timezone":\s*"([^"]+)"`).FindStringSubmatch(metadata)
	if match == nil {
		return time.UTC, nil
	}
	if offset, err := time.Parse("-07:00", strings.TrimPrefix(match[1], "UTC")); err == nil {
		return offset.Location(), nil
	}
	return time.LoadLocation(match[1])
}

func scanRowGroup(name string, group parquet.RowGroup, writers []func(parquet.Value) string, line int, visit func(Row) error) (err error) {
	defer damagedOnPanic(name, &err)
	rows := group.Rows()
	defer rows.Close()
	batch, cells := make([]parquet.Row, 64), make([]string, len(writers))
	for {
		n, readErr := rows.ReadRows(batch)
		for _, values := range batch[:n] {
			clear(cells)
			size := 0
			for _, value := range values {
				if column := value.Column(); !value.IsNull() {
					cells[column] = writers[column](value)
					size += len(cells[column])
				}
			}
			if size > MaxRowBytes {
				return tooLong(name, line)
			}
			if line++; size > 0 {
				if err := visit(Row{line - 1, cells}); err != nil {
					return err
				}
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return unreadable(name, readErr)
		}
	}
}

func valueWriter(column parquet.Type, zone *time.Location) func(parquet.Value) string {
	const secondsPerDay, julianDayOf1970 = 24 * 60 * 60, 2440588
	dayOf := func(seconds int64, zone *time.Location) string {
		return time.Unix(seconds, 0).In(zone).Format(time.DateOnly)
	}
	if logical := column.LogicalType(); logical != nil {
		switch meaning := logical.Value.(type) {
		case *format.DateType:
			return func(v parquet.Value) string { return dayOf(int64(v.Int32())*secondsPerDay, time.UTC) }
		case *format.TimestampType:
			perSecond := int64(1e9)
			switch meaning.Unit.Value.(type) {
			case *format.MilliSeconds:
				perSecond = 1e3
			case *format.MicroSeconds:
				perSecond = 1e6
			}
			if !meaning.IsAdjustedToUTC {
				zone = time.UTC
			}
			return func(v parquet.Value) string { return dayOf(v.Int64()/perSecond, zone) }
		case *format.DecimalType:
			return func(v parquet.Value) string { return unscaled(v) + "e" + strconv.Itoa(-int(meaning.Scale)) }
		}
	}
	switch column.Kind() {
	case parquet.Double:
		return func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'f', -1, 64) }
	case parquet.Float:
		return func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32) }
	case parquet.Int96: // Spark's timestamps: nanoseconds in the day, then the Julian day
		return func(v parquet.Value) string {
			parts := v.Int96()
			return dayOf((int64(parts[2])-julianDayOf1970)*secondsPerDay+(int64(parts[1])<<32|int64(parts[0]))/1e9, zone)
		}
	}
	return func(v parquet.Value) string { return strings.TrimSpace(strings.ToValidUTF8(v.String(), "\ufffd")) }
}

// unscaled returns the digits of a decimal, which is an integer or big-endian two's complement bytes.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return v.String()
	}
	raw := v.ByteArray()
	n := new(big.Int).SetBytes(raw)
	if len(raw) > 0 && raw[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
	}
	return n.String()
}
