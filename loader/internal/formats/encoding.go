package formats

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

const byteOrderMark = "\ufeff"

// asString views bytes that are never written again as text, without a copy.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// FindEncoding returns the encoding with a name, or nil.
func FindEncoding(name string) encoding.Encoding {
	name = strings.TrimSuffix(strings.ToLower(name), "-sig")
	found, _ := lookup.LookupEncoding(name)
	if found == nil || name == "gbk" { // GB18030 reads all of GBK, and the rarer characters of names too
		found, _ = htmlindex.Get(strings.Replace(name, "gbk", "gb18030", 1))
	}
	return found
}

// decode sets the table's encoding, to the given one or else the detected one, and returns the text.
func (t *Table) decode(ctx context.Context, data []byte, name string) (string, error) {
	if name == "" {
		if t.Encoding = "UTF-8"; bytes.IndexByte(data[:min(4, len(data))], 0) < 0 && utf8.Valid(data) {
			return asString(data), nil
		}
		const window = 64 << 10
		first := max(0, slices.IndexFunc(data, func(c byte) bool { return c >= utf8.RuneSelf }))
		detected := chardet.Detect(data[first&^0xFFF : min(len(data), first+window)])
		name, t.Doubtful = detected.Charset, detected.Confidence < 0.8
	}
	t.Encoding = name
	found := FindEncoding(name)
	if found == nil {
		return "", complain(t.Name, 0, "it is not text in any known encoding, nor xlsx or Parquet; if it is text, name its encoding with --encoding")
	}
	pieces := [][]byte{data}
	if newline, _ := found.NewEncoder().String("\n"); newline == "\n" {
		pieces = cutAtLines(data)
	}
	if err := parallel.For(ctx, len(pieces), func(_, i int) {
		// Decoders do not fail: they write U+FFFD for what they cannot read.
		pieces[i], _, _ = transform.Append(found.NewDecoder(), make([]byte, 0, len(pieces[i])*3/2), pieces[i])
	}); err != nil {
		return "", err
	}
	text := asString(bytes.Join(pieces, nil))
	if at := strings.Index(text, "\ufffd"); at >= 0 {
		return "", complain(t.Name, 1+strings.Count(text[:at], "\n"), "this line is not valid %s; repair it, or name the file's encoding with --encoding", name)
	}
	return text, nil
}

func cutAtLines(data []byte) (pieces [][]byte) {
	for size := partBytes(len(data)); len(data) > size; {
		end := bytes.IndexByte(data[size:], '\n')
		if end < 0 {
			break
		}
		pieces, data = append(pieces, data[:size+end+1]), data[size+end+1:]
	}
	return append(pieces, data)
}
