package grade

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/labs/internal/labfiles"
	"github.com/fruitninjas/fruitninjas/labs/internal/runner"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
)

func (r *Rubric) describe() string {
	text := fmt.Sprint(r.time, " ", r.visibility)
	for _, it := range r.items {
		text += fmt.Sprintf(" %s=%v", it.lab.Name, it.points)
		for _, s := range it.scripts {
			text += fmt.Sprintf("+%v(%s)", s.points, s.Name)
		}
	}
	return text
}

func TestRubrics(t *testing.T) {
	one := files{"r.toml": "[points]\nRewind = 3\nevaluation = 0"}.write(t, t.TempDir())
	weeks := files{"1.toml": "core = false\npoints.ping = 9", "2.toml": "core = false\nby_hand.write-up = 9"}.write(t, t.TempDir())
	for path, want := range map[string]string{
		filepath.Join(weeks, "1.toml"): "5s visible ping=9",
		filepath.Join(weeks, "2.toml"): "5s visible evaluation=0",
		"":                             "5s visible latency=5 ping=20 sword=25 fruit=25 evaluation=0",
		filepath.Join(one, "r.toml"):   "5s visible latency=5 ping=20 sword=25 fruit=25 rewind=3",
		"testdata/v1/rubric.toml": "8s after_due_date latency=7.5 ping=20+2(slow link.toml) sword=25 fruit=25 evaluation=4 " +
			"interpolate=10 reconcile=10 time-delay=10 dejitter=10",
	} {
		g := grader(t, path)
		if got := g.rubric.describe(); got != want {
			t.Errorf("%q: got %s", path, got)
		}
		bundled := files{}
		for name, data := range g.rubric.files(g.seed) {
			bundled[name] = string(data)
		}
		again := grader(t, filepath.Join(bundled.write(t, t.TempDir()), "rubric.toml"))
		if got := again.rubric.describe(); got != want || again.seed != g.seed {
			t.Errorf("%q, as a bundle has it: got %s", path, got)
		}
	}
	g := grader(t, "testdata/v1/rubric.toml")
	if got := fmt.Sprint(g.Seed(), g.rubric.byHand); got != "2718 [{write-up 30}]" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheSolutionsGiveTheSeed(t *testing.T) {
	seedWith := func(from, to string) game.Seed {
		tree := files{}
		for _, name := range labfiles.All() {
			tree[name] = strings.ReplaceAll(readText(t, "../../"+name), from, to)
		}
		seed, err := secretSeed(runner.Tree{Dir: tree.write(t, t.TempDir())})
		if err != nil {
			t.Fatal(err)
		}
		return seed
	}
	if seed := grader(t, "").Seed(); seed != seedWith("\n", "\r\n") || seed == seedWith("send(in)", "") {
		t.Error("the seed must follow the solutions, and not their line ends")
	}
}

var rubricMistakes = map[string]string{
	"version = 2":                                 "upgrade",
	"[points]\npnig = 3":                          `r.toml:2: points.pnig: unknown key: did you mean "ping"`,
	"[points]\nping = -1":                         "out of range",
	"[points]\nping = nan":                        "out of range",
	"due = 2026-10-01":                            "time_zone: this key is missing",
	"late_penalty = 10%":                          "due: this key is missing",
	"late_penalty = 0.1":                          "not a percentage",
	`time_zone = "EST"`:                           "America/New_York",
	`due = "1/10/2026"`:                           "not a time such as",
	dueRubric + "extensions = {ada = 2026-10-30}": "before the due date",
	"by_hand = {writeup = 30}":                    `too like the column "write-up"`,
	"by_hand = {Total = 3}":                       `too like the column "total"`,
	"by_hand = {docs = 0}":                        "no such column",
	`by_hand = {"=A1" = 3}`:                       "starts with a letter",
	"seed = -1":                                   "whole number",
	"time_limit = 0.5":                            "seconds",
	`visibility = "never"`:                        "after_due_date",
	"points = {latency = 0, ping = 0, sword = 0, fruit = 0, evaluation = 0}": "switched off",
	`script = {lab = "ping", points = 1}`:                                    "file: this key is missing",
	`script = {lab = "ping", points = 1, file = "gone.toml"}`:                "gone.toml",
	`script = {lab = "ping", points = 1, file = "r.toml"}`:                   "script.file: r.toml:1",
	`script = {lab = "ping", points = 1, file = "idle.toml"}`:                "expects nothing",
	`script = {lab = "evaluation", points = 1, file = "idle.toml"}`:          "no code",
}

func TestRubricMistakes(t *testing.T) {
	for text, want := range rubricMistakes {
		dir := files{"r.toml": text, "idle.toml": "[[player]]\nname = \"Ann\""}.write(t, t.TempDir())
		if _, err := LoadRubric(filepath.Join(dir, "r.toml")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRubric(f *testing.F) {
	for text := range rubricMistakes {
		f.Add(text)
	}
	f.Add(readText(f, "testdata/v1/rubric.toml"))
	f.Add(dueRubric + `extensions = {"Lee, Zoë" = 2026-11-09}`)
	own := []byte(readText(f, "testdata/v1/scripts/slow link.toml"))
	read := func(text []byte) (*Rubric, error) {
		root, err := tomlfile.Parse("r", text)
		if err != nil {
			return nil, err
		}
		return readRubric(root, func(string) ([]byte, error) { return own, nil })
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := read([]byte(text)); err == nil {
			if again, err := read(r.files(1)["rubric.toml"]); err != nil || len(again.items) != len(r.items) {
				t.Errorf("it does not survive a bundle: %v", err)
			}
		}
	})
}
