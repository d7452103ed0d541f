package student

import (
	"errors"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/labs"
)

func TestACrashIsSaidToCostTheWholeLab(t *testing.T) {
	w := &Work{sensor: new(printSensor), seed: DefaultSeed}
	s := Status{Lab: labs.All()[0]}
	s.Results = []labs.Result{{Name: "first", Weight: 1, Passed: true}, {Name: "second", Weight: 1}}
	for _, s.Err = range []error{nil, errors.New("it panicked")} {
		if text := w.Explain(s); strings.Contains(text, "costs the whole lab") != (s.Err != nil) {
			t.Errorf("after the error %v:\n%s", s.Err, text)
		}
	}
}

func TestAFlagOrAPathIsNeverSplitBetweenLines(t *testing.T) {
	for before := range 80 {
		text := paragraph(strings.Repeat("x", before) + " --out logs/runs/course-2")
		if !strings.Contains(text, "--out") || !strings.Contains(text, "logs/runs/course-2") {
			t.Fatal(text)
		}
	}
}
