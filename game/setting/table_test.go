package setting

import (
	"testing"

	"github.com/fruitninjas/fruitninjas/game/server"
)

// FuzzSet gives any text to every setting.
func FuzzSet(f *testing.F) {
	for _, text := range []string{"", "1", "2.5", "250ms", "2%", "udp", "normal", "sword,fruit", "survival", "NaN", "1e99", "-1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		setEach(t, Treatment(), server.DefaultTreatment(), text)
		setEach(t, Setup(), server.DefaultSetup(1), text)
	})
}

// setEach checks that each setting gives a reason to refuse text, or has a value that can be recorded.
func setEach[T Target](t *testing.T, settings []Setting[T], usual T, text string) {
	for _, s := range settings {
		target := usual
		err := s.Set(&target, text)
		if err == nil {
			err = target.Check()
		}
		switch {
		case err != nil && err.Error() == "":
			t.Errorf("%s refuses %q with no reason", s.Name, text)
		case err == nil && s.Cell != nil && s.Cell(target) == "":
			t.Errorf("%s takes %q, and records nothing", s.Name, text)
		}
	}
}
