package rmt

import (
	"context"
	"math/rand/v2"

	"github.com/stakegraph/stakegraph/internal/kernel"
)

// The thresholds of a sweep are −0.2, −0.175... 0.4.
const (
	sweepLevels   = 25
	levelsPerUnit = 40
	zeroLevel     = 8
)

// The clustering of a sweep is estimated from this many stocks, and this many pairs of each one's neighbours.
const (
	clusteringStocks = 200
	clusteringPairs  = 8
)

// Level describes the network of the pairs above one threshold.
type Level struct {
	Threshold  float64
	Links      int
	Nodes      int // that have a link
	Components int // of those nodes
	Largest    int // nodes in the largest component
	// Clustering estimates the mean local clustering of the nodes, with a standard error of about 0.03 where most
	// stocks have a link. It is 0 where the sample has none.
	Clustering float64
}

// Sweep describes the networks at thresholds from −0.2 to 0.4, all from one pass over the pairs.
func (l Loadings) Sweep(ctx context.Context, seed uint64) ([]Level, error) {
	rows, parts := l.rowMaker(), newNestedParts(l.Stocks)
	var pairs [sweepLevels + 1]int // by how many thresholds they pass
	for top := 0; top < l.Stocks; top += tileRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows.upperRows(top, min(top+tileRows, l.Stocks), func(stock int, row []float64) {
			own, others := &parts.label[stock], parts.label[stock+1:][:len(row)]
			for offset, value := range row {
				passed := thresholdsPassed(value)
				pairs[passed]++
				if own[passed] != others[offset][passed] {
					parts.join(stock, stock+1+offset, passed)
				}
			}
		})
	}
	clustering := l.clustering(rows, rand.New(rand.NewPCG(seed, 0)))
	levels, links := make([]Level, sweepLevels), 0
	for level := sweepLevels - 1; level >= 0; level-- {
		links += pairs[level+1]
		at := Level{Threshold: thresholdAt(level), Links: links, Clustering: clustering[level]}
		for stock := range l.Stocks {
			if size := int(parts.size[stock][level+1]); size > 1 {
				at.Nodes, at.Components, at.Largest = at.Nodes+size, at.Components+1, max(at.Largest, size)
			}
		}
		levels[level] = at
	}
	return levels, nil
}

func thresholdAt(level int) float64 { return float64(level-zeroLevel) / levelsPerUnit }

// thresholdsPassed counts down from the top, so that a value equal to a threshold does not pass it.
func thresholdsPassed(value float64) int {
	return min(sweepLevels, max(0, sweepLevels-int(sweepLevels-zeroLevel-value*levelsPerUnit)))
}

// nestedParts tracks the components at every threshold, indexed by the number of thresholds passed. Each stock
// carries its component's label, so the usual pair, already joined, costs one comparison. At 0 all labels are equal.
type nestedParts struct {
	label, size, next [][sweepLevels + 1]uint16 // size is by label; next links a component's members in a ring
}

func newNestedParts(stocks int) *nestedParts {
	table := func() [][sweepLevels + 1]uint16 { return make([][sweepLevels + 1]uint16, stocks) }
	p := &nestedParts{table(), table(), table()}
	for stock := range stocks {
		for passed := 1; passed <= sweepLevels; passed++ {
			p.label[stock][passed], p.size[stock][passed], p.next[stock][passed] = uint16(stock), 1, uint16(stock)
		}
	}
	return p
}

// join links two stocks at a threshold and at every lower one, relabelling the smaller component.
func (p *nestedParts) join(i, j, passed int) {
	for ; p.label[i][passed] != p.label[j][passed]; passed-- {
		large, small := p.label[i][passed], p.label[j][passed]
		if p.size[large][passed] < p.size[small][passed] {
			large, small = small, large
		}
		for member := small; p.label[member][passed] == small; member = p.next[member][passed] {
			p.label[member][passed] = large
		}
		p.next[large][passed], p.next[small][passed] = p.next[small][passed], p.next[large][passed]
		p.size[large][passed], p.size[small][passed] = p.size[large][passed]+p.size[small][passed], 0
	}
}

// clustering samples, since counting triangles at the low thresholds, where nearly all pairs are links, is cubic.
func (l Loadings) clustering(rows *rowMaker, rng *rand.Rand) (means [sweepLevels]float64) {
	var nodes [sweepLevels]float64
	row, strongestFirst := rows.buffer[:l.Stocks], make([]int, l.Stocks)
	for _, stock := range Sample(l.Stocks, clusteringStocks) {
		kernel.Gemv(1, rows.byMode.T(), l.Row(stock), 0, row)
		row[stock] = thresholdAt(-1)
		// After this counting sort, the neighbours at a level are the first ends[level+1] stocks.
		var ends [sweepLevels + 2]int
		for _, value := range row {
			ends[thresholdsPassed(value)]++
		}
		for passed, start := sweepLevels, 0; passed >= 0; passed-- {
			ends[passed], start = start, start+ends[passed]
		}
		for other, value := range row {
			end := &ends[thresholdsPassed(value)]
			strongestFirst[*end] = other
			*end++
		}
		for level := range sweepLevels {
			if neighbours := strongestFirst[:ends[level+1]]; len(neighbours) > 0 {
				nodes[level]++
				means[level] += l.linkedShare(neighbours, thresholdAt(level), rng)
			}
		}
	}
	for level := range means {
		means[level] /= max(1, nodes[level])
	}
	return means
}

// linkedShare estimates the share of the pairs among some stocks that lie above a threshold.
func (l Loadings) linkedShare(stocks []int, threshold float64, rng *rand.Rand) float64 {
	if len(stocks) < 2 {
		return 0
	}
	linked := 0.0
	for range clusteringPairs {
		i, j := rng.IntN(len(stocks)), rng.IntN(len(stocks)-1)
		if j >= i {
			j++
		}
		if l.At(stocks[i], stocks[j]) > threshold {
			linked++
		}
	}
	return linked / clusteringPairs
}
