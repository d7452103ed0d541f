package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// An instructor holds a student's results against these figures.
func TestTheMarkingGuideHasTheFiguresThatSimPrints(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 300 matches")
	}
	page, err := os.ReadFile("../../docs/marking.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| [A-D] \\| `([^`]+)` \\|([^|]*)\\|([^|]*)\\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) != 4 {
		t.Fatalf("the guide has %d rows of figures, and the study has 4 conditions", len(rows))
	}
	compare := func(flags, measure, figure string) {
		out, err := simulate(t, strings.Fields("--runs 50 "+flags)...)
		if err != nil && strings.Contains(err.Error(), "made with the tag no_") {
			return
		}
		if want := measure + " " + figure; err != nil || !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("sim %s: %v; the guide says %q\n%s", flags, err, want, out)
		}
	}
	for _, row := range rows {
		flags, alone, paired := row[1], strings.TrimSpace(row[2]), strings.TrimSpace(row[3])
		compare(flags, "Fruit sliced, %", alone)
		if paired != "" {
			compare(strings.Replace(flags, "250", "250,0", 1), "Share of slices, %", paired)
		}
	}
}
