package seriation_test

import (
	"context"
	"fmt"

	"github.com/stakegraph/stakegraph/algorithms/graph"
	"github.com/stakegraph/stakegraph/algorithms/seriation"
)

// Two triangles, of the even and of the odd nodes, joined by one edge.
func Example() {
	g, _ := graph.New(6, []int32{0, 0, 2, 1, 1, 3, 4}, []int32{2, 4, 4, 3, 5, 5, 5}, nil)
	ordering, _ := seriation.Anneal(context.Background(), g, seriation.Options{})
	fmt.Println("energy", ordering.Energy, "blocks end at", seriation.Cut(g, ordering.Order).Ends)
	// Output: energy 9 blocks end at [3 6]
}
