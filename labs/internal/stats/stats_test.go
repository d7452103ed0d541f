package stats

import (
	"errors"
	"math"
	"testing"
)

// Student's sleep data (1908): hours of sleep gained under two drugs.
var (
	sleepA = []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	sleepB = []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
)

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func TestSummarise(t *testing.T) {
	s := Summarise(sleepA)
	near(t, "mean", s.Mean, 0.75, 1e-12)
	near(t, "sd", s.SD, 1.78901, 5e-6)
	near(t, "low", s.Low, -0.52978, 5e-6)
	near(t, "high", s.High, 2.02978, 5e-6)
	// With one degree of freedom t is Cauchy, whose quantile is a tangent.
	near(t, "margin of two", Summarise([]float64{1, 3}).Margin(), math.Tan(0.475*math.Pi), 1e-9)

	if s := Summarise(nil); s != (Summary{}) {
		t.Errorf("no values: %+v", s)
	}
	if s := Summarise([]float64{4}); s.HasInterval() || s != (Summary{N: 1, Mean: 4, Low: 4, High: 4}) {
		t.Errorf("one value: %+v", s)
	}
	if s := Summarise([]float64{0.1, 0.1, 0.1}); s.SD != 0 || s.Margin() != 0 {
		t.Errorf("equal values: %+v", s)
	}
}

func TestSleepData(t *testing.T) {
	paired, err := Paired(sleepA, sleepB)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "paired t", paired.T, -4.0621, 5e-5)
	near(t, "paired df", paired.DF, 9, 0)
	near(t, "paired p", paired.P, 0.002833, 5e-7)
	near(t, "paired d", paired.Effect, -4.0621/math.Sqrt(10), 5e-5)

	welch, err := Welch(sleepA, sleepB)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "Welch t", welch.T, -1.8608, 5e-5)
	near(t, "Welch df", welch.DF, 17.776, 5e-4)
	near(t, "Welch p", welch.P, 0.07939, 5e-6)
	near(t, "Welch d", welch.Effect, -1.8608/math.Sqrt(5), 5e-5)
}

func TestDegenerateSamples(t *testing.T) {
	for _, c := range []struct {
		name          string
		a, b          []float64
		paired, welch error
	}{
		{"none", nil, nil, ErrTooFew, ErrTooFew},
		{"one each", []float64{1}, []float64{2}, ErrTooFew, ErrTooFew},
		{"constant", []float64{5, 5, 5}, []float64{2, 2, 2}, ErrNoVariance, ErrNoVariance},
		{"one constant", []float64{5, 5, 5}, []float64{1, 2, 3}, nil, nil},
		{"identical", []float64{1, 2, 3}, []float64{1, 2, 3}, ErrNoVariance, nil},
		{"shifted, but for rounding", []float64{1000.2, 2000.3, 0.4}, []float64{1000.1, 2000.2, 0.3}, ErrNoVariance, nil},
		{"tiny", []float64{1e-100, 3e-100}, []float64{2e-100, 9e-100}, nil, nil},
	} {
		check := func(test func(a, b []float64) (Test, error), want error) {
			got, err := test(c.a, c.b)
			if !errors.Is(err, want) || math.IsNaN(got.T+got.DF+got.P+got.Effect) {
				t.Errorf("%s: got %+v, %v; want error %v", c.name, got, err, want)
			}
		}
		check(Paired, c.paired)
		check(Welch, c.welch)
	}
}

func TestHolm(t *testing.T) {
	// Sorted and multiplied by 6, 5, ... 1 these are .03 .05 .12 .105 1.2 .7;
	// none may be below an earlier one, nor above 1.
	got := Holm([]float64{0.01, 0.035, 0.03, 0.005, 0.7, 0.6})
	for i, want := range []float64{0.05, 0.12, 0.12, 0.03, 1, 1} {
		near(t, "adjusted p", got[i], want, 1e-12)
	}
}
