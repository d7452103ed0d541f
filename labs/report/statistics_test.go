package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// Student's sleep data (1908).
var (
	sleepA = []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	sleepB = []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
)

const plainHeader = "participant,condition,x\n"

// rowsOf gives the values to participants numbered from first.
func rowsOf(condition string, first int, values ...float64) string {
	rows := ""
	for i, v := range values {
		rows += fmt.Sprintf("p%d,%s,%v\n", first+i, condition, v)
	}
	return rows
}

func load(t *testing.T, options Options, paths ...string) (*Report, reportJSON) {
	t.Helper()
	r, err := New(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	var out reportJSON
	if err := json.Unmarshal(encoded, &out); err != nil {
		t.Fatal(err)
	}
	return r, out
}

func loadCSV(t *testing.T, csv string) (*Report, reportJSON) {
	t.Helper()
	return load(t, Options{}, write(t, t.TempDir(), "synthetic.csv", csv))
}

// means lists a metric's groups as "name n mean".
func (j reportJSON) means(metric string) string {
	var means []string
	for _, c := range j.Conditions {
		if c.Metric == metric {
			means = append(means, fmt.Sprintf("%s %d %.4g", c.Name, c.N, c.Mean))
		}
	}
	return strings.Join(means, "; ")
}

func wantIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.2000s", want, text)
		}
	}
}

func TestChoiceOfTest(t *testing.T) {
	const paired, welch = "paired t=-4.0621 df=9.000 p=0.002833", "welch t=-1.8608 df=17.776 p=0.07939"
	a := rowsOf("A", 0, sleepA...)
	reversed := slices.Collect(strings.Lines(rowsOf("B", 0, sleepB...)))
	slices.Reverse(reversed)
	for name, c := range map[string]struct {
		rows, want string
		leftOut    int
	}{
		"same people":        {a + rowsOf("B", 0, sleepB...), paired, 0},
		"in another order":   {a + strings.Join(reversed, ""), paired, 0},
		"different people":   {a + rowsOf("B", 10, sleepB...), welch, 0},
		"repeats":            {a + "p0,A,100.7\np0,A,-99.3\n" + rowsOf("B", 0, sleepB...), paired, 0},
		"practice":           {a + "p0,practice,50\n" + rowsOf("B", 0, sleepB...), paired, 0},
		"two dropped out":    {a + rowsOf("B", 0, sleepB...) + "q,A,50\nq,B,\nr,B,9\n", paired, 2},
		"two were in common": {a + rowsOf("B", 10, sleepB...) + "q,A,50\nq,B,1\nr,A,7\nr,B,9\n", welch, 2},
	} {
		_, j := loadCSV(t, plainHeader+c.rows)
		if len(j.Comparisons) != 1 {
			t.Fatalf("%s: %+v", name, j.Comparisons)
		}
		x := j.Comparisons[0]
		if got := fmt.Sprintf("%s t=%.4f df=%.3f p=%.4g", x.Test, x.T, x.DF, x.P); got != c.want || x.LeftOut != c.leftOut || x.PHolm != x.P {
			t.Errorf("%s: got %+v, want %s", name, x, c.want)
		}
	}
}

func TestHolmCountsOnlyTheTestsMade(t *testing.T) {
	_, j := loadCSV(t, plainHeader+rowsOf("A", 0, sleepA...)+rowsOf("lone", 99, 1)+rowsOf("B", 0, sleepB...)+rowsOf("C", 10, sleepB...))
	if len(j.Comparisons) != 3 || len(j.Untested) != 3 {
		t.Fatalf("tested %+v, untested %+v", j.Comparisons, j.Untested)
	}
	for i, want := range []float64{3 * 0.002833, 2 * 0.07939, 1} {
		if got := j.Comparisons[i].PHolm; math.Abs(got-want) > 1e-5 {
			t.Errorf("%+v: want p_holm %v", j.Comparisons[i], want)
		}
	}
}

func TestNoTestIsPossible(t *testing.T) {
	for _, c := range []struct{ rows, why string }{
		{"p,A,1\np,A,3\np,B,5\np,B,9\n", "too few participants"},
		{"p,A,1\nq,B,5\n", "too few participants"},
		{"p,A,1\nq,A,2\nq,B,5\nr,B,7\n", "too few participants"},
		{rowsOf("A", 0, 0, 0, 0) + rowsOf("B", 3, 0, 0, 0), "the values, or their differences"},
		{rowsOf("A", 0, 0.1, 0.2, 0.3) + rowsOf("B", 0, 0.2, 0.3, 0.4), "the values, or their differences"},
		{rowsOf("A", 0, 1, 2, 3), "no two conditions"},
	} {
		r, j := loadCSV(t, plainHeader+c.rows)
		if len(j.Comparisons) > 0 {
			t.Errorf("%q: tested %+v", c.rows, j.Comparisons)
		}
		for _, mean := range j.Conditions {
			if (mean.Low == nil) != (mean.N == 1) {
				t.Errorf("%q: %+v", c.rows, mean)
			}
		}
		wantIn(t, r.Summary(), "No test is possible", c.why)
		if _, err := r.Write(t.TempDir()); err != nil {
			t.Error(err)
		}
	}
}

func TestCourseComparesLikeWithLike(t *testing.T) {
	_, j := load(t, Options{}, syntheticCourse(t, 6, false))
	tests := map[string]string{}
	for _, c := range j.Comparisons {
		if c.Metric == "sliced_pct" {
			tests[c.A+" v "+c.B] = fmt.Sprint(c.Test, " ", c.NA)
		}
	}
	for pair, want := range map[string]string{
		"C v D": "paired 6", "B2 (250 ms) v D2 (250 ms)": "paired 3", "B2 (0 ms) v B2 (250 ms)": "welch 3", "A v A2": "",
	} {
		if tests[pair] != want {
			t.Errorf("%s: got %q, want %q", pair, tests[pair], want)
		}
	}
}
