package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/game/host"
	"github.com/fruitninjas/fruitninjas/game/view/split"
)

func TestSideBySideInASoloMatch(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		screen, _ := visit(t, func(s *Session) error {
			s.Settings.Bots, s.Settings.Link.Latency, s.FrameGap = 1, 400*time.Millisecond, 100*time.Millisecond
			_, err := s.PlaySolo(t.Context(), s.Settings.Room(), PlayOptions{})
			return err
		})
		screen.WaitFor("Wave 1/5")
		screen.Type(split.Key)
		screen.WaitMatch(`1 Kai.*2 Bot 1`)
		screen.WaitMatch(`TCP.* 400 ms.*Server`)
		screen.WaitMatch(`─►─+►─`)
		screen.Move(10, 5) // the mouse is on the player's own screen
		screen.WaitCell(10, 5, "+")
		screen.Type(split.Key)
		screen.WaitFor("Wave 1/5")
	})
}

func TestSideBySideSaysWhyItIsOff(t *testing.T) {
	for why, play := range map[string]func(*testing.T, *Session) error{
		"off in a study": func(t *testing.T, s *Session) error {
			_, err := s.PlaySolo(t.Context(), s.Settings.Room(), PlayOptions{Blind: true})
			return err
		},
		"would give you an edge": func(t *testing.T, s *Session) error {
			room := host.Open(s.Settings.Room())
			defer room.Close("")
			_, err := s.Play(t.Context(), room.Connect(), PlayOptions{})
			return err
		},
	} {
		t.Run(why, func(t *testing.T) {
			screen, _ := visit(t, func(s *Session) error { return play(t, s) })
			screen.WaitFor("Wave 1/5")
			screen.Type(split.Key)
			screen.WaitFor(why)
			if strings.Contains(screen.String(), "Server") {
				t.Errorf("it is on:\n%s", screen)
			}
		})
	}
}
