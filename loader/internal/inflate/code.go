package inflate

import (
	"math/bits"
	"slices"
)

// entry is what a code word means: from the lowest bits, its size with its extra bits, its own
// length, its sort, and the value to which the extra bits are added. Zero is no word.
type entry uint32

const (
	isLiteral entry = 1 << (13 + iota)
	isRange         // a length or a distance
	isEnd
)

func (e entry) size() uint { return uint(e & 63) }
func (e entry) base() int  { return int(e >> 16) }

func (e entry) value(bits uint64) int {
	return e.base() + int(bits&(1<<e.size()-1)>>(e>>8&15))
}

func (e entry) withLength(length int) entry { return e + entry(length<<8+length) }

const (
	tableBits   = 11
	tableMask   = 1<<tableBits - 1
	longestWord = 15
)

// code is a canonical Huffman code. Words of up to tableBits are in the table, by their bits as they arrive.
type code struct {
	table  [1 << tableBits]entry
	counts [longestWord + 1]int // of words, by length
	sorted [288]entry           // by length, then symbol
}

// build reports whether the lengths make a code. An incomplete one fails when a missing word is met.
func (c *code) build(lengths []byte, meaning func(symbol int) entry) bool {
	c.counts, c.table = [longestWord + 1]int{}, [1 << tableBits]entry{}
	for _, length := range lengths {
		c.counts[length]++
	}
	var nextWord, nextAt [longestWord + 2]int
	for length := 1; length <= longestWord; length++ {
		nextWord[length+1], nextAt[length+1] = 2*(nextWord[length]+c.counts[length]), nextAt[length]+c.counts[length]
		if nextWord[length+1] > 2<<length {
			return false
		}
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		e := meaning(symbol).withLength(int(length))
		c.sorted[nextAt[length]] = e
		for at := int(bits.Reverse16(uint16(nextWord[length])) >> (16 - length)); length <= tableBits && at <= tableMask; at += 1 << length {
			c.table[at] = e
		}
		nextWord[length]++
		nextAt[length]++
	}
	return true
}

// find returns the word that the bits start with, trying one length after another for a long one.
func (c *code) find(bits uint64) entry {
	if e := c.table[bits&tableMask]; e != 0 {
		return e
	}
	word, at := 0, 0
	for _, count := range c.counts[1:] {
		if word, bits = 2*word+int(bits&1), bits>>1; word < count {
			return c.sorted[at+word]
		}
		word, at = word-count, at+count
	}
	return 0
}

func literal(value int) entry { return entry(value<<16) | isLiteral }

func ranged(base, extraBits int) entry { return entry(base<<16|extraBits) | isRange }

func literalOrLength(symbol int) entry {
	switch n := symbol - 257; {
	case symbol < 256:
		return literal(symbol)
	case symbol == 256:
		return isEnd
	case n < 4:
		return ranged(3+n, 0)
	case n < 28:
		return ranged(3+(4+n%4)<<(n/4-1), n/4-1)
	case n == 28:
		return ranged(258, 0)
	}
	return 0
}

func distance(symbol int) entry {
	if symbol < 2 {
		return ranged(1+symbol, 0)
	}
	return ranged(1+(2+symbol%2)<<(symbol/2-1), symbol/2-1)
}

func (d *decoder) fixedCodes() {
	run := func(length byte, n int) []byte { return slices.Repeat([]byte{length}, n) }
	d.literals.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), literalOrLength)
	d.distances.build(run(5, 30), distance)
}

// readCodes reads a block's two codes, whose word lengths are themselves coded.
func (d *decoder) readCodes() error {
	literals, distances, given := 257+d.take(5), 1+d.take(5), 4+d.take(4)
	order := [19]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var ofLengths [19]byte
	for _, symbol := range order[:given] {
		ofLengths[symbol] = byte(d.take(3))
	}
	if literals > 286 || distances > 30 || !d.literals.build(ofLengths[:], literal) {
		return ErrCorrupt
	}
	lengths := make([]byte, 0, 512)
	for len(lengths) < literals+distances {
		e, symbol := d.next(&d.literals)
		length, times := byte(symbol), 1
		switch {
		case e == 0, symbol == 16 && len(lengths) == 0:
			return ErrCorrupt
		case symbol == 16:
			length, times = lengths[len(lengths)-1], 3+d.take(2)
		case symbol == 17:
			length, times = 0, 3+d.take(3)
		case symbol == 18:
			length, times = 0, 11+d.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > literals+distances || !d.literals.build(lengths[:literals], literalOrLength) || !d.distances.build(lengths[literals:], distance) {
		return ErrCorrupt
	}
	return nil
}
