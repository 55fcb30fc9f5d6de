package table

import "math/bits"

// cellEnd returns the position of the next separator or line end, or the end of the text.
// It tests eight bytes at a time, so a usual cell takes one step and no mispredicted branch.
func cellEnd(text string, at int, separator byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	separators := ones * uint64(separator)
	for ; at+8 <= len(text); at += 8 {
		s := text[at : at+8]
		word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		a, b := word^separators, word^(ones*'\n')
		if zeros := ((a-ones)&^a | (b-ones)&^b) & highs; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(text) && text[at] != separator && text[at] != '\n' {
		at++
	}
	return at
}
