package rmt

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Noise describes the correlation matrix of independent normal returns of a given size.
type Noise struct{ Stocks, Days int }

// Noise returns the noise of the same size as the returns.
func (r *Returns) Noise() Noise { return Noise{r.Stocks(), r.Days()} }

func (n Noise) ratio() float64 { return float64(n.Stocks) / float64(n.Days) }

// Upper returns the noise edge λ₊ = (1 + √(N/T))².
func (n Noise) Upper() float64 { return math.Pow(1+math.Sqrt(n.ratio()), 2) }

// Lower returns λ₋ = (1 − √(N/T))², the lower edge of the eigenvalues that are not zero.
func (n Noise) Lower() float64 { return math.Pow(1-math.Sqrt(n.ratio()), 2) }

// Ceiling returns the value that the largest eigenvalue passes about once in a thousand times. The edge itself holds
// only in the limit; around it the largest follows the Tracy-Widom law (Johnstone 2001).
func (n Noise) Ceiling() float64 {
	const quantile = 3.27
	a, b := math.Sqrt(float64(n.Stocks)), math.Sqrt(float64(n.Days))
	return n.Upper() + quantile*(a+b)*math.Cbrt(1/a+1/b)/float64(n.Days)
}

// EigenvalueDensity returns the Marchenko-Pastur density of the eigenvalues that are not zero.
func (n Noise) EigenvalueDensity(value float64) float64 {
	if value <= n.Lower() || value >= n.Upper() {
		return 0
	}
	return math.Sqrt((n.Upper()-value)*(value-n.Lower())) / (2 * math.Pi * min(1, n.ratio()) * value)
}

// CorrelationCDF returns the chance that the correlation of two stocks is at most c. It needs three days.
func (n Noise) CorrelationCDF(c float64) float64 {
	shape := float64(n.Days-2) / 2
	return mathext.RegIncBeta(shape, shape, min(1, max(0, (c+1)/2)))
}
