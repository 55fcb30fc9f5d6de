package control

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/stakegraph/stakegraph/algorithms/control"
	"github.com/stakegraph/stakegraph/market"
)

//go:embed words.txt
var wordTables string

var words = sync.OnceValue(func() map[string]*market.Patterns { return market.ParsePatterns(wordTables) })

// Name is the parts of a firm's name that may tie it to others. Each is empty where the name has none.
type Name struct {
	// Root is the whole name up to its legal form, or up to the word for a group: 中国云雀电力 of 中国云雀电力集团河北有限公司.
	Root string
	// Stem is the distinctive word, which is no place, trade or common word: 云雀 of 上海云雀投资有限公司.
	Stem string
	// Place is where it is registered, if the name starts with that.
	Place string
	// Parent marks a name that says group or holding.
	Parent bool
	// Bare marks a name that has nothing but a place, the stem and a legal form, as that of a group's top often has.
	Bare bool
	// Branch marks a name that goes on after its root and legal form, as those of a group's parts do.
	Branch bool
	// national is the root of a Chinese name that starts with 中 and no place, with its 中国 left on.
	national string
}

var nameless Name

// Brand returns the start of the stem. Among one company's holders, that is enough to tell a firm's relatives.
func (n Name) Brand() string {
	const two = len("云雀")
	if len(n.Stem) >= 2*two && IsChinese(n.Stem[:two/2]) && IsChinese(n.Stem[two/2:two]) && !isCommon(n.Stem[:two]) {
		return n.Stem[:two]
	}
	return n.Stem
}

// Line returns the root, or for a Chinese firm with no place its first four characters, which the parts of a state group share.
func (n Name) Line() string {
	const length = len("/云雀电力")
	if len(n.Root) > length && n.Root[0] == '/' && utf8.RuneStart(n.Root[length]) {
		return n.Root[:length]
	}
	return n.Root
}

// Like reports whether two names that meet in one company are of one group.
func (n Name) Like(other Name) bool {
	return n.Root != "" && n.Line() == other.Line() || n.Stem != "" && n.Brand() == other.Brand() || n.shortens(other) || other.shortens(n)
}

// shortens reports whether a national firm's name is another's with letters left out, as 中国云汽 is of 中国云雀汽车.
func (n Name) shortens(other Name) bool {
	const shortest = len("中国云汽")
	if len(n.national) < shortest || strings.HasPrefix(other.national, n.national) { // 中国石油 and 中国石油化工 are two
		return false
	}
	initial := func(name string) rune {
		letter, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(name, "中"), "国"))
		return letter
	}
	if initial(n.national) != initial(other.national) { // 中国银行 is no short form of 中国云雀银行
		return false
	}
	rest, found := other.national, false
	for _, letter := range n.national {
		if _, rest, found = strings.Cut(rest, string(letter)); !found {
			break
		}
	}
	return found
}

// NameOf parses a node's name. People, the state and the products of managers have none.
func (s *Structure) NameOf(node int32) Name {
	if node == control.None {
		return Name{}
	}
	if known := s.parsed[node].Load(); known != nil {
		return *known
	}
	name := &nameless
	switch holder := s.Holder(node); holder.Kind {
	case market.HolderPerson, market.HolderFund, market.HolderPlan, market.HolderPension, market.HolderNominee:
	default:
		if owner, isAccount := market.AccountOwner(holder.Name); isAccount {
			holder.Name = owner
		}
		if !holder.Passive && !holder.IsGovernment() && !strings.Contains(holder.Name, "回购专") {
			name = new(ParseName(holder.Name))
		}
	}
	s.parsed[node].Store(name)
	return *name
}

// NamedAfter reports whether a company's name starts with the stem of an owner's.
func (s *Structure) NamedAfter(stock, owner int32) bool {
	brand := s.NameOf(owner).Brand()
	name := strings.TrimPrefix(market.HolderID(s.Party(stock).Name), "st") // the exchanges' mark of a company in trouble
	return brand != "" && IsChinese(brand) && strings.HasPrefix(strings.TrimPrefix(name, "中国"), brand)
}

// ParseName finds the parts of a firm's name.
func ParseName(text string) Name {
	_, parent := words()["parent"].Find(text)
	if !IsChinese(text) {
		return parseWords(text, parent)
	}
	name, key := Name{Parent: parent}, market.HolderID(text)
	rest, places := strings.TrimPrefix(key, "中国"), ""
	for after, found := cutPlace(rest); found; after, found = cutPlace(rest) {
		place := strings.TrimRight(rest[:len(rest)-len(after)], "省市县区")
		name.Place, places, rest = cmp.Or(name.Place, place), places+place, after
	}
	own := before(rest, 0, words()["form"])
	if own != "" {
		name.Root = places + "/" + own
	}
	if places == "" && strings.HasPrefix(key, "中") {
		name.national = key[:len(key)-len(rest)] + own
	}
	tail := rest[len(own):]
	for found := true; found; {
		tail, found = words()["form"].CutPrefix(tail)
	}
	name.Branch = tail != ""
	stem := before(rest, 2, words()["form"], words()["trade"], words()["place"])
	if _, isTrade := words()["trade"].CutPrefix(rest); !isTrade && name.Root != "" && utf8.RuneCountInString(stem) >= 2 && !isCommon(stem) {
		name.Stem = stem
		name.Bare = name.Brand() == own && !name.Branch
	}
	return name
}

// cutPlace takes from a name the place that it starts with: a known one, or any that says what it is.
func cutPlace(name string) (rest string, found bool) {
	if rest, found = words()["place"].CutPrefix(name); !found {
		letters := []rune(name)
		for n := 2; n <= 4 && n+1 < len(letters) && !found; n++ {
			rest, found = string(letters[n:]), strings.ContainsRune("市县区", letters[n]) && !strings.ContainsRune("城都超景园社", letters[n-1]) && letters[n+1] != '政'
		}
	}
	if !found {
		return name, false
	}
	if !strings.HasPrefix(rest, "市政") {
		rest, _ = words()["division"].CutPrefix(rest)
	}
	return rest, true
}

// before returns a name up to the first word of some tables that starts after so many letters.
func before(name string, letters int, tables ...*market.Patterns) string {
	for at := range name {
		if letters--; letters < 0 && slices.ContainsFunc(tables, func(table *market.Patterns) bool { _, found := table.CutPrefix(name[at:]); return found }) {
			return name[:at]
		}
	}
	return name
}

// parseWords parses a name in a script that has spaces.
func parseWords(text string, parent bool) Name {
	own := strings.FieldsFunc(market.Folded(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	if len(own) > 0 && own[0] == "the" {
		own = own[1:]
	}
	if end := slices.IndexFunc(own, words()["form"].Has); end >= 0 {
		own = own[:end]
	} else {
		return Name{} // it may be no firm at all
	}
	name := Name{Root: strings.Join(own, " "), Parent: parent}
	if len(own) > 0 && len(own[0]) > 2 && !isCommon(own[0]) && !strings.ContainsFunc(own[0], unicode.IsDigit) {
		name.Stem, name.Bare = own[0], len(own) == 1
	} else if len(own) == 1 {
		name.Root = ""
	}
	return name
}

func isCommon(stem string) bool {
	return words()["common"].Has(stem)
}

// IsChinese reports whether a name has Chinese in it.
func IsChinese(name string) bool { return strings.ContainsFunc(name, market.IsHan) }
