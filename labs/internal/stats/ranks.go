package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// exactBelow is the sample size from which Wilcoxon's tests take the normal
// approximation, as they do for ties. It is R's.
const exactBelow = 50

// A RankTest is the result of a two-sided test that uses only the values' order.
type RankTest struct {
	Statistic float64 // V, W or chi-squared, as R gives them
	DF        int     // of a chi-squared
	P         float64
	Effect    float64
}

// ascending returns the values' indexes, from the least value to the greatest.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	floats.ArgsortStable(slices.Clone(values), order)
	return order
}

// rank returns ranks from 1, which equal values share, and the sum of t³-t over
// each t of those. Values within slack of each other are equal.
func rank(values []float64, slack float64) (ranks []float64, ties float64) {
	order := ascending(values)
	ranks = make([]float64, len(values))
	for first, end := 0, 0; first < len(order); first = end {
		for end < len(order) && values[order[end]]-values[order[first]] <= slack {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(first+1+end) / 2
		}
		t := float64(end - first)
		ties += t*t*t - t
	}
	return ranks, ties
}

// SignedRank is Wilcoxon's test of paired values. Pairs that are equal are left
// out. Its effect size is the rank-biserial correlation, from -1 to 1.
func SignedRank(a, b []float64) (RankTest, error) {
	if len(a) < 2 {
		return RankTest{}, ErrTooFew
	}
	slack := max(roundingError(a), roundingError(b))
	var sizes, positive []float64
	for i := range a {
		if d := a[i] - b[i]; math.Abs(d) > slack {
			sizes, positive = append(sizes, math.Abs(d)), append(positive, max(0, math.Copysign(1, d)))
		}
	}
	if len(sizes) == 0 {
		return RankTest{}, ErrNoVariance
	}
	ranks, ties := rank(sizes, slack)
	n, v := float64(len(sizes)), floats.Dot(ranks, positive)
	most := n * (n + 1) / 2
	test := RankTest{Statistic: v, Effect: 2*v/most - 1, P: normalP(v-most/2, most*(2*n+1)/12-ties/48)}
	if ties == 0 && len(sizes) == len(a) && n < exactBelow {
		ways := make([]float64, int(most)+1) // to reach each sum of ranks
		ways[0] = 1
		for r := 1; r <= len(sizes); r++ {
			for sum := len(ways) - 1; sum >= r; sum-- {
				ways[sum] += ways[sum-r]
			}
		}
		test.P = exactP(ways, v)
	}
	return test, nil
}

// RankSum is the test of Mann, Whitney and Wilcoxon for independent samples. Its
// effect size is the rank-biserial correlation, from -1 to 1.
func RankSum(a, b []float64) (RankTest, error) {
	if len(a) < 2 || len(b) < 2 {
		return RankTest{}, ErrTooFew
	}
	all := slices.Concat(a, b)
	ranks, ties := rank(all, roundingError(all))
	m, n, total := float64(len(a)), float64(len(b)), float64(len(all))
	if slices.Min(ranks) == slices.Max(ranks) {
		return RankTest{}, ErrNoVariance
	}
	w := floats.Sum(ranks[:len(a)]) - m*(m+1)/2
	test := RankTest{Statistic: w, Effect: 2*w/(m*n) - 1, P: normalP(w-m*n/2, m*n/12*(total+1-ties/(total*(total-1))))}
	if ties == 0 && max(m, n) < exactBelow {
		// The ways to reach each W are the coefficients of a Gaussian binomial.
		ways := make([]float64, len(a)*len(b)+1)
		ways[0] = 1
		for i := 1; i <= len(a); i++ {
			for sum := len(ways) - 1; sum >= len(b)+i; sum-- {
				ways[sum] -= ways[sum-len(b)-i]
			}
			for sum := i; sum < len(ways); sum++ {
				ways[sum] += ways[sum-i]
			}
		}
		test.P = exactP(ways, w)
	}
	return test, nil
}

// normalP has the correction for continuity.
func normalP(distance, variance float64) float64 {
	return 2 * distuv.UnitNormal.CDF(-max(0, math.Abs(distance)-0.5)/math.Sqrt(variance))
}

// exactP doubles the nearer tail of a symmetrical distribution. It reads only the
// lower half, where rounding has done least harm.
func exactP(ways []float64, statistic float64) float64 {
	tail := min(int(statistic), len(ways)-1-int(statistic))
	total := floats.Sum(ways[:len(ways)/2]) + floats.Sum(ways[:(len(ways)+1)/2])
	return min(1, 2*floats.Sum(ways[:tail+1])/total)
}

// Friedman tests whether some levels rank higher than others, given each
// subject's value at every level. Its effect size is Kendall's W, from 0 to 1.
func Friedman(subjects [][]float64) (RankTest, error) {
	if len(subjects) < 2 {
		return RankTest{}, ErrTooFew
	}
	sums, allTies := make([]float64, len(subjects[0])), 0.0
	for _, values := range subjects {
		ranks, ties := rank(values, roundingError(values))
		floats.Add(sums, ranks)
		allTies += ties
	}
	n, k := float64(len(subjects)), float64(len(sums))
	spread := n*k*(k+1) - allTies/(k-1)
	if spread <= 0 {
		return RankTest{}, ErrNoVariance
	}
	floats.AddConst(-n*(k+1)/2, sums)
	return chiSquared(12*floats.Dot(sums, sums)/spread, len(sums)-1, n*(k-1)), nil
}

// KruskalWallis tests whether some independent groups rank higher than others.
// Its effect size is epsilon squared, from 0 to 1.
func KruskalWallis(groups [][]float64) (RankTest, error) {
	if slices.ContainsFunc(groups, func(g []float64) bool { return len(g) < 2 }) {
		return RankTest{}, ErrTooFew
	}
	all := slices.Concat(groups...)
	ranks, ties := rank(all, roundingError(all))
	if slices.Min(ranks) == slices.Max(ranks) {
		return RankTest{}, ErrNoVariance
	}
	n, h := float64(len(all)), 0.0
	for _, g := range groups {
		size := float64(len(g))
		h += size * square(floats.Sum(ranks[:len(g)])/size-(n+1)/2)
		ranks = ranks[len(g):]
	}
	return chiSquared(12*h/(n*(n+1))/(1-ties/(n*n*n-n)), len(groups)-1, n-1), nil
}

func chiSquared(statistic float64, df int, most float64) RankTest {
	return RankTest{Statistic: statistic, DF: df, P: distuv.ChiSquared{K: float64(df)}.Survival(statistic), Effect: statistic / most}
}
