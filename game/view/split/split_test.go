package split

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

func moment(players int, messages ...tap.Message) *tap.Moment {
	screen := tap.Screen{Scene: &client.Scene{Phase: client.Playing, Rules: game.DefaultRules(), Tick: 100}}
	m := &tap.Moment{Server: screen}
	for seat := range game.Seat(players) {
		m.Players = append(m.Players, tap.Player{
			Screen: screen, Seat: seat, Name: []string{"Ana", "忍者忍者忍者忍者忍者\x1b"}[seat],
			Link: netmgr.Link{Latency: 400 * time.Millisecond}, Messages: messages,
		})
	}
	return m
}

var troubles = []tap.Message{
	{Kind: wire.KindSample, Up: true, State: tap.Held, Progress: 1},
	{Kind: wire.KindSpawn, State: tap.Resent, Progress: 0.4},
	{Kind: wire.KindPong, State: tap.Lost, Progress: 0.5},
	{Kind: wire.KindSnapshot, State: tap.Stuck, Progress: 1},
	{Kind: wire.KindSnapshot, State: tap.Stuck, Progress: 1},
}

func TestEverySizeShowsTheTroublesAndLeavesTheFooter(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {81, 25}, {120, 30}, {200, 50}, {80, 70}, {400, 24}} {
		for footer := range maxFooter + 1 {
			for players := 1; players <= 2; players++ {
				c := engine.NewCanvas(size[0], size[1])
				New(0).Draw(c, 0, moment(players, troubles...), Options{Footer: footer})
				got := c.String()
				for _, want := range []string{"1 Ana", "Server", "1 held", "2 stuck", "«spawn", "pong", "─X", "┃■■─", "─○┃"} {
					if !strings.Contains(got, want) {
						t.Fatalf("%v with a footer of %d lacks %q:\n%s", size, footer, want, got)
					}
				}
				if blank := len(got) - len(strings.TrimRight(got, "\n")) - 1; blank != footer {
					t.Fatalf("%v leaves %d rows, want %d", size, blank, footer)
				}
			}
		}
	}
}

func TestASmallWindowSaysWhatItNeeds(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {1, 1}, {79, 24}, {80, 23}, {200, 5}} {
		c := engine.NewCanvas(size[0], size[1])
		New(0).Draw(c, 0, moment(2, troubles...), Options{Footer: 99})
		if got := c.String(); size[0] > 1 && !strings.Contains(got, "Needs 80x24") || strings.Contains(got, "Server") {
			t.Errorf("%v shows\n%s", size, got)
		}
	}
}

func TestMessagesMoveTowardsTheirReceivers(t *testing.T) {
	// columns returns where a sample is on the left link and on the right one.
	columns := func(progress float64) (left, right int) {
		c := engine.NewCanvas(80, 24)
		New(0).Draw(c, 0, moment(2, tap.Message{Kind: wire.KindSample, Up: true, State: tap.Resent, Progress: progress}), Options{})
		for line := range strings.Lines(c.String()) {
			if strings.Contains(line, "«") {
				return slices.Index([]rune(line), '»'), slices.Index([]rune(line), '«')
			}
		}
		return -1, -1
	}
	for progress, want := range map[float64][2]int{0: {1, 78}, 0.5: {12, 67}, 1: {23, 56}} {
		if left, right := columns(progress); [2]int{left, right} != want {
			t.Errorf("at %v of the way it is in columns %d and %d, want %v", progress, left, right, want)
		}
	}
}
