package loader

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/market"
)

// ledger is the entries of every file, seen as one list without copying them.
type ledger struct {
	parts []ledgerPart
	// By position in the list: the entry's part, and its holder and stock among those of all files.
	part, holder, stock []int32
	spellings           int
}

type ledgerPart struct {
	*holdingRows
	file                      *file
	stockAt                   []int32
	firstEntry, firstSpelling int
}

func (l *ledger) at(position int32) (*entry, *ledgerPart) {
	part := &l.parts[l.part[position]]
	return &part.entries[int(position)-part.firstEntry], part
}

func mergeHoldings(ctx context.Context, files []*file) (h market.Holdings, err error) {
	if len(files) == 0 {
		return h, nil
	}
	var stockAt [][]int32
	h.Stocks, stockAt = mergeStocks(files)
	var l ledger
	entries := 0
	for i, f := range files {
		for _, part := range f.holdings {
			l.parts = append(l.parts, ledgerPart{part, f, stockAt[i], entries, l.spellings})
			entries, l.spellings = entries+len(part.entries), l.spellings+len(part.holders)
		}
	}
	first, last, err := l.dateRange()
	if err != nil {
		return h, err
	}
	var holderAt []int32
	if h.Holders, holderAt, err = l.numberHolders(ctx); err != nil {
		return h, err
	}
	l.part, l.holder, l.stock = make([]int32, entries), make([]int32, entries), make([]int32, entries)
	order, days := make([]int32, entries), make([]int32, entries)
	if err := parallel.For(ctx, len(l.parts), func(_, p int) {
		part := &l.parts[p]
		for i := range part.entries {
			e, at := &part.entries[i], part.firstEntry+i
			order[at], l.part[at], days[at] = int32(at), int32(p), int32(e.date-first)
			l.holder[at], l.stock[at] = holderAt[part.firstSpelling+int(e.holder)], part.stockAt[part.stocks.position[e.stock]]
		}
	}); err != nil {
		return h, err
	}
	order, spare := orderBy(order, make([]int32, entries), l.holder, len(h.Holders))
	if order, spare = orderBy(order, spare, l.stock, len(h.Stocks)); first != last {
		order, _ = orderBy(order, spare, days, int(last-first)+1)
	}
	h.Rows = make([]market.Holding, 0, entries)
	var group []placedEntry
	for start, end := 0, 0; start < entries; start = end {
		lead := order[start]
		for end = start + 1; end < entries && l.holder[order[end]] == l.holder[lead] && l.stock[order[end]] == l.stock[lead] && days[order[end]] == days[lead]; {
			end++
		}
		e, part := l.at(lead)
		total := e.amounts
		if end-start > 1 {
			group = group[:0]
			for _, position := range order[start:end] {
				e, part := l.at(position)
				group = append(group, placedEntry{e, part.file, part.portfolio})
			}
			if total, err = combine(group, h.Holders[l.holder[lead]].Name, h.Stocks[l.stock[lead]]); err != nil {
				return h, err
			}
		}
		h.Rows = append(h.Rows, market.Holding{Holder: l.holder[lead], Stock: l.stock[lead], Date: e.date, Portfolio: part.portfolio,
			Shares: total.shares, Percent: total.percent, Value: total.value})
	}
	return h, nil
}

// dateRange returns the first and last dates, and refuses undated rows beside dated ones.
func (l *ledger) dateRange() (first, last market.Date, err error) {
	var undated place
	for _, part := range l.parts {
		for i := range part.entries {
			e := &part.entries[i]
			if last = max(last, e.date); e.date == market.Undated && undated.file == nil {
				undated = place{part.file, e.line}
			} else if first == market.Undated || e.date < first {
				first = e.date
			}
		}
	}
	if undated.file != nil && last != market.Undated {
		return 0, 0, complaint(undated.file.Name, int(undated.line), "this holding has no date, and others have one; give undated rows theirs with --as-of YYYY-MM-DD")
	}
	return first, last, nil
}

// numberHolders lists the holders by id, each under its commonest spelling at its newest date, and
// returns the position of each part's each spelling.
func (l *ledger) numberHolders(ctx context.Context) (holders []market.Holder, positions []int32, err error) {
	ids, spelt := make([]string, l.spellings), make([]*market.Holder, l.spellings)
	if err := parallel.For(ctx, len(l.parts), func(_, p int) {
		part := &l.parts[p]
		for i := range part.holders {
			ids[part.firstSpelling+i], spelt[part.firstSpelling+i] = part.holders[i].ID, &part.holders[i]
		}
		for i := range part.entries {
			e := &part.entries[i]
			if s := &part.holders[e.holder]; e.date > s.NameDate {
				s.NameDate, s.NameRows = e.date, 1
			} else if e.date == s.NameDate {
				s.NameRows++
			}
		}
	}); err != nil {
		return nil, nil, err
	}
	order, starts := sortedOrder(ids), make([]int32, 0, len(ids)+1)
	for i, at := range order {
		if i == 0 || ids[at] != ids[order[i-1]] {
			starts = append(starts, int32(i))
		}
	}
	holders, positions, starts = make([]market.Holder, len(starts)), make([]int32, len(ids)), append(starts, int32(len(ids)))
	return holders, positions, parallel.Chunks(ctx, len(holders), 2048, func(_, from, to int) {
		var group []market.Holder
		for h := from; h < to; h++ {
			group = group[:0]
			for _, at := range order[starts[h]:starts[h+1]] {
				group, positions[at] = append(group, *spelt[at]), int32(h)
			}
			holders[h] = commonestSpelling(group)
		}
		pack(2*(to-from), func(i int) *string {
			if i%2 == 0 {
				return &holders[from+i/2].ID
			}
			return &holders[from+i/2].Name
		})
	})
}

func commonestSpelling(group []market.Holder) (best market.Holder) {
	if len(group) == 1 && group[0].Name != "" {
		return group[0]
	}
	slices.SortFunc(group, func(a, b market.Holder) int {
		return cmp.Or(cmp.Compare(b.NameDate, a.NameDate), strings.Compare(a.Name, b.Name))
	})
	run := market.Holder{}
	for _, s := range group {
		if s.Name == run.Name && s.NameDate == run.NameDate {
			s.NameRows += run.NameRows
		}
		if run = s; s.Name != "" && (best.Name == "" || s.NameDate == best.NameDate && s.NameRows > best.NameRows) {
			best = s
		}
	}
	if best.Name == "" { // no date, so that any real name loaded later wins
		return market.Holder{ID: group[0].ID, Name: strings.TrimPrefix(group[0].ID, market.IDPrefix)}
	}
	return best
}
