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
	return expand(paths, false)
}

// Present is [Expand] for folders and globs that may have no file yet.
func Present(paths []string) ([]string, error) { return expand(paths, true) }

var errNoFiles = errors.New("it names no CSV, xlsx, Parquet, gzip or zip file")

func expand(paths []string, mayBeEmpty bool) ([]string, error) {
	var files []string
	for _, path := range paths {
		found, err := expandOne(path)
		if mayBeEmpty && errors.Is(err, errNoFiles) {
			continue
		}
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, &market.InputError{File: failure.Path, Message: failure.Err.Error()}
		} else if err != nil {
			return nil, &market.InputError{File: path, Message: err.Error()}
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func expandOne(path string) (files []string, err error) {
	info, err := os.Stat(path)
	matches := []string{path}
	switch {
	case err == nil && !info.IsDir():
		return []string{filepath.Clean(path)}, nil
	case err != nil && !strings.ContainsAny(path, "*?["):
		return nil, err
	case err != nil:
		if matches, err = filepath.Glob(path); err != nil {
			return nil, err
		}
		matches = slices.DeleteFunc(matches, func(match string) bool { return formats.IsHidden(filepath.Base(match)) })
	}
	for _, match := range matches {
		if files, err = appendTables(files, match); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, errNoFiles
	}
	return files, nil
}

func appendTables(files []string, root string) ([]string, error) {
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
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (formats.IsHidden(entry.Name()) || strings.HasPrefix(entry.Name(), "stakegraph-")):
			return filepath.SkipDir
		case !entry.IsDir() && formats.IsTableName(entry.Name()) && !isOutput(path):
			files = append(files, filepath.Clean(path))
		}
		return nil
	})
	return files, err
}
