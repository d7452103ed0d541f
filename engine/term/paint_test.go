package term

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/engine/term/termtest"
)

func TestScreenAlwaysMatchesTheCanvas(t *testing.T) {
	const width, height = 12, 4
	random := rand.New(rand.NewPCG(1, 2))
	colour := func() engine.Colour {
		return []engine.Colour{0, engine.RGB(0xff0000), engine.RGB(0x0000ff)}[random.IntN(3)]
	}
	screen, c, p := termtest.NewScreen(t, width, height, io.Discard), engine.NewCanvas(width, height), new(painter)
	_, _ = io.WriteString(screen, profile("").DisableAutoMargin)
	for frame := range 500 {
		for range 3 {
			c.SetPixel(random.IntN(width), random.IntN(2*height), colour())
		}
		c.Text(random.IntN(width), random.IntN(height), []string{"ab", "忍者", "é"}[random.IntN(3)], engine.Pen{Fg: engine.RGB(0xffffff)})
		_, _ = screen.Write(p.paint(c, false))
		for y := range height {
			for x, want := range c.Row(y) {
				text, fg, bg := screen.Cell(x, y)
				switch text {
				case " ":
					text, fg = "", bg
				case "▄":
					text, fg, bg = "", bg, fg
				case "▀":
					text = ""
				}
				if !want.Tail && (text != want.Text || fg != want.Fg || bg != want.Bg) {
					t.Fatalf("frame %d, cell (%d, %d): got %q %x %x, want %+v", frame, x, y, text, fg, bg, want)
				}
			}
		}
	}
}

func TestOnlyChangedCellsAreSent(t *testing.T) {
	c, p := engine.NewCanvas(80, 24), new(painter)
	c.Text(0, 0, "Score 10", engine.Pen{})
	p.paint(c, false)
	if out := p.paint(c, false); len(out) != 0 {
		t.Errorf("an unchanged frame sent %q", out)
	}
	c.Text(0, 0, "Score 20", engine.Pen{})
	if out := string(p.paint(c, false)); out != "\x1b[1;7H2" {
		t.Errorf("one changed cell sent %q", out)
	}
	if n := testing.AllocsPerRun(10, func() { p.paint(c, true) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestEachDisplayGetsWhatItCanShow(t *testing.T) {
	for display, want := range map[engine.Display]string{
		{}:                                    "\x1b[38;2;255;0;0m─",
		{Depth: engine.Colours256}:            "\x1b[38;5;196m─",
		{Depth: engine.Colours16}:             "\x1b[91m─",
		{Depth: engine.NoColour}:              "H─",
		{Depth: engine.NoColour, ASCII: true}: "H-??x",
	} {
		c := engine.NewCanvas(4, 1)
		c.Display = display
		c.Text(0, 0, "─忍x", engine.Pen{Fg: engine.RGB(0xff0000)})
		if got := string(new(painter).paint(c, false)); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q in it", display, got, want)
		}
	}
}

func TestDetect(t *testing.T) {
	for env, want := range map[string]engine.Display{
		"TERM=unheard-of": {Depth: engine.Colours256},
		"TERM=xterm COLORTERM=truecolor LANG=en_GB.utf8": {},
		"TERM=xterm-kitty NO_COLOR=1":                    {Depth: engine.NoColour},
		"TERM=linux LANG=en_GB.UTF-8 LC_ALL=C":           {Depth: engine.Colours16, ASCII: true},
		"TERM=xterm LANG=de_DE.ISO-8859-1":               {Depth: engine.Colours256, ASCII: true},
		"TERM=vt100":                                     {Depth: engine.NoColour, ASCII: true},
	} {
		got := Detect(func(name string) string {
			_, rest, _ := strings.Cut(" "+env, " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
		if got != want {
			t.Errorf("%s: got %+v, want %+v", env, got, want)
		}
	}
}

func TestCellsBesideAHalfBlockAreDrawnAgainWhenItGoes(t *testing.T) {
	c, p := engine.NewCanvas(5, 1), new(painter)
	c.Text(0, 0, "ab", engine.Pen{})
	c.SetPixel(2, 1, engine.RGB(0xff0000))
	c.Text(3, 0, "cd", engine.Pen{})
	p.paint(c, false)
	c.SetPixel(2, 1, 0)
	if out := string(p.paint(c, false)); !strings.HasSuffix(out, "Hb c") {
		t.Errorf("got %q", out)
	}
}
