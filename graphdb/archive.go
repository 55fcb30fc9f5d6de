package graphdb

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/stakegraph/stakegraph/result"
)

// archive is the stored form of a result: a gob in a zstd frame. A gob matches fields by name, so
// renaming one in a type of result or market needs a new SchemaVersion and a migration.
type archive struct {
	Result            result.Result
	Summary, Settings []byte // JSON, since a gob cannot hold just any value
}

// encodeResult stores a result. Without rows, only the declarations of its tables and links are
// kept, as the graph has the rest.
func encodeResult(computed *result.Result, withRows bool) ([]byte, error) {
	stored := archive{Result: *computed}
	var summaryErr, settingsErr error
	stored.Summary, summaryErr = json.Marshal(computed.Summary)
	stored.Settings, settingsErr = json.Marshal(computed.Settings)
	stored.Result.Summary, stored.Result.Settings = nil, nil
	if !withRows {
		stored.Result.Tables = slices.Clone(computed.Tables)
		for i := range computed.Tables {
			stored.Result.Tables[i] = computed.Tables[i].Pick(nil)
		}
		if computed.Links != nil {
			stored.Result.Links = new(computed.Links.Pick(nil))
		}
	}
	var packed bytes.Buffer
	packer, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return nil, err
	}
	err = errors.Join(summaryErr, settingsErr, gob.NewEncoder(packer).Encode(stored), packer.Close())
	return packed.Bytes(), err
}

func decodeResult(data []byte) (*result.Result, error) {
	unpacker, err := zstd.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer unpacker.Close()
	var stored archive
	if err = gob.NewDecoder(unpacker).Decode(&stored); err == nil {
		err = errors.Join(json.Unmarshal(stored.Summary, &stored.Result.Summary), json.Unmarshal(stored.Settings, &stored.Result.Settings))
	}
	if err != nil {
		return nil, fmt.Errorf("a stored result is damaged (%w); make it again with enrich --force", err)
	}
	return &stored.Result, nil
}
