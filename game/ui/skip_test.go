package ui

import (
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// skipOrWatch returns a survival match in which the player never moves, and how long they waited once out.
func skipOrWatch(t *testing.T, transport netmgr.Transport, skip bool) (rec *server.Recording, waited time.Duration) {
	screen, end := visit(t, func(s *Session) error {
		s.Settings.Rules = s.Settings.Rules.WithMode(game.Survival)
		s.Settings.Bots, s.Settings.Skill, s.FrameGap = 2, bot.Average, 100*time.Millisecond
		s.Settings.Link = netmgr.Link{Latency: 200 * time.Millisecond, Transport: transport}
		config := s.Settings.Solo(1)
		config.OnOver = func(r *server.Recording) { rec = r }
		_, err := s.PlaySolo(t.Context(), config, PlayOptions{Once: true})
		return err
	})
	time.Sleep(20 * time.Second)
	screen.WaitFor("Enter skip to the end")
	out := time.Now()
	if skip {
		screen.Type(enter)
	}
	for !screen.Restored() {
		time.Sleep(time.Second)
	}
	if _, err := end(); err != nil {
		t.Fatal(err)
	}
	return rec, time.Since(out)
}

func TestSkippingTheBotsGivesTheResultOfWatchingThem(t *testing.T) {
	for _, transport := range []netmgr.Transport{netmgr.TCP, netmgr.UDP} {
		t.Run(transport.String(), func(t *testing.T) {
			inVirtualTime(t, func(t *testing.T) {
				watched, long := skipOrWatch(t, transport, false)
				skipped, short := skipOrWatch(t, transport, true)
				if short > long/4 {
					t.Errorf("skipping took %v, and watching %v", short, long)
				}
				if got, want := FormatResult(skipped.Result), FormatResult(watched.Result); got != want {
					t.Errorf("skipping gave\n%swatching gave\n%s", got, want)
				}
				if !skipped.Result.Finished || skipped.Rerun().Result.Checksum != skipped.Result.Checksum {
					t.Errorf("the replay differs from %+v", skipped.Result)
				}
			})
		})
	}
}
