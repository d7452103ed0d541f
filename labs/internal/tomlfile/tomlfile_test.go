package tomlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/game"
)

// describe reads a small format, and returns what it found or its mistake.
func describe(text string) string {
	root, err := Parse("f.toml", []byte(text))
	if err != nil {
		return err.Error()
	}
	root.Version(1)
	found := []string{root.Text("note", "-")}
	for _, p := range root.Tables("player", 2) {
		p.Require("name")
		found = append(found, fmt.Sprint(p.Text("name", ""), " ", Value(p, "latency", 0, game.ParseDelay), " ",
			p.Int("max_lives", 3, 1, 9), p.Bool("bot", false), Values(p, "at", Number(0, 80))))
	}
	if err := root.Err(); err != nil {
		return err.Error()
	}
	return strings.Join(found, "; ")
}

func TestReadsFilesAsPeopleWriteThem(t *testing.T) {
	const want = "-; Ana 250ms 5 true [1 2.5]"
	for _, text := range []string{
		"[[player]]\nname = 'Ana'\nlatency = '250ms'\nmax_lives = 5\nbot = true\nat = [1, 2.5]\n",
		"\ufeff[[player]]\r\nname = 'Ana'\r\nlatency = 250 ms # slow\r\nmax_lives = 5\r\nbot = true\r\nat = [1, 2.5]",
		"[Player]\nName = 'Ana'\nlatency = 250\nmax-lives = '5'\nbot = 'yes'\nat = ['1', +2.5]\n",
		"player = [{name = 'Ana', latency = '0.25 s', max_lives = 5.0, bot = true, at = [1, 2.5]}]\n",
	} {
		if got := describe(text); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := describe("note = '''\nwait = 2 s\n'''"); got != "wait = 2 s\n" {
		t.Errorf("text was changed to %q", got)
	}
}

func TestMistakesNameTheLineAndKey(t *testing.T) {
	const ana = "[[player]]\nname = 'Ana'\n"
	for text, want := range map[string]string{
		ana + "latncy = 5":                       `f.toml:3: player.latncy: unknown key: did you mean "latency"?`,
		ana + "latency_ms = 5":                   `did you mean "latency"?`,
		ana + "colour = 5":                       "f.toml:3: player.colour: unknown key: use name, latency,",
		"[[player]]\nnmae = 'Ana'":               `f.toml:2: player.nmae: unknown key: did you mean "name"?`,
		"\n[[players]]\nname = 'Ana'":            `f.toml:2: players: unknown key: did you mean "player"?`,
		ana + "\n[[player]]\n":                   "f.toml:4: player.name: this key is missing",
		ana + ana + ana:                          "f.toml:5: player: there can be at most 2",
		ana + "latency = 'soon'":                 `f.toml:3: player.latency: "soon" is not a time`,
		ana + "latency = [1]":                    "f.toml:3: player.latency: this takes one value",
		ana + "max_lives = 10":                   "f.toml:3: player.max_lives: 10 is out of range: use 1 to 9",
		ana + "max_lives = nan":                  "out of range",
		ana + "max_lives = 2.5":                  "not a whole number",
		ana + "at = [\n1,\n'x']":                 `f.toml:5: player.at: "x" is not a number`,
		ana + "Name = 'Bo'":                      "f.toml:3: player.Name: this is given already, on line 2",
		ana + "name = 'Bo'":                      "f.toml:3: name: ",
		"[[player]]\nname = Ana":                 `f.toml:2: name: "Ana" is not a number, true or false: put text in quotes`,
		"[[player]]\nname = “Ana”":               "f.toml:2: name: a word processor has curled these quotes",
		"player = 3":                             "f.toml:1: player: this takes a table",
		"version = 2\nnotes = 1":                 "f.toml:1: version: the file is of version 2",
		"\"\\u001b[2J\" = 1":                     "f.toml:1: [2J: unknown key",
		strings.Repeat("#", maxBytes+1):          "larger than the limit",
		"x = " + strings.Repeat("[", maxBytes/2): "f.toml:1:",
	} {
		if got := describe(text); !strings.Contains(got, want) {
			t.Errorf("%.60q gave %.200q, not %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version = 1\n[[player]]\nname = 'Ana'\nlatency = 250 ms\nat = [1, [2]]\n[player.a.b]\nc = {d = 1}\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := describe(text); strings.HasPrefix(got, "f.toml:") && strings.ContainsAny(got, "\x1b\n") {
			t.Errorf("the mistake is not one line of text: %q", got)
		}
	})
}
