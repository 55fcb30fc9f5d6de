package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"github.com/stakegraph/stakegraph/loader/internal/inflate"
)

const (
	gzipMagic    = "\x1f\x8b"
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1"
	officeMagic  = "\xd0\xcf\x11\xe0"
)

// Source is a file on disk or in a zip.
type Source struct {
	Name string
	Size int64 // as stored, before any gzip is undone
	open func() (io.ReadCloser, error)
}

// FromBytes returns a source that is already in memory.
func FromBytes(name string, data []byte) Source {
	return Source{name, int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// Open returns the file at path or, for a zip that is no workbook, the files in it whose names are
// wanted. Call release when they have been read.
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
	whole := []Source{{path, info.Size(), func() (io.ReadCloser, error) {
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
		source, err := member(path+"/"+strings.ToValidUTF8(file.Name, "?"), file)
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

// member trusts the size that the archive states, since the zip reader fails on reading past it.
func member(name string, file *zip.File) (Source, error) {
	const encrypted = 1
	switch {
	case file.UncompressedSize64 > MaxFileBytes:
		return Source{}, tooLarge(name)
	case file.Flags&encrypted != 0:
		return Source{}, complain(name, 0, "it is protected by a password; unpack it first")
	}
	return Source{name, int64(file.UncompressedSize64), file.Open}, nil
}

// Digest returns the SHA-256 of the source's bytes as stored, in hexadecimal. A gzip file is not unpacked for it.
func (s Source) Digest() (string, error) {
	file, err := s.open()
	if err != nil {
		return "", unreadable(s.Name, err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", unreadable(s.Name, err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Tables reads the source: one table, or one for each sheet of a workbook that has any rows.
func (s Source) Tables(ctx context.Context, opts Options) ([]*Table, error) {
	data, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	var t *Table
	switch string(data[:min(4, len(data))]) {
	case zipMagic:
		return readWorkbook(s.Name, data, opts.Sheet)
	case officeMagic:
		return nil, complain(s.Name, 0, "it is an old .xls workbook, or one with a password; save it as .xlsx or CSV")
	case parquetMagic:
		t, err = readParquet(s.Name, data)
	default:
		t, err = readText(ctx, s.Name, data, opts.Encoding)
	}
	if err != nil {
		return nil, err
	}
	return []*Table{t}, t.readHead()
}

// read calls use with the source's bytes, with any gzip undone.
func (s Source) read(use func(r io.Reader) error) error {
	file, err := s.open()
	if err != nil {
		return unreadable(s.Name, err)
	}
	defer file.Close()
	buffered := bufio.NewReaderSize(file, int(min(s.Size, 256<<10)))
	if magic, _ := buffered.Peek(len(gzipMagic)); string(magic) != gzipMagic {
		return use(buffered)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return unreadable(s.Name, err)
	}
	return use(unpacked)
}

// load returns the source's bytes, with any gzip undone. A large one is first measured against the
// limits without being kept.
func (s Source) load(ctx context.Context) (data []byte, err error) {
	const trusted = 192 << 20
	if s.Size < trusted {
		file, err := s.open()
		if err != nil {
			return nil, unreadable(s.Name, err)
		}
		defer file.Close()
		if data, err = readAll(file, s.Size); err == nil && len(data) > 8 && bytes.HasPrefix(data, []byte(gzipMagic)) {
			data, err = gunzip(data, trusted)
		}
		if !errors.Is(err, inflate.ErrLimit) {
			return data, unreadable(s.Name, err)
		}
	}
	var size int64
	if err = s.read(func(r io.Reader) error { size, err = measure(ctx, s.Name, r); return err }); err == nil {
		err = s.read(func(r io.Reader) error { data, err = readAll(r, size); return unreadable(s.Name, err) })
	}
	return data, err
}

// readAll reads a stream of a known size to its end, which is where a checksum is verified.
func readAll(r io.Reader, size int64) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, errors.New("it is still being written"))
	}
	return data, nil
}

// measure returns the size of a stream, or the limit that it breaks.
func measure(ctx context.Context, name string, r io.Reader) (size int64, err error) {
	buffered := bufio.NewReaderSize(r, 2*MaxRowBytes)
	head, _ := buffered.Peek(2 * MaxRowBytes)
	if bytes.HasPrefix(head, []byte(zipMagic)) || bytes.HasPrefix(head, []byte(parquetMagic)) {
		if size, err = io.Copy(io.Discard, io.LimitReader(buffered, MaxFileBytes+1)); size > MaxFileBytes {
			return 0, tooLarge(name)
		}
		return size, unreadable(name, err)
	}
	first := &Table{Name: name}
	if err := errors.Join(first.split(string(head)), first.readHead()); err != nil {
		return 0, err
	}
	err = eachBlock(ctx, name, buffered, func(block []byte, _ int) error {
		size += int64(len(block))
		return nil
	})
	return size, err
}
