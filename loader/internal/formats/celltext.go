package formats

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/stakegraph/stakegraph/loader/internal/values"
)

// rewrite turns a cell's stored value into text that says what it means. The text that a spreadsheet
// shows would not do: it is rounded, and its dates are in any order.
type rewrite func(stored string) string

// styleRewrites returns the rewrite for the numbers of each cell style, or nil where they need none.
func styleRewrites(file *excelize.File) (rewrites []rewrite) {
	if file.Styles.CellXfs == nil {
		return nil
	}
	codes := map[int]string{}
	if file.Styles.NumFmts != nil {
		for _, custom := range file.Styles.NumFmts.NumFmt {
			codes[custom.NumFmtID] = custom.FormatCode
		}
	}
	for _, style := range file.Styles.CellXfs.Xf {
		code := ""
		if id := style.NumFmtID; id != nil {
			code = cmp.Or(codes[*id], builtInCode(*id))
		}
		rewrites = append(rewrites, formatRewrite(code, countsFrom1904(file)))
	}
	return rewrites
}

func countsFrom1904(file *excelize.File) bool {
	return file.WorkBook.WorkbookPr != nil && file.WorkBook.WorkbookPr.Date1904
}

// builtInCode returns a code of the same meaning as a built-in number format (ECMA-376 part 1,
// 18.8.30). Those from 27 on are Chinese, Japanese, Korean and Thai.
func builtInCode(id int) string {
	switch {
	case id == 9, id == 10, id == 67, id == 68:
		return "0%"
	case id >= 14 && id <= 17, id == 22, id >= 27 && id <= 31, id >= 34 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 74, id == 77, id == 81:
		return "yyyy-mm-dd"
	}
	return ""
}

var (
	// decoration is the part of a format code that says nothing about the number: quoted text, colours and padding.
	decoration = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)
	// scaling is the commas after a format's last digit. Each shows the number a thousand times smaller.
	scaling = regexp.MustCompile(`^[^;]*[0#?](,{1,3})[^0#?,;]*(;|$)`)
)

func formatRewrite(code string, from1904 bool) rewrite {
	const longestCode = 12
	code = decoration.ReplaceAllString(code, "")
	switch scaled := scaling.FindStringSubmatch(code); {
	case strings.ContainsAny(code, "ydYD"):
		return func(stored string) string { return dayText(stored, from1904) }
	case strings.Contains(code, "%"):
		return func(stored string) string { return inUnit(stored, 2, "%") }
	case scaled != nil:
		// 1234000 is shown as 1,234 under "shares (thousands)". As "1234k" it has a unit of its own,
		// so the header's is not applied to it again.
		commas := len(scaled[1])
		return func(stored string) string { return inUnit(stored, -3*commas, "kMB"[commas-1:commas]) }
	case code != "" && strings.Trim(code, "0") == "" && len(code) <= longestCode:
		return func(stored string) string { return withLeadingZeros(stored, len(code)) }
	}
	return nil
}

func dayText(stored string, from1904 bool) string {
	const lastDay = 2_958_465
	const roundingError = 1e-7 // a computed midnight can fall just short of its day
	if days, err := strconv.ParseFloat(stored, 64); err == nil && days >= 0 && days <= lastDay {
		if from1904 {
			days += values.DaysFrom1900To1904
		}
		return values.Serial(int(days + roundingError)).String()
	}
	return stored
}

// inUnit multiplies a number by 10^power and appends the unit. It writes the 15 digits that a
// spreadsheet keeps, since more would show the rounding error of the product.
func inUnit(stored string, power int, unit string) string {
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	return strconv.FormatFloat(number*math.Pow10(power), 'g', 15, 64) + unit
}

// withLeadingZeros restores a stock code that is stored as 1 and shown as 000001.
func withLeadingZeros(stored string, width int) string {
	if !values.Digits(stored) {
		return stored
	}
	return strings.Repeat("0", max(0, width-len(stored))) + stored
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape decodes the _xHHHH_ that may stand for any character. excelize does so for all text but a formula's result.
func unescape(stored string) string {
	return escapedCharacter.ReplaceAllStringFunc(stored, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
