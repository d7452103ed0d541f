package script

import (
	"bytes"
	"encoding/gob"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/server"
)

func needPlainBuild(t *testing.T) {
	for _, f := range netcode.Features() {
		if !f.Built {
			t.Skip("built with", f.Tag)
		}
	}
}

func mustParse(t *testing.T, text string) *Script {
	t.Helper()
	s, err := Parse("s.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustPlay(t *testing.T, s *Script) *Trace {
	t.Helper()
	trace, err := s.Play()
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

// passes plays a script, and fails the test for each expectation that it misses.
func passes(t *testing.T, s *Script) {
	t.Helper()
	if s.Expectations() == 0 {
		t.Fatal("the script expects nothing")
	}
	for _, f := range s.Check(mustPlay(t, s)) {
		t.Error(f)
	}
}

func TestExamplesAndStoredScriptsPass(t *testing.T) {
	needPlainBuild(t)
	for _, path := range append(Examples(), "testdata/v1.toml") {
		s, err := Load(path, nil)
		if err != nil {
			t.Fatal(err)
		}
		passes(t, s)
	}
}

func TestOverrideChangesTheWinner(t *testing.T) {
	needPlainBuild(t)
	s, err := Load("contested", func(c *server.Config) { c.Treatments[1].Link.Latency = 0 })
	if err != nil {
		t.Fatal(err)
	}
	if v, _ := mustPlay(t, s).Verdict(1); v.Seat != 1 {
		t.Errorf("with equal links the quicker hand lost, to seat %d", v.Seat)
	}
}

// oneFruit has a player at 100 ms who slices a slow fruit.
const oneFruit = `netcode = "none"
[[player]]
name = "Ana"
latency = 100
[[fruit]]
from = [10, 12]
velocity = [0.2, 0]
[[move]]
tick = 10
through = 1
`

func TestEachExpectationCanFail(t *testing.T) {
	for expect, want := range map[string][]string{
		"slice]]\nfruit = 1\nby = 'nobody'\nwhy = 'so'": {
			"s.toml:11: at tick 13", "expected: nobody slices fruit 1", "seen:     Ana sliced it at tick 13",
			"why:      so", "Ana -> server: sample", "server -> Ana: sliced fruit 1, by Ana",
		},
		"slice]]\nfruit = 1\nby = 'Ana'\nticks = [0, 5]":                {"from tick 0 to 5"},
		"score]]\npoints = [20, 30]":                                    {"Ana ends with 20 to 30 points", "10 points"},
		"score]]\nslices = 0":                                           {"ends with 0 slices"},
		"drawn]]\ntick = 7\nfruit = 1\nat = [30, 12]":                   {"at tick 7", "it is drawn at (11.0, 12.0)", "spawn fruit 1"},
		"drawn]]\ntick = 7\nsword = 'Ana'\nvisible = false":             {"Ana does not draw Ana's sword"},
		"ping]]\ntick = 0\nreads = 5":                                   {"Ana's ping reads 5 ms", "pong stamp"},
		"ping]]\ntick = 0\ncolour = 'red'":                              {"in red"},
		"effects]]\nkind = 'kudos'\ncount = 1":                          {`1 "kudos" effects`, "seen:     0"},
		"motion]]\nsword = 'Ana'\nticks = [0, 20]\ndeviation = 0":       {"about a mean step"},
		"messages]]\nkind = 'ping'\nfrom = 'Ana'\ndelay = 0":            {"one took 50 ms"},
		"messages]]\nkind = 'knock'\nto = 'Ana'\ndelay = 50":            {"0 were sent", "no such messages"},
		"messages]]\nkind = 'spawn'\nto = 'Ana'\ncount = 2":             {"1 were sent"},
		"messages]]\nkind = 'ping'\nfrom = 'Ana'\nticks=[0,1]\ncount=1": {"0 were sent"},
	} {
		s := mustParse(t, oneFruit+"[[expect."+expect)
		failures := s.Check(mustPlay(t, s))
		if len(failures) != 1 {
			t.Errorf("%q gave %d failures", expect, len(failures))
			continue
		}
		for _, part := range want {
			if !strings.Contains(failures[0].String(), part) {
				t.Errorf("%q lacks %q:\n%v", expect, part, failures[0])
			}
		}
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "s.toml:1: player: a script needs at least one [[player]]",
		"player = []":                   "s.toml:1: player: a script needs",
		"mode = 'arcady'\n":             "s.toml:1: mode: no mode is called",
		"duration = '11m'\n" + oneFruit: "s.toml:1: duration: a script can last at most 10m",
		"duration = 1\n" + oneFruit + "[[move]]\ntick=900\nkey='up'":  "s.toml:1: duration: the match has 30 ticks",
		oneFruit + "[[move]]\ntick = 5\nto = [1, 1]":                  "s.toml:12: move.tick: list Ana's moves in order",
		oneFruit + "[[move]]\ntick = 20\nto = [1, 30]":                "s.toml:13: move.to: (1.0, 30.0) is off the field",
		oneFruit + "[[move]]\ntick = 20":                              "s.toml:11: move: a move takes exactly one",
		oneFruit + "[[move]]\ntick = 20\nthrough = 2":                 "s.toml:13: move.through: there is no fruit 2",
		oneFruit + "[[move]]\ntick = 20\nplayer = 'Anna'\nkey = 'up'": `s.toml:13: move.player: "Anna" is unknown: did you mean "Ana"?`,
		oneFruit + "[[change]]\ntick = 2\nlatancy = 5":                `s.toml:13: change.latancy: unknown key: did you mean "latency"?`,
		oneFruit + "[[change]]\ntick = 2\nlatency = '9s'":             "s.toml:13: change.latency: a latency of 9s is out of range",
		oneFruit + "[[change]]\ntick = -91":                           "s.toml:12: change.tick: tick -91 is out of range",
		oneFruit + "[[player]]\nname = 'ana'":                         "s.toml:12: player.name: each player needs a name of their own",
		oneFruit + "[[expect.slices]]\nfruit = 1":                     `s.toml:11: expect.slices: unknown key: did you mean "slice"?`,
		oneFruit + "[[expect]]\nfruit = 1":                            "s.toml:12: expect.fruit: unknown key: use slice,",
		oneFruit + "[[expect.score]]\n":                               "s.toml:11: expect.score: there is nothing to check",
		oneFruit + "[[expect.score]]\npoints = [5, 1]":                "s.toml:12: expect.score.points: write one value, or the least",
	} {
		if _, err := Parse("s.toml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFilmShowsEachEffectOnce(t *testing.T) {
	s := mustParse(t, oneFruit+"player = 'Ana'\n[[player]]\nname = 'Bo'\njoin = 5\n[[expect.slice]]\nfruit = 1\nby = 'Bo'")
	film := s.Film(mustPlay(t, s))
	for view := range film.Views() {
		effects, captioned := 0, false
		for at := time.Duration(0); at <= film.Length(); at += 90 * time.Millisecond {
			_, fresh := film.Frame(view, at)
			effects, captioned = effects+len(fresh), captioned || film.Caption(view, at) == "Not as expected: Bo slices fruit 1"
		}
		if effects != 1 || !captioned {
			t.Errorf("view %d showed %d effects, and captioned is %v", view, effects, captioned)
		}
	}
}

func TestTraceSurvivesGob(t *testing.T) {
	s := mustParse(t, oneFruit+"[[expect.slice]]\nfruit = 1\nby = 'nobody'")
	trace, copied := mustPlay(t, s), new(Trace)
	var stream bytes.Buffer
	if err := gob.NewEncoder(&stream).Encode(trace); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stream).Decode(copied); err != nil {
		t.Fatal(err)
	}
	if got, want := s.Check(copied), s.Check(trace); len(got) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("the copy gave %v, and the trace %v", got, want)
	}
}

func TestRealSocketsGiveTheSameSlices(t *testing.T) {
	// The fruit is slow and the strokes far apart, to leave room for timing.
	s := mustParse(t, `netcode = "none"
		duration = "2s"
		player = [{name = "Ana", latency = 100}, {name = "Bo", transport = "udp"}]
		fruit = [
			{from = [10, 6], velocity = [0.02, 0]},
			{from = [70, 18], velocity = [-0.02, 0]},
			{from = [70, 2], velocity = [0.5, 0]},
		]
		move = [
			{player = "Ana", through = 1, after = "100ms"},
			{player = "Bo", through = 2, after = "100ms"},
			{player = "Bo", through = 1, after = "1500ms"},
		]
		expect.slice = [{fruit = 1, by = "Ana"}, {fruit = 2, by = "Bo"}, {fruit = 3, by = "nobody"}]`)
	passes(t, s)
	trace, err := s.PlayTCP(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range s.Check(trace) {
		t.Error("over real sockets:", f)
	}
}

func FuzzScript(f *testing.F) {
	stored, err := os.ReadFile("testdata/v1.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Add([]byte(oneFruit))
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := Parse("s.toml", text)
		if err != nil || s.Setup.Rules.Length > 300 {
			return
		}
		trace := mustPlay(t, s)
		s.Check(trace)
		if len(trace.Views) != len(s.players) {
			t.Errorf("%d players left %d views", len(s.players), len(trace.Views))
		}
	})
}

func TestAScriptCanExpectLives(t *testing.T) {
	const text = "mode = 'survival'\n[[player]]\nname = 'Ana'\n[[fruit]]\nfrom = [70, 20]\nvelocity = [0, 1]\n[[expect.score]]\nplayer = 'Ana'\nlives = "
	for lives, ok := range map[string]bool{"2": true, "3": false} {
		s := mustParse(t, text+lives)
		if failures := s.Check(mustPlay(t, s)); (len(failures) == 0) != ok {
			t.Errorf("%s lives: %v", lives, failures)
		}
	}
}
