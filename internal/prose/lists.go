package prose

import (
	"fmt"
	"strings"
)

// SomeOf lists the first few names, and counts the rest.
func SomeOf(names []string) string { return FirstOf(names, 5) }

// FirstOf lists so many names, and counts the rest.
func FirstOf(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:shown], ", "), Comma(len(names)-shown))
}
