package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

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

// WriteFile replaces the file at path only once write has finished, and never if it is one of the inputs.
func WriteFile(ctx context.Context, path string, inputs []string, write func(io.Writer) error) error {
	return replaceFiles(ctx, filepath.Dir(path), []file{{filepath.Base(path), write}}, inputs)
}

// replaceFiles writes all files into a hidden folder inside dir, and only then moves them into
// place, in order. A full disk therefore changes nothing, and a kill leaves every file whole.
func replaceFiles(ctx context.Context, dir string, files []file, inputs []string) error {
	for _, f := range files {
		if err := checkReplaceable(filepath.Join(dir, f.name), inputs); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return market.BadInput("cannot make the output folder: %v", err)
	}
	removeAbandoned(dir)
	staging, err := os.MkdirTemp(dir, stagingPrefix)
	if err != nil {
		return market.BadInput("cannot write in %s: %v", dir, errors.Unwrap(err))
	}
	defer os.RemoveAll(staging)

	writers, ctx := errgroup.WithContext(ctx)
	for _, f := range files {
		writers.Go(func() error {
			if err := f.create(ctx, staging); err != nil {
				return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, f.name), err)
			}
			return nil
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	for _, f := range files {
		target := filepath.Join(dir, f.name)
		if err := os.Rename(filepath.Join(staging, f.name), target); err != nil {
			return fmt.Errorf("cannot replace %s: %w", target, errors.Unwrap(err))
		}
	}
	return nil
}

// checkReplaceable refuses a path that holds something other than an earlier output could be.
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
