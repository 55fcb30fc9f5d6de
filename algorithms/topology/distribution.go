package topology

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Distribution is how often each positive whole number occurs, such as a degree or a size.
type Distribution struct {
	Values []int // ascending
	Counts []int
}

// Tabulate counts the positive values.
func Tabulate(values []int) Distribution {
	var d Distribution
	if len(values) == 0 {
		return d
	}
	counts := make([]int, max(0, slices.Max(values))+1)
	for _, value := range values {
		counts[max(0, value)]++
	}
	for value, count := range counts {
		if value > 0 && count > 0 {
			d.Values, d.Counts = append(d.Values, value), append(d.Counts, count)
		}
	}
	return d
}

// Total is the number of observations.
func (d Distribution) Total() (total int) {
	for _, count := range d.Counts {
		total += count
	}
	return total
}

func (d Distribution) mean(of func(value float64) float64) float64 {
	sum := 0.0
	for i, value := range d.Values {
		sum += float64(d.Counts[i]) * of(float64(value))
	}
	return sum / float64(d.Total())
}

// Shape is the verdict of a [Fit].
type Shape string

// The shapes. One is named only where it fits significantly better than the other, which does not
// prove that it fits well.
const (
	PowerLaw    Shape = "power law"
	Exponential Shape = "exponential"
	Undecided   Shape = "undecided"
)

// Fit compares two maximum-likelihood models of the values from Min up: the power law
// P(x) ∝ x^−Exponent, and the exponential P(x) ∝ e^(−Rate·x).
type Fit struct {
	Min, Tail      int // the least value fitted, and the observations from it up
	Exponent, Rate float64
	// Ratio is Vuong's normalised log-likelihood ratio, positive in favour of the power law, and P
	// the chance of one so far from 0 if both fit equally well.
	Ratio, P float64
	Shape    Shape
}

const (
	minObservations = 10
	minValues       = 3
	minTail         = 50
	maxCutoffs      = 8
	maxExponent     = 20
	significance    = 0.1
)

// Fit follows Clauset, Shalizi and Newman (2009) for discrete data. Among the 8 least values that
// leave 50 observations, Min is the one whose power law has the least Kolmogorov-Smirnov distance.
// There is no fit to fewer than 10 observations or 3 distinct values.
func (d Distribution) Fit() (fit Fit, ok bool) {
	if d.Total() < minObservations || len(d.Values) < minValues {
		return Fit{}, false
	}
	best, nearest := d, math.Inf(1)
	for i := range min(maxCutoffs, len(d.Values)-minValues+1) {
		tail := Distribution{d.Values[i:], d.Counts[i:]}
		if i > 0 && tail.Total() < minTail {
			break
		}
		candidate := Fit{Min: tail.Values[0], Tail: tail.Total(), Exponent: tail.exponent()}
		if distance := tail.distance(candidate); distance < nearest {
			fit, best, nearest = candidate, tail, distance
		}
	}
	least := float64(fit.Min)
	fit.Rate = math.Log1p(1 / (best.mean(func(x float64) float64 { return x }) - least))

	scale := math.Log(mathext.Zeta(fit.Exponent, least)) + math.Log(-math.Expm1(-fit.Rate))
	advantage := func(x float64) float64 { return fit.Rate*(x-least) - fit.Exponent*math.Log(x) - scale }
	mean := best.mean(advantage)
	if variance := best.mean(func(x float64) float64 { return math.Pow(advantage(x)-mean, 2) }); variance > 0 {
		fit.Ratio = mean * math.Sqrt(float64(fit.Tail)/variance)
	}
	fit.P = 2 * distuv.UnitNormal.Survival(math.Abs(fit.Ratio))
	switch {
	case fit.P > significance:
		fit.Shape = Undecided
	case fit.Ratio > 0:
		fit.Shape = PowerLaw
	default:
		fit.Shape = Exponential
	}
	return fit, true
}

// exponent maximises the power law's likelihood, which is concave, by bisecting its slope.
func (d Distribution) exponent() float64 {
	const step = 1e-3
	least, meanLog := float64(d.Values[0]), d.mean(math.Log)
	likelihood := func(exponent float64) float64 { return -exponent*meanLog - math.Log(mathext.Zeta(exponent, least)) }
	low, high := 1.0, float64(maxExponent)
	for high-low > step {
		if middle := (low + high) / 2; likelihood(middle+step) > likelihood(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// distance is the Kolmogorov-Smirnov distance from a fit's power law.
func (d Distribution) distance(fit Fit) (distance float64) {
	whole := mathext.Zeta(fit.Exponent, float64(fit.Min))
	expected, observed := 1.0, 1.0 // the shares from next up
	next := fit.Min
	for i, value := range d.Values {
		if observed+expected < distance {
			break
		}
		// The zeta function is slow, so short gaps are crossed a term at a time.
		if value-next > 8 {
			expected, next = mathext.Zeta(fit.Exponent, float64(value))/whole, value
		}
		for ; next <= value; next++ {
			distance = max(distance, math.Abs(observed-expected))
			expected -= math.Exp(-fit.Exponent*math.Log(float64(next))) / whole
		}
		observed -= float64(d.Counts[i]) / float64(fit.Tail)
		distance = max(distance, math.Abs(observed-expected))
	}
	return distance
}

// PowerLawFrom returns the share of the tail that the power law puts at x or above.
func (f Fit) PowerLawFrom(x int) float64 {
	return mathext.Zeta(f.Exponent, float64(x)) / mathext.Zeta(f.Exponent, float64(f.Min))
}

// ExponentialFrom returns the share of the tail that the exponential puts at x or above.
func (f Fit) ExponentialFrom(x int) float64 { return math.Exp(-f.Rate * float64(x-f.Min)) }
