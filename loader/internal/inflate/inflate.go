// Package inflate undoes DEFLATE (RFC 1951) from one buffer into another.
//
// Unpacking is most of the time that a gzipped price file takes to read. With the whole input and
// output at hand, there is no window to copy through and no reader to call for each byte, which makes
// this over twice as fast as a streaming decoder. Callers verify the result by its container's checksum.
package inflate

import (
	"encoding/binary"
	"errors"
	"slices"
)

// The ways in which unpacking fails.
var (
	ErrCorrupt = errors.New("the compressed data is corrupt or incomplete")
	ErrLimit   = errors.New("the data unpacks to more than the limit")
)

// Slack is the spare capacity with which the destination is never reallocated.
const Slack = 258 + 16

// Append unpacks the stream at the start of src onto dst, and also returns what follows it in src.
// It fails with [ErrLimit] once dst is longer than limit.
func Append(dst, src []byte, limit int) (out, rest []byte, err error) {
	d := &decoder{src: src, out: dst, start: len(dst), limit: limit}
	for last := false; !last && err == nil; {
		last = d.take(1) == 1
		switch d.take(2) {
		case 0:
			err = d.storedBlock()
		case 1:
			d.fixedCodes()
			err = d.codedBlock()
		case 2:
			if err = d.readCodes(); err == nil {
				err = d.codedBlock()
			}
		default:
			err = ErrCorrupt
		}
		if err == nil && d.consumed() > len(src) {
			err = ErrCorrupt
		} else if err == nil && len(d.out) > limit {
			err = ErrLimit
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return d.out, src[d.consumed():], nil
}

type decoder struct {
	src                 []byte
	at                  int    // the next byte to enter bits; past the end, zeros do
	bits                uint64 // the next of the stream, lowest first
	count               uint
	out                 []byte
	start, limit        int
	literals, distances code
}

func (d *decoder) consumed() int { return d.at - int(d.count/8) }

// word returns the eight bytes at a position.
func word(src []byte, at int) uint64 {
	if at+8 <= len(src) {
		return binary.LittleEndian.Uint64(src[at:])
	}
	var tail [8]byte
	copy(tail[:], src[min(at, len(src)):])
	return binary.LittleEndian.Uint64(tail[:])
}

// refill leaves at least 56 bits, which is enough for a length and a distance.
func (d *decoder) refill() {
	d.bits |= word(d.src, d.at) << d.count
	d.at, d.count = d.at+int(63-d.count)/8, d.count|56
}

func (d *decoder) take(n uint) int {
	d.refill()
	value := d.bits & (1<<n - 1)
	d.bits, d.count = d.bits>>n, d.count-n
	return int(value)
}

func (d *decoder) storedBlock() error {
	d.take(d.count % 8)
	length, complement := d.take(16), d.take(16)
	from := d.consumed()
	if length^complement != 0xFFFF || from+length > len(d.src) {
		return ErrCorrupt
	}
	d.out, d.at, d.bits, d.count = append(d.out, d.src[from:from+length]...), from+length, 0, 0
	return nil
}

func (d *decoder) codedBlock() error {
	for {
		switch {
		case len(d.out) > d.limit:
			return ErrLimit
		case d.consumed() > len(d.src):
			return ErrCorrupt
		case cap(d.out)-len(d.out) < Slack:
			d.out = slices.Grow(d.out, min(len(d.out), d.limit-len(d.out))+Slack)
		}
		if d.commonSymbols(); cap(d.out)-len(d.out) < Slack {
			continue
		}
		if ended, err := d.anySymbol(); ended || err != nil {
			return err
		}
	}
}

// commonSymbols is the hot loop. It stops before whatever is rare: a long code, the block's end, an
// error, or the end of either buffer. It calls nothing, so that its state stays in registers.
func (d *decoder) commonSymbols() {
	src, out := d.src[min(d.at, len(d.src)):], d.out[d.start:cap(d.out)]
	bits, count, at, end := d.bits, d.count, 0, len(d.out)-d.start
	for at <= len(src)-8 && end <= len(out)-Slack {
		bits |= binary.LittleEndian.Uint64(src[at:at+8]) << (count & 63)
		at, count = at+int((63-count)/8), count|56
		e := d.literals.table[bits&tableMask]
		if e&isLiteral != 0 {
			out[end] = byte(e.base())
			bits, count, end = bits>>e.size(), count-e.size(), end+1
			if e = d.literals.table[bits&tableMask]; e&isLiteral != 0 {
				out[end] = byte(e.base())
				bits, count, end = bits>>e.size(), count-e.size(), end+1
			}
			continue
		}
		rest := bits >> e.size()
		f := d.distances.table[rest&tableMask]
		from := end - f.value(rest)
		if e&f&isRange == 0 || from < 0 {
			break
		}
		stop := end + e.value(bits)
		bits, count = rest>>f.size(), count-e.size()-f.size()
		if end-from >= 8 {
			for {
				binary.LittleEndian.PutUint64(out[end:end+8], binary.LittleEndian.Uint64(out[from:from+8]))
				if end, from = end+8, from+8; end >= stop {
					break
				}
			}
		} else {
			for ; end < stop; end, from = end+1, from+1 {
				out[end] = out[from]
			}
		}
		end = stop
	}
	d.bits, d.count, d.at, d.out = bits, count, d.at+at, d.out[:d.start+end]
}

// next reads one symbol of a code, with its extra bits.
func (d *decoder) next(c *code) (e entry, value int) {
	d.refill()
	e = c.find(d.bits)
	value = e.value(d.bits)
	d.bits, d.count = d.bits>>e.size(), d.count-e.size()
	return e, value
}

func (d *decoder) anySymbol() (ended bool, err error) {
	e, value := d.next(&d.literals)
	switch {
	case e&isLiteral != 0:
		d.out = append(d.out, byte(value))
		return false, nil
	case e&isEnd != 0:
		return true, nil
	}
	f, distance := d.next(&d.distances)
	if e&f&isRange == 0 || distance > len(d.out)-d.start {
		return false, ErrCorrupt
	}
	for range value {
		d.out = append(d.out, d.out[len(d.out)-distance])
	}
	return false, nil
}
