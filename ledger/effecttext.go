package ledger

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
)

// String returns a line such as "Closes: 12 added, 1 changed (600000 on 2024-03-01)."
func (e Effect) String() string {
	var parts []string
	for _, part := range []struct {
		rows          int
		verb, example string
	}{{e.Added, "added", ""}, {e.Changed, "changed", e.ChangedExample}, {e.Removed, "removed", e.RemovedExample}} {
		text := prose.Comma(part.rows) + " " + part.verb
		switch {
		case part.rows == 0:
			continue
		case part.example == "":
		case part.rows == 1:
			text += " (" + part.example + ")"
		default:
			text += " (such as " + part.example + ")"
		}
		parts = append(parts, text)
	}
	rows := cmp.Or(map[market.Kind]string{market.KindPrices: "closes", market.KindIssuers: "statements"}[e.Kind], string(e.Kind))
	return fmt.Sprintf("%s%s: %s.", strings.ToUpper(rows[:1]), rows[1:], strings.Join(parts, ", "))
}
