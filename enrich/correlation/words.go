package correlation

import (
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
)

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// thousandths writes three decimals, and no sign on what rounds to zero.
func thousandths(value float64) string {
	return strings.Replace(fmt.Sprintf("%.3f", value), "-0.000", "0.000", 1)
}

// someOf lists the first few names.
func someOf(names []string) string {
	const shown = 8
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:shown], ", "), prose.Comma(len(names)-shown))
}
