package formats

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/stakegraph/stakegraph/market"
)

func rowsOf(t require.TestingT, table *Table) (rows [][]string, lines []int) {
	require.NoError(t, table.Scan(func(row Row) error {
		rows, lines = append(rows, slices.Clone(row.Cells)), append(lines, row.Line)
		return nil
	}))
	return rows, lines
}

func readOne(t *testing.T, data []byte) [][]string {
	tables, err := FromBytes("f", data).Tables(t.Context(), Options{})
	require.NoError(t, err)
	require.Len(t, tables, 1)
	rows, _ := rowsOf(t, tables[0])
	return rows
}

func requireRefused(t *testing.T, source Source, message string) {
	t.Helper()
	_, err := source.Tables(t.Context(), Options{})
	require.ErrorAs(t, err, new(*market.InputError))
	require.ErrorContains(t, err, message)
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}

func TestDelimitedTextIsReadAsEncodingCSVWroteItWhereverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field := rapid.StringMatching(`([a青"]([a,;" \n]{0,9}[b"])?)?`)
		want := rapid.SliceOfN(rapid.SliceOfN(field, 1, 5), 1, 12).Draw(t, "rows")
		var text strings.Builder
		for i := range want {
			want[i] = append(want[i], "z")
		}
		require.NoError(t, csv.NewWriter(&text).WriteAll(want))
		d, table := dialect{separator: ',', quoting: true}, &Table{}
		for rest, size := text.String(), rapid.IntRange(0, 40).Draw(t, "size"); rest != ""; {
			end := d.rowEnd(rest, size)
			table.Parts, rest = append(table.Parts, d.part(rest[:end], 1)), rest[end:]
		}
		got, _ := rowsOf(t, table)
		require.Equal(t, want, got)
	})
}

func TestLinesAreCountedAcrossParts(t *testing.T) {
	const rows = 30_000
	table := &Table{}
	require.NoError(t, table.split("a,b\n"+strings.Repeat("\"two\nlines\",1\n\n", rows)+"last,2"))
	require.Greater(t, len(table.Parts), 2)
	_, lines := rowsOf(t, table)
	require.Len(t, lines, rows+2)
	require.Equal(t, 3*rows+2, lines[rows+1])
}

func TestStrayQuotesAreText(t *testing.T) {
	require.Equal(t, [][]string{{`"Big" Fund`, "1"}, {`"Open`, "2"}, {`5" Disk`, "3"}}, readOne(t, []byte("\"Big\" Fund,1\n\"Open,2\n5\" Disk,3\n")))
}

func TestGzip(t *testing.T) {
	packed := slices.Concat(gzipped([]byte("a,b\n")), gzipped([]byte("1,2\n")))
	require.Equal(t, [][]string{{"a", "b"}, {"1", "2"}}, readOne(t, packed))
	requireRefused(t, FromBytes("f", packed[:len(packed)-3]), "cut short")
	packed[len(packed)-6] ^= 1
	requireRefused(t, FromBytes("f", packed), "checksum")
}

func TestWorkbookCells(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{1, 0.3016, time.Date(2018, 12, 31, 9, 0, 0, 0, time.UTC), nil, `A&B <"x">`, 2.5}))
		require.NoError(t, book.SetCellRichText("Sheet1", "B3", []excelize.RichTextRun{{Text: "North"}, {Text: "wind", Font: &excelize.Font{Bold: true}}}))
		for name, format := range map[string]string{"A2": "000000", "B2": "0.00%", "C2": `yyyy"年"m"月"d"日"`, "F2": `[Red]0.0"% a day"`} {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			require.NoError(t, err)
			require.NoError(t, book.SetCellStyle("Sheet1", name, name, style))
		}
		require.NoError(t, book.MergeCell("Sheet1", "A2", "A3"))
		saved, err := book.WriteToBuffer()
		require.NoError(t, err)
		require.Equal(t, [][]string{{"000001", "30.16%", "2018-12-31", "", `A&B <"x">`, "2.5"}, {"000001", "Northwind"}}, readOne(t, saved.Bytes()))
	}
}

func TestSheetsFromOtherWriters(t *testing.T) {
	const sheet = `<x:worksheet><x:sheetData><x:row><x:c t='inlineStr'><x:is><x:t>a_x000D_b</x:t><x:rPh><x:t>guide</x:t></x:rPh></x:is></x:c>
		<x:c/><x:c t="str"><x:f>1&gt;0</x:f><x:v><![CDATA[a<b]]></x:v></x:c></x:row><x:row r="7"/><x:row><x:c t="e"><x:v>#N/A</x:v></x:c></x:row></x:sheetData></x:worksheet>`
	rows, lines := rowsOf(t, &Table{Parts: (&workbook{}).splitSheet("f", sheet)})
	require.Equal(t, [][]string{{"a\rb", "", "a<b"}, {"#N/A"}}, rows)
	require.Equal(t, []int{1, 8}, lines)
}

func TestParquetTypes(t *testing.T) {
	type record struct {
		Name  *string   `parquet:"name,optional"`
		Day   int32     `parquet:"day,date"`
		Time  time.Time `parquet:"time,timestamp(millisecond)"`
		Price int64     `parquet:"price,decimal(2:12)"`
		Small float32   `parquet:"small"`
	}
	var saved bytes.Buffer
	shanghaiMidnight := time.Date(2018, 12, 30, 16, 0, 0, 0, time.UTC)
	require.NoError(t, parquet.Write(&saved, []record{{new("青山"), 17896, shanghaiMidnight, -1250, 0.1}, {nil, 0, shanghaiMidnight, 0, 2}},
		parquet.KeyValueMetadata("pandas", `{"columns": [{"metadata": {"timezone": "+08:00"}}]}`)))
	require.Equal(t, [][]string{
		{"name", "day", "time", "price", "small"}, {"青山", "2018-12-31", "2018-12-31", "-1250e-2", "0.1"}, {"", "1970-01-01", "2018-12-31", "0e-2", "2"},
	}, readOne(t, saved.Bytes()))
	requireRefused(t, FromBytes("f", saved.Bytes()[:saved.Len()/2]), "damaged")
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestLimits(t *testing.T) {
	requireRefused(t, FromBytes("f", []byte("a,b\n1,"+strings.Repeat("x", MaxRowBytes))), "f:2: the row is longer than the limit of 1 MiB")
	requireRefused(t, FromBytes("f", []byte(strings.Repeat("a,", MaxColumns+1))), "limit of 20000 columns")
	requireRefused(t, FromBytes("f", []byte(officeMagic+"rest")), "save it as .xlsx")
	for text, message := range map[string]string{
		"x": "longer than the limit", "1\n": "million rows", strings.Repeat("x", 999) + "\n": "limit of 2 GiB", strings.Repeat("a,", MaxColumns) + "\n": "columns",
	} {
		open := func() (io.ReadCloser, error) {
			return io.NopCloser(&endless{text: strings.Repeat(text, 1<<16/len(text)+1)}), nil
		}
		requireRefused(t, Source{"f", MaxFileBytes, open}, message)
	}
}

func TestAZipIsRefusedByTheSizesThatItStates(t *testing.T) {
	for size, message := range map[uint64]string{MaxFileBytes + 1: "limit of 2 GiB", MaxFileBytes: "limit of 8 GiB"} {
		var saved bytes.Buffer
		archive := zip.NewWriter(&saved)
		for i := range 5 {
			_, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, ".csv"), Method: zip.Deflate, UncompressedSize64: size})
			require.NoError(t, err)
		}
		require.NoError(t, archive.Close())
		path := filepath.Join(t.TempDir(), "a.zip")
		require.NoError(t, os.WriteFile(path, saved.Bytes(), 0o600))
		_, release, err := Open(path, func(string) bool { return true })
		release()
		require.ErrorContains(t, err, message)
		requireRefused(t, FromBytes("a.xlsx", saved.Bytes()), "limit of 2 GiB")
	}
}

// FuzzSheet feeds the XML directly, since a mutated workbook would fail its checksum first.
func FuzzSheet(f *testing.F) {
	f.Add(`<sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>43465</v></c><c s="2"><v>0.5</v></c><c s="3"><v>1</v></c></row>` +
		`<row r="2"><c r="B2" t="inlineStr"><is><r><t>a&amp;_x000D_</t></r><rPh><t><![CDATA[x]]></t></rPh></is></c></row></sheetData><mergeCell ref="A1:A2"/>`)
	book := &workbook{shared: []string{"a"}, formats: []numberFormat{{}, {date: true}, {percent: true}, {width: 6}}}
	f.Fuzz(func(t *testing.T, sheet string) {
		err := (&Table{Parts: book.splitSheet("f", sheet)}).Scan(func(row Row) error {
			require.NotEmpty(t, row.Cells)
			return nil
		})
		if err != nil {
			require.ErrorAs(t, err, new(*market.InputError))
		}
	})
}
