package ledger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// shareClass is the class of shares that a row names. The zero value is none, which stands for all.
type shareClass struct {
	name    string // normalised, but in the row's own words
	key     string // what is left of that without the wording; for a list of classes, theirs in order, between commas
	letters string // the letters that stand alone in its name, as in "Class B" or "流通H股"
	numbers string // likewise, as in "Series 2"
	rights  string // the words that set it apart from ordinary shares with the same letter
}

// Vendors word one class in many ways. These leave only what tells it from another, so that "A",
// "Class A Common Stock" and "流通A股" are one class, and "限售流通A股" is not.
var (
	classFillers = strings.Fields("class cl series share shares shs stock common com ordinary ord new tradable tradeable unrestricted voting stammaktien")
	classWording = strings.NewReplacer(
		"人民币普通股", " a ", "境内上市外资股", " b ", "境外上市外资股", " h ", "境外上市外資股", " h ",
		"无限售条件", " ", "无限售", " ", "有限售条件", " restricted ", "限售", " restricted ", "受限", " restricted ", "非流通", " restricted ",
		"优先", " preferred ", "優先", " preferred ", "preference", "preferred", "pfd", "preferred", "vorzugsaktien", "preferred",
		"non-voting", "nonvoting", "non voting", "nonvoting",
		"流通", " ", "普通", " ", "股份", " ", "股", " ", "株式", " ", "类", " ", "類", " ")
	parValue       = regexp.MustCompile(`(no par( value)?|([$£€]?[\d.]+ )?par value( [$£€]?[\d.]+)?( per share)?|\b[\d.]+p\b|\b(usd|gbp|eur|hkd) ?[\d.]+)`)
	classWords     = regexp.MustCompile(`[a-z]+|[0-9]+|[^\x00-\x7f]+`)
	classSeparator = regexp.MustCompile(`[,;、+]`)
	mainlandClass  = regexp.MustCompile(`流通|限售`) // with no letter, these are said of A shares
)

func classNamed(name string) shareClass {
	class, text := shareClass{name: market.HolderID(name)}, parValue.ReplaceAllString(market.Folded(name), "")
	if name == "" {
		return class
	}
	// The comma in "Common Stock, Class A" makes no list.
	parts := classSeparator.Split(text, -1)
	if slices.ContainsFunc(parts, func(part string) bool {
		return !strings.Contains(part, "股") && !slices.ContainsFunc(wordsOfClass(part), isLetter)
	}) {
		parts = []string{text}
	}
	for i, part := range parts {
		words := wordsOfClass(part)
		for _, word := range words {
			switch {
			case isLetter(word):
				class.letters += word
			case word[0] <= '9':
				class.numbers += word + " "
			case word == "preferred" || word == "nonvoting":
				class.rights += word
			}
		}
		parts[i] = cmp.Or(strings.Join(words, " "), "ordinary")
	}
	slices.Sort(parts)
	class.key = strings.Join(slices.Compact(parts), ",")
	return class
}

// wordsOfClass returns the words that tell one class from another, sorted.
func wordsOfClass(name string) []string {
	words := slices.DeleteFunc(classWords.FindAllString(classWording.Replace(name), -1), func(word string) bool { return slices.Contains(classFillers, word) })
	if mainlandClass.MatchString(name) && !slices.ContainsFunc(words, isLetter) {
		words = append(words, "a")
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func isLetter(word string) bool { return len(word) == 1 && word >= "a" }

// overlaps reports whether two rows may be about the same shares, to go by their names.
func (c shareClass) overlaps(other shareClass) bool {
	return c.key == "" || other.key == "" || c.includes(other) || other.includes(c)
}

// includes reports whether a row names every class that another does.
func (c shareClass) includes(other shareClass) bool {
	if c.key == other.key || !strings.Contains(c.key, ",") {
		return c.key == other.key
	}
	own := strings.Split(c.key, ",")
	return !slices.ContainsFunc(strings.Split(other.key, ","), func(class string) bool { return !slices.Contains(own, class) })
}

// surelyOther reports whether two names cannot be two vendors' words for one class.
func (c shareClass) surelyOther(other shareClass) bool {
	return c.letters != "" && other.letters != "" && !strings.ContainsAny(c.letters, other.letters) ||
		c.numbers != "" && other.numbers != "" && c.numbers != other.numbers ||
		c.key != "" && other.key != "" && c.rights != other.rights
}

// restates reports whether one lot names the classes of another, and so is about the same shares. A row for
// more classes that is under half the size is not, since a whole is no smaller than its part.
func (l lot) restates(part lot) bool {
	tooSmall := 2*l.percent < part.percent || 2*l.shares < part.shares
	return l.class.key == part.class.key || l.class.includes(part.class) && !tooSmall
}

// sameLot reports whether two sources give the same shares under different names for their class.
func sameLot(a, b shareClass, x, y amounts, rows int) bool {
	return !a.surelyOther(b) && x.comparable(y) && x.agrees(y, rows)
}

func (c *claim) sameLot(other *claim) bool {
	return sameLot(c.class, other.class, c.amounts, other.amounts, 1)
}
