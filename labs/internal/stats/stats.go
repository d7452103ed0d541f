// Package stats has the statistics that simulations and reports share: a mean
// with its 95% interval, t-tests and rank tests with effect sizes, Holm's
// adjustment, analysis of variance and straight-line trends.
//
// Given finite values it never returns NaN: what cannot be computed is an
// error, or is marked as absent.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Summary describes a sample. The zero value describes an empty one.
type Summary struct {
	N    int
	Mean float64
	SD   float64 // the sample standard deviation; 0 without an interval
	// Low and High bound the mean's 95% confidence interval, by Student's t.
	// Without an interval both equal Mean.
	Low, High float64
	Uneven    bool // whether the interval is no longer Mean ± Margin
}

// Summarise returns the mean of the values and its 95% confidence interval.
func Summarise(values []float64) Summary {
	if len(values) == 0 {
		return Summary{}
	}
	mean := stat.Mean(values, nil)
	s := Summary{N: len(values), Mean: mean, Low: mean, High: mean}
	if !s.HasInterval() {
		return s
	}
	if sd := stat.StdDev(values, nil); sd > roundingError(values) {
		n := float64(s.N)
		margin := studentsT(n-1).Quantile(0.975) * sd / math.Sqrt(n)
		s.SD, s.Low, s.High = sd, mean-margin, mean+margin
	}
	return s
}

// Median returns the middle value, or the mean of the middle two. It is 0 for no values.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted, n := slices.Sorted(slices.Values(values)), len(values)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

// Wilson replaces the interval with Wilson's score interval, for values that are
// each 0 or yes. A value may also be the mean of several such answers: it then
// varies less than one answer, so the interval errs on the wide side.
func (s Summary) Wilson(yes float64) Summary {
	if !s.HasInterval() {
		return s
	}
	z, n, p := distuv.UnitNormal.Quantile(0.975), float64(s.N), s.Mean/yes
	centre := (n*p + z*z/2) / (n + z*z)
	margin := z * math.Sqrt(n*p*(1-p)+z*z/4) / (n + z*z)
	s.Low, s.High, s.Uneven = yes*(centre-margin), yes*(centre+margin), true
	// At either end, rounding must not leave the mean outside.
	s.Low, s.High = min(s.Low, s.Mean), max(s.High, s.Mean)
	return s.Within(0, yes)
}

// Within cuts the interval to the range in which the mean must lie.
func (s Summary) Within(low, high float64) Summary {
	if s.HasInterval() && (s.Low < low || s.High > high) {
		s.Low, s.High, s.Uneven = max(s.Low, low), min(s.High, high), true
	}
	return s
}

// HasInterval reports whether there were enough values for an interval: two.
func (s Summary) HasInterval() bool { return s.N >= 2 }

// Margin is half the interval's width, the figure that follows a ± sign.
func (s Summary) Margin() float64 { return (s.High - s.Low) / 2 }

func studentsT(df float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: df} }

// roundingError is the spread that floating point alone can put into values of
// this size: 0.3-0.2 and 0.2-0.1 differ, but are no evidence of variance.
func roundingError(values []float64) float64 {
	largest := 0.0
	for _, v := range values {
		largest = max(largest, math.Abs(v))
	}
	return largest * 1e-13
}
