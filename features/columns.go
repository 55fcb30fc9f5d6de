package features

import (
	"math"
	"strconv"

	"github.com/stakegraph/stakegraph/algorithms/graph"
)

const structurePerHop, distanceMoments = 7, 7

// StructureColumns names the structure features: for each k, the ego's degree, triangles, clustering and
// square clustering within its ego-net, then that net's density, self-loops and transitivity.
func StructureColumns(hops int) []string {
	var names []string
	for k := 1; k <= hops; k++ {
		for _, name := range [structurePerHop]string{
			"degree", "triangles", "clustering", "square_clustering", "density", "self_loops", "transitivity",
		} {
			names = append(names, name+"_"+strconv.Itoa(k))
		}
	}
	return names
}

// DistanceColumns names the distance features: statistics of the hop counts from the ego to the
// other nodes within K hops, then how many of them lie within 2..K. The standard deviation, excess
// kurtosis and skewness are those of the population.
func DistanceColumns(hops int) []string {
	var names []string
	for _, name := range [distanceMoments]string{"max", "min", "median", "mean", "std", "kurtosis", "skewness"} {
		names = append(names, "distance_"+name)
	}
	for k := 2; k <= hops; k++ {
		names = append(names, "within_"+strconv.Itoa(k))
	}
	return names
}

// A tally is what is counted in one ego-net. A wedge is a pair of edges that meet at a node.
type tally struct {
	nodes, edges, loops, triangles, wedges int64
}

// localShape is what depends on no more than two hops.
type localShape struct {
	degree, triangles int64
	// The square clustering among the neighbours alone, and in any wider ego-net.
	squaresNear, squaresWide float64
}

// shapeAround gives square clustering as Zhang et al. (2008) define it and NetworkX 3.5 computes it:
// the squares through a node, over those that the other edges of each pair of its neighbours could close.
func shapeAround(g *graph.Graph, ego int32, c cycleCounts) localShape {
	degree := int64(g.Degree(ego))
	var onward int64 // edges at the neighbours that do not lead back
	for _, u := range g.Neighbors(ego) {
		onward += int64(g.Degree(u)) - 1
	}
	clustering := func(squares, onward int64) float64 {
		return ratio(squares, onward*(degree-1)-c.triangleEnds-squares)
	}
	return localShape{
		degree: degree, triangles: c.triangleEnds / 2,
		squaresNear: clustering(c.nearSquares, c.triangleEnds), squaresWide: clustering(c.squares, onward),
	}
}

func fillStructure(row []float64, local localShape, nets []tally) {
	squares := local.squaresNear
	for k, net := range nets {
		copy(row[k*structurePerHop:], []float64{
			float64(local.degree), float64(local.triangles), ratio(local.triangles, pairs(local.degree)), squares,
			ratio(net.edges, pairs(net.nodes)), float64(net.loops), ratio(3*net.triangles, net.wedges),
		})
		squares = local.squaresWide
	}
}

// fillDistance works from the number of nodes at each distance, which the sizes of the nets give.
func fillDistance(row []float64, nets []tally) {
	others := nets[len(nets)-1].nodes - 1
	if others == 0 {
		return
	}
	var layers [MaxHops]float64
	var farthest, lowerMiddle, upperMiddle, mean float64
	nearer := int64(0)
	for k, net := range nets {
		within, distance := net.nodes-1, float64(k+1)
		if k > 0 {
			row[distanceMoments+k-1] = float64(within)
		}
		if within > nearer {
			farthest = distance
		}
		if nearer <= (others-1)/2 {
			lowerMiddle = distance
		}
		if nearer <= others/2 {
			upperMiddle = distance
		}
		layers[k] = float64(within-nearer) / float64(others)
		mean += layers[k] * distance
		nearer = within
	}
	var second, third, fourth float64
	for k, share := range layers[:len(nets)] {
		d := float64(k+1) - mean
		second, third, fourth = second+share*d*d, third+share*d*d*d, fourth+share*d*d*d*d
	}
	deviation := math.Sqrt(second)
	copy(row, []float64{farthest, 1, (lowerMiddle + upperMiddle) / 2, mean, deviation})
	if farthest > 1 {
		row[5], row[6] = fourth/(second*second)-3, third/(second*deviation)
	}
}

func pairs(n int64) int64 { return n * (n - 1) / 2 }

func ratio(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
