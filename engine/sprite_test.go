package engine

import (
	_ "embed"
	"strings"
	"testing"
)

//go:embed testdata/v1.sprite
var blinker string

func drawn(t *testing.T, s *Sprite, scale int, display Display, age Tick) *Canvas {
	t.Helper()
	c := NewCanvas(2*scale, scale)
	c.Display, c.View = display, Box{Max: V(2, 1)}
	c.DrawSprite(s, c.View, age)
	return c
}

func TestSpriteSuitsTheCanvas(t *testing.T) {
	s, err := ParseSprite("\ufeff" + strings.ReplaceAll(blinker, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	red, green := RGB(0xff0000), RGB(0x00ff00)
	for age, want := range []Colour{red, red, 0, 0, red} {
		if got := drawn(t, s, 1, Display{}, Tick(age)).Pixel(0, 1); got != want {
			t.Errorf("at age %d the pixel is %x, want %x", age, got, want)
		}
	}
	if got := drawn(t, s, 3, Display{}, 0).Pixel(5, 5); got != green {
		t.Errorf("a large canvas is not filled with the large art: %x", got)
	}
	wantCanvas(t, drawn(t, s, 1, Display{ASCII: true}, 2), " |\n")
	wantCanvas(t, drawn(t, s, 1, Display{Depth: NoColour}, 0), "|\n")

	top := s.Repaint(func(_ Colour, _, y float64) Colour {
		if y > 0.5 {
			return 0
		}
		return green
	})
	if c := drawn(t, top, 1, Display{}, 0); c.Pixel(0, 0) != green || c.Pixel(0, 1) != 0 {
		t.Errorf("repainted: %+v", c.Row(0))
	}
	if drawn(t, s, 1, Display{}, 0).Pixel(0, 0) != red {
		t.Error("repainting changed the original")
	}
}

func TestSpriteMistakesAreNamed(t *testing.T) {
	const head = "sprite 1\ncolour r ff0000\n"
	for file, want := range map[string]string{
		"sprite 2":                  "line 1: a sprite file starts",
		head:                        "without a picture",
		head + "slowdown 0":         "line 3: a slowdown",
		head + "colour g green":     "line 3: a colour",
		head + "|r|":                "must follow",
		head + "pixels\n|x|":        `line 4: no colour is called "x"`,
		head + "pixels\n|r|\n|rr|":  "line 5: expected 1 frames of width 1",
		head + "pixels\npixels":     "no rows",
		head + "text r\n|\x1b[2J|":  "printable ASCII",
		strings.Repeat("\n", 1<<19): "at most",
	} {
		if _, err := ParseSprite(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", file, err, want)
		}
	}
}

func FuzzParseSprite(f *testing.F) {
	f.Add(blinker)
	f.Fuzz(func(t *testing.T, file string) {
		s, err := ParseSprite(file)
		if err != nil {
			return
		}
		for _, display := range []Display{{}, {ASCII: true}} {
			if text := drawn(t, s, 3, display, 7).String(); strings.ContainsAny(text, "\x1b\r\x00") {
				t.Errorf("the sprite drew a control character: %q", text)
			}
		}
	})
}
