package models

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// FormatVersion is the version of saved models. It covers the envelope and every
// learner's payload.
const FormatVersion = 1

const (
	magic        = "stakegraph-model"
	wordSize     = 4
	preambleSize = len(magic) + 2*wordSize
)

// ErrDamaged reports bytes that are not a whole saved model.
var ErrDamaged = errors.New("the saved model is damaged")

// Seal wraps a learner's payload as a saved model: a magic string, the format
// version, the length of the header, the header as JSON, the payload, and a CRC-32
// of all that. Numbers are 32-bit and little-endian.
func Seal(header Header, payload []byte) ([]byte, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, fmt.Errorf("saving the model's header: %w", err)
	}
	data := binary.LittleEndian.AppendUint32([]byte(magic), FormatVersion)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(text)))
	data = append(append(data, text...), payload...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Unseal undoes [Seal]. It refuses a newer format by its number, and anything
// cut short or altered with [ErrDamaged]. The payload shares data's memory.
func Unseal(data []byte) (Header, []byte, error) {
	if !bytes.HasPrefix(data, []byte(magic)) || len(data) < preambleSize+wordSize {
		return Header{}, nil, fmt.Errorf("%w: it does not begin as a stakegraph model does", ErrDamaged)
	}
	if version := binary.LittleEndian.Uint32(data[len(magic):]); version > FormatVersion {
		return Header{}, nil, fmt.Errorf("the model has format version %d, and this stakegraph reads up to %d: upgrade stakegraph", version, FormatVersion)
	}
	body, sum := data[:len(data)-wordSize], data[len(data)-wordSize:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return Header{}, nil, fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	length, rest := binary.LittleEndian.Uint32(body[len(magic)+wordSize:]), body[preambleSize:]
	var header Header
	if int64(length) > int64(len(rest)) || json.Unmarshal(rest[:length], &header) != nil ||
		len(header.Schema) == 0 || (header.Task != Classification && header.Task != Regression) {
		return Header{}, nil, fmt.Errorf("%w: its header is unreadable", ErrDamaged)
	}
	return header, rest[length:], nil
}
