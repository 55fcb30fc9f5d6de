package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Figures returns a table for each kind of change that occurred, with at most limit rows.
func (d *Diff) Figures(limit int) []result.Figure {
	t := tables{limit: limit}
	from, to := d.From.String(), d.To.String()
	changed, renamed := d.controlChanges(), len(d.Controllers)-d.controlCount(Renamed)
	controlRow := func(c ControllerChange) []string {
		return []string{c.Company.withCode(), string(c.Event), c.Before.text(), c.After.text()}
	}
	addTable(&t, "controllers", "Changes of control", "Each controller is shown with its tier and bloc, and after an arrow its ultimate controller.",
		[]string{"company", "event", from, to}, d.Controllers[:changed], changed, controlRow)
	addTable(&t, "controller-transfers", "Controlling stakes under an unlike name", "The stake is whole, so the holdings cannot tell a transfer from a rename.",
		[]string{"company", "event", from, to}, d.Controllers[changed:renamed], renamed-changed, controlRow)
	addTable(&t, "controller-renames", "Controllers under a new name", "The new name has the old one's stake, and resembles it or took its place elsewhere too.",
		[]string{"company", "event", from, to}, d.Controllers[renamed:], len(d.Controllers)-renamed, controlRow)

	moves := func(id, title, caption string, m Moves) {
		addTable(&t, id, title, caption, []string{"company", "holder", from, to}, m.Largest, m.Count, func(m Move) []string {
			return []string{m.Company.withCode(), m.Holder.Name, m.Before.text(), m.After.text()}
		})
	}
	moves("stake-changes", "Largest changes of stake", "A percentage also falls when a company issues shares.", d.Holdings.Changes)
	moves("entries", "Largest entries", "Holders that are new in a list.", d.Holdings.Entries)
	moves("exits", "Largest exits", "Holders that left a list, by selling or by being overtaken.", d.Holdings.Exits)
	moves("pledged", "Newly pledged or frozen", "The whole stake is shown; the pledge may be of a part.", d.Holdings.Pledged)
	moves("released", "Released from pledge", "Stakes that were pledged or frozen, and are reported as free.", d.Holdings.Released)
	swaps := func(id, title, caption string, renames []Rename) {
		addTable(&t, id, title, caption, []string{"company", from, to, "stake"}, renames, len(renames), func(r Rename) []string {
			return []string{r.Company.withCode(), r.From.Name, r.To.Name, r.text()}
		})
	}
	swaps("renames", "Renames", "One stake under a like name, or the same swap in several companies. `stakegraph diff --aliases FILE` writes them as lines to check and load.", d.Renames)
	swaps("transfers", "Transfers or renames", "One stake, whole, under an unlike name.", d.Transfers)
	addTable(&t, "codes", "Changed codes", "The new code has the old one's holders and share counts.", []string{from, to}, d.Recodings, len(d.Recodings),
		func(r market.Recoding) []string { return []string{r.Old, r.New} })

	for _, n := range d.Networks {
		links := func(what string, links []Link) {
			addTable(&t, n.Job+"-links-"+what, fmt.Sprintf("Links %s between %s", what, n.noun()),
				fmt.Sprintf("Only links with evidence of %.1f or more count, which is well clear of the threshold.", n.LeastEvidence),
				[]string{"between", "and", "evidence"}, links, len(links), func(l Link) []string {
					return []string{l.A.Name, l.B.Name, fmt.Sprintf("%.1f", l.Evidence)}
				})
		}
		links("gained", n.Gained)
		links("lost", n.Lost)
		events := slices.DeleteFunc(slices.Clone(n.Communities), func(e CommunityEvent) bool { return e.Borderline || e.Event == Continued })
		addTable(&t, n.Job+"-communities", "Communities of "+n.noun()+" that changed", "Each is named by its leading members, with its size in brackets.",
			[]string{"event", from, to}, events, len(events), func(e CommunityEvent) []string {
				return []string{string(e.Event), listed(e.Before), listed(e.After)}
			})
	}
	return t.figures
}

type tables struct {
	limit   int
	figures []result.Figure
}

// addTable adds a table of the first items, which are among total, unless there are none.
func addTable[T any](t *tables, id, title, caption string, header []string, items []T, total int, row func(T) []string) {
	figure := result.Figure{ID: id, Title: title, Caption: caption, Header: header}
	for _, item := range items[:min(len(items), t.limit)] {
		figure.Rows = append(figure.Rows, row(item))
	}
	if len(figure.Rows) < total {
		figure.Title += fmt.Sprintf(" (%d of %s)", len(figure.Rows), prose.Comma(total))
	}
	if len(figure.Rows) > 0 {
		t.figures = append(t.figures, figure)
	}
}

func (c Control) text() string {
	if c.Leader.ID != "" {
		return fmt.Sprintf("%s, %.2f%%, not seen to control", c.Leader.Name, c.Percent)
	}
	if c.Controller.ID == "" {
		return fmt.Sprintf("no controller; the largest bloc has %.2f%%", c.Percent)
	}
	text := c.name() + ", " + c.firmness()
	if c.Ultimate != c.Controller {
		text += " ← " + c.Ultimate.Name
	}
	return text
}

func (c Control) firmness() string {
	if c.Percent > 0 {
		return fmt.Sprintf("%s, %.2f%%", c.Tier, c.Percent)
	}
	return c.Tier
}

func (p *Position) text() string {
	switch {
	case p == nil:
		return ""
	case p.Percent > 0:
		return fmt.Sprintf("%.2f%%", p.Percent)
	case p.Shares > 0:
		return humanize.Commaf(p.Shares) + " shares"
	case p.Value > 0:
		return "worth " + humanize.Commaf(p.Value)
	}
	return "held"
}

func listed(communities []Community) string {
	names := make([]string, len(communities))
	for i, c := range communities {
		names[i] = fmt.Sprintf("%s (%d)", c.Name, c.Size)
	}
	return strings.Join(names, "; ")
}

func (n Named) withCode() string { return market.CompanyLabel(n.ID, n.Name) }
