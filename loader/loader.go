// Package loader reads analysts' files into a [market.Dataset].
//
// It recognises a table's kind and layout from its header, and accounts for every row as used, merged
// or skipped. Where a file can be read in two ways it reads it in neither: the error, a
// [market.InputError], names the file, the line and the option that settles the matter.
package loader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/market"
)

// Read reads the files, folders and globs in paths into one dataset, which does not depend on the
// order of the files or of their rows.
func Read(ctx context.Context, paths []string, opts Options) (*market.Dataset, *Summary, error) {
	if err := opts.Validate(); err != nil {
		return nil, nil, err
	}
	paths, err := Expand(paths)
	if err != nil {
		return nil, nil, err
	}
	var sources []formats.Source
	for _, path := range paths {
		members, release, err := formats.Open(path, isTableName)
		defer release()
		if err != nil {
			return nil, nil, err
		}
		sources = append(sources, members...)
	}
	return read(ctx, sources, opts)
}

// reader is one call of [Read].
type reader struct {
	opts    Options
	several bool // it has more than one file

	progress    sync.Mutex
	done, total int64
}

func read(ctx context.Context, sources []formats.Source, opts Options) (*market.Dataset, *Summary, error) {
	r := &reader{opts: opts, several: len(sources) > 1}
	for _, source := range sources {
		r.total += source.Size
	}
	quarters, sources, err := separate13F(sources)
	if err != nil {
		return nil, nil, err
	}
	bySource := make([][]*file, len(sources))
	if err := forEach(ctx, len(sources), func(i int) (err error) {
		bySource[i], err = r.readSource(ctx, sources[i])
		r.advance(sources[i].Size)
		return err
	}); err != nil {
		return nil, nil, err
	}
	filings, amendments, err := r.read13F(ctx, quarters)
	if err != nil {
		return nil, nil, err
	}
	files := append(slices.Concat(bySource...), filings...)
	if err := r.checkUse(files); err != nil {
		return nil, nil, err
	}
	data, err := merge(ctx, files)
	if err != nil {
		return nil, nil, err
	}
	data.Holdings.Amendments = amendments
	return data, summarize(ctx, data, files), ctx.Err()
}

func (r *reader) advance(bytes int64) {
	r.progress.Lock()
	defer r.progress.Unlock()
	if r.done += bytes; r.opts.Progress != nil {
		r.opts.Progress(r.done, r.total)
	}
}

// readSource reads each table of a file. A sheet or a .txt file that is no known table is taken for
// notes and left out, by name, provided that something else is read.
func (r *reader) readSource(ctx context.Context, source formats.Source) ([]*file, error) {
	tables, err := source.Tables(ctx, formats.Options{Encoding: r.opts.Encoding, Sheet: r.opts.Sheet})
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, t := range tables {
		f := newFile(t)
		files = append(files, f)
		layout, err := r.recognise(t)
		if unknown, ok := errors.AsType[unknownTable](err); ok {
			if f.unread = unknown.InputError; len(tables) > 1 || len(t.Head) == 0 || r.several && hasExtension(t.Name, ".txt") {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		if err := newInput(t, layout, f, &r.opts).read(ctx); err != nil {
			return nil, err
		}
	}
	if len(tables) > 1 && !slices.ContainsFunc(files, func(f *file) bool { return f.unread == nil }) {
		largest := slices.MaxFunc(tables, func(a, b *formats.Table) int { return cmp.Compare(len(a.Head), len(b.Head)) })
		return nil, files[slices.Index(tables, largest)].unread
	}
	return files, nil
}

// checkUse refuses a call that read nothing, or with an option that names a column of no file.
func (r *reader) checkUse(files []*file) error {
	if !slices.ContainsFunc(files, func(f *file) bool { return f.unread == nil }) {
		return files[0].unread
	}
	used := func(option string) bool {
		return slices.ContainsFunc(files, func(f *file) bool { return slices.Contains(f.optionsUsed, option) })
	}
	for _, name := range sortedKeys(r.opts.Columns) {
		if column := r.opts.Columns[name]; column != "" && !used("columns "+string(roleNamed(name))) {
			return market.BadInput("--columns %s=%s applies to none of the files; check the column's name or position", name, column)
		}
	}
	hasIssuers := slices.ContainsFunc(files, func(f *file) bool { return f.Kind == market.KindIssuers })
	for _, name := range r.opts.Exclude {
		if hasIssuers && !used("exclude "+headerKey(name)) {
			return market.BadInput("--exclude names %q, which is no column of the issuers table", name)
		}
	}
	return nil
}

func merge(ctx context.Context, files []*file) (*market.Dataset, error) {
	var data market.Dataset
	of := func(kind market.Kind) []*file {
		return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.Kind != kind || f.unread != nil })
	}
	steps := []func() error{
		func() (err error) { data.Holdings, err = mergeHoldings(ctx, of(market.KindHoldings)); return err },
		func() (err error) { data.Prices, err = mergePrices(ctx, of(market.KindPrices)); return err },
		func() (err error) { data.Issuers, err = mergeIssuers(ctx, of(market.KindIssuers)); return err },
		func() (err error) { data.Companies, err = mergeCompanies(files); return err },
		func() (err error) {
			data.Correlations, err = mergeCorrelations(of(market.KindCorrelations))
			return err
		},
		func() (err error) { data.Aliases, err = mergeAliases(of(market.KindAliases)); return err },
	}
	return &data, forEach(ctx, len(steps), func(i int) error { return steps[i]() })
}

// forEach runs tasks on all processors and returns the error of the earliest that failed, whatever their timing.
func forEach(ctx context.Context, tasks int, work func(task int) error) error {
	var lock sync.Mutex
	var first error
	failedAt := tasks
	interrupted := parallel.For(ctx, tasks, func(_, task int) {
		lock.Lock()
		pointless := failedAt < task
		lock.Unlock()
		if pointless {
			return
		}
		if err := work(task); err != nil {
			lock.Lock()
			defer lock.Unlock()
			if task < failedAt {
				first, failedAt = err, task
			}
		}
	})
	return cmp.Or(interrupted, first)
}

func hasExtension(name string, extensions ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(name, extension) })
}
