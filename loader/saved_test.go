package loader

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// cleanTables has one table of each kind and shape.
func cleanTables() map[string]string {
	return map[string]string{
		"holdings": "holder,stock,date,shares,percent\n青山投资集团有限公司,000001,2018-12-31,1234567,12.5\n" +
			"\"Oak Partners, L.P.\",600002,2018-12-31,900,3.25\n中国绿水保险股份有限公司,600002,2018-09-30,40000,7\n",
		"long prices":   "date,stock,close\n2020-01-14,AA,1234.5\n2020-01-15,AA,1200.25\n2020-01-14,BB,7\n",
		"prices down":   "date,AA,BB,CC\n2020-01-14,1234.5,7,1\n2020-01-15,1200.25,,1.5\n",
		"prices across": "stock,2020-01-14,2020-01-15\nAA,1234.5,1200.25\nBB,7,\n",
		"companies":     "stock,name,full_name,sector\n000001,青山银行,青山银行股份有限公司,金融服务\n600002,绿水地产,绿水地产发展有限公司,房地产业\n",
		"issuers":       "code,date,roa,assets,grade,default\nAA,2018-12-31,-0.25,1234.5,senior,0\nBB,2018-12-31,,88,junior,1\n",
		"correlations":  "stock_a,stock_b,correlation\nAA,BB,0.25\nBB,CC,-0.5\n",
		"aliases":       "alias,holder\n青山投资集团公司,青山投资集团有限公司\n中国绿水保险公司,中国绿水保险股份有限公司\n",
	}
}

type rows [][]string

func (r rows) text(separator rune) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	_ = w.WriteAll(r)
	return text.String()
}

func (r rows) each(change func(line int, text string) string) (changed rows) {
	for line, row := range r {
		changed = append(changed, nil)
		for _, text := range row {
			changed[line] = append(changed[line], change(line, text))
		}
	}
	return changed
}

func (r rows) replace(pattern, with string) rows {
	return r.each(func(_ int, text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) })
}

func (r rows) dates(layout string) string {
	return r.each(func(_ int, text string) string {
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return day.Format(layout)
		}
		return text
	}).text(',')
}

// typed gives cells the types that a spreadsheet would, which loses a code's leading zeros.
func (r rows) typed() (sheet [][]any) {
	for _, row := range r {
		var cells []any
		for _, text := range row {
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				cells = append(cells, number)
			} else if day, err := time.Parse(time.DateOnly, text); err == nil {
				cells = append(cells, day)
			} else {
				cells = append(cells, text)
			}
		}
		sheet = append(sheet, cells)
	}
	return sheet
}

func (r rows) parquet(t *testing.T) string {
	group := parquet.Group{}
	for _, name := range r[0] {
		group[name] = parquet.String()
	}
	var saved bytes.Buffer
	w := parquet.NewWriter(&saved, parquet.NewSchema("table", group))
	for _, row := range r[1:] {
		record := map[string]any{}
		for i, text := range row {
			record[r[0][i]] = text
		}
		require.NoError(t, w.Write(record))
	}
	require.NoError(t, w.Close())
	return saved.String()
}

func waysToSave(t *testing.T, r rows) files {
	text := r.text(',')
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	require.NoError(t, w.Close())
	reversed, upsideDown := r.replace("^$", ""), slices.Clone(r)
	for _, row := range reversed {
		slices.Reverse(row)
	}
	slices.Reverse(upsideDown[1:])
	commas := r.replace(`^(-?\d+)\.(\d+)$`, "$1,$2")
	return files{
		"semicolons.csv": r.text(';'), "tabs.tsv": r.text('\t'), "bars.txt": r.text('|'), "stated.csv": "sep=;\n" + r.text(';'),
		"decimal commas.csv": commas.text(';'), "quoted decimal commas.csv": commas.text(','),
		"thousands points.csv": commas.replace(`^1234,`, "1.234,").text(';'), "thousands commas.csv": r.replace(`^1234\.`, "1,234.").text(','),
		"bom.csv": "\ufeff" + text, "gbk.csv": encode(simplifiedchinese.GBK, text),
		"utf16.txt":   encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), r.text('\t')),
		"utf16be.csv": encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text),
		"crlf.csv":    strings.ReplaceAll(text, "\n", "\r\n"), "cr.csv": strings.ReplaceAll(text, "\n", "\r"), "crcrlf.csv": strings.ReplaceAll(text, "\n", "\r\r\n"),
		"no last line end.csv": strings.TrimSpace(text), "blank rows.csv": strings.ReplaceAll(text, "\n", "\n,,\n \n"),
		"trailing separators.csv": strings.ReplaceAll(text, "\n", ",\n"), "padded.csv": r.replace(`^(.+)$`, " $1\u00a0").text(','),
		"header case.csv": r.each(func(line int, text string) string {
			if line == 0 && !slices.Contains([]string{"roa", "assets", "grade"}, text) {
				return strings.ToUpper(strings.ReplaceAll(text, "_", " "))
			}
			return text
		}).text(','),
		"title and note.csv": "Quarterly export\nExported:,2021-02-03\n\n" + text + "\n数据来源：Wind\n",
		"twice.csv":          text + text, "columns reversed.csv": reversed.text(','), "rows reversed.csv": upsideDown.text(','),
		"day first.csv": r.dates("02/01/2006"), "month first.csv": r.dates("1/2/2006"), "dots.csv": r.dates("02.01.2006"), "compact.csv": r.dates("20060102"),
		"month name.csv": r.dates("Jan 2, 2006"), "chinese dates.csv": r.dates("2006年1月2日"), "times.csv": r.dates("2006-01-02T15:04:05+08:00"),
		"packed.csv.gz": packed.String(), "packed.zip": files{"in/table.csv": text, "in/about.txt": "Notes", "__MACOSX/._table.csv": "\x00"}.zipped(t),
		"typed.xlsx": workbook(t, r.typed()), "second sheet.xlsx": workbook(t, [][]any{{"Read me"}}, append([][]any{{"A title"}, {}}, r.typed()...)),
		"columns.parquet": r.parquet(t),
	}
}

func TestEveryKindReadsAlikeHoweverItIsSaved(t *testing.T) {
	for kind, clean := range cleanTables() {
		data, _ := one(clean).read(t, Options{})
		want := describe(data)
		table, err := csv.NewReader(strings.NewReader(clean)).ReadAll()
		require.NoError(t, err)
		for name, content := range waysToSave(t, table) {
			t.Run(kind+"/"+name, func(t *testing.T) {
				data, summary := files{name: content}.read(t, Options{})
				require.Equal(t, want, describe(data))
				require.Empty(t, summary.Warnings.Cases(WarnSkippedRows))
			})
		}
	}
}
