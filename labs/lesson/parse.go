package lesson

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

// The format's version, and its limits. Those of text are in cells, and let it fit 80 by 24.
const (
	version = 1

	maxSteps              = 12
	maxLabs               = 8
	maxLength engine.Tick = 30 * engine.TickRate // of a script, since a host keeps its frames

	maxTitle = 52
	maxSay   = 480
	maxClaim = 220
	maxTask  = 76
	maxLab   = 16
)

// Parse reads a lesson. Its name is that of the file, without the folder and the extension.
func Parse(file string, data []byte) (*Lesson, error) {
	root, err := tomlfile.Parse(file, data)
	if err != nil {
		return nil, err
	}
	root.Version(version)
	root.Require("title", "step")
	l := &Lesson{Name: game.CleanText(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))), Title: text(root, "title", maxTitle)}
	if why := unbuilt(root); why != nil {
		l.missing = fmt.Errorf("the lesson %s cannot run: %w", l.Name, why)
		return l, nil
	}
	for _, lab := range root.Texts("labs") {
		l.labs = append(l.labs, game.CleanText(lab))
		if len(l.labs) > maxLabs || len(lab) > maxLab {
			root.Fail("labs", "give at most %d names, of at most %d letters each", maxLabs, maxLab)
		}
	}
	scripts := root.Table("script")
	for _, t := range root.Tables("step", maxSteps) {
		s := readStep(file, t, scripts)
		l.steps = append(l.steps, s)
		if s.script != nil {
			l.Warnings = append(l.Warnings, s.script.Warnings...)
		}
	}
	if len(l.steps) == 0 {
		root.Fail("step", "a lesson needs at least one [[step]]")
	}
	for _, name := range scripts.Keys() {
		if !scripts.Asked(name) {
			scripts.Fail(name, "no step plays or watches this script")
			scripts.Has(name) // or it would be taken for a misspelling
		}
	}
	if err := root.Err(); err != nil {
		return nil, err
	}
	slices.Sort(l.Warnings)
	l.Warnings = slices.Compact(l.Warnings)
	return l, nil
}

// unbuilt names a technique that the file uses and a build tag has taken out.
func unbuilt(root *tomlfile.Table) error {
	var missing netcode.Set
	if netcode.Built() == netcode.All() {
		return nil
	}
	_ = root.Everywhere("netcode", func(list string) error { // this never fails
		set, _ := netcode.Parse(list) // other mistakes are found later, with their lines
		missing |= set &^ netcode.Built()
		return nil
	})
	return missing.Check()
}

func readStep(file string, t, scripts *tomlfile.Table) *step {
	t.Require("title", "say", "claim")
	s := &step{title: text(t, "title", maxTitle), say: text(t, "say", maxSay), claim: text(t, "claim", maxClaim), live: t.Has("play")}
	key := "watch"
	if t.Has("watch") == s.live {
		t.Fail("", "a step takes exactly one of play and watch, with the name of a script")
	}
	if s.live {
		key = "play"
		t.Require("task")
		s.task, s.ghosts = text(t, "task", maxTask), t.Bool("ghosts", false)
	}
	names := scripts.Keys()
	if len(names) == 0 {
		t.Fail(key, "the lesson has no scripts: add a table such as [script.race]")
		return s
	}
	s.script = script.FromTable(file, scripts.Table(names[tomlfile.Value(t, key, 0, tomlfile.OneOf(names...))]), t)
	length := s.script.Setup.Rules.Length
	switch {
	case length > maxLength:
		t.Fail(key, "a lesson's script can last at most %v: give it a shorter duration", maxLength.Duration())
	case s.script.Expectations() == 0:
		t.Fail("claim", "nothing checks this claim: add an expectation, such as [[step.expect.slice]]")
	case s.live:
		t.Check(key, s.script.CheckLive())
	}
	if !s.live {
		s.first = engine.Tick(t.Int("from", 0, -int(game.Countdown), int(length)))
		s.last = engine.Tick(t.Int("until", int(length), int(s.first), int(length)))
	}
	return s
}

// text reads words for the screen, as one paragraph.
func text(t *tomlfile.Table, key string, limit int) string {
	words := game.CleanText(strings.Join(strings.Fields(t.Text(key, "")), " "))
	if width := engine.TextWidth(words); width > limit {
		t.Fail(key, "this is %d characters wide, and only %d fit on the screen", width, limit)
	} else if words == "" && t.Has(key) {
		t.Fail(key, "this cannot be empty")
	}
	return words
}
