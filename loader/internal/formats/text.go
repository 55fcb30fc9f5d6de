package formats

import "strings"

func readText(name, content, encoding string) (*Table, error) {
	t := &Table{Name: name, Format: Text}
	text, err := t.decode(content, encoding)
	if err != nil {
		return nil, err
	}
	return t, t.split(text)
}

// split finds the separator and cuts the text into parts.
func (t *Table) split(text string) error {
	text = strings.TrimRight(strings.TrimLeft(text, byteOrderMark), "\x1a") // DOS programs end a file with Ctrl-Z
	if hasBareReturn(text) {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	line := 1
	// Excel lets a first line such as "sep=;" state the separator.
	first, rest, _ := strings.Cut(text, "\n")
	if stated, ok := strings.CutPrefix(strings.Trim(first, "\"\r "), "sep="); ok && len(stated) == 1 && stated != `"` {
		t.Separator, text, line = stated[0], rest, 2
	} else {
		t.Separator = findSeparator(text)
	}
	d := dialect{file: t.Name, separator: t.Separator, quoting: true}
	for size := partBytes(len(text)); text != ""; {
		end := d.rowEnd(text, size)
		part := d.part(text[:end], line)
		t.Parts, text, line = append(t.Parts, part), text[end:], line+part.Rows-1
	}
	if line > MaxRows {
		return tooManyRows(t.Name)
	}
	return nil
}

// partBytes makes enough parts to keep every processor busy, and no tiny ones.
func partBytes(total int) int { return min(max(total/16, 128<<10), 4<<20) }

// hasBareReturn reports whether a line ends in a carriage return alone, as on old Macs.
func hasBareReturn(text string) bool {
	for {
		at := strings.IndexByte(text, '\r')
		if at < 0 || at == len(text)-1 {
			return false
		}
		if text = text[at+1:]; text[0] != '\n' {
			return true
		}
	}
}

// findSeparator picks the separator that splits most of the first rows into the same number of cells.
// A comma loses ties, because a file with semicolons can have a decimal comma in every row.
func findSeparator(text string) byte {
	const sampleRows, sampleBytes = 60, 128 << 10
	text = text[:min(len(text), sampleBytes)]
	best, bestRows := byte(','), 0
	for _, separator := range []byte("\t;|,") {
		if strings.IndexByte(text, separator) < 0 {
			continue
		}
		rowsByWidth, rows := map[int]int{}, 0
		err := dialect{separator: separator, quoting: true}.scan(text, 1, func(row Row) error {
			if rowsByWidth[len(row.Cells)]++; len(row.Cells) > 1 && rowsByWidth[len(row.Cells)] > bestRows {
				best, bestRows = separator, rowsByWidth[len(row.Cells)]
			}
			if rows++; rows == sampleRows {
				return ErrStop
			}
			return nil
		})
		if err != nil && rows == 0 {
			return separator // it makes too many columns, which reading will report
		}
	}
	return best
}
