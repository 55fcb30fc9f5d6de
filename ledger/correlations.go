package ledger

import (
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// mergeCorrelations gives each pair of stocks one value. A source covers the pairs among the stocks that it names.
func (m *merger) mergeCorrelations(pages []page) {
	k := newKeyedRows(pages)
	for i := range k.rows {
		key := &k.rows[i].key
		key.stock, key.otherStock = min(key.stock, key.otherStock), max(key.stock, key.otherStock)
	}
	covering := map[*record][]bool{} // by stock
	var coverers []*record
	for i, p := range pages {
		if p.source.Replaces > 0 || m.isFresh(p.source) {
			covering[p.source], coverers = make([]bool, len(k.stocks.entries)), append(coverers, p.source)
			for _, stock := range k.stocks.positions[i] {
				covering[p.source][stock] = true
			}
		}
	}
	value := field[float64]{
		value: func(r keyedRow) (float64, bool) {
			return pages[r.page].Column(market.ColumnCorrelation).Floats[r.row], true
		},
		agree: func(a, b float64) (float64, bool) {
			const coarsest = 0.01
			return finer(a, b), math.Abs(a-b) <= market.CorrelationTolerance || rounded(a, b, coarsest, 1)
		},
		describe: func(key rowIdentity, later, earlier float64) string {
			return fmt.Sprintf("the correlation of %s is %g here and %g", k.describe(key), later, earlier)
		},
	}
	var edges []market.Correlation
	for _, group := range k.groups() {
		key, kept := group[0].key, group
		for _, by := range coverers {
			if !covering[by][key.stock] || !covering[by][key.otherStock] {
				continue
			}
			for len(kept) > 0 && by.replaces(kept[0].source) {
				kept = kept[1:]
			}
			if len(kept) > 0 && !slices.ContainsFunc(kept, func(r keyedRow) bool { return m.arrivals[r.source] != nil }) {
				m.omit(place{source: by}, kept[0].place, func() string { return "the correlations omit that of " + k.describe(key) })
			}
		}
		if m.account(group, kept, market.Repeated); len(kept) > 0 && key.stock != key.otherStock {
			k.use(kept)
			correlation, _ := value.choose(m, kept)
			edges = append(edges, market.Correlation{A: k.stocks.entries[key.stock].ID, B: k.stocks.entries[key.otherStock].ID, Value: correlation})
		}
	}
	m.stocks, _ = k.stocks.finish()
	m.data.Correlations = edges
}
