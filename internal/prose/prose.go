// Package prose writes numbers, names and paths for people to read.
package prose

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Comma writes a whole number with commas between the thousands.
func Comma[N ~int | ~int32 | ~int64](n N) string { return humanize.Comma(int64(n)) }

// Count puts a number before the words that agree with it: "1 company has", "1,200 companies have".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Comma(n) + " " + many
}

// Shorten cuts a text after a number of characters, and marks the cut.
func Shorten(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

// Percent writes a share as a whole percentage.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
