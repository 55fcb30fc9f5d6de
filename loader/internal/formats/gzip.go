package formats

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// paddedGzip unpacks the members of a gzip file one after another. Unlike a plain [gzip.Reader], it
// accepts zeros after a member, which programs that write whole blocks leave there.
type paddedGzip struct {
	packed *bufio.Reader
	member gzip.Reader
	inside bool // a member has been started and not finished
}

func (g *paddedGzip) Read(p []byte) (int, error) {
	if !g.inside {
		if err := g.startMember(); err != nil {
			return 0, err
		}
	}
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.inside, err = false, nil
	}
	return n, err
}

// startMember returns [io.EOF] where only zeros are left.
func (g *paddedGzip) startMember() error {
	for {
		c, err := g.packed.ReadByte()
		if err != nil {
			return err
		}
		if c != 0 {
			break
		}
	}
	if err := g.packed.UnreadByte(); err != nil {
		return err
	}
	if err := g.member.Reset(g.packed); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	g.member.Multistream(false)
	g.inside = true
	return nil
}
