package svn

import (
	"fmt"
	"math"
	"slices"

	"github.com/stakegraph/stakegraph/internal/lists"
)

// layout is the graph renumbered for projection. Nodes ascend by degree, so that those too small
// to matter are a prefix. Items ascend by degree too, so that a node's row runs subsystem by
// subsystem; but idle items come first. Those are the ones that can give no evidence: of degree 1,
// alone in their subsystem as a hub is, or not chosen.
type layout struct {
	original     []int32 // of each node, its number in the input
	nodeRank     []int32 // the reverse
	originalItem []int32
	byNode       rows
	byItem       rows
	firstLive    int32   // the first item that is not idle
	subsystemOf  []int32 // by item
	subsystems   []Subsystem
	chosen       []bool // by subsystem
	largest      int    // items in the largest subsystem that is not idle
	factorials   logFactorials
}

func newLayout(b Bipartite, binRatio float64, degrees []int) (*layout, error) {
	nodeDegrees, itemDegrees := countEach(b.Node, b.Nodes), countEach(b.Item, b.Items)
	l := &layout{}
	subsystemAt := l.split(itemDegrees, binRatio)
	live := make([]bool, len(l.subsystems))
	for i, s := range l.subsystems {
		inside := func(degree int) bool { return s.MinDegree <= degree && degree <= s.MaxDegree }
		l.chosen = append(l.chosen, len(degrees) == 0 || slices.ContainsFunc(degrees, inside))
		if live[i] = l.chosen[i] && s.MaxDegree > 1 && s.Items > 1; live[i] {
			l.largest = max(l.largest, s.Items)
		}
	}
	l.factorials = newLogFactorials(l.largest)

	items, itemRank := rank(b.Items, len(subsystemAt), func(item int32) int32 {
		if degree := itemDegrees[item]; degree > 0 && live[subsystemAt[degree]] {
			return degree
		}
		return 0
	})
	l.subsystemOf = make([]int32, b.Items)
	for i, item := range items {
		l.subsystemOf[i] = subsystemAt[itemDegrees[item]]
		if itemDegrees[item] == 0 || !live[l.subsystemOf[i]] {
			l.firstLive++
		}
	}
	l.originalItem = items
	l.original, l.nodeRank = rank(b.Nodes, len(b.Node)+1, func(node int32) int32 { return nodeDegrees[node] })

	l.byNode, l.byItem = newRows(gather(nodeDegrees, l.original)), newRows(gather(itemDegrees, items))
	for i, item := range b.Item {
		l.byItem.push(itemRank[item], l.nodeRank[b.Node[i]])
	}
	l.byNode.transpose(0, l.byItem, 0)
	l.byItem.transpose(0, l.byNode, 0)
	return l, l.countNodes()
}

// split makes the subsystems, and returns the position of each degree's.
func (l *layout) split(itemDegrees []int32, binRatio float64) []int32 {
	if len(itemDegrees) == 0 {
		return nil
	}
	itemsWith := countEach(itemDegrees, int(slices.Max(itemDegrees))+1)
	subsystemAt := make([]int32, len(itemsWith))
	lastBin := -1
	for degree := 1; degree < len(itemsWith); degree++ {
		if itemsWith[degree] == 0 {
			continue
		}
		bin := degree
		if binRatio > 1 {
			bin = int(math.Log(float64(degree))/math.Log(binRatio) + slack)
		}
		if bin != lastBin {
			l.subsystems, lastBin = append(l.subsystems, Subsystem{MinDegree: degree}), bin
		}
		last := len(l.subsystems) - 1
		l.subsystems[last].MaxDegree = degree
		l.subsystems[last].Items += int(itemsWith[degree])
		subsystemAt[degree] = int32(last)
	}
	return subsystemAt
}

// countNodes counts the nodes of each subsystem, and refuses a repeated edge.
func (l *layout) countNodes() error {
	countedFor := make([]int32, len(l.subsystems)) // a node, plus one
	for node := range l.byNode.count() {
		last := int32(-1)
		for _, item := range l.byNode.row(node) {
			if item == last {
				return fmt.Errorf("the edge of node %d and item %d is repeated", l.original[node], l.originalItem[item])
			}
			if s := l.subsystemOf[item]; countedFor[s] != node+1 {
				countedFor[s] = node + 1
				l.subsystems[s].Nodes++
			}
			last = item
		}
	}
	return nil
}

// steps is the most work that one projection takes.
func (l *layout) steps() float64 { return l.byItem.pairs(l.firstLive) }

func (l *layout) dense() bool {
	return min(l.byItem.pairs(0), l.byNode.pairs(0)) > DensePairs*float64(len(l.byItem.entries))
}

// live returns the part of a node's row whose items are not idle.
func (l *layout) live(row []int32) []int32 {
	for len(row) > 0 && row[0] < l.firstLive {
		row = row[1:]
	}
	return row
}

// cut splits a row of live items into those of its first subsystem and the rest.
func (l *layout) cut(row []int32) (subsystem int32, run, rest []int32) {
	subsystem = l.subsystemOf[row[0]]
	end := 1
	for end < len(row) && l.subsystemOf[row[end]] == subsystem {
		end++
	}
	return subsystem, row[:end], row[end:]
}

func countEach(values []int32, size int) []int32 {
	counts := make([]int32, size)
	for _, value := range values {
		counts[value]++
	}
	return counts
}

// rank orders 0..n-1 by a key in [0, keys), and also gives each one's place in that order.
func rank(n, keys int, key func(int32) int32) (order, place []int32) {
	place = lists.InOrder(n)
	order = sortByKey(place, keys, key)
	for i, element := range order {
		place[element] = int32(i)
	}
	return order, place
}

func gather(values, positions []int32) []int32 {
	picked := make([]int32, len(positions))
	for i, position := range positions {
		picked[i] = values[position]
	}
	return picked
}
