package report

import (
	"fmt"
	"strings"
	"testing"
)

// Every table here is synthetic.

const twoPeople = "p1,A,30\np2,A,35\np1,B,41\np2,B,52\n"

func TestSummaryRowsAreLeftOut(t *testing.T) {
	for name, rows := range map[string]string{
		"named":             twoPeople + "Average,A,32.5\nAverage,B,46.5\n",
		"stale":             twoPeople + "MEAN:,A,1\n",
		"subtotals":         "p1,A,30\np2,A,35\n,A Total,65\np1,B,41\np2,B,52\nB Total,,93\nGrand Total,,158\n",
		"several":           twoPeople + "Mean,A,32.5\nSD,A,3.54\nMax,A,35\nMin,A,30\nn,A,2\n",
		"unknown name":      twoPeople + "Keskiarvo,A,32.5\nKeskiarvo,B,46.5\n",
		"no name":           "p1,A,30\np2,A,35\n,A,32.5\np1,B,41\np2,B,52\n,,93\n",
		"for each person":   twoPeople + "p1,Total,71\np2,Total,87\n",
		"of the whole":      twoPeople + "All,All,39.5\n",
		"above their parts": "Sum,A,65\nSum,B,93\n" + twoPeople,
	} {
		_, j := loadCSV(t, plainHeader+rows)
		if got := j.means("x"); got != "A 2 32.5; B 2 46.5" || j.Participants != 2 || !strings.Contains(fmt.Sprint(j.Notes), "summaries left out") {
			t.Errorf("%s: %s, %d participants, notes %q", name, got, j.Participants, j.Notes)
		}
	}
}

func TestSummariesUnderUnknownNamesAreKnownByTheirFigures(t *testing.T) {
	_, j := loadCSV(t, "participant,condition,x,y\nAnn,A,30,1\nBo,A,35,4\nAnn,B,41,2\nBo,B,52,8\n"+
		"Keskiarvo,A,32.5,2.5\nKeskiarvo,B,46.5,5\nHajonta,A,3.54,2.12\nHajonta,B,7.78,4.24\n")
	wantIn(t, j.means("x")+fmt.Sprint(j.Notes), "A 2 32.5; B 2 46.5[", "summaries left out: 4 (rows 6, 7, 8, 9)")
}

func TestDoubtfulRowsGetANote(t *testing.T) {
	for _, c := range []struct{ rows, means, note string }{
		{twoPeople + "Max,A,35\nMax,B,52\n", "A 3 33.33; B 3 48.33", `"Max" (rows 6, 7) counts as a participant`},
		{twoPeople + "Average Joe,A,10\n", "A 3 25; B 2 46.5", "counts as a participant"},
		{twoPeople + "p9,A,32.5\np9,B,46.5\n", "A 3 32.5; B 3 46.5", `"p9" (rows 6, 7) counts as a participant, but`},
		{"Ann,A,3\nBo,A,4\nKeskiarvo,A,3.5\n", "A 3 3.5", `"Keskiarvo" (row 4)`},
		{twoPeople + "p1,average,7\np2,average,9\n", "A 2 32.5; B 2 46.5; average 2 8", "counts as a condition"},
		{twoPeople + "p1,both,35.5\np2,both,43.5\n", "A 2 32.5; B 2 46.5; both 2 39.5", "counts as a condition, but"},
		{twoPeople + "Target,A,40\n", "A 3 35; B 2 46.5", `"Target" (row 6)`},
		{twoPeople + "p2,B,60\n", "A 2 32.5; B 2 48.5", "p2 in B (rows 5, 6)"},
		{"Ann,A,3\nBo,A,4\nAnn,B,5\nBo,B,8\nKaikki,B,20\n", "A 2 3.5; B 3 11", `"Kaikki" (row 6)`},
		{"Ann,A,3\nBo,A,4\nKaikki,Kaikki,7\n", "A 2 3.5; Kaikki 1 7", `"Kaikki" (row 4)`},
		{twoPeople + "Std. Dev.,A,3.54\n95% CI,A,31.8\nn = 2,A,\n", "A 3 32.27; B 2 46.5", `"95% CI" (row 7)`},
		{"P1,A,1\n007,A,3\np 01,B,5\n7,B,9\n", "A 2 2; B 2 7", `one participant: "P1" (row 2) and "p 01" (row 4); "007" (row 3) and "7" (row 5)`},
		{"ab,A,1\nAB,A,3\n", "A 2 2", "different participants"},
		{"p,50 ms,1\nq,50MS,3\n", "50 ms 2 2", "one condition"},
		{"p,A,1\np,A,1\np,A,4\n", "A 1 2", "count as further runs: 1 (row 3)"},
		{"p,A,1\nq,A,#DIV/0!\nr,A,#VALUE!\n", "A 1 1", "count as empty: 2 (rows 3, 4)"},
		{"p,A,1\nq,A,\n", "A 1 1", "in no mean or test: 1 (q)"},
		{"p,A,1\nn/a,A,3\n", "A 2 2", `"n/a" (row 3)`},
	} {
		_, j := loadCSV(t, plainHeader+c.rows)
		if got := j.means("x"); got != c.means || !strings.Contains(fmt.Sprint(j.Notes), c.note) {
			t.Errorf("%q: %s, notes %q", c.rows, got, j.Notes)
		}
	}
}

func TestSoundTablesGetNoNote(t *testing.T) {
	for _, rows := range []string{twoPeople, twoPeople + "Participant,CONDITION,X\n", "1.1,A,1\n11,B,2\n1.10,C,4\n", "p,0.5,1\nq,0.05,2\nr,-5,3\ns,5,4\n"} {
		if _, j := loadCSV(t, plainHeader+rows); j.Rows < 3 || len(j.Notes) > 0 && !strings.Contains(j.Notes[0], "No test") {
			t.Errorf("%q: %d rows, notes %q", rows, j.Rows, j.Notes)
		}
	}
}

func TestCopyOfANumberedRunIsLeftOut(t *testing.T) {
	_, j := loadCSV(t, "participant,condition,trial,x\np,A,1,2\np,A,2,4\np,A,2,4\n")
	wantIn(t, j.means("x")+fmt.Sprint(j.Notes), "A 1 3[", "left out: 1 (row 4)")
}

func TestSlipAmongYesAndNoIsNamed(t *testing.T) {
	_, j := loadCSV(t, "participant,condition,won,x\np,A,yes,2\nq,A,no,7\nr,A,yse,4\n")
	wantIn(t, fmt.Sprint(j.Notes), `won is not read as yes and no, because row 4 has "yse"`)
}

func TestRowsOfNobodyStopTheReport(t *testing.T) {
	for rows, want := range map[string]string{
		"p1,A,1\n,B,2\np2,A,3\n,B,5\n":  "row 3, column 1 (participant): empty",
		"p1,A,1\np2,,2\n":               "unmerge",
		"p1,A,1\n#REF!,A,2\n":           "row 3, column 1",
		"1.23457E+11,A,1\n":             "shortened",
		"p1,A,1\ncondition,participant": "row 3 is a second header",
	} {
		if _, err := New([]string{write(t, t.TempDir(), "synthetic.csv", plainHeader+rows)}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", rows, err, want)
		}
	}
}

func TestIdentifiersAreNotTested(t *testing.T) {
	_, j := loadCSV(t, "Unnamed: 0,ID,UserID,laufend,age,participant,condition,x\n"+
		"0,71,5,1,20,p,A,3\n1,14,6,2,31,q,A,4\n2,33,5,3,20,p,B,6\n3,90,6,4,31,q,B,9\n")
	if len(j.Comparisons) != 1 || j.Comparisons[0].Metric != "x" || len(j.Untested) > 0 {
		t.Errorf("tested %+v, untested %+v", j.Comparisons, j.Untested)
	}
	wantIn(t, fmt.Sprint(j.Notes), "unnamed_0, id, userid", "laufend only counts up", "age never changes")
}

func TestConditionsAreInOrderOfSize(t *testing.T) {
	for given, want := range map[string]string{
		"200|0|50":                   "0|50|200",
		"1 s|0|250ms|0.5 s|1,500 ms": "0|250ms|0.5 s|1 s|1,500 ms",
		"0.5%|0.25%|10%":             "0.25%|0.5%|10%",
		"+5|-10|0":                   "-10|0|+5",
		"none|lag-100|lag-20":        "none|lag-20|lag-100",
		"slow|fast":                  "slow|fast",
	} {
		csv := plainHeader
		for name := range strings.SplitSeq(given, "|") {
			csv += fmt.Sprintf("p1,%q,1\n", name)
		}
		_, j := loadCSV(t, csv)
		var got []string
		for _, c := range j.Conditions {
			got = append(got, c.Name)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestIntervalsStayInRange(t *testing.T) {
	for _, c := range []struct{ column, values, want string }{
		{"won", strings.Repeat("yes ", 9) + "no", "90.0 [59.6, 98.2]"},
		{"acceptable", strings.Repeat("yes ", 10), "100.0 [72.2, 100.0]"},
		{"won", strings.Repeat("no ", 10), "0.0 [0.0, 27.8]"},
		{"won", strings.Repeat("1 ", 9) + "0", "0.900 [0.596, 0.982]"},
		{"rating", "5 5 4", "4.67 [3.23, 5.00]"},
		{"hit_pct", "100 100 70", "90.0 [47.0, 100.0]"},
		{"x", "1 2 30", "reaches below 0"},
	} {
		csv := "participant,condition," + c.column + "\n"
		for i, value := range strings.Fields(c.values) {
			csv += fmt.Sprintf("p%d,A,%s\n", i, value)
		}
		r, _ := loadCSV(t, csv)
		wantIn(t, strings.Join(strings.Fields(r.Summary()), " "), c.want)
	}
}
