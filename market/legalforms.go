package market

import (
	"slices"
	"strings"
)

// The endings that give a company's legal form, longest first where one ends another.
var (
	chineseForms = [...]string{"股份有限公司", "有限责任公司", "有限公司", "股份公司", "有限合伙", "普通合伙", "公司"}
	westernForms = [...]string{"inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "llp", "lp",
		"plc", "sa", "ag", "nv", "bv", "gmbh", "pte", "pty", "the"}
)

// WithoutLegalForm returns a name, normalised, without an ending such as Inc. or 有限公司.
func WithoutLegalForm(name string) string {
	if id := HolderID(name); id != "" {
		return Holder{ID: id, Name: name}.WithoutLegalForm()
	}
	return ""
}

// WithoutLegalForm returns a prefix of the holder's id.
func (h Holder) WithoutLegalForm() string {
	id := h.ID
	if id[len(id)-1] > 'z' {
		for _, form := range chineseForms {
			if rest, ok := strings.CutSuffix(id, form); ok && rest != "" {
				return rest
			}
		}
		return id
	}
	if !slices.ContainsFunc(westernForms[:], func(form string) bool { return strings.HasSuffix(id, form) }) {
		return id
	}
	words := strings.FieldsFunc(h.Name, func(r rune) bool { return r == ' ' || r == ',' || r == '(' })
	for i := len(words) - 1; i > 0; i-- {
		form := HolderID(words[i])
		if i < len(words)-1 && words[i] == "&" {
			continue
		}
		if !slices.Contains(westernForms[:], form) || len(form) >= len(id) {
			break
		}
		id = strings.TrimSuffix(id, form)
	}
	return id
}

// Other spellings of one legal form, as they end a normalised name, from the last word backwards. State firms in China pass from one of the Chinese forms to the next.
var (
	westernSpellings = [...][2]string{{"limited", "ltd"}, {"incorporated", "inc"}, {"corporation", "corp"}, {"berhad", "bhd"}, {"company", "co"}, {"private", "pvt"}, {"proprietary", "pty"}}
	chineseSpellings = [...]string{"有限责任公司", "有限公司", "总公司"}
)

// FirmKey is the same for the usual spellings of one firm's name, as for "The Ash & Elm Company Limited" and "Ash and Elm Co Ltd".
// Unlike [WithoutLegalForm], it keeps Ash Ltd and Ash Inc. apart.
func FirmKey(name string) string { return Holder{ID: HolderID(name), Name: name}.FirmKey() }

// FirmKey is that of the holder's name.
func (h Holder) FirmKey() string {
	key := h.NameKey()
	if strings.HasSuffix(key, "公司") {
		for _, form := range chineseSpellings {
			if rest, found := strings.CutSuffix(key, form); found {
				return rest + "公司"
			}
		}
		return key
	}
	if strings.Contains(key, "and") || strings.HasPrefix(key, "the") || strings.HasSuffix(key, "the") {
		if words := slices.DeleteFunc(strings.Fields(h.Name), func(word string) bool { return HolderID(word) == "the" || HolderID(word) == "and" }); len(words) > 0 {
			key = HolderID(strings.Join(words, " "))
		}
	}
	rest, ending := key, ""
	for _, form := range westernSpellings {
		for _, spelling := range form {
			if before, found := strings.CutSuffix(rest, spelling); found {
				rest, ending = before, form[1]+ending
				break
			}
		}
	}
	if len(rest)+len(ending) == len(key) {
		return key
	}
	return rest + ending
}
