package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
)

var (
	amended    = market.Cause{Text: "replaced by a later filing"}
	filedTwice = market.Cause{Merged: true, Text: "its filing is in another data set too"}
)

// filingVerdicts says which of one quarter's 13F filings count.
type filingVerdicts struct {
	causes [][]*market.Cause // by page, then filing: why it does not
	whole  map[string]bool   // the managers who have an original or a restatement, and not only additions
}

// judgeFilings keeps each manager's last original or restatement, and the new holdings filed after it.
func judgeFilings(pages []page) *filingVerdicts {
	type filed struct {
		*market.Filing
		source string
		cause  **market.Cause
	}
	v := &filingVerdicts{causes: make([][]*market.Cause, len(pages)), whole: map[string]bool{}}
	var all []filed
	for i, p := range pages {
		v.causes[i] = make([]*market.Cause, len(p.Filings))
		for k := range p.Filings {
			all = append(all, filed{&p.Filings[k], p.source.ID, &v.causes[i][k]})
		}
	}
	slices.SortFunc(all, func(a, b filed) int { // the latest first
		return cmp.Or(cmp.Compare(b.Filed, a.Filed), cmp.Compare(b.Number, a.Number), strings.Compare(b.Accession, a.Accession), strings.Compare(a.source, b.source))
	})
	for i, f := range all {
		switch {
		case i > 0 && f.Accession == all[i-1].Accession:
			*f.cause = &filedTwice
		case v.whole[f.Manager]:
			*f.cause = &amended
		default:
			v.whole[f.Manager] = f.Amends != market.Merge
		}
	}
	return v
}

// against returns why a row of one of the pages does not count, or nil.
func (v *filingVerdicts) against(i int, p *holdingsPage, row int) *market.Cause {
	switch {
	case p.Filing != nil:
		return v.causes[i][p.Filing[row]]
	case p.isPortfolio(row) && v.whole[p.Holders[p.Holder[row]].ID]: // a migration took it over, and now its filing is here
		return &amended
	}
	return nil
}
