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
	key     string // its normalised name; a row for several classes has their names in order, between commas
	letters string // the letters that stand alone in its name, as in "Class B" or "流通H股"
}

// Vendors word one class in many ways. These leave only what tells it from another, so that "A",
// "Class A Common Stock" and "流通A股" are one class, and "限售流通A股" is not.
var (
	classFillers = strings.Fields("class cl series share shares shs stock common com ordinary ord tradable tradeable unrestricted")
	classWording = strings.NewReplacer(
		"人民币普通股", " a ", "境内上市外资股", " b ", "境外上市外资股", " h ",
		"无限售条件", " ", "无限售", " ", "有限售条件", " restricted ", "限售", " restricted ", "受限", " restricted ", "非流通", " restricted ",
		"优先", " preferred ", "preference", "preferred", "流通", " ", "普通", " ", "股份", " ", "股", " ", "类", " ")
	classWords     = regexp.MustCompile(`[a-z]+|[0-9]+|[^\x00-\x7f]+`)
	classSeparator = regexp.MustCompile(`[,;、+]`)
)

func classNamed(name string) (class shareClass) {
	var parts []string
	for _, part := range classSeparator.Split(market.Folded(name), -1) {
		if strings.TrimSpace(part) == "" {
			continue
		}
		words := slices.DeleteFunc(classWords.FindAllString(classWording.Replace(part), -1), func(word string) bool { return slices.Contains(classFillers, word) })
		slices.Sort(words)
		for _, word := range words {
			if len(word) == 1 && word >= "a" {
				class.letters += word
			}
		}
		parts = append(parts, cmp.Or(strings.Join(words, " "), "ordinary"))
	}
	slices.Sort(parts)
	class.key = strings.Join(slices.Compact(parts), ",")
	return class
}

// overlaps reports whether two rows may be about the same shares, to go by their names.
func (c shareClass) overlaps(other shareClass) bool {
	return c.key == "" || other.key == "" || c.sharesAName(other)
}

// sharesAName reports whether two rows name one class, perhaps among others.
func (c shareClass) sharesAName(other shareClass) bool {
	if c.key == other.key {
		return true
	}
	for own := range strings.SplitSeq(c.key, ",") {
		for theirs := range strings.SplitSeq(other.key, ",") {
			if own == theirs {
				return true
			}
		}
	}
	return false
}

// surelyOther reports whether two names cannot be two vendors' words for one class.
func (c shareClass) surelyOther(other shareClass) bool {
	return c.letters != "" && other.letters != "" && !strings.ContainsAny(c.letters, other.letters)
}

// sameLot reports whether two sources give the same shares under different names for their class.
func sameLot(a, b shareClass, x, y amounts, rows int) bool {
	return !a.surelyOther(b) && x.comparable(y) && x.agrees(y, rows)
}

func (c *claim) sameLot(other *claim) bool {
	return sameLot(c.class, other.class, c.amounts, other.amounts, 1)
}
