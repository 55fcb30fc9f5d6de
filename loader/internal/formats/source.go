package formats

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// The first bytes by which a format is recognised, whatever the file is called.
const (
	gzipMagic    = "\x1f\x8b"
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1"
	officeMagic  = "\xd0\xcf\x11\xe0"
)

// Source is a file on disk or in a zip.
type Source struct {
	Name string
	Path string // of the file on disk, with which the name starts
	Size int64  // as stored: for a gzip file, its packed size
	open func() (io.ReadCloser, error)
}

// FromBytes returns a source that is already in memory.
func FromBytes(name string, data []byte) Source {
	return Source{name, name, int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// Open returns the file at path as one source or, for a .zip, one source for each file in it whose
// name is wanted. Call release when they have been read.
func Open(path string, wanted func(name string) bool) (sources []Source, release func(), err error) {
	release = func() {}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, release, cannotOpen(path, err)
	case !info.Mode().IsRegular():
		return nil, release, complain(path, 0, "it is not an ordinary file; save it as one first")
	case info.Size() > MaxFileBytes:
		return nil, release, tooLarge(path)
	}
	whole := []Source{{path, path, info.Size(), func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		return file, cannotOpen(path, err)
	}}}
	if !strings.HasSuffix(strings.ToLower(path), ".zip") {
		return whole, release, nil
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, release, unreadable(path, err)
	}
	sources, err = members(path, archive.File, wanted)
	return sources, func() { archive.Close() }, err
}

func cannotOpen(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return complain(path, 0, "%v", failure.Err)
	}
	return err
}

func members(path string, files []*zip.File, wanted func(string) bool) ([]Source, error) {
	var sources []Source
	var total int64
	for _, file := range files {
		if file.FileInfo().IsDir() || !wanted(file.Name) {
			continue
		}
		source, err := member(path, file)
		if err != nil {
			return nil, err
		}
		if total += source.Size; total > MaxArchiveBytes {
			return nil, complain(path, 0, "it unpacks to more than the limit of %d GiB; split it", MaxArchiveBytes>>30)
		}
		sources = append(sources, source)
	}
	if len(sources) == 0 {
		return nil, complain(path, 0, "the archive holds no CSV, xlsx or Parquet file")
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Name, b.Name) })
	return sources, nil
}

// member checks the limit against the size that the archive states. A false size does no harm,
// because the zip reader fails on reading past it.
func member(path string, file *zip.File) (Source, error) {
	name := path + "/" + strings.ToValidUTF8(file.Name, "?")
	const encrypted = 1
	switch {
	case file.UncompressedSize64 > MaxFileBytes:
		return Source{}, tooLarge(name)
	case file.Flags&encrypted != 0:
		return Source{}, complain(name, 0, "it is protected by a password; unpack it first")
	}
	return Source{name, path, int64(file.UncompressedSize64), file.Open}, nil
}

// Hashed returns a source that hashes its bytes as they are read, and a function that gives their SHA-256
// afterwards, in hexadecimal. A gzip file's is that of its packed bytes. Opening the file a second
// time for its digest would not do: it may have been overwritten in between.
func (s Source) Hashed() (hashed Source, digest func() string) {
	hash, hashed := sha256.New(), s
	hashed.open = func() (io.ReadCloser, error) {
		hash.Reset()
		file, err := s.open()
		return struct {
			io.Reader
			io.Closer
		}{io.TeeReader(file, hash), file}, err
	}
	return hashed, func() string { return hex.EncodeToString(hash.Sum(nil)) }
}

// Tables reads the source: one table, or one for each sheet of a workbook that has any rows.
func (s Source) Tables(ctx context.Context, opts Options) ([]*Table, error) {
	content, err := s.content(ctx)
	if err != nil {
		return nil, err
	}
	var t *Table
	switch content[:min(4, len(content))] {
	case zipMagic:
		return readWorkbook(ctx, s.Name, content, opts.Sheet)
	case officeMagic:
		return nil, complain(s.Name, 0, "it is an old .xls workbook, or one with a password; save it as .xlsx or CSV")
	case parquetMagic:
		t, err = readParquet(s.Name, content)
	default:
		t, err = readText(s.Name, content, opts.Encoding)
	}
	if err != nil {
		return nil, err
	}
	return []*Table{t}, t.readHead()
}
