package change

import (
	"fmt"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
)

// Summary returns the counts under the names that summary.json gives them.
func (d *Diff) Summary() map[string]any {
	h := d.Holdings
	summary := map[string]any{
		"from": d.From.String(), "to": d.To.String(),
		"kept": h.Kept, "entries": h.Entries.Count, "exits": h.Exits.Count, "stakeChanges": h.Changes.Count, "renames": len(d.Renames),
		"inNewReports": h.InNewReports, "inLapsedReports": h.InLapsedReports,
		"controllerChanges": len(d.Controllers) - d.controlCount(Renamed), "controllerRenames": d.controlCount(Renamed),
	}
	for _, n := range d.Networks {
		if n.NotCompared != "" {
			continue
		}
		summary[n.Job+"LinksGained"], summary[n.Job+"LinksLost"] = len(n.Gained), len(n.Lost)
		for _, fate := range fates() {
			summary[n.Job+"Communities"+strings.ToUpper(string(fate[:1]))+string(fate[1:])] = n.Count(fate)
		}
	}
	return summary
}

func (d *Diff) controlCount(event ControlEvent) (count int) {
	for _, c := range d.Controllers {
		if c.Event == event {
			count++
		}
	}
	return count
}

// Count returns the number of events of one fate that are not borderline.
func (n *Network) Count(fate Fate) (count int) {
	for _, event := range n.Communities {
		if event.Event == fate && !event.Borderline {
			count++
		}
	}
	return count
}

// Findings says what changed in plain sentences.
func (d *Diff) Findings() []string {
	h := d.Holdings
	findings := []string{fmt.Sprintf(
		"From %s to %s there were %s, %s and %s. A holder that left a top-ten list may not have sold.",
		d.From, d.To, prose.Count(h.Entries.Count, "entry", "entries"), prose.Count(h.Exits.Count, "exit", "exits"),
		prose.Count(h.Changes.Count, "change of stake", "changes of stake"))}
	if len(d.Controllers) > d.controlCount(Renamed) {
		findings = append(findings, d.controlFinding())
	}
	if len(d.Renames) > 0 {
		findings = append(findings, fmt.Sprintf(
			"Not counted as changes: %s, %s of a controller. These are exits and entries with the same share count; a stake sold whole looks alike.",
			prose.Count(len(d.Renames), "probable rename", "probable renames"), prose.Comma(d.controlCount(Renamed))))
	}
	for _, n := range d.Networks {
		findings = append(findings, n.finding())
	}
	if h.InNewReports+h.InLapsedReports > 0 {
		findings = append(findings, fmt.Sprintf("Companies or managers that report at only one of the dates are left out of the entries and exits: %s at the first, %s at the second.",
			prose.Count(h.InLapsedReports, "holding", "holdings"), prose.Comma(h.InNewReports)))
	}
	return findings
}

func (d *Diff) controlFinding() string {
	var parts []string
	for _, part := range []struct {
		event ControlEvent
		text  string
	}{
		{NewController, "passed to a new controller"}, {ControlGained, "came under control"}, {ControlLost, "became dispersed"},
		{ChangeAbove, "changed hands through a parent"}, {WithinGroup, "moved within a group"},
	} {
		if count := d.controlCount(part.event); count > 0 {
			parts = append(parts, prose.Comma(count)+" "+part.text)
		}
	}
	return fmt.Sprintf("Control changed at %s: %s.", prose.Count(len(d.Controllers)-d.controlCount(Renamed), "company", "companies"), strings.Join(parts, ", "))
}

func (n *Network) noun() string {
	if n.Job == "holders" {
		return "shareholders"
	}
	return "companies"
}

func (n *Network) finding() string {
	if n.NotCompared != "" {
		return fmt.Sprintf("The network of %s is not compared: %s.", n.noun(), n.NotCompared)
	}
	var counts []string
	for _, fate := range fates() {
		counts = append(counts, prose.Comma(n.Count(fate))+" "+string(fate))
	}
	return fmt.Sprintf("The network of %s gained %s, lost %s and kept %s; %s more came or went too near the threshold to count. Communities: %s.",
		n.noun(), prose.Count(len(n.Gained), "link", "links"), prose.Comma(len(n.Lost)), prose.Comma(n.Kept), prose.Comma(n.Borderline), strings.Join(counts, ", "))
}
