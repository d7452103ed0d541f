package term

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// decoded returns the events of some input, with a pause after each part.
func decoded(parts ...string) (events []string) {
	f := newDecoder(func(msg tea.Msg) {
		if m, ok := msg.(tea.MouseMsg); ok {
			events = append(events, fmt.Sprintf("%v@%d,%d", m, m.X, m.Y))
		} else {
			events = append(events, fmt.Sprint(msg))
		}
	})
	for _, part := range parts {
		f.feed([]byte(part))
		f.expire()
	}
	return events
}

func TestDecoding(t *testing.T) {
	for name, c := range map[string]struct {
		input []string
		want  string
	}{
		"keys":               {[]string{"a忍\r\x7f\x1b[A\x1bOB\x1b[3~\x03"}, "a|忍|enter|backspace|up|down|delete|ctrl+c"},
		"Esc alone":          {[]string{"\x1b", "[", "A"}, "esc|[|A"},
		"Esc, then mouse":    {[]string{"\x1b\x1b[<35;3;4M"}, "esc|motion@2,3"},
		"drag":               {[]string{"\x1b[<0;1;1M\x1b[<32;2;1M"}, "left press@0,0|left motion@1,0"},
		"old mouse":          {[]string{"\x1b[MCq%"}, "motion@80,4"},
		"Alt+]":              {[]string{"\x1b]q\x03"}, "esc|]|q|ctrl+c"},
		"Alt+Shift+X":        {[]string{"\x1bXq"}, "esc|X|q"},
		"unfinished":         {[]string{"\x1b[<35;", "q"}, "q"},
		"cut by Ctrl-C":      {[]string{"\x1b[1;\x03"}, "ctrl+c"},
		"endless":            {[]string{"\x1b[" + strings.Repeat("1", 9999) + "Aq"}, "q"},
		"a repeated key":     {[]string{"\x1b[65;0;97;1;0;999999999_q"}, "q"},
		"half a character":   {[]string{"\xe5\xbfq\xff"}, "q"},
		"a console's F1 key": {[]string{"\x1b[[Aq"}, "q"},
	} {
		if got := strings.Join(decoded(c.input...), "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{"\x1b]", "\x1b[<35;3;4M", "\x1b[MCq%", "\x1b[1;2[", "\x1bO", "\xe5\xbf", "\x1b[27;5;99~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, junk string) {
		if got := decoded(junk, "q"); len(got) == 0 || got[len(got)-1] != "q" {
			t.Errorf("a key after a pause was lost: %q", got)
		}
		if got := decoded(junk + "\x03"); !slices.Contains(got, "ctrl+c") {
			t.Errorf("Ctrl-C was swallowed: %q", got)
		}
	})
}
