package market

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// HolderKind is what sort of owner a shareholder is.
type HolderKind string

// The kinds of shareholder.
const (
	HolderPerson  HolderKind = "person"
	HolderCompany HolderKind = "company"
	HolderState   HolderKind = "state"
	HolderFund    HolderKind = "fund" // a fund, or a manager of funds
	HolderPlan    HolderKind = "plan" // a trust, asset-management or employee plan
	HolderInsurer HolderKind = "insurer"
	HolderPension HolderKind = "pension"
	HolderBank    HolderKind = "bank"
	HolderBroker  HolderKind = "broker"
	HolderNominee HolderKind = "nominee"
	HolderUnknown HolderKind = "unknown"
)

// HolderKinds lists every kind of shareholder.
func HolderKinds() []HolderKind {
	return []HolderKind{
		HolderPerson, HolderCompany, HolderState, HolderFund, HolderPlan, HolderInsurer,
		HolderPension, HolderBank, HolderBroker, HolderNominee, HolderUnknown,
	}
}

//go:embed holders.txt
var holderPatterns string

var builtIn = sync.OnceValue(func() map[string]*Patterns { return ParsePatterns(holderPatterns) })

// Classifier tells a shareholder's kind, family and passiveness from its name and what its files say.
type Classifier struct {
	nominees                 []string
	kinds, families, passive *Patterns // the user's
}

// Classifier returns the classifier of the rules.
func (r SnapshotRules) Classifier() *Classifier {
	c := &Classifier{kinds: patternsOf(r.Kinds), families: patternsOf(r.Families), passive: patternsOf(r.Passive)}
	for _, pattern := range r.Nominees {
		if key := HolderID(pattern); key != "" {
			c.nominees = append(c.nominees, key)
		}
	}
	return c
}

// patternsOf reads settings of the form PATTERN=VALUE.
func patternsOf(settings []string) *Patterns {
	patterns := &Patterns{}
	for _, setting := range settings {
		pattern, value, _ := strings.Cut(setting, "=")
		patterns.add(pattern, strings.TrimSpace(value))
	}
	return patterns
}

// ValidPatterns reports whether settings are all PATTERN=VALUE, with one of some values, or with any if none is given.
func ValidPatterns[T ~string](settings []string, values ...T) bool {
	return !slices.ContainsFunc(settings, func(setting string) bool {
		pattern, value, found := strings.Cut(setting, "=")
		return !found || strings.Trim(wordsOf(pattern), "^$ ") == "" || len(values) > 0 && !slices.Contains(values, T(strings.TrimSpace(value)))
	})
}

// Classify fills in a holder's Kind, Family, Passive and Nominee. The user's patterns come first, then
// the list of nominees, then the kind that its files state, and last the built-in patterns.
func (c *Classifier) Classify(h *Holder) {
	words, key := wordsOf(h.Name), h.NameKey()
	if kind, ok := c.kinds.find(words); ok {
		h.Kind = HolderKind(kind)
	} else if slices.ContainsFunc(c.nominees, func(pattern string) bool { return strings.Contains(key, pattern) }) {
		h.Kind = HolderNominee
	} else {
		h.Kind = kindOf(words, h.Stated)
	}
	h.Nominee = h.Kind == HolderNominee
	var ok bool
	if h.Family, ok = c.families.find(words); !ok {
		h.Family = familyOf(h, words)
	}
	passive, ok := c.passive.find(words)
	if !ok && h.Kind != HolderPerson {
		passive, _ = builtIn()["passive"].find(words)
	}
	h.Passive = passive == "yes"
}

// ClassifyAll classifies holders on all processors. It copies the outcome for those that are among some
// that it has classified before. Both lists are by ID.
func (c *Classifier) ClassifyAll(holders, classified []Holder) {
	// Only a context that ends could make it fail.
	_ = parallel.Chunks(context.Background(), len(holders), 2048, func(_, from, to int) {
		next, _ := findHolder(classified, holders[from].ID)
		for i := from; i < to; i++ {
			h := &holders[i]
			for next < len(classified) && classified[next].ID < h.ID {
				next++
			}
			if known := classified[next:]; len(known) > 0 && known[0].ID == h.ID && known[0].Name == h.Name && known[0].Stated == h.Stated {
				h.Kind, h.Family, h.Passive, h.Nominee = known[0].Kind, known[0].Family, known[0].Passive, known[0].Nominee
			} else {
				c.Classify(h)
			}
		}
	})
}

// Named returns the holder that a name alone describes.
func (c *Classifier) Named(name string) Holder {
	h := Holder{ID: HolderID(name), Name: name}
	c.Classify(&h)
	return h
}

// StatedKind returns the kind that a file's word for it means, or nothing.
func StatedKind(text string) HolderKind {
	kind, _ := builtIn()["stated"].find(wordsOf(text))
	return HolderKind(kind)
}

func kindOf(words string, stated HolderKind) HolderKind {
	text, _ := builtIn()["kind"].find(words)
	switch kind := HolderKind(text); {
	case (stated == HolderCompany || stated == HolderState) && kind != "" && kind != HolderCompany && kind != HolderPerson:
		return kind // registers call every legal person one of these two, banks and funds included
	case stated != "" || kind != "":
		return cmp.Or(stated, kind)
	case looksPersonal(strings.Trim(words, "^$ ")):
		return HolderPerson
	}
	return HolderUnknown
}

// looksPersonal takes a name with no word for an organisation as a person's if it is as short as one.
func looksPersonal(name string) bool {
	if strings.ContainsFunc(name, unicode.IsDigit) {
		return false
	}
	if hanPrefix(name) > 0 {
		return utf8.RuneCountInString(name) <= 4
	}
	const longestWord = 14 // a longer one is several that a vendor has run together
	words := strings.Fields(name)
	return len(words) >= 2 && len(words) <= 4 && !slices.ContainsFunc(words, func(word string) bool {
		return utf8.RuneCountInString(word) > longestWord || word == "of" || word == "for"
	})
}

// familyOf returns the house behind a product, or the owner of an account.
func familyOf(h *Holder, words string) string {
	if h.Kind == HolderPerson || h.Kind == HolderNominee {
		return ""
	}
	if house, ok := builtIn()["house"].find(words); ok {
		return house
	}
	first, _ := AccountOwner(h.Name)
	if h.Kind != HolderFund && h.Kind != HolderPlan {
		return first
	}
	parts := strings.Split(strings.Trim(words, "^$"), "-")
	if len(parts) > 1 && isCustodian(parts[0]) {
		parts, first = parts[1:], "" // a public fund is listed under the bank that keeps its assets
	}
	// Many houses have names that others use too, so those count only before a word for a manager, or at the head of a public fund.
	if house, rest, ok := builtIn()["manager"].prefix(parts[0]); ok {
		_, _, isManager := builtIn()["manages"].prefix(rest)
		if _, isPublic := builtIn()["public"].find(words); isManager || isPublic && first == "" {
			return house
		}
	}
	return first
}

func isCustodian(part string) bool {
	_, ok := builtIn()["custodian"].find("^" + part + "$")
	return ok
}

// AccountOwner returns the first part of a name of the form OWNER-ACCOUNT. Outside Chinese, where
// many names have hyphens of their own, the hyphen must stand between spaces.
func AccountOwner(name string) (owner string, ok bool) {
	at := strings.IndexFunc(name, isHyphen)
	if at > 0 && !strings.ContainsFunc(name[at:], IsHan) {
		at = strings.Index(name, " - ")
	}
	if at <= 0 {
		return "", false
	}
	return strings.TrimSpace(name[:at]), true
}

// IsGovernment reports whether a holder is the state as such, and not one of its enterprises.
func (h Holder) IsGovernment() bool {
	if h.Kind != HolderState {
		return false
	}
	is, _ := builtIn()["government"].Find(h.Name)
	return is == "yes"
}
