package report

import (
	"fmt"
	"strings"
	"testing"
)

// Every table here is synthetic.

func TestTheSummaryHasTheTimeSurvived(t *testing.T) {
	for players, lead := range map[int]string{1: "survived_s", 2: "sliced_pct"} {
		csv := "format_version,participant,condition,mode,players,sliced_pct,score,rating,survived_s\n"
		for i := range 4 {
			csv += fmt.Sprintf("1,p%d,%c,survival,%d,9%d,%d,%d,%d\n", i/2, "AB"[i%2], players, i, 100*i, 1+i, 40+i*i)
		}
		r, j := loadCSV(t, csv)
		if got := j.Conditions[0].Metric; got != lead {
			t.Errorf("with %d playing, %s leads", players, got)
		}
		wantIn(t, r.Summary(), "Time survived (s): from", "Rating: from")
	}
}

func TestTestsOfYesAndNoAreCalledApproximate(t *testing.T) {
	r, _ := loadCSV(t, "participant,condition,won\np,A,yes\nq,A,no\nr,A,yes\np,B,no\nq,B,no\nr,B,yes\n")
	wantIn(t, strings.Join(strings.Fields(r.Summary()), " "), "Won (%): tests of a − b, with * where significant. A t-test of yes and no is only approximate")
}

func TestTheSummaryNeverBreaksAFlag(t *testing.T) {
	for width := 60; width < 80; width++ {
		r, _ := load(t, Options{Title: strings.Repeat("x", width) + " --complete-cases"}, write(t, t.TempDir(), "synthetic.csv", plainHeader+twoPeople))
		wantIn(t, r.Summary(), "--complete-cases")
	}
}

func TestATimeIsGuessedToBeAMetricUnlessItOnlyRises(t *testing.T) {
	for times, want := range map[[4]int]string{{9, 4, 7, 5}: "--metric Time", {4, 5, 7, 9}: "--metric COLUMN"} {
		csv := fmt.Sprintf("User,Delay,Time\na,0,%d\na,50,%d\nb,0,%d\nb,50,%d\n", times[0], times[1], times[2], times[3])
		_, err := New([]string{write(t, t.TempDir(), "synthetic.csv", csv)}, Options{})
		wantIn(t, fmt.Sprint(err), want)
	}
}
