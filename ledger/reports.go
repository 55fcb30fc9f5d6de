package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// cover is a source's claim to list all the holders of one share class in a report. A report is one
// stock's holders at one date, and a list that names no class covers every class.
type cover struct {
	place
	class     shareClass
	announced market.Date
}

func (c cover) takesIn(other *claim) bool { return !other.portfolio && c.class.overlaps(other.class) }

// standing returns those of one stock's claims, sorted by holder, that nothing has replaced.
func (h *holdingsMerge) standing(claims []claim, filings *filingVerdicts) []claim {
	var covers []cover
	if slices.ContainsFunc(claims, func(c claim) bool { return c.source != claims[0].source }) {
		covers = h.coversOf(claims)
		for i := range claims {
			c := &claims[i]
			// An older announcement is no correction of a newer one.
			if slices.ContainsFunc(covers, func(by cover) bool {
				return by.source.replaces(c.source) && by.takesIn(c) && (by.announced == market.Undated || by.announced >= c.announced)
			}) {
				c.fate = &overridden
			}
		}
		h.giveWay(claims, filings)
	}
	for ofHolder := range runs(claims, func(c claim) int32 { return c.holder }) {
		h.judgePortfolios(ofHolder)
		supersede(ofHolder)
	}
	h.findOmissions(claims, covers)
	return slices.DeleteFunc(claims, func(c claim) bool {
		if c.fate != nil {
			h.count(c.place, *c.fate)
		}
		return c.fate != nil
	})
}

// coversOf lists the covers that can drop a stored claim, or be refused for leaving one out.
func (h *holdingsMerge) coversOf(claims []claim) (covers []cover) {
	for _, c := range claims {
		if c.portfolio || c.source.Replaces == 0 && !h.isFresh(c.source) {
			continue
		}
		if at := slices.IndexFunc(covers, func(known cover) bool { return known.source == c.source && known.class == c.class }); at >= 0 {
			covers[at].announced = max(covers[at].announced, c.announced)
		} else {
			covers = append(covers, cover{c.place, c.class, c.announced})
		}
	}
	return covers
}

// supersede drops those of one holding's claims for which there is a later announcement. One for
// class H says nothing about class A, but "restricted" may well have become "tradable".
func supersede(claims []claim) {
	for i := range claims {
		c := &claims[i]
		if c.fate == nil && c.announced != market.Undated && slices.ContainsFunc(claims, func(other claim) bool {
			return other.announced > c.announced && other.fate != &overridden && !c.class.surelyOther(other.class)
		}) {
			c.fate = &superseded
		}
	}
}

// findOmissions asks for a mode where the files being loaded list a report without one of its stored holders.
func (h *holdingsMerge) findOmissions(claims []claim, covers []cover) {
	if len(covers) == 0 || h.arrivals == nil {
		return
	}
	for ofHolder := range runs(claims, func(c claim) int32 { return c.holder }) {
		for i := range ofHolder {
			c := &ofHolder[i]
			listed := func(other claim) bool {
				return h.arrivals[other.source] != nil && (other.class.overlaps(c.class) || other.sameLot(c))
			}
			if c.fate != nil || slices.ContainsFunc(ofHolder, listed) {
				continue
			}
			for _, by := range covers {
				if by.takesIn(c) {
					h.omit(by.place, c.place, func() string {
						return fmt.Sprintf("the list of the holders of %s%s omits %s", c.asStock.ID, atDate(h.date), c.holderName())
					})
				}
			}
		}
	}
}

// giveWay settles a report that a migration took over, and that a file now lists too. Where both have a
// holder, [holdingsMerge.combine] decides. The other migrated holders go, if the file is one of the originals
// and has no mode that says otherwise.
func (h *holdingsMerge) giveWay(claims []claim, filings *filingVerdicts) {
	first := slices.IndexFunc(claims, func(c claim) bool { return c.source.Migration != nil })
	if first < 0 {
		return
	}
	inFiles := map[string]bool{}
	var lists []*record
	for _, c := range claims {
		if c.source.Migration == nil {
			if inFiles[market.WithoutMarks(c.asName.ID)] = true; !c.portfolio && c.source.Mode == market.Ask && !slices.Contains(lists, c.source) {
				lists = append(lists, c.source)
			}
		}
	}
	original := slices.IndexFunc(lists, claims[first].source.Migration.cameFrom)
	for ofHolder := range runs(claims, func(c claim) int32 { return c.holder }) {
		migrated := &ofHolder[0] // its source is the first of all
		switch {
		case migrated.source.Migration == nil:
		case len(ofHolder) == 1 && inFiles[market.WithoutMarks(migrated.asName.ID)]: // schema 1 took two names for one
			migrated.fate = &overridden
		case original >= 0 && !migrated.portfolio && ofHolder[len(ofHolder)-1].source.Migration != nil:
			for i := range ofHolder {
				ofHolder[i].fate = &overridden
			}
		case len(ofHolder) > 1 && migrated.portfolio && !filings.whole[migrated.asName.ID]:
			for i := range ofHolder {
				if c := &ofHolder[i]; c.filed && c.source.Migration == nil {
					c.fate = &mayBeCounted
				}
			}
		}
	}
}

var mayBeCounted = market.Cause{Loss: true, Text: "adds to a position that an earlier version stored, and may be in it already; load the original filing too"}

func (c *claim) holderName() string { return cmp.Or(c.asName.Name, c.asName.ID) }
