package tree

import (
	"math"
	"math/rand/v2"
)

// edgeSample is how many values place a column's edges: 128 for each bin.
const edgeSample = 1 << 15

// sortedSample returns, in order, the values that are present. Past edgeSample it takes one
// from each of that many equal runs, picked at random so that no period in the rows shows.
func sortedSample(values []float64) []float64 {
	sample := make([]float64, 0, len(values))
	for _, value := range values {
		if !math.IsNaN(value) {
			sample = append(sample, value)
		}
	}
	if present := len(sample); present > edgeSample {
		random := rand.New(rand.NewPCG(0, 0))
		for i := range edgeSample {
			from, to := i*present/edgeSample, (i+1)*present/edgeSample
			sample[i] = sample[from+random.IntN(to-from)]
		}
		sample = sample[:edgeSample]
	}
	return radixSorted(sample)
}

// radixSorted sorts a byte at a time, overwriting its argument. A comparison sort
// would take a fifth of a small fit.
func radixSorted(values []float64) []float64 {
	key := func(value float64) uint64 { // orders as the value does
		word := math.Float64bits(value)
		return word ^ (uint64(int64(word)>>63) | 1<<63)
	}
	var counts [8][256]int32
	for _, value := range values {
		word := key(value)
		for digit := range counts {
			counts[digit][uint8(word)]++
			word >>= 8
		}
	}
	spare := make([]float64, len(values))
	for digit := range counts {
		starts, total, shared := &counts[digit], int32(0), false
		for b, count := range starts {
			starts[b], total, shared = total, total+count, shared || int(count) == len(values)
		}
		if shared {
			continue
		}
		for _, value := range values {
			start := &starts[uint8(key(value)>>(8*digit&63))]
			spare[*start] = value
			*start++
		}
		values, spare = spare, values
	}
	return values
}
