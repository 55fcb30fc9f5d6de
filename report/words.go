package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/stakegraph/stakegraph/internal/prose"
)

// words turns a camelCase or kebab-case key into a label.
func words(key string) string {
	var label []rune
	for i, r := range key {
		switch {
		case i == 0:
			label = append(label, unicode.ToUpper(r))
		case unicode.IsUpper(r):
			label = append(label, ' ', unicode.ToLower(r))
		case r == '-':
			label = append(label, ' ')
		default:
			label = append(label, r)
		}
	}
	return strings.NewReplacer("Roc auc", "ROC-AUC", "roc auc", "ROC-AUC", "Pr auc", "PR-AUC", "pr auc", "PR-AUC", "page rank", "PageRank", "ego net", "ego-net", "Dispersed", "Widely held", "Market share", "Variance due to the market").Replace(string(label))
}

// readable shows a value of a summary, with numbers to the digits that a reader can use.
func readable(value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "yes"
		}
		return "no"
	case int:
		return prose.Comma(value)
	case int64:
		return prose.Comma(value)
	case float64:
		if size := math.Abs(value); size >= 100 && size < 1e15 {
			return humanize.Commaf(rounded(value))
		}
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	return fmt.Sprint(value)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return prose.Comma(n) + " " + many
}
