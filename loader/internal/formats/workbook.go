package formats

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/stakegraph/stakegraph/loader/internal/inflate"
)

// workbook is what the sheets of an xlsx file share. Its small parts are read with encoding/xml, and
// the two large ones, shared strings and sheets, with the tag scanner, which is many times faster.
type workbook struct {
	name     string
	data     []byte
	files    map[string]*zip.File
	shared   []string
	formats  []numberFormat // by cell style
	from1904 bool
}

type sheetEntry struct {
	Name     string `xml:"name,attr"`
	State    string `xml:"state,attr"`
	Relation string `xml:"id,attr"`
}

func readWorkbook(name string, data []byte, wanted string) ([]*Table, error) {
	book, err := openWorkbook(name, data)
	if err != nil {
		return nil, err
	}
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	if err := book.unmarshal("xl/workbook.xml", &index); err != nil {
		return nil, err
	}
	book.from1904 = index.Properties.From1904
	sheets, err := chooseSheets(name, index.Sheets, wanted)
	if err != nil {
		return nil, err
	}
	targets, err := book.readRelations()
	if err != nil {
		return nil, err
	}
	var tables []*Table
	for _, sheet := range sheets {
		target, unread := targets[sheet.Relation]
		if delete(targets, sheet.Relation); !unread {
			return nil, complain(name, 0, "the workbook is damaged: it lacks the sheet %q", sheet.Name)
		}
		t := &Table{Name: name, Sheet: sheet.Name, Format: Workbook}
		if len(index.Sheets) > 1 {
			t.Name = fmt.Sprintf("%s[%s]", name, sheet.Name)
		}
		content, err := book.read(target)
		if err != nil {
			return nil, err
		}
		t.Parts = book.splitSheet(t.Name, asString(content))
		if err := t.readHead(); err != nil {
			return nil, err
		}
		if len(t.Head) > 0 {
			tables = append(tables, t)
		}
	}
	if len(tables) == 0 {
		return nil, complain(name, 0, "the workbook has no rows")
	}
	return tables, nil
}

func openWorkbook(name string, data []byte) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, unreadable(name, err)
	}
	book := &workbook{name: name, data: data, files: map[string]*zip.File{}}
	var total uint64
	for _, file := range archive.File {
		book.files[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
		if total += min(file.UncompressedSize64, MaxFileBytes+1); total > MaxFileBytes {
			return nil, tooLarge(name)
		}
	}
	if book.files["xl/workbook.xml"] == nil {
		return nil, complain(name, 0, "it is a zip but no xlsx workbook; an archive of tables must end in .zip and not be inside another")
	}
	return book, nil
}

func chooseSheets(name string, sheets []sheetEntry, wanted string) (chosen []sheetEntry, err error) {
	var names []string
	for _, sheet := range sheets {
		if wanted == "" && !strings.HasSuffix(strings.ToLower(sheet.State), "hidden") || strings.EqualFold(sheet.Name, wanted) {
			chosen = append(chosen, sheet)
		}
		names = append(names, strconv.Quote(sheet.Name))
	}
	if position, err := strconv.Atoi(wanted); err == nil && len(chosen) == 0 && position >= 1 && position <= len(sheets) {
		return sheets[position-1 : position], nil
	}
	if len(chosen) == 0 && wanted != "" {
		return nil, complain(name, 0, "it has no sheet %q; --sheet can be %s", wanted, strings.Join(names, ", "))
	}
	return chosen, nil
}

// read unpacks a part, which it can do only once, so that no workbook unpacks to more than it states.
func (b *workbook) read(part string) ([]byte, error) {
	const mostDeflate = 1100 // deflate packs no tighter than about 1,032 to 1
	file := b.files[part]
	if delete(b.files, part); file == nil || file.UncompressedSize64/mostDeflate > file.CompressedSize64 {
		return nil, complain(b.name, 0, "the workbook is damaged: it lacks %s", part)
	}
	offset, err := file.DataOffset()
	if err != nil || offset < 0 || offset > int64(len(b.data)) {
		return nil, unreadable(b.name, cmp.Or(err, zip.ErrFormat))
	}
	size, content := int(file.UncompressedSize64), b.data[offset:]
	if file.Method == zip.Deflate {
		content, _, err = inflate.Append(make([]byte, 0, size+inflate.Slack), content, size)
	}
	if content = content[:min(size, len(content))]; err == nil && crc32.ChecksumIEEE(content) != file.CRC32 {
		err = zip.ErrChecksum
	}
	return content, unreadable(b.name, err)
}

func (b *workbook) unmarshal(part string, into any) error {
	content, err := b.read(part)
	if err != nil {
		return err
	}
	return unreadable(b.name, xml.Unmarshal(content, into))
}

// readRelations reads the styles and shared strings, and returns the part that each relation's id names.
func (b *workbook) readRelations() (map[string]string, error) {
	var relations struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := b.unmarshal("xl/_rels/workbook.xml.rels", &relations)
	targets := map[string]string{}
	for _, relation := range relations.All {
		target, absolute := strings.CutPrefix(strings.ToLower(relation.Target), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		targets[relation.ID] = target
		switch kind := path.Base(relation.Type); {
		case err != nil || b.files[target] == nil:
		case kind == "styles":
			err = b.readStyles(target)
		case kind == "sharedStrings":
			err = b.readSharedStrings(target)
		}
	}
	return targets, err
}

func (b *workbook) readSharedStrings(part string) error {
	content, err := b.read(part)
	for tags := (tagScanner{text: asString(content)}); tags.next(); {
		if tags.name == "si" && !tags.closing {
			b.shared = append(b.shared, tags.richText())
		}
	}
	return err
}

// numberFormat is what a cell's format says about the number in it.
type numberFormat struct {
	date, percent bool
	width         int // of a format such as 000000, which shows a code's leading zeros
}

func (b *workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	err := b.unmarshal(part, &styles)
	literals := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)
	custom := map[int]numberFormat{}
	for _, f := range styles.Formats {
		code := literals.ReplaceAllString(f.Code, "")
		meaning := numberFormat{date: strings.ContainsAny(code, "ydYD"), percent: strings.Contains(code, "%")}
		if strings.Trim(code, "0") == "" && len(code) <= 12 {
			meaning.width = len(code)
		}
		custom[f.ID] = meaning
	}
	for _, style := range styles.Cells {
		meaning, ok := custom[style.ID]
		if id := style.ID; !ok { // the built-in formats, with the East Asian dates
			meaning.percent = id == 9 || id == 10
			meaning.date = id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58
		}
		b.formats = append(b.formats, meaning)
	}
	return err
}
