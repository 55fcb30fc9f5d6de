package formats

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// valueWriter returns the function that turns a column's values into text. An instant becomes its day in the zone.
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
			return func(v parquet.Value) string { return decimalText(unscaled(v), int(meaning.Scale)) }
		case *format.IntType:
			if !meaning.IsSigned && column.Kind() == parquet.Int32 {
				return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
			} else if !meaning.IsSigned {
				return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
			}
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

func float16Text(v parquet.Value) string {
	number := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32()
	return strconv.FormatFloat(float64(number), 'f', -1, 32)
}

// periodWriter writes the last day of a pandas period, which is stored as a count of periods since 1970.
// Other frequencies are written as text that is no date, so that a column of them is refused if it is used.
func periodWriter(frequency string) func(parquet.Value) string {
	months := map[string]int{"M": 1, "Q-DEC": 3, "Y-DEC": 12, "A-DEC": 12}[frequency]
	return func(v parquet.Value) string {
		switch count := int(v.Int64()); {
		case v.Int64() == math.MinInt64: // NaT
			return ""
		case frequency == "D":
			return time.Date(1970, time.January, 1+count, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		case months > 0: // day 0 of a month is the last day of the month before
			return time.Date(1970, time.January+time.Month((count+1)*months), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		default:
			return fmt.Sprintf("period[%s] %d", frequency, count)
		}
	}
}

// decimalText leaves a whole number without an exponent, since it may be a stock's code.
func decimalText(digits string, scale int) string {
	if scale == 0 {
		return digits
	}
	return digits + "e" + strconv.Itoa(-scale)
}

// unscaled returns the digits of a decimal, which is stored as an integer or big-endian two's complement bytes.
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
