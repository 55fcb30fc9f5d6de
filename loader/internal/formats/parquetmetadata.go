package formats

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
)

// Parquet has no types for time zones or periods. pandas and Arrow record them in the file's metadata.

type pandasColumn struct {
	Name     string `json:"field_name"`
	Type     string `json:"numpy_type"`
	Metadata struct {
		Zone string `json:"timezone"`
	} `json:"metadata"`
}

func pandasColumns(file *parquet.File) []pandasColumn {
	var metadata struct {
		Columns []pandasColumn `json:"columns"`
	}
	text, _ := file.Lookup("pandas")
	// Files from other programs have no such metadata, which leaves the list empty.
	_ = json.Unmarshal([]byte(text), &metadata)
	return metadata.Columns
}

// columnPeriods returns the frequency, such as "D" or "Q-DEC", of each column of pandas periods.
func columnPeriods(file *parquet.File) map[string]string {
	periods := map[string]string{}
	for _, column := range pandasColumns(file) {
		if frequency, ok := strings.CutPrefix(column.Type, "period["); ok {
			periods[column.Name] = strings.TrimSuffix(frequency, "]")
		}
	}
	return periods
}

// columnZones returns the time zone of each column that has one. Without it, midnight in Shanghai
// would fall on the day before.
func columnZones(file *parquet.File) map[string]string {
	zones := arrowZones(file)
	for _, column := range pandasColumns(file) {
		if column.Metadata.Zone != "" {
			zones[column.Name] = column.Metadata.Zone
		}
	}
	return zones
}

// arrowZones reads the zones from Arrow's schema, a FlatBuffers message after a prefix of
// eight bytes. Arrow's own Go module would do it, but is very large for so little.
func arrowZones(file *parquet.File) map[string]string {
	// The positions of fields in Arrow's Message.fbs and Schema.fbs, as FlatBuffers numbers them.
	const messageHeader, schemaFields, fieldName, fieldTypeID, fieldType, timestampZone = 8, 6, 4, 8, 10, 6
	const timestampTypeID = 10
	zones := map[string]string{}
	encoded, _ := file.Lookup("ARROW:schema")
	framed, _ := base64.StdEncoding.DecodeString(encoded)
	if len(framed) < 8 {
		return zones
	}
	message := framed[4:]
	if string(framed[:4]) == "\xff\xff\xff\xff" { // early versions of Arrow lack this half of the prefix
		message = framed[8:]
	}
	tableAt := func(at flatbuffers.UOffsetT) *flatbuffers.Table {
		return &flatbuffers.Table{Bytes: message, Pos: at + flatbuffers.GetUOffsetT(message[at:])}
	}
	child := func(t *flatbuffers.Table, slot flatbuffers.VOffsetT) *flatbuffers.Table {
		return tableAt(t.Pos + flatbuffers.UOffsetT(t.Offset(slot)))
	}
	text := func(t *flatbuffers.Table, slot flatbuffers.VOffsetT) string {
		if t.Offset(slot) == 0 {
			return ""
		}
		return t.String(t.Pos + flatbuffers.UOffsetT(t.Offset(slot)))
	}
	schema := child(tableAt(0), messageHeader)
	fields := flatbuffers.UOffsetT(schema.Offset(schemaFields))
	for i := 0; fields != 0 && i < schema.VectorLen(fields); i++ {
		field := tableAt(schema.Vector(fields) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT))
		if field.GetByteSlot(fieldTypeID, 0) == timestampTypeID {
			zones[text(field, fieldName)] = text(child(field, fieldType), timestampZone)
		}
	}
	return zones
}

// findZone reads a name such as "Asia/Shanghai" or an offset such as "+08:00". No name means UTC.
func findZone(name string) (*time.Location, error) {
	if offset, err := time.Parse("-07:00", strings.TrimPrefix(name, "UTC")); err == nil {
		_, seconds := offset.Zone()
		return time.FixedZone(name, seconds), nil
	}
	return time.LoadLocation(name)
}
