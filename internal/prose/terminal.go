package prose

import (
	"strings"
	"unicode"
)

// Printable replaces control characters, so that a name in a file cannot send commands to the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// ShellWord quotes a path where a shell would split or expand it. Double quotes come first, since Windows knows no others.
func ShellWord(path string) string {
	switch {
	case strings.ContainsAny(path, "$`\"!"):
		return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
	case strings.ContainsAny(path, " \t&;()<>|*?'[{#"):
		return `"` + path + `"`
	}
	return path
}
