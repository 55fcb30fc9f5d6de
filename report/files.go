package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/internal/outputs"
	"github.com/stakegraph/stakegraph/market"
)

// file is one output, not yet written.
type file struct {
	name  string
	write func(io.Writer) error
}

const (
	stagingPrefix = ".stakegraph-partial-"
	// abandonedAfter is far longer than any write takes, so that a live run's files are left alone.
	abandonedAfter = time.Hour
)

// WriteFile writes a file that the user has named. It replaces the file at path only once write has
// finished, and never if it is one of the inputs.
func WriteFile(ctx context.Context, path string, inputs []string, write func(io.Writer) error) error {
	if err := checkReplaceable(path, inputs); err != nil {
		return err
	}
	return stageAndMove(ctx, filepath.Dir(path), []file{{filepath.Base(path), write}}, nil)
}

// replaceFiles writes files into a folder, and refuses to replace any that stakegraph did not write.
func replaceFiles(ctx context.Context, dir string, files []file, inputs []string) error {
	folder := outputs.Open(dir)
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := checkReplaceable(path, inputs); err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && !folder.Wrote(f.name) {
			return &market.InputError{File: path, Message: "stakegraph did not write this, or it has been edited since, so it will not be replaced; move it, or choose another --out"}
		}
	}
	return stageAndMove(ctx, dir, files, folder)
}

// stageAndMove writes all files into a hidden folder inside dir, and only then moves them into place, in
// order. A full disk therefore changes nothing, and a kill leaves every file whole. With a folder, it
// adds them to that folder's list first.
func stageAndMove(ctx context.Context, dir string, files []file, folder *outputs.Folder) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return market.BadInput("cannot make the output folder: %v", err)
	}
	removeAbandoned(dir)
	staging, err := os.MkdirTemp(dir, stagingPrefix)
	if err != nil {
		return market.BadInput("cannot write in %s: %v", dir, errors.Unwrap(err))
	}
	defer os.RemoveAll(staging)

	writers, writing := errgroup.WithContext(ctx)
	for _, f := range files {
		writers.Go(func() error {
			if err := f.create(writing, staging); err != nil {
				return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, f.name), err)
			}
			return nil
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	names := each(files, func(f file) string { return f.name })
	if folder != nil {
		if names, err = withList(ctx, staging, names, folder); err != nil {
			return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, outputs.ListFile), err)
		}
	}
	return moveAll(staging, dir, names)
}

// withList stages the folder's new list, if it has any table, and puts that before the other names.
func withList(ctx context.Context, staging string, names []string, folder *outputs.Folder) ([]string, error) {
	for _, name := range names {
		if err := folder.Expect(name, filepath.Join(staging, name)); err != nil {
			return nil, err
		}
	}
	if len(folder.Digests) == 0 {
		return names, nil
	}
	list := file{outputs.ListFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(folder) }}
	return append([]string{list.name}, names...), list.create(ctx, staging)
}

// moveAll moves staged files into place. Windows cannot replace a file that a program has open, nor
// rename it. So each is first renamed to itself, which finds that out before any has been replaced.
func moveAll(staging, dir string, names []string) error {
	for _, name := range names {
		target := filepath.Join(dir, name)
		if _, err := os.Lstat(target); err != nil {
			continue
		}
		if err := robustio.Rename(target, target); err != nil {
			return fmt.Errorf("cannot replace %s (%w); if a program has it open, close it", target, errors.Unwrap(err))
		}
	}
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := robustio.Rename(filepath.Join(staging, name), target); err != nil {
			return fmt.Errorf("cannot replace %s: %w", target, errors.Unwrap(err))
		}
	}
	return nil
}

// checkReplaceable refuses a path that holds an input, or something other than a file.
func checkReplaceable(path string, inputs []string) error {
	existing, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if !existing.Mode().IsRegular() {
		return &market.InputError{File: path, Message: "this is not a regular file, so it will not be replaced; choose another --out"}
	}
	for _, input := range inputs {
		if read, err := os.Stat(input); err == nil && os.SameFile(existing, read) {
			return &market.InputError{File: path, Message: "this is one of the inputs, so it will not be replaced; choose another --out"}
		}
	}
	return nil
}

// removeAbandoned clears what killed runs left behind. Failing to is no reason to fail this run.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func (f file) create(ctx context.Context, dir string) error {
	out, err := os.Create(filepath.Join(dir, f.name))
	if err != nil {
		return err
	}
	return errors.Join(f.write(interruptible{ctx, out}), out.Close())
}

// interruptible fails the next write once its context ends, which stops any encoder.
type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(bytes []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(bytes)
}
