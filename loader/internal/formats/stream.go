package formats

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
)

// StreamTabs reads tab-separated UTF-8 text with no quoting, as the SEC writes it, without holding it
// whole. It calls visit with one block of rows after another; a block may be scanned after visit returns.
func (s Source) StreamTabs(ctx context.Context, visit func(Part) error) error {
	return s.read(func(r io.Reader) error {
		return eachBlock(ctx, s.Name, r, func(block []byte, line int) error {
			text := string(block)
			if line == 1 {
				text = strings.TrimPrefix(text, byteOrderMark)
			}
			return visit(dialect{file: s.Name, separator: '\t'}.part(text, line))
		})
	})
}

// eachBlock cuts a stream into blocks of whole lines, and calls visit with each and the number of its
// first line. It stops at the first limit that the stream breaks.
func eachBlock(ctx context.Context, name string, r io.Reader, visit func(block []byte, line int) error) error {
	buffer := make([]byte, 2*MaxRowBytes)
	var size int64
	for held, line, ended := 0, 1, false; !ended; {
		for held < len(buffer) && !ended {
			n, err := r.Read(buffer[held:])
			if ended = errors.Is(err, io.EOF); err != nil && !ended {
				return unreadable(name, err)
			}
			held, size = held+n, size+int64(n)
		}
		end := held
		if !ended {
			end = bytes.LastIndexAny(buffer, "\r\n") + 1
		}
		lines := bytes.Count(buffer[:end], []byte{'\n'})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case size > MaxFileBytes:
			return tooLarge(name)
		case held-end > MaxRowBytes:
			return tooLong(name, line+lines)
		case line+lines > MaxRows:
			return tooManyRows(name)
		}
		if err := visit(buffer[:end], line); err != nil {
			return err
		}
		held, line = copy(buffer, buffer[end:held]), line+lines
	}
	return nil
}
