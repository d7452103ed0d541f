package stats

import (
	"errors"
	"math"
)

// The reasons why a test cannot be made.
var (
	ErrTooFew     = errors.New("too few values")
	ErrNoVariance = errors.New("no variance")
)

// A Test is the result of a two-sided t-test of a against b. Difference, T and
// Effect are positive when a's mean is the greater.
type Test struct {
	Difference float64 // of the means
	T, DF, P   float64
	Effect     float64 // Cohen's d
}

// Paired tests whether the mean of a[i]-b[i] is zero. Its effect size is d_z,
// that mean over the differences' standard deviation. It panics if the lengths differ.
func Paired(a, b []float64) (Test, error) {
	if len(a) != len(b) {
		panic("stats: paired samples of different lengths")
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	s := Summarise(differences)
	if !s.HasInterval() {
		return Test{}, ErrTooFew
	}
	if s.SD <= max(roundingError(a), roundingError(b)) {
		return Test{}, ErrNoVariance
	}
	n := float64(s.N)
	return newTest(s.Mean, s.SD/math.Sqrt(n), n-1, s.SD), nil
}

// Welch tests whether two independent samples have the same mean, without
// assuming equal variances. Nor does its effect size, which divides by the root
// of the mean of the two variances.
func Welch(a, b []float64) (Test, error) {
	sa, sb := Summarise(a), Summarise(b)
	if !sa.HasInterval() || !sb.HasInterval() {
		return Test{}, ErrTooFew
	}
	na, nb := float64(sa.N), float64(sb.N)
	errorA, errorB := sa.SD/math.Sqrt(na), sb.SD/math.Sqrt(nb)
	standardError := math.Hypot(errorA, errorB)
	if standardError == 0 {
		return Test{}, ErrNoVariance
	}
	// Welch and Satterthwaite's formula, in shares so that nothing underflows.
	shareA, shareB := square(errorA/standardError), square(errorB/standardError)
	df := 1 / (square(shareA)/(na-1) + square(shareB)/(nb-1))
	return newTest(sa.Mean-sb.Mean, standardError, df, math.Hypot(sa.SD, sb.SD)/math.Sqrt2), nil
}

func square(x float64) float64 { return x * x }

func newTest(difference, standardError, df, sd float64) Test {
	t := difference / standardError
	// The lower tail keeps its precision where 1-CDF would round to zero.
	p := 2 * studentsT(df).CDF(-math.Abs(t))
	return Test{Difference: difference, T: t, DF: df, P: p, Effect: difference / sd}
}

// Holm adjusts a family of p values by Holm's step-down method, so that the
// chance of any false finding among them stays at the level chosen for one.
// The results are in the order given.
func Holm(ps []float64) []float64 {
	adjusted := make([]float64, len(ps))
	floor := 0.0
	for rank, i := range ascending(ps) {
		floor = max(floor, min(1, ps[i]*float64(len(ps)-rank)))
		adjusted[i] = floor
	}
	return adjusted
}
