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

// ShellWord quotes a path where a shell would split it.
func ShellWord(path string) string {
	if strings.ContainsAny(path, " \t&;()<>|*?$") {
		return `"` + path + `"`
	}
	return path
}
