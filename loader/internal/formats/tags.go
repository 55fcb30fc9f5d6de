package formats

import (
	"html"
	"strconv"
	"strings"
)

// tagScanner steps through the tags of machine-written XML without allocating.
type tagScanner struct {
	text           string // what follows the current tag
	name           string // without its namespace
	attributes     string
	closing, empty bool // </name>, <name/>
}

func (s *tagScanner) next() bool {
	text, at := s.text, 0
	if text == "" || text[0] != '<' {
		if at = strings.IndexByte(text, '<'); at < 0 {
			return false
		}
	}
	if at++; at == len(text) {
		return false
	}
	if s.closing = text[at] == '/'; s.closing {
		at++
	}
	start := at
	for ; at < len(text) && text[at] > ' ' && text[at] != '>' && text[at] != '/'; at++ {
		if text[at] == ':' {
			start = at + 1
		}
	}
	end := at
	if at == len(text) || text[at] != '>' {
		if end += strings.IndexByte(text[at:], '>'); end < at {
			return false
		}
	}
	s.name, s.attributes, s.empty, s.text = text[start:at], text[at:end], text[end-1] == '/', text[end+1:]
	return true
}

// attribute removes the current tag's next attribute and returns it; the name is empty after the last.
func (s *tagScanner) attribute() (name, value string) {
	text, start := s.attributes, 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	open := start
	for open < len(text) && text[open] != '"' && text[open] != '\'' {
		open++
	}
	end := open + 1
	for end < len(text) && text[end] != text[open] {
		end++
	}
	if end >= len(text) {
		return "", ""
	}
	last := open
	for last > start && (text[last-1] == '=' || text[last-1] <= ' ') {
		last--
	}
	s.attributes = text[end+1:]
	return text[start:last], text[open+1 : end]
}

// find returns the value of one of the current tag's attributes.
func (s *tagScanner) find(wanted string) string {
	for name, value := s.attribute(); name != ""; name, value = s.attribute() {
		if name == wanted {
			return value
		}
	}
	return ""
}

// content returns the text between the current tag and the next.
func (s *tagScanner) content() string {
	end := strings.IndexByte(s.text, '<')
	if s.empty || end < 0 {
		return ""
	}
	if rest, ok := strings.CutPrefix(s.text[end:], "<![CDATA["); ok {
		text, after, _ := strings.Cut(rest, "]]>")
		s.text = after
		return text
	}
	text := s.text[:end]
	s.text = s.text[end:]
	return unescapeControls(html.UnescapeString(text))
}

// unescapeControls undoes the _x000D_ by which workbooks hold characters that XML cannot.
func unescapeControls(text string) string {
	const length = len("_x000D_")
	var plain strings.Builder
	for {
		at := strings.Index(text, "_x00")
		if at < 0 || at+length > len(text) {
			break
		}
		if code, err := strconv.ParseUint(text[at+2:at+length-1], 16, 8); err == nil && text[at+length-1] == '_' {
			plain.WriteString(text[:at] + string(rune(code)))
			text = text[at+length:]
		} else {
			plain.WriteString(text[:at+1])
			text = text[at+1:]
		}
	}
	if plain.Len() == 0 {
		return text
	}
	return plain.String() + text
}

// richText reads the current element to its end, and joins its runs of text without their phonetic guides.
func (s *tagScanner) richText() string {
	if s.empty {
		return ""
	}
	runs := make([]string, 0, 4)
	for element, phonetic := s.name, false; s.next() && s.name != element; {
		if s.name == "rPh" {
			phonetic = !s.closing && !s.empty
		} else if s.name == "t" && !s.closing && !phonetic {
			runs = append(runs, s.content())
		}
	}
	return strings.TrimSpace(strings.Join(runs, ""))
}
