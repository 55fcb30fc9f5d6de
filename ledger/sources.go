package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/market"
)

// record is a source with its place among the others.
type record struct {
	market.Source
	// Order rises with each source that is loaded, or made to win again. Command is the Order of the
	// first source that came in the same command.
	Order   int64 `json:"order"`
	Command int64 `json:"command"`
	// Replaces is the Order below which sources lose the rows that this one covers; 0 without --mode replace.
	Replaces int64 `json:"replaces,omitempty"`
	// Corrects is the same for a file that a person named with that mode, and otherwise 0. Only such closes
	// may correct stored ones by one ratio. In a file that merely came along, that is a rebasing.
	Corrects    int64         `json:"corrects,omitempty"`
	AcceptSmall bool          `json:"acceptSmall,omitempty"`
	Periods     []market.Date `json:"periods"`
	SixDigits   bool          `json:"sixDigits,omitempty"` // it has a code of six digits
	Shorter     bool          `json:"shorter,omitempty"`   // it has one that is a shorter number
	Migration   *migration    `json:"migration,omitempty"` // nil for a file
}

// replaces reports whether the source drops the rows of another that it covers.
func (r *record) replaces(other *record) bool { return other.Order < r.Replaces }

func byOrder(a, b *record) int { return cmp.Compare(a.Order, b.Order) }

// findRecords returns the records of those sources that the ledger has, by id.
func (l *Ledger) findRecords(ctx context.Context, ids []string) (map[string]*record, error) {
	unread := map[string]bool{}
	for _, id := range ids {
		if _, known := l.records[id]; !known {
			unread[sourcePrefix+id] = true
		}
	}
	if err := l.readRecords(ctx, sortedKeys(unread)...); err != nil {
		return nil, err
	}
	found := map[string]*record{}
	for _, id := range ids {
		if r := l.records[id]; r != nil {
			found[id] = r
		}
	}
	return found, nil
}

func (l *Ledger) readRecords(ctx context.Context, prefixes ...string) error {
	stored, err := l.read(ctx, prefixes...)
	for key, value := range stored {
		r := &record{}
		if err := json.Unmarshal(value, r); err != nil {
			return damaged(key, err)
		}
		if _, known := l.records[r.ID]; !known {
			l.records[r.ID] = r
		}
	}
	return err
}

func (l *Ledger) allRecords(ctx context.Context) ([]*record, error) {
	err := l.readRecords(ctx, sourcePrefix)
	all := slices.DeleteFunc(slices.Collect(maps.Values(l.records)), func(r *record) bool { return r == nil })
	slices.SortFunc(all, byOrder)
	return all, err
}

// Sources lists the sources in the order in which they were loaded.
func (l *Ledger) Sources(ctx context.Context) ([]market.Source, error) {
	records, err := l.allRecords(ctx)
	return sourcesOf(records), err
}

func sourcesOf(records []*record) []market.Source {
	sources := make([]market.Source, len(records))
	for i, r := range records {
		sources[i] = r.Source
	}
	return sources
}

// Files lists the files behind the data, once each, with the last to be loaded at the end.
func (l *Ledger) Files(ctx context.Context) ([]string, error) {
	records, err := l.allRecords(ctx)
	var files []string
	listed := map[string]bool{}
	for _, r := range slices.Backward(records) {
		paths := []string{r.Path}
		if r.Migration != nil {
			paths = r.Migration.Files
		}
		for _, path := range slices.Backward(paths) {
			if !listed[path] {
				listed[path], files = true, append(files, path)
			}
		}
	}
	slices.Reverse(files)
	return files, err
}

// named returns the sources that a user means by an id, a path, the end of one, or a folder. The tables of
// one workbook or zip go together, and so do a folder's that one command loaded. A name that fits more is refused.
func named(records []*record, name string) ([]*record, error) {
	full, _ := filepath.Abs(name) // without a working folder, the other tests remain
	tail := string(filepath.Separator) + filepath.Clean(name)
	inFolder := func(r *record) bool { return strings.HasPrefix(r.Path, full+string(filepath.Separator)) }
	for _, fits := range []func(*record) bool{
		func(r *record) bool { return r.ID == name },
		func(r *record) bool { return r.Path == full || r.File == full },
		func(r *record) bool { return strings.HasSuffix(r.Path, tail) || strings.HasSuffix(r.File, tail) },
		inFolder,
	} {
		found := slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return !fits(r) })
		if len(found) == 0 {
			continue
		}
		if slices.ContainsFunc(found, func(r *record) bool { return r.Path != found[0].Path && !inFolder(r) || r.Command != found[0].Command }) {
			return nil, several(name, found)
		}
		return found, nil
	}
	return nil, market.BadInput("no source has the id or the name %q; 'stakegraph query sources' lists them", name)
}

func several(name string, found []*record) error {
	const shown = 20
	var lines strings.Builder
	for _, r := range found[max(0, len(found)-shown):] {
		fmt.Fprintf(&lines, "\n  %s  %s, loaded %s", r.ID, r.File, r.LoadedAt.Local().Format(time.DateTime))
		if r.Last != market.Undated {
			fmt.Fprintf(&lines, ", with %s up to %s", r.Kind, r.Last)
		}
	}
	if len(found) > shown {
		fmt.Fprintf(&lines, "\n  and %d earlier ones, which 'stakegraph query sources' lists", len(found)-shown)
	}
	return market.BadInput("%s stands for %d sources; give the id of the one that you mean:%s", name, len(found), lines.String())
}
