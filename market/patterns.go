package market

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Patterns gives values to names by the words in them. Case and punctuation do not matter. Chinese
// matches anywhere, and other scripts by whole words. A pattern may start with ^ or end with $, to
// match only at that end of the name.
type Patterns struct {
	// next is a trie over half bytes, whose root is node 0. Small tables are several times faster than
	// a map, which matters since every holder's name is walked from each of its letters.
	next   [][16]uint32
	ends   []int    // by node: the place in values of the pattern that ends there, plus one
	values []string // in order of precedence
}

// ParsePatterns reads tables. Each starts with its [name], and has lines of "value: pattern, pattern". A line
// with no colon lists patterns that are their own values. A # starts a comment line.
func ParsePatterns(text string) map[string]*Patterns {
	tables := map[string]*Patterns{}
	var table *Patterns
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			table = &Patterns{}
			tables[strings.Trim(line, "[]")] = table
		default:
			value, list, shared := strings.Cut(line, ":")
			if !shared {
				list = line
			}
			for pattern := range strings.SplitSeq(list, ",") {
				if pattern = strings.TrimSpace(pattern); !shared {
					value = pattern
				}
				table.add(pattern, value)
			}
		}
	}
	return tables
}

func (p *Patterns) add(pattern, value string) {
	if p.next == nil {
		p.next, p.ends = make([][16]uint32, 1), make([]int, 1)
	}
	pattern = strings.TrimSpace(pattern)
	words := wordsOf(pattern)
	if !strings.HasPrefix(pattern, "^") {
		words = words[1:]
	}
	if !strings.HasSuffix(pattern, "$") {
		words = words[:len(words)-1]
	}
	node := uint32(0)
	for _, b := range []byte(words) {
		for _, half := range [2]byte{b >> 4, b & 15} {
			if p.next[node][half] == 0 {
				p.next[node][half] = uint32(len(p.next))
				p.next, p.ends = append(p.next, [16]uint32{}), append(p.ends, 0)
			}
			node = p.next[node][half]
		}
	}
	if p.ends[node] == 0 {
		p.values = append(p.values, value)
		p.ends[node] = len(p.values)
	}
}

// walk calls found for each pattern that a text starts with, the shortest first.
func (p *Patterns) walk(text string, found func(place, length int)) {
	node := uint32(0)
	for at := range len(text) {
		if node = p.next[node][text[at]>>4]; node == 0 {
			return
		}
		if node = p.next[node][text[at]&15]; node == 0 {
			return
		}
		if end := p.ends[node]; end > 0 {
			found(end-1, at+1)
		}
	}
}

// find returns the value of the first pattern that matches a name as [wordsOf] gives it.
func (p *Patterns) find(words string) (value string, ok bool) {
	if len(p.values) == 0 {
		return "", false
	}
	first := len(p.values)
	for at, letter := range words {
		if letter < 'a' || letter > 'z' { // no pattern starts within a word
			p.walk(words[at:], func(place, _ int) { first = min(first, place) })
		}
	}
	if first == len(p.values) {
		return "", false
	}
	return p.values[first], true
}

// Find returns the value of the first pattern that matches a name.
func (p *Patterns) Find(name string) (value string, ok bool) { return p.find(wordsOf(name)) }

// Has reports whether a word is one of the patterns, whole.
func (p *Patterns) Has(word string) bool {
	_, rest, ok := p.prefix(wordsOf(word)[1:])
	return ok && rest == "$"
}

func (p *Patterns) prefix(words string) (value, rest string, ok bool) {
	rest = words
	p.walk(words, func(place, length int) { value, rest, ok = p.values[place], words[length:], true })
	return value, rest, ok
}

// CutPrefix takes from a normalised Chinese name the longest pattern that it starts with.
func (p *Patterns) CutPrefix(name string) (rest string, ok bool) {
	_, rest, ok = p.prefix(name)
	return rest, ok
}

// wordsOf returns a name as patterns see it: folded, between ^ and $, with a space on each side of
// a word that is not Chinese, and with no punctuation but the hyphens of a Chinese name.
func wordsOf(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf && !IsHan(r) }) {
		name = Folded(name)
	}
	chinese := strings.ContainsFunc(name, IsHan)
	words, inWord := append(make([]byte, 0, len(name)+8), '^'), false
	for _, r := range name {
		if lower := r | 0x20; inWord && lower >= 'a' && lower <= 'z' { // most letters need no tables
			words = append(words, byte(lower))
			continue
		}
		han := IsHan(r)
		letter := !han && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r))
		if letter != inWord && words[len(words)-1] != ' ' {
			words = append(words, ' ')
		}
		if inWord = letter; han || letter {
			words = utf8.AppendRune(words, unicode.ToLower(r))
		} else if chinese && isHyphen(r) && words[len(words)-1] != '-' {
			words = append(words, '-')
		}
	}
	if inWord {
		words = append(words, ' ')
	}
	return string(append(words, '$'))
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return r >= 0x4e00 && r <= 0x9fff || r >= 0x3400 && unicode.Is(unicode.Han, r)
}

func isHyphen(r rune) bool { return r == '-' || r == '－' || r >= '‐' && r <= '―' }
