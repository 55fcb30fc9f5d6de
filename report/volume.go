package report

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"

	"github.com/klauspost/compress/flate"

	"github.com/stakegraph/stakegraph/page"
)

// volume is some pages, written as a line of JSON with their texts and then some streams of varints.
// VolumeReader in unpack.js reads it, method by method. Values are formatted here, as the terminal's are.
type volume struct {
	subjects *subjects
	texts    numbering[string]
	headings numbering[*page.Heading]
	// The first columns of all lists have a stream each, since like values side by side pack smaller. All else is in stream 0.
	streams [4][]byte
	stream  int // the one being written
}

// numbering gives each distinct value the next number.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]int
}

func (n *numbering[T]) of(value T) int {
	if number, known := n.numbers[value]; known {
		return number
	}
	if n.numbers == nil {
		n.numbers = map[T]int{}
	}
	n.numbers[value], n.values = len(n.values), append(n.values, value)
	return len(n.values) - 1
}

func (v *volume) writeTo(w *flate.Writer) error {
	lengths := each(v.streams[:], func(stream []byte) int { return len(stream) })
	err := json.NewEncoder(w).Encode([]any{v.texts.values, lengths})
	for _, stream := range v.streams {
		flushed := w.Flush() // so that each stream gets a code of its own
		_, written := w.Write(stream)
		err = errors.Join(err, flushed, written)
	}
	return err
}

func (v *volume) page(p *page.Page) {
	v.ref(p.Ref)
	v.facts(p.About)
	v.number(len(p.Sections))
	for i := range p.Sections {
		v.section(&p.Sections[i])
	}
	v.number(len(p.Chart))
	for _, stake := range p.Chart {
		v.ref(stake.Owner)
		v.ref(stake.Owned)
		if math.IsNaN(stake.Percent) {
			v.text("")
		} else {
			v.text(page.Field{Format: page.Percent}.Text(stake.Percent))
		}
		v.flag(stake.Controls)
	}
}

func (v *volume) section(s *page.Section) {
	v.heading(s.Heading)
	v.text(s.AsOf.String())
	v.text(s.Source)
	v.flag(s.Stale)
	v.number(len(s.Text))
	for _, sentence := range s.Text {
		v.text(sentence)
	}
	v.facts(s.Facts)
	v.number(len(s.Rows))
	for i, column := range s.Columns {
		v.stream = (i + 1) % len(v.streams)
		for _, row := range s.Rows {
			v.value(column, row[i])
		}
	}
	v.stream = 0
}

// heading spells a heading out the first time that the volume has it.
func (v *volume) heading(h *page.Heading) {
	known := len(v.headings.values)
	if v.number(v.headings.of(h)); len(v.headings.values) == known {
		return
	}
	v.text(h.Key)
	v.text(h.Title)
	v.number(h.Brief)
	v.flag(h.Inline)
	v.number(len(h.Columns))
	for _, column := range h.Columns {
		v.field(column)
	}
}

func (v *volume) facts(facts []page.Fact) {
	v.number(len(facts))
	for _, fact := range facts {
		v.field(fact.Field)
		v.value(fact.Field, fact.Value)
	}
}

func (v *volume) field(f page.Field) {
	v.text(f.Key)
	v.text(f.Title)
	v.flag(f.Format != "")
	v.flag(f.Minor)
}

// A value's number tells its type by what is left when it is divided by three.
const (
	textValue = iota
	refValue
	listValue
	valueTypes
)

func (v *volume) value(field page.Field, value any) {
	switch value := value.(type) {
	case page.Ref:
		v.ref(value)
	case []string:
		v.number(len(value)*valueTypes + listValue)
		for _, text := range value {
			v.text(text)
		}
	default:
		v.number(v.texts.of(field.Text(value))*valueTypes + textValue)
	}
}

// ref writes a page's number plus one. A ref under another name, or with no page, is a zero and then spelt out.
func (v *volume) ref(ref page.Ref) {
	if number, isSubject := v.subjects.number(ref); isSubject {
		v.number((number+1)*valueTypes + refValue)
		return
	}
	v.number(refValue)
	v.text(string(ref.Kind))
	v.text(ref.ID)
	v.text(ref.Name)
}

func (v *volume) text(text string) { v.number(v.texts.of(text)) }

func (v *volume) flag(set bool) {
	if set {
		v.number(1)
	} else {
		v.number(0)
	}
}

func (v *volume) number(n int) {
	v.streams[v.stream] = binary.AppendUvarint(v.streams[v.stream], uint64(n))
}
