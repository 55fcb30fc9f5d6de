package market

import (
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// ColumnType says which of a column's lists holds its values.
type ColumnType uint8

// The types of column, each with what stands for a missing value.
const (
	Float    ColumnType = iota // Floats; NaN
	Int                        // Ints, for counts and ordinals; any negative number
	Text                       // Texts; ""
	Vector                     // Vectors; nil
	TextList                   // TextLists; nil
	Bool                       // Bools; never missing
	Day                        // Dates; Undated
)

// Column is one named property of many nodes or links.
type Column struct {
	Name      string
	Type      ColumnType
	Floats    []float64
	Ints      []int64
	Texts     []string
	Vectors   [][]float64
	TextLists [][]string
	Bools     []bool
	Dates     []Date
	Parts     []string // the names of a vector's elements
}

// FloatColumn returns a column of numbers.
func FloatColumn(name string, values []float64) Column {
	return Column{Name: name, Type: Float, Floats: values}
}

// IntColumn returns a column of counts or ordinals.
func IntColumn(name string, values []int64) Column {
	return Column{Name: name, Type: Int, Ints: values}
}

// TextColumn returns a column of texts.
func TextColumn(name string, values []string) Column {
	return Column{Name: name, Type: Text, Texts: values}
}

// VectorColumn returns a column of lists of numbers, whose elements are named by parts.
func VectorColumn(name string, parts []string, values [][]float64) Column {
	return Column{Name: name, Type: Vector, Vectors: values, Parts: parts}
}

// TextListColumn returns a column of lists of texts.
func TextListColumn(name string, values [][]string) Column {
	return Column{Name: name, Type: TextList, TextLists: values}
}

// BoolColumn returns a column of flags.
func BoolColumn(name string, values []bool) Column {
	return Column{Name: name, Type: Bool, Bools: values}
}

// DateColumn returns a column of dates.
func DateColumn(name string, values []Date) Column {
	return Column{Name: name, Type: Day, Dates: values}
}

// Value returns a row's float64, int64, string, []float64, []string, bool or Date, or nil where it is missing.
func (c *Column) Value(row int) any {
	if c.Missing(row) {
		return nil
	}
	switch c.Type {
	case Float:
		return c.Floats[row]
	case Int:
		return c.Ints[row]
	case Text:
		return c.Texts[row]
	case Vector:
		return c.Vectors[row]
	case TextList:
		return c.TextLists[row]
	case Bool:
		return c.Bools[row]
	default:
		return c.Dates[row]
	}
}

// Missing reports whether a row has no value.
func (c *Column) Missing(row int) bool {
	switch c.Type {
	case Float:
		return math.IsNaN(c.Floats[row])
	case Int:
		return c.Ints[row] < 0
	case Text:
		return c.Texts[row] == ""
	case Vector:
		return len(c.Vectors[row]) == 0
	case TextList:
		return len(c.TextLists[row]) == 0
	case Bool:
		return false
	default:
		return c.Dates[row] == Undated
	}
}

// Same reports whether a row equals one of another column of the same type. Missing equals missing.
func (c *Column) Same(row int, other *Column, otherRow int) bool {
	switch c.Type {
	case Float:
		return sameNumber(c.Floats[row], other.Floats[otherRow])
	case Int:
		return max(c.Ints[row], -1) == max(other.Ints[otherRow], -1)
	case Text:
		return c.Texts[row] == other.Texts[otherRow]
	case Vector:
		return slices.EqualFunc(c.Vectors[row], other.Vectors[otherRow], sameNumber)
	case TextList:
		return slices.Equal(c.TextLists[row], other.TextLists[otherRow])
	case Bool:
		return c.Bools[row] == other.Bools[otherRow]
	default:
		return c.Dates[row] == other.Dates[otherRow]
	}
}

// Append adds a value of the kind that [Column.Value] returns. Anything else is added as missing.
func (c *Column) Append(value any) {
	switch c.Type {
	case Float:
		c.Floats = append(c.Floats, valueOr(value, math.NaN()))
	case Int:
		c.Ints = append(c.Ints, valueOr(value, int64(-1)))
	case Text:
		c.Texts = append(c.Texts, valueOr(value, ""))
	case Vector:
		c.Vectors = append(c.Vectors, valueOr[[]float64](value, nil))
	case TextList:
		c.TextLists = append(c.TextLists, valueOr[[]string](value, nil))
	case Bool:
		c.Bools = append(c.Bools, valueOr(value, false))
	case Day:
		c.Dates = append(c.Dates, valueOr(value, Undated))
	}
}

// Empty returns a column of the same name and type, with no rows.
func (c *Column) Empty() Column { return Column{Name: c.Name, Type: c.Type, Parts: c.Parts} }

// Pick returns the given rows.
func (c *Column) Pick(rows []int32) Column {
	return Column{
		c.Name, c.Type, lists.Pick(c.Floats, rows), lists.Pick(c.Ints, rows), lists.Pick(c.Texts, rows), lists.Pick(c.Vectors, rows),
		lists.Pick(c.TextLists, rows), lists.Pick(c.Bools, rows), lists.Pick(c.Dates, rows), c.Parts,
	}
}

// FindColumn returns the column with the name, or nil.
func FindColumn(columns []Column, name string) *Column {
	for i := range columns {
		if columns[i].Name == name {
			return &columns[i]
		}
	}
	return nil
}

// SameValues reports whether rows of two tables, whose columns are numbers or texts and are sorted
// by name, have the same values. A column that a table lacks is blank there.
func SameValues(a []Column, rowA int, b []Column, rowB int) bool {
	for i, j := range Align(a, b, func(x, y Column) int { return strings.Compare(x.Name, y.Name) }) {
		var inA, inB any
		if i >= 0 {
			inA = a[i].Value(rowA)
		}
		if j >= 0 {
			inB = b[j].Value(rowB)
		}
		if inA != inB {
			return false
		}
	}
	return true
}

// PickRows returns the given rows of every column.
func PickRows(columns []Column, rows []int32) []Column {
	picked := slices.Clone(columns)
	for i := range columns {
		picked[i] = columns[i].Pick(rows)
	}
	return picked
}

func valueOr[T any](value any, missing T) T {
	if typed, ok := value.(T); ok {
		return typed
	}
	return missing
}

func sameNumber(a, b float64) bool { return a == b || (math.IsNaN(a) && math.IsNaN(b)) }
