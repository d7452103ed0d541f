package game

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func TestNamesAreText(t *testing.T) {
	for name, want := range map[string]string{
		"\tKai\n":                  "Kai",
		"\x1b[2JKai\a":             "[2JKai",
		"a\u009b31m\xff":           "a31m",
		"two\nlines\tand":          "two lines and",
		"\u202eiaK\u200b":          "iaK",
		"Zoe\u0308":                "Zoe\u0308",
		"abcdefghijklmnopqrstuvwx": "abcdefghijklmnop",
		"a忍者忍者忍者忍者":                "a忍者忍者忍者忍",
	} {
		if got := CleanName(name); got != want {
			t.Errorf("%q gives %q, not %q", name, got, want)
		}
	}
	if got := NumberName("abcdefghijklmnop", 2); got != "abcdefghijklmn 2" {
		t.Errorf("got %q", got)
	}
}

func FuzzCleanName(f *testing.F) {
	for _, name := range []string{"Kai", "\x1b[2J", "e" + strings.Repeat("\u0301", 99), "\u0301 \u0301a", "👩‍👩‍👧🇬🇧❤️", "\u0600 a", "\u379f\u0336\u1924", "a\u2e3bb"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		clean := CleanName(name)
		if uniseg.StringWidth(clean) > MaxNameWidth || engine.TextWidth(clean) != uniseg.StringWidth(clean) || len(clean) > maxNameBytes ||
			strings.ContainsFunc(clean, func(r rune) bool { return !unicode.IsPrint(r) }) || CleanName(clean) != clean {
			t.Errorf("%+q gives %+q, and then %+q", name, clean, CleanName(clean))
		}
	})
}

func TestTimesAsPeopleWriteThem(t *testing.T) {
	const ms = time.Millisecond
	for text, want := range map[string]time.Duration{
		"250ms": 250 * ms, " 250 MS ": 250 * ms, "250\u00a0ms": 250 * ms, "250": 250 * ms, "0.25s": 250 * ms, ".25 sec": 250 * ms,
		"0": 0, "8t": engine.Tick(8).Duration(), "9 ticks": 300 * ms, "1m30s": 90 * time.Second, "2 min": 2 * time.Minute, "500us": ms / 2,
	} {
		if got, err := ParseDelay(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "not a time", "fast": "not a time", "1e3": "not a time", "NaN": "not a time", "0,25s": "not a time", "5%": "not a time",
		"-5ms": "negative", "-5": "negative", "-8 t": "negative", "25h": "more than a day", "999999999999m": "more than a day",
	} {
		if _, err := ParseDelay(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	for text, want := range map[string]engine.Tick{"50": 1500, "45t": 45, "1.5m": 2700, "510ms": 15} {
		if got, err := ParseLength(text); got != want || err != nil {
			t.Errorf("a length of %q gives %v, %v", text, got, err)
		}
	}
}

func TestALossNeedsItsSign(t *testing.T) {
	for text, want := range map[string]netmgr.Loss{"2%": 20_000, "0.5 %": 5000, "0": 0, "0.5": -1, "2": -1, "101%": -1, "-1%": -1, "2ms": -1} {
		if got, err := ParseLoss(text); (err != nil) != (want < 0) || got != max(want, 0) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

// What is accepted is in range and survives printing. An error is short, plain text.
func FuzzQuantities(f *testing.F) {
	for _, text := range []string{"250ms", "8 t", ".5", "1m30s", "2%", "-1", "\x1b[2J", "2562047h"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := ParseDelay(text)
		if again, _ := ParseDelay(d.String()); d < 0 || d > maxTime || again != d {
			t.Errorf("%q gives %v, and then %v", text, d, again)
		}
		if err != nil && (len(err.Error()) > 500 || strings.ContainsFunc(err.Error(), unicode.IsControl)) {
			t.Errorf("%q gives the error %q", text, err)
		}
		if ticks, _ := ParseLength(text); ticks < 0 {
			t.Errorf("%q gives %d ticks", text, ticks)
		}
		loss, _ := ParseLoss(text)
		if again, _ := ParseLoss(loss.String()); loss < 0 || again != loss {
			t.Errorf("%q gives %v, and then %v", text, loss, again)
		}
	})
}
