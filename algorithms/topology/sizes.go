package topology

// LargeShare is the share of all nodes that a large community exceeds.
const LargeShare = 0.01

// Moments describes a set of communities by their sizes. The variance is the population's.
type Moments struct {
	Count, Nodes   int
	Mean, Variance float64
}

// SizeClasses divides communities by size. Large, Small and Single do not overlap, and make up All.
type SizeClasses struct {
	All, AllButLargest   Moments
	Large, Small, Single Moments
}

// ClassifySizes takes the sizes of communities, largest first, among a population of nodes. Each
// node that is in none of them counts as a community of one.
func ClassifySizes(sizes []int, population int) SizeClasses {
	var all, others, large, small, single sums
	add := func(size, times int) {
		others.add(size, times-max(0, 1-all.count))
		all.add(size, times)
		switch {
		case size == 1:
			single.add(size, times)
		case float64(size) > LargeShare*float64(population):
			large.add(size, times)
		default:
			small.add(size, times)
		}
	}
	for _, size := range sizes {
		add(size, 1)
	}
	if unlinked := population - all.sizes; unlinked > 0 {
		add(1, unlinked)
	}
	return SizeClasses{all.moments(), others.moments(), large.moments(), small.moments(), single.moments()}
}

type sums struct{ count, sizes, squares int }

func (s *sums) add(size, times int) {
	s.count, s.sizes, s.squares = s.count+times, s.sizes+times*size, s.squares+times*size*size
}

func (s sums) moments() Moments {
	if s.count == 0 {
		return Moments{}
	}
	mean := float64(s.sizes) / float64(s.count)
	return Moments{s.count, s.sizes, mean, max(0, float64(s.squares)/float64(s.count)-mean*mean)}
}
