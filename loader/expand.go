package loader

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/outputs"
	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/market"
)

// Expand lists, sorted and once each, the files that paths name. A folder gives the tables and archives
// in it at any depth, but not hidden ones, nor stakegraph's own output.
// A path that does not exist is tried as a glob.
func Expand(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, market.BadInput("no file to read; name a file, a folder or a glob")
	}
	files, faults, empty := expand(paths)
	if faults = append(faults, empty...); len(faults) > 0 {
		return nil, faults[0]
	}
	return files, nil
}

// Present is [Expand] for folders and globs that may have no file yet. It goes on past what it cannot look into.
func Present(paths []string) (files []string, unlisted []*market.InputError) {
	files, unlisted, _ = expand(paths)
	return files, unlisted
}

func expand(paths []string) (files []string, faults, empty []*market.InputError) {
	for _, path := range paths {
		fault := func(err error) {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				faults = append(faults, market.Complaint(filepath.Clean(failure.Path), 0, "%v", failure.Err))
			} else {
				faults = append(faults, market.Complaint(path, 0, "%v", err))
			}
		}
		found := expandOne(path, fault)
		if files = append(files, found...); len(found) == 0 {
			empty = append(empty, market.Complaint(path, 0, "it names no CSV, xlsx, Parquet, gzip or zip file"))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), faults, empty
}

func expandOne(path string, fault func(error)) (files []string) {
	info, err := os.Stat(path)
	matches := []string{path}
	switch {
	case err == nil && !info.IsDir():
		return []string{filepath.Clean(path)}
	case err != nil && !strings.ContainsAny(path, "*?["):
		fault(err)
		return nil
	case err != nil:
		if matches, err = filepath.Glob(path); err != nil {
			fault(err)
		}
		matches = slices.DeleteFunc(matches, func(match string) bool { return formats.IsHidden(filepath.Base(match)) })
	}
	for _, match := range matches {
		files = appendTables(files, match, fault)
	}
	return files
}

func appendTables(files []string, root string, fault func(error)) []string {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root += string(filepath.Separator) // so that a link to a folder is followed
	}
	folders := map[string]*outputs.Folder{}
	isOutput := func(path string) bool {
		dir, name := filepath.Split(path)
		if folders[dir] == nil {
			folders[dir] = outputs.Open(dir)
		}
		return folders[dir].Wrote(name)
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			fault(err)
		case entry.IsDir() && path != root && (formats.IsHidden(entry.Name()) || strings.HasPrefix(entry.Name(), "stakegraph-")):
			return filepath.SkipDir
		case !entry.IsDir() && formats.IsTableName(entry.Name()) && !isOutput(path):
			files = append(files, filepath.Clean(path))
		}
		return nil
	})
	return files
}

// IsTableName reports whether a path ends as that of a table does, or of an archive of them.
func IsTableName(path string) bool { return formats.IsTableName(filepath.Base(path)) }
