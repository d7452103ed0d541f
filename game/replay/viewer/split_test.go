package viewer

import (
	"strings"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/view/split"
)

type tapped struct{ oneSlice }

func (f *tapped) Moment(view int, at time.Duration) *tap.Moment {
	scene, effects := f.Frame(view, at)
	screen := tap.Screen{Scene: scene, Effects: effects}
	return &tap.Moment{Server: screen, Players: []tap.Player{{Screen: screen, Name: "Kai"}}, Likeness: true}
}

func TestSideBySideKeepsTheControls(t *testing.T) {
	v := newViewer(&tapped{oneSlice{players: 1}}, Options{})
	v.toggleSplit()
	for _, step := range [][2]string{{"down", "tick 15 "}, {".", "tick 16 "}, {",", "tick 15 "}, {"home", "Paused"}, {"right", "tick 150 "}, {"right", "KUDOS"}} {
		v.press(step[0])
		v.play(time.Second)
		if got := screen(v); !strings.Contains(got, step[1]) || !strings.Contains(got, "a likeness") {
			t.Fatalf("after %q, want %q side by side in\n%s", step[0], step[1], got)
		}
	}
	v.press(split.Key)
	if got := screen(v); strings.Contains(got, "a likeness") || !strings.Contains(got, "tick 300 ") {
		t.Errorf("it did not go back to one view at the same moment:\n%s", got)
	}
}
