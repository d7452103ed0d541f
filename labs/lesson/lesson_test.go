package lesson

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/labs"
)

func fixture(tb testing.TB) string {
	text, err := os.ReadFile("testdata/v1.toml")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func mustParse(t *testing.T, text string) *Lesson {
	t.Helper()
	l, err := Parse("mine.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// eachBuilt runs a test on each lesson that this build has. The rest must name the tag.
func eachBuilt(t *testing.T, test func(*testing.T, *Lesson)) {
	for _, l := range BuiltIn() {
		t.Run(l.Name, func(t *testing.T) {
			if err := l.Missing(); err == nil {
				test(t, l)
			} else if netcode.Built() == netcode.All() || !strings.Contains(err.Error(), "made with the tag no_") {
				t.Error(err)
			}
		})
	}
}

func TestEveryTechniqueHasALesson(t *testing.T) {
	for _, technique := range netcode.Techniques() {
		if !slices.Contains(Names(), technique.Set.String()) {
			t.Errorf("%v has no lesson", technique.Set)
		}
	}
	if entries, _ := files.ReadDir("lessons"); len(entries) != len(Names()) {
		t.Errorf("%d files, but %d names", len(entries), len(Names()))
	}
}

func TestEveryClaimHolds(t *testing.T) {
	eachBuilt(t, func(t *testing.T, l *Lesson) {
		if report, holds := l.Check(); !holds || len(l.Warnings) > 0 {
			t.Error(report, l.Warnings)
		}
	})
}

// A stub does nothing, so it is like a remedy that is left off.
func TestNoRemedyIsClaimedWhileItDoesNothing(t *testing.T) {
	const remedy = 2 // the index of that step
	setting := regexp.MustCompile(`(?m)^(netcode|transport) = .*`)
	eachBuilt(t, func(t *testing.T, l *Lesson) {
		text, _ := Source(l.Name)
		off := mustParse(t, setting.ReplaceAllString(strings.Replace(string(text), "lossy]\nnetcode", "lossy]\nNetcode", 1), setting.FindString(string(text))))
		for i, s := range off.steps {
			finding, holds := off.finding(i)
			if holds != (i < remedy) || !holds && (strings.Contains(finding, s.claim) || !strings.Contains(finding, "latency, ")) {
				t.Errorf("step %d says: %s", i+1, finding)
			}
		}
	})
}

// A starter's queue delays nothing, and then every remedy seems to work.
func TestNothingIsClaimedWithoutTheProblem(t *testing.T) {
	link := regexp.MustCompile(`(latency|jitter|loss) = "\w+%?"`)
	eachBuilt(t, func(t *testing.T, l *Lesson) {
		text, _ := Source(l.Name)
		perfect := mustParse(t, link.ReplaceAllString(string(text), "$1 = 0"))
		for i := range perfect.steps {
			if finding, holds := perfect.finding(i); holds || !strings.HasPrefix(finding, "Step 1 does not work yet") {
				t.Errorf("step %d says: %s", i+1, finding)
			}
		}
	})
}

func TestHandoutsAndLessonsNameEachOther(t *testing.T) {
	var names []string
	for _, lab := range labs.All() {
		names = append(names, lab.Name)
		named := regexp.MustCompile("ninjas lesson ([a-z-]+)").FindStringSubmatch(lab.Handout(0))
		if named == nil || !slices.Contains(Names(), named[1]) {
			t.Errorf("the handout of %s points to the lesson %q", lab.Name, named)
		}
	}
	eachBuilt(t, func(t *testing.T, l *Lesson) {
		for _, lab := range l.labs {
			if !slices.Contains(names, lab) {
				t.Errorf("there is no lab %s", lab)
			}
		}
	})
}

func TestReleasedFormatAndTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```toml(.*?)```").FindSubmatch(page)[1]
	windows := "\ufeff" + strings.ReplaceAll(fixture(t), "\n", "\r\n")
	for _, text := range []string{fixture(t), windows, string(example)} {
		if report, holds := mustParse(t, text).Check(); !holds {
			t.Error(report)
		}
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"version = 1", "version = 2", "mine.toml:2: version: the file is of version 2"},
		{`title = "Every key"`, "", "title: this key is missing"},
		{"claim = \"The", "clam = \"The", `mine.toml:15: step.clam: unknown key: did you mean "claim"`},
		{`watch = "race"`, `watch = "rase"`, `did you mean "race"`},
		{`watch = "race"`, "", "exactly one of play and watch"},
		{"More words.", strings.Repeat("word ", 100), "499 characters wide, and only 480 fit"},
		{"More words.", " ", "say: this cannot be empty"},
		{`task = "Slice it"`, "", "task: this key is missing"},
		{"expect.slice =", "#", "nothing checks this claim"},
		{`"2s"`, `"40s"`, "at most 30s"},
		{"until = 40", "until = 61", "until: 61 is out of range"},
		{`{ name = "Rival" }`, `{ name = "Rival", leave = 50 }`, "a script that a person plays cannot"},
		{"[script.race]", "[script.spare]\n[script.race]", "no step plays or watches this script"},
		{"[script.race]", "[scene.race]", "the lesson has no scripts"},
		{`["fair"]`, `["fare"]`, `did you mean "fair"`},
		{"[script.race]", strings.Repeat("[[step]]\n", 11) + "[script.race]", "at most 12"},
	} {
		_, err := Parse("mine.toml", []byte(strings.Replace(fixture(t), c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestLoadFolder(t *testing.T) {
	dir := t.TempDir()
	if _, err := LoadFolder(dir); err == nil {
		t.Error("an empty folder was taken")
	}
	for name, text := range map[string]string{"b.toml": fixture(t), "a.TOML": fixture(t), "._a.toml": "\x00", "notes.txt": "?"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if all, err := LoadFolder(dir); err != nil || len(all) != 2 || all[0].Name != "a" {
		t.Errorf("got %v, %v", all, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fixture(f))
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("mine.toml", []byte(text))
		if err != nil {
			return
		}
		for _, s := range l.steps {
			if s.script == nil || strings.ContainsRune(s.title+s.say+s.claim+s.task, '\x1b') {
				t.Errorf("took the step %q", s.title)
			}
		}
	})
}

func TestATraceIsSharedWhileInUseAndThenForgotten(t *testing.T) {
	for _, s := range mustParse(t, fixture(t)).steps {
		s.rehearse()
		first, err := s.trace()
		runtime.GC()
		if second, _ := s.trace(); err != nil || second != first {
			t.Errorf("%s: two watchers have a trace each, or an error: %v", s.title, err)
		}
		runtime.GC()
		if s.shared.Value() != nil {
			t.Errorf("%s: the trace is kept with nobody watching", s.title)
		}
	}
}
