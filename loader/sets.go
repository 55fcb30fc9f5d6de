package loader

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/loader/internal/layouts"
)

// Sets groups files into those that can only be read together. An unpacked 13F data set is one set,
// and so is every other file by itself.
func Sets(paths []string) (sets [][]string) {
	of13F := strings.Fields(strings.ToUpper(strings.Join([]string{submissionFile, coverFile, positionsFile, unusedFiles}, " ")))
	byFolder := map[string]int{}
	for _, path := range paths {
		folder, name := filepath.Split(path)
		if slices.Contains(of13F, secName(name)) {
			if i, begun := byFolder[folder]; begun {
				sets[i] = append(sets[i], path)
				continue
			}
			byFolder[folder] = len(sets)
		}
		sets = append(sets, []string{path})
	}
	return sets
}

// Set is what [ReadSets] made of one of the [Sets].
type Set struct {
	Paths []string
	Fault error // why it could not be read

	tables []*file
}

// Has reports whether a name is that of one of the set's files, of a table in one, or of their folder.
func (s *Set) Has(name string) bool {
	return slices.ContainsFunc(s.Paths, func(path string) bool {
		return strings.HasPrefix(name, path) || filepath.Clean(name) == filepath.Dir(path)
	})
}

// ReadSets reads files as [Read] does, but a fault in one set does not stop the others.
func ReadSets(ctx context.Context, paths [][]string, opts Options) ([]*Set, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	sets := make([]*Set, len(paths))
	return sets, parallel.For(ctx, len(sets), func(_, i int) {
		sets[i] = &Set{Paths: paths[i]}
		sets[i].tables, sets[i].Fault = readSet(ctx, paths[i], opts, len(sets) > 1)
	})
}

func readSet(ctx context.Context, paths []string, opts Options, several bool) ([]*file, error) {
	sources, release, err := openAll(paths)
	defer release()
	if err != nil {
		return nil, err
	}
	tables, err := newReader(opts, several || len(sources) > 1).readAll(ctx, sources)
	if errors.As(err, new(layouts.UnknownTable)) && strings.EqualFold(filepath.Ext(paths[0]), ".txt") {
		return []*file{{unread: err}}, nil // notes, though they have come alone
	}
	return tables, err
}

// Join returns the tables of the sets that have no fault.
func Join(sets []*Set) *Files {
	var tables []*file
	for _, set := range sets {
		if set.Fault == nil {
			tables = append(tables, set.tables...)
		}
	}
	return filesOf(tables)
}

// CheckOptions reports an option that names a column of none of the tables, for which [Read] would refuse them.
func (f *Files) CheckOptions(opts Options) error {
	if len(f.Inputs) == 0 {
		return nil
	}
	return newReader(opts, false).checkUse(f.tables)
}
