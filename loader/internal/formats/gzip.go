package formats

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/klauspost/compress/gzip"

	"github.com/stakegraph/stakegraph/loader/internal/inflate"
)

// gunzip unpacks every member of a gzip file, or fails with [inflate.ErrLimit].
func gunzip(packed []byte, limit int) (data []byte, err error) {
	const trailer, usualBestRatio = 8, 50
	stated := int(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
	data = make([]byte, 0, min(stated, limit, usualBestRatio*len(packed))+inflate.Slack)
	for len(packed) > 0 {
		afterHeader, start := bytes.NewReader(packed), len(data)
		if _, err = gzip.NewReader(afterHeader); err != nil {
			return nil, err
		}
		if data, packed, err = inflate.Append(data, packed[len(packed)-afterHeader.Len():], limit); err != nil {
			return nil, err
		}
		if len(packed) < trailer || binary.LittleEndian.Uint32(packed) != crc32.ChecksumIEEE(data[start:]) {
			return nil, gzip.ErrChecksum
		}
		packed = packed[trailer:]
	}
	return data, nil
}
