package study

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/labs/report"
	"github.com/fruitninjas/fruitninjas/labs/study/internal/design"
)

func TestEachDesignIsPilotedAndReported(t *testing.T) {
	config := filepath.Join(t.TempDir(), "PlayerConfig.csv")
	if err := os.WriteFile(config, []byte("0,100,2000,2000,100,100,2000,2000\n0,0,1,1,100,100,1,1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"course":     "2 bots played 48 runs in 8 conditions",
		"jitter":     "2 bots played 14 runs in 7 conditions",
		"time-delay": "2 bots played 20 runs in 10 conditions",
		"duel":       "2 bots played 28 runs in 7 conditions",
		config:       "2 bots played 4 runs in 2 conditions",
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			s, err := Load(name)
			if err != nil && strings.Contains(err.Error(), "not in this build") {
				t.Skip(err)
			}
			dir := t.TempDir()
			if err == nil {
				err = s.Pilot(t.Context(), dir, 2, io.Discard)
			}
			if err != nil {
				t.Fatal(err)
			}
			for _, q := range s.design.After {
				if answers := column(t, filepath.Join(dir, "rounds.csv"), q.ID); strings.TrimSpace(answers) != "" {
					t.Errorf("bots answered %s with %s", q.ID, answers)
				}
			}
			r, err := report.New([]string{dir}, report.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if summary := strings.Join(strings.Fields(r.Summary()), " "); !strings.Contains(summary, want) || !strings.Contains(summary, "bots', not people's") {
				t.Errorf("the summary is:\n%s", r.Summary())
			}
			if warnings, err := r.Write(filepath.Join(dir, "report")); err != nil || warnings != nil { // such as a third page
				t.Error(warnings, err)
			}
		})
	}
}

type interrupter context.CancelFunc

func (stop interrupter) Write(p []byte) (int, error) { stop(); return len(p), nil }

func TestAnInterruptedPilotEndsTheSame(t *testing.T) {
	d, err := design.Parse("s.toml", "s", strings.Replace(pair, "listed", "shuffle", 1)+"[[condition]]\nname = 'B'\nrepeats = 3\n")
	if err != nil {
		t.Fatal(err)
	}
	s, straight, broken := Study{d}, t.TempDir(), t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	if s.Pilot(ctx, broken, 3, interrupter(stop)) == nil {
		t.Error("it was not interrupted")
	}
	var results []string
	for _, dir := range []string{straight, broken, broken} {
		if err := s.Pilot(t.Context(), dir, 3, io.Discard); err != nil {
			t.Fatal(err)
		}
		results = append(results, column(t, filepath.Join(dir, "rounds.csv"), "participant", "round", "bots", "seed", "score", "slices"))
	}
	if len(strings.Fields(results[0])) != 3*5 || results[1] != results[0] || results[2] != results[0] {
		t.Errorf("straight, resumed and repeated, the rounds are:\n%s", strings.Join(results, "\n"))
	}
}

func BenchmarkPilotCourse(b *testing.B) {
	s, err := Load("course")
	for err == nil && b.Loop() {
		err = s.Pilot(b.Context(), b.TempDir(), 4, io.Discard)
	}
	if err != nil {
		b.Fatal(err)
	}
}
