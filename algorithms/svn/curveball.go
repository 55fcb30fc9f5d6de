package svn

import (
	"math/bits"
	"math/rand/v2"
)

// A round of trades parts two entries of a row half of the time, so an overlap of two outlasts one
// round in four.
const (
	burnInRounds = 16
	rounds       = 3
)

// shuffler gives a series of shuffles of a layout's graph.
type shuffler struct {
	layout *layout
	trades *curveball
	byItem *rows // nil where the items' rows trade
}

func newShuffler(l *layout, seed, chain uint64) *shuffler {
	s := &shuffler{layout: l}
	// Rows of like size mix fastest, so the side without the hubs trades.
	if l.byItem.pairs(0) <= l.byNode.pairs(0) {
		s.trades = newCurveball(l.byItem, l.byNode.count(), seed, chain)
	} else {
		s.trades, s.byItem = newCurveball(l.byNode, l.byItem.count(), seed, chain), new(l.byItem.blank())
	}
	s.trades.shuffle(burnInRounds)
	return s
}

// next returns the live items' rows in a new shuffle. Nodes before first may be missing from them.
func (s *shuffler) next(first int32) rows {
	s.trades.shuffle(rounds)
	if s.byItem == nil {
		return s.trades.rows
	}
	s.byItem.transpose(s.layout.firstLive, s.trades.rows, first)
	return *s.byItem
}

// curveball shuffles a bipartite graph and keeps every degree on both sides (Strona and others,
// 2014). In a round all rows pair off at random, and each two deal out again the entries that they
// do not have in common (the global trades of Carstens, Berger and Strona, 2018).
type curveball struct {
	rows   rows
	random rand.PCG
	order  []int32
	marked []bool // by entry
	pool   []int32
}

func newCurveball(r rows, entries int32, seed, stream uint64) *curveball {
	c := &curveball{rows: r.clone(), random: *rand.NewPCG(seed, stream), marked: make([]bool, entries)}
	for row := range r.count() {
		if r.degree(row) > 0 {
			c.order = append(c.order, row)
		}
	}
	return c
}

func (c *curveball) shuffle(rounds int) {
	for range rounds {
		c.draw(c.order, len(c.order))
		for i := 1; i < len(c.order); i += 2 {
			c.trade(c.rows.row(c.order[i-1]), c.rows.row(c.order[i]))
		}
	}
}

func (c *curveball) trade(a, b []int32) {
	if len(a) > len(b) {
		a, b = b, a
	}
	marked, pool := c.marked, c.pool[:0]
	for _, entry := range a {
		marked[entry] = true
	}
	common := 0
	for _, entry := range b {
		if marked[entry] {
			marked[entry], b[common] = false, entry
			common++
		} else {
			pool = append(pool, entry)
		}
	}
	for _, entry := range a {
		if marked[entry] {
			marked[entry] = false
			pool = append(pool, entry)
		}
	}
	c.draw(pool, len(a)-common)
	copy(a, b[:common])
	copy(b[common:], pool[copy(a[common:], pool):])
	c.pool = pool
}

// draw brings a uniform sample of the values to their front. One random word gives several
// choices, as digits of a fraction, while the bias stays below one part in 2^24.
func (c *curveball) draw(values []int32, count int) {
	const usableBits = 40
	cost := bits.Len(uint(len(values)))
	var word, choice uint64
	for i, left := 0, 0; i < count; i, left = i+1, left-cost {
		if left < cost {
			word, left = c.random.Uint64(), usableBits
		}
		choice, word = bits.Mul64(word, uint64(len(values)-i))
		j := i + int(choice)
		values[i], values[j] = values[j], values[i]
	}
}
