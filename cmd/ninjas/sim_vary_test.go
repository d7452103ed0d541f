package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

type sweptMatch struct {
	Seed     int
	Checksum string
	Varied   map[string]string
	Players  []struct {
		Slices, Strokes int
		StrokesHit      int `json:"strokes_hit"`
	}
}

func simJSON(t *testing.T, args string) (matches []sweptMatch) {
	t.Helper()
	out, err := simulate(t, strings.Fields("--json "+args)...)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out) {
		var m sweptMatch
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatal(err)
		}
		matches = append(matches, m)
	}
	return matches
}

func writeHere(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASweepPlaysWhatEachCombinationWouldAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	const common = "--duration=4s --runs=2 --seed=7 --netcode=none "
	matches := simJSON(t, common+"--vary latency=0,100/0.25s,0 --vary skill=novice/expert --vary jitter-dist=normal --out run")
	file, _ := os.ReadFile("run/players.csv")
	rows, err := csv.NewReader(strings.NewReader(string(file))).ReadAll()
	if err != nil || len(matches) != 8 || len(rows) != 1+16 {
		t.Fatalf("%v, %d matches and %d rows", err, len(matches), len(rows))
	}
	for i, m := range matches {
		latency, skill := []string{"0,100", "0.25s,0"}[i/4], []string{"novice", "expert"}[i/2%2]
		alone := simJSON(t, common+"--latency "+latency+" --skill "+skill)[i%2]
		if m.Seed != 7+i%2 || m.Checksum != alone.Checksum || m.Varied["latency"] != latency || m.Varied["skill"] != skill || alone.Varied != nil {
			t.Errorf("match %d is %+v, and alone %+v", i, m, alone)
		}
		for column, want := range map[string]string{
			"match":          fmt.Sprintf("combination-%d-seed-%d", i/2+1, m.Seed),
			"varied_latency": latency, "varied_skill": skill, "varied_jitter_dist": "normal", "latency_ms": []string{"100", "0"}[i/4],
			"strokes": fmt.Sprint(m.Players[1].Strokes), "strokes_hit": fmt.Sprint(m.Players[1].StrokesHit),
		} {
			if got := rows[2+2*i][slices.Index(rows[0], column)]; got != want {
				t.Errorf("match %d has the %s %s, not %s", i, column, got, want)
			}
		}
	}
	simJSON(t, common+"--vary loss=0/1% --ticks --out full")
	_, without := os.Stat("run/ticks.csv")
	if _, with := os.Stat("full/ticks.csv"); with != nil || without == nil {
		t.Errorf("ticks.csv gave %v with --ticks, and %v without", with, without)
	}
}

func TestASweepTakesAPathInQuotes(t *testing.T) {
	t.Chdir(t.TempDir())
	writeHere(t, "a.csv", "time_s,rtt_ms\n0,100\n1,200\n")
	out, err := simulate(t, "--duration=2s", `--vary=trace=none/"./a.csv"`)
	if lines := strings.Split(out, "\n"); err != nil || len(lines) != 6 || !strings.HasPrefix(lines[4], "./a.csv   Bot 1") {
		t.Errorf("%v, and the output:\n%s", err, out)
	}
}

func TestASweepOfSurvivalShowsTheTime(t *testing.T) {
	out, err := simulate(t, "--mode=survival", "--duration=2s", "--vary=latency=0/100")
	if err != nil || !strings.Contains(out, "Survived, s") {
		t.Errorf("%v, and the output:\n%s", err, out)
	}
}

func TestABadSweepIsRefusedBeforeAnyMatch(t *testing.T) {
	t.Chdir(t.TempDir())
	const ten = "=1/2/3/4/5/6/7/8/9/10"
	for args, want := range map[string]string{
		"--vary latency":                                      "a value is missing",
		"--vary latency=0//5":                                 "a value is missing",
		"--vary lag=0/5":                                      "one of netcode, latency",
		"--vary seed=1/2":                                     "the same seeds",
		"--vary latency=0/soon":                               "with --latency soon",
		"--vary skill=novice/god":                             "no skill is called",
		"--vary latency=100/0.1s":                             "the same matches as --latency 100",
		"--vary latency=0/5 --latency 9":                      "--latency is given too",
		"--vary loss=0/1% --vary loss=2%":                     "given twice",
		"--vary trace=none/traces/a.csv":                      "needs quotes",
		`--vary trace=none/"a`:                                "round a whole value",
		"--vary loss=0/1% --watch contested":                  "cannot go with --watch",
		"--vary latency" + ten + " --runs 20000":              "200000 matches",
		"--vary delay-base=0/200 --vary delay-target=300/100": "with --delay-base 200 --delay-target 100",
		"--vary latency" + ten + " --runs 5000 --ticks":       "50000 matches would write about",
		"--vary latency" + ten + " --vary jitter" + ten + " --vary delay-base" + ten + "/11": "1100 combinations",
	} {
		out, err := simulate(t, strings.Fields(args+" --json --out run")...)
		if !errors.As(err, new(usageError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, not %q", args, err, want)
		}
		if _, absent := os.Stat("run"); absent == nil || out != "" {
			t.Fatalf("%s began to play", args)
		}
	}
}

// Six strokes of the mouse and two of the keys, at fruit that stands still. The
// first takes two fruit, the third one, and the fifth meets a bomb.
const knownHand = `duration = "14s"
mode = "arcade"
player = [{name = "Ana"}]
fruit = [
  {from = [20, 3], velocity = [0, 0]}, {from = [40, 3], velocity = [0, 0]}, {from = [30, 12], velocity = [0, 0]},
  {from = [30, 21], velocity = [0, 0], kind = "bomb"},
]
move = [
  {tick = -80, to = [70, 3]}, {tick = -60, to = [5, 3], over = 5},
  {tick = 30, to = [70, 3], over = 10}, {tick = 70, to = [70, 12], over = 6},
  {tick = 110, to = [5, 12], over = 20}, {tick = 160, to = [5, 21], over = 3},
  {tick = 200, to = [60, 21], over = 10}, {tick = 210, to = [50, 21], over = 5},
  {tick = 290, key = "up"}, {tick = 330, key = "right"},
]
`

func TestTheSameHandMakesTheSameStrokesOnAnyLink(t *testing.T) {
	needWholeBuild(t)
	t.Chdir(t.TempDir())
	writeHere(t, "hand.toml", knownHand)
	matches := simJSON(t, "hand.toml --vary latency=0/117/500 --vary jitter=0/60 --vary loss=0/10% --vary transport=tcp/udp "+
		"--vary netcode=none/fair/rewind,dejitter")
	if len(matches) != 72 {
		t.Fatal(len(matches), "matches")
	}
	for _, m := range matches {
		if p := m.Players[0]; p.Strokes != 8 || p.StrokesHit != 2 || p.Slices != 3 {
			t.Errorf("%v gives %+v", m.Varied, p)
		}
	}
}
