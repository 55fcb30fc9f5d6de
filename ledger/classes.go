package ledger

import (
	"regexp"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

// shareClass is the class of shares that a row names. The zero value is none, which stands for all.
type shareClass struct {
	key     string // its normalised name
	letters string // the letters that stand alone in its name, as in "Class B" or "流通H股"
}

var latinWords = regexp.MustCompile(`[a-z]+`)

func classNamed(name string) (class shareClass) {
	class.key = market.HolderID(name)
	for _, word := range latinWords.FindAllString(market.Folded(name), -1) {
		if len(word) == 1 {
			class.letters += word
		}
	}
	return class
}

// overlaps reports whether two rows may be about the same shares, to go by their names.
func (c shareClass) overlaps(other shareClass) bool {
	return c.key == "" || other.key == "" || c.key == other.key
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
