package formats

import (
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

const byteOrderMark = "\ufeff"

// FindEncoding returns the encoding with a name, or nil. It knows the detector's names, and those
// that web browsers accept, such as utf8 and cp1252.
func FindEncoding(name string) encoding.Encoding {
	name = strings.TrimSuffix(strings.ToLower(name), "-sig") // the detector calls UTF-8 with a byte order mark UTF-8-SIG
	found, _ := lookup.LookupEncoding(name)
	if found == nil {
		found, _ = htmlindex.Get(name)
	}
	return found
}

// decode returns the content as UTF-8, read in the named encoding or else in the detected one, and
// records the encoding in the table.
func (t *Table) decode(content, name string) (string, error) {
	given := name != ""
	if !given {
		// The detector is not asked about valid UTF-8: it takes a file whose only accent is in "Nestlé" for Turkish.
		// ASCII saved as UTF-16 is valid UTF-8 too, but its first character has a zero byte.
		if utf8.ValidString(content) && !strings.Contains(content[:min(2, len(content))], "\x00") {
			t.Encoding = "UTF-8"
			return content, nil
		}
		const enough = 64 << 10 // after the leading ASCII, which is the same in most encodings
		ascii := strings.IndexFunc(content, func(r rune) bool { return r >= utf8.RuneSelf })
		detected := chardet.Detect([]byte(content[:min(ascii+enough, len(content))]))
		name, t.Doubtful = detected.Charset, detected.Confidence < 0.8
	}
	t.Encoding = name
	found := FindEncoding(name)
	if found == nil {
		return "", complain(t.Name, 0, "it is not text in any known encoding, nor xlsx or Parquet; if it is text, name its encoding with --encoding")
	}
	text, err := found.NewDecoder().String(content)
	// A decoder writes U+FFFD for bytes that it cannot read.
	if before, _, invalid := strings.Cut(text, "\ufffd"); invalid {
		return "", complain(t.Name, 1+strings.Count(before, "\n"), "this line is not valid %s; repair it, or name the file's encoding with --encoding", name)
	}
	if err != nil {
		return "", unreadable(t.Name, err)
	}
	if strings.TrimPrefix(text, byteOrderMark) != strings.TrimPrefix(content, byteOrderMark) {
		t.DecodedAs = standardName(found, name)
	}
	if given && t.DecodedAs != "" { // several encodings may give this text, and then the detected one stands for them
		detected := &Table{}
		if same, err := detected.decode(content, ""); err == nil && strings.TrimPrefix(same, byteOrderMark) == strings.TrimPrefix(text, byteOrderMark) {
			t.DecodedAs = detected.DecodedAs
		}
	}
	return text, nil
}

func standardName(e encoding.Encoding, name string) string {
	if standard, err := htmlindex.Name(e); err == nil {
		return standard
	}
	return strings.ToLower(name)
}
