package ledger

import (
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
)

// withoutReplacedVersions drops the pages of a file that a later version of it replaces. Migrated aliases
// count as an earlier version of each file that they came from.
func (m *merger) withoutReplacedVersions(pages []page) []page {
	replaces := map[string]int64{} // by file
	for _, p := range pages {
		replaces[p.source.File] = max(replaces[p.source.File], p.source.Replaces)
		if migrated := pages[0].source; migrated.Migration.cameFrom(p.source) {
			replaces[migrated.File] = max(replaces[migrated.File], p.source.Replaces)
		}
	}
	return slices.DeleteFunc(pages, func(p page) bool {
		replaced := p.source.Order < replaces[p.source.File]
		for row := 0; replaced && row < p.Len(); row++ {
			m.count(place{p.source, p.Line[row]}, overridden)
		}
		return replaced
	})
}

// mergeAliases gives each alias one holder. An alias of itself is none.
func (m *merger) mergeAliases(pages []page) {
	pages = m.withoutReplacedVersions(pages)
	k := newKeyedRows(pages)
	target := func(r keyedRow) *spelling { return k.holders.spelling(r.page, pages[r.page].OtherHolder[r.row]) }
	freshFiles, outlived := map[string]bool{}, map[string]int{}
	for _, p := range pages {
		freshFiles[p.source.File] = freshFiles[p.source.File] || m.isFresh(p.source)
	}
	var aliases []market.Alias
	for _, group := range k.groups() {
		m.account(group, group, market.Repeated)
		alias := k.holders.spelling(group[0].page, pages[group[0].page].Holder[group[0].row])
		_, from := field[string]{
			value: func(r keyedRow) (string, bool) { return target(r).ID, true },
			describe: func(_ rowIdentity, later, earlier string) string {
				return fmt.Sprintf("%q stands for %q here and for %q", alias.Name, later, earlier)
			},
		}.choose(m, group)
		holder := target(*from)
		if holder.ID == alias.ID {
			continue
		}
		k.use(group)
		k.holders.entries[holder.position].Rows++
		for _, r := range group {
			if target(r).ID == holder.ID {
				target(r).offer()
			}
		}
		aliases = append(aliases, market.Alias{Alias: market.Holder{ID: alias.ID}, Holder: market.Holder{ID: holder.ID}})
		if freshFiles[from.source.File] && m.arrivals[from.source] == nil {
			outlived[from.source.File]++
		}
	}
	m.holders, _ = k.holders.finish()
	for i := range aliases {
		for _, holder := range []*market.Holder{&aliases[i].Alias, &aliases[i].Holder} {
			holder.Name = findEntry(m.holders, holder.ID).Name.Text
		}
	}
	m.data.Aliases = aliases
	for _, file := range sortedKeys(outlived) {
		m.notes = append(m.notes, fmt.Sprintf("%s no longer has %s that it had before. They still count; to drop them, load it with --mode replace.",
			file, prose.Count(outlived[file], "alias", "aliases")))
	}
}
