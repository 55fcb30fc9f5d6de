package ledger

import (
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
)

// rebasing says that a source has a stock's closes on another basis than the others do. A vendor
// multiplies a whole history of adjusted closes by one ratio after each split or dividend.
type rebasing struct {
	source, stock string
	ratio         float64     // by which closes were multiplied
	yields        bool        // they were the source's own, and not the others'
	from, to      market.Date // the first day that the ratio rests on, and the source's last
}

// rebase looks for one ratio between a source's closes of a stock and those that the panel has on
// the same days. If there is one, it brings all the stock's closes to one basis.
func (p *panel) rebase(stock int32, overlap []quote) {
	source := p.sources[overlap[0].source]
	// Closes that were loaded to replace this source's, and reach no later day, are a correction even by one ratio.
	corrects := func(q quote) bool { return source.Order < p.sources[q.source].Corrects }
	var theirs, ours, corrections, corrected []quote
	slices.SortStableFunc(overlap, func(a, b quote) int { return int(a.day - b.day) })
	for ofDay := range runs(overlap, func(q quote) int32 { return q.day }) { // a row that is repeated is still one day
		if held := p.reference(cell{stock, ofDay[0].day}, source); held.source != ofDay[0].source && !corrects(held) {
			theirs, ours = append(theirs, held), append(ours, ofDay[0])
		} else if corrects(held) && p.arrivals[p.sources[held.source]] != nil {
			corrections, corrected = append(corrections, held), append(corrected, ofDay[0])
		}
	}
	if _, found := oneRatio(corrected, corrections, true); found {
		p.corrected = append(p.corrected, p.Stocks[stock])
	}
	tie := slices.IndexFunc(theirs, func(q quote) bool { return p.sources[q.source].Last == source.Last })
	ratio, found := oneRatio(theirs, ours, tie < 0)
	if !found {
		for i, q := range ours {
			if !q.agrees(theirs[i]) {
				p.differing[periodOf(market.KindPrices, p.Days[q.day])] = true
			}
		}
		return
	}
	// Of two sources that end on the same day neither is the newer. The one that was loaded later sets
	// the basis, and needs a mode for that.
	yields := tie >= 0 && p.byLoading(theirs[tie], ours[tie]) > 0
	if tie >= 0 {
		pair := []quote{theirs[tie], ours[tie]}
		slices.SortFunc(pair, p.byLoading)
		if !p.sources[pair[0].source].Migration.cameFrom(p.sources[pair[1].source]) { // schema 1 could take the wrong basis
			p.contradictQuote(cell{stock, ours[tie].day}, pair[1], pair[0], "two files that end on the same day differ by one ratio "+
				"(merge rescales the earlier history, as after a split; replace corrects these days alone): ")
		}
	}
	if yields {
		ratio = 1 / ratio
		p.rescale(stock, scalingBy(ratio, theirs, ours), func(q quote) bool { return q.source == overlap[0].source })
		for i := range overlap {
			overlap[i].close = p.reference(cell{stock, overlap[i].day}, source).close
		}
	} else {
		p.rescale(stock, scalingBy(ratio, theirs, ours), func(q quote) bool { return q.source != overlap[0].source && !corrects(q) })
		for i, q := range ours {
			p.correct(cell{stock, q.day}, theirs[i].source, q.close)
		}
	}
	p.rebasings = append(p.rebasings, rebasing{source.ID, p.Stocks[stock], ratio, yields, p.Days[ours[0].day], source.Last})
}

// noteCorrections tells of what would have been a rebasing but for --mode replace.
func (p *panel) noteCorrections() {
	if stocks := slices.Compact(slices.Sorted(slices.Values(p.corrected))); len(stocks) > 0 {
		p.notes = append(p.notes, fmt.Sprintf("Closes of %s, such as %s, differ from stored ones by one ratio, and are taken as a correction of those days alone. "+
			"If it was a split or a dividend, load the file again with --mode merge.", prose.Count(len(stocks), "stock", "stocks"), stocks[0]))
	}
}

// reference returns the quote that a source's own is compared with. Of a disputed close it is the
// one that stood when the source was loaded, since a later correction says nothing about its basis.
func (p *panel) reference(at cell, source *record) quote {
	quotes := p.disputes[at]
	if quotes == nil {
		return p.held(at)
	}
	later := slices.IndexFunc(quotes, func(q quote) bool { return p.sources[q.source].Order > source.Order })
	if later < 0 {
		later = len(quotes)
	}
	return quotes[max(0, later-1)]
}

// scalingBy returns a function that multiplies a close by a ratio that was found between some old and fresh
// closes. The result has the error of the close's own rounding, and that of the ratio, which rests on rounded closes.
func scalingBy(ratio float64, old, fresh []quote) func(quote) quote {
	rounding, relative := max(lastDecimal(fresh), lastDecimal(old))/2, 0.0
	for i, q := range fresh {
		if q.close > 0 && old[i].close > 0 {
			relative = max(relative, rounding/q.close+(rounding+old[i].slack)/old[i].close)
		}
	}
	return func(q quote) quote {
		q.close *= ratio
		q.slack = (q.slack+rounding)*ratio + rounding + math.Abs(q.close)*relative
		return q
	}
}

// rescale multiplies some of a stock's closes. A correction that was loaded after the source being
// added was made to the history as rebased, and stays as it is.
func (p *panel) rescale(stock int32, scaled func(quote) quote, chosen func(quote) bool) {
	command := p.sources[len(p.sources)-1].Command
	for day := range int32(len(p.Days)) {
		at := cell{stock, day}
		if held := p.held(at); !math.IsNaN(held.close) && chosen(held) {
			p.set(stock, scaled(held))
		}
		for i, q := range p.disputes[at] {
			if chosen(q) && (i == 0 || p.sources[q.source].Command <= command) {
				p.disputes[at][i] = scaled(q)
			}
		}
	}
}

// correct replaces a source's rescaled close by the exact one, which has no error of rounding.
func (p *panel) correct(at cell, source int32, price float64) {
	p.set(at.stock, quote{origin: p.origins[at.stock][at.day], day: at.day, close: price})
	for i, q := range p.disputes[at] {
		if q.source == source {
			p.disputes[at][i].close, p.disputes[at][i].slack = price, 0
		}
	}
}

// oneRatio returns the ratio by which closes differ from others on the same days, up to the vendor's
// rounding. One differing day may as well be a correction. So may a ratio that is itself no more than
// rounding, unless it comes with newer closes and most days show it.
func oneRatio(old, fresh []quote, newer bool) (ratio float64, found bool) {
	var ratios []float64
	differing := 0
	for i, q := range fresh {
		if !q.agrees(old[i]) {
			differing++
		}
		if q.close > 0 && old[i].close > 0 {
			ratios = append(ratios, q.close/old[i].close)
		}
	}
	if differing < 2 || len(ratios) < 2 {
		return 1, false
	}
	slices.Sort(ratios)
	ratio, unit := ratios[len(ratios)/2], max(lastDecimal(fresh), lastDecimal(old))
	fits := func(ratio float64) bool {
		for i, q := range fresh {
			if math.Abs(q.close-ratio*old[i].close) > unit*(1+ratio)+ratio*old[i].slack+1e-6*math.Abs(q.close) {
				return false
			}
		}
		return true
	}
	return ratio, fits(ratio) && (!fits(1) || newer && 2*differing > len(fresh))
}

// lastDecimal returns the unit, a cent or less, to which some closes are rounded.
func lastDecimal(quotes []quote) float64 {
	for _, unit := range []float64{1e-2, 1e-3, 1e-4} {
		if !slices.ContainsFunc(quotes, func(q quote) bool { return math.Abs(math.Remainder(q.close, unit)) > unit*1e-4 }) {
			return unit
		}
	}
	return 0
}

func describeRebasings(before, after []rebasing) []string {
	known, stocks := map[rebasing]bool{}, map[string]float64{}
	for _, r := range before {
		known[r] = true
	}
	for _, r := range after {
		if !known[r] {
			stocks[r.stock] = r.ratio
		}
	}
	if len(stocks) == 0 {
		return nil
	}
	first := sortedKeys(stocks)[0]
	return []string{fmt.Sprintf("The closes of %s were rescaled to match the file that reaches the latest day, as after a split or a dividend: those of %s by %.6g. "+
		"If the other file is meant as a correction, load that with --mode replace.",
		prose.Count(len(stocks), "stock", "stocks"), first, stocks[first])}
}
