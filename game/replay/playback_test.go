package replay_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/replay"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/labs/sim"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

const ms = time.Millisecond

// A live is a room in virtual time, whose match is recorded.
type live struct {
	*sim.Session
	recording *server.Recording
}

func newLive(mode game.Mode, seats int, techniques netcode.Set, link netmgr.Link) *live {
	l := new(live)
	setup := server.DefaultSetup(5)
	setup.Rules.Mode, setup.Rules.Length = mode, 300
	treatments := server.Everyone(server.DefaultTreatment())
	for seat := range treatments {
		treatments[seat].Netcode = techniques.Common(netcode.Built())
	}
	treatments[0].Link = link
	l.Session = sim.NewSession(server.Config{
		Setup: setup, Treatments: treatments, Seats: 3, Quorum: seats,
		OnOver: func(r *server.Recording) { l.recording = r },
	})
	return l
}

func (l *live) addBot(number int) *bot.Bot {
	b := bot.New(l.Now, l.Connect(), bot.Average, number, client.Config{})
	l.Add(b)
	return b
}

// film calls act just after each of a client's ticks, and look just before the
// next, with the time in the playback.
func (l *live) film(c *client.Client, act func(), look func(at time.Duration)) {
	for next := l.Now; !l.Room.Status().Playing; {
		next = l.Step(next)
	}
	began := l.Now
	for c.Phase() != client.Playing {
		l.RunUntil(l.Now + ms)
	}
	for tick, first := engine.Tick(1), l.Now+2*ms; l.recording == nil; tick++ {
		l.RunUntil(first + tick.Duration())
		act()
		l.RunUntil(l.Now + 25*ms)
		look(l.Now - began)
	}
}

func describe(s *client.Scene, effects []client.Effect) string {
	text := fmt.Sprint(s.Phase, s.Tick, s.Netcode, s.Players, s.Fruit, s.Swords)
	for _, e := range effects {
		// Not its place: that may be either tick's, when news comes just as the client ticks.
		text += fmt.Sprintf(" (%d %d %d)", e.Kind, e.Seat, e.Fruit.ID)
	}
	return text
}

func TestAPlayersViewIsWhatTheySaw(t *testing.T) {
	lag := netmgr.Link{Latency: 400 * ms}
	for name, c := range map[string]struct {
		mode         game.Mode
		techniques   netcode.Set
		imposed, own netmgr.Link
		keyboard     bool
	}{
		"no techniques":            {imposed: lag},
		"prediction":               {techniques: netcode.Sword | netcode.Fruit, imposed: lag},
		"all on the way down":      {techniques: netcode.Sword | netcode.Fruit, imposed: netmgr.Link{Latency: 200 * ms, Direction: netmgr.Down}},
		"a network that is slow":   {techniques: netcode.Sword | netcode.Fruit, own: lag},
		"rewind and feedback":      {techniques: netcode.Sword | netcode.Rewind | netcode.Feedback, imposed: lag},
		"fair":                     {mode: game.Arcade, techniques: netcode.Fair, imposed: lag},
		"keys, bombs and rollback": {mode: game.Arcade, techniques: netcode.Sword | netcode.Reconcile, imposed: lag, keyboard: true},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLive(c.mode, 2, c.techniques, c.imposed)
			player := client.New(0, l.Connect(), client.Config{Name: "Kai", Link: c.own})
			l.Add(player)
			l.RunUntil(time.Second)
			l.addBot(0)

			seen, chance := map[time.Duration]string{}, game.Seed(1).Rand(game.StreamBot)
			var times []time.Duration
			var events int
			l.film(player, func() {
				switch {
				case chance.IntN(3) > 0:
				case c.keyboard:
					player.Press(engine.KeyUp - engine.Key(chance.IntN(4)))
				default:
					player.Point(engine.V(chance.IntN(80), chance.IntN(24)))
				}
			}, func(at time.Duration) {
				effects := player.Effects()
				seen[at], times, events = describe(player.Scene(l.Now), effects), append(times, at), events+len(effects)
			})
			if events < 5 {
				t.Fatalf("only %d things happened", events)
			}
			film := replay.NewPlayback(l.recording)
			for _, at := range times[:len(times)-15] { // the last moves never reached the server
				// The live client began to measure its link before the countdown.
				if got := describe(film.Frame(1, at)); got != seen[at] && at > 2*time.Second {
					t.Fatalf("at %v the replay shows\n%s\nbut the player saw\n%s", at, got, seen[at])
				}
			}
		})
	}
}

func roughMatch(mode game.Mode, techniques netcode.Set) *server.Recording {
	l := newLive(mode, 2, techniques, netmgr.Link{Latency: 250 * ms, Jitter: 40 * ms, Loss: 2 * netmgr.LossPercent})
	l.addBot(0)
	leaver := l.addBot(1)
	l.RunUntil(5 * time.Second)
	l.addBot(2)
	l.RunUntil(7 * time.Second)
	slower := l.Room.Status().Treatments[0]
	slower.Link.Latency = 400 * ms
	l.Room.Treat(0, slower)
	l.RunUntil(9 * time.Second)
	leaver.Close()
	l.RunUntil(time.Minute)
	return l.recording
}

func TestTheServersViewIsTheServersHistory(t *testing.T) {
	rec := roughMatch(game.Classic, netcode.Default())
	film := replay.NewPlayback(rec)
	for _, want := range rec.Rerun().States {
		scene, _ := film.Frame(0, want.Tick.Duration()-server.StartTime())
		if scene.Phase == client.Over {
			break
		}
		if scene.Tick != want.Tick || !slices.Contains(scene.Swords, client.Sword{Seat: want.Seat, Pos: want.Sword.Pos}) {
			t.Fatalf("tick %d: seat %d was at %v, but the view has tick %d and %v", want.Tick, want.Seat, want.Sword.Pos, scene.Tick, scene.Swords)
		}
		for _, f := range scene.Fruit {
			if f.Pos != f.Path.At(want.Tick) {
				t.Fatalf("tick %d: fruit %d is drawn at %v, not %v", want.Tick, f.ID, f.Pos, f.Path.At(want.Tick))
			}
		}
	}
}

func TestViewsFollowJoinsAndLeavesToTheEnd(t *testing.T) {
	rec := roughMatch(game.Duel, netcode.Fair)
	film := replay.NewPlayback(rec)
	if want := []string{"Server", "Bot 1", "Bot 2", "Bot 3"}; !slices.Equal(film.Views(), want) {
		t.Fatalf("the views are %q", film.Views())
	}
	for view, want := range [][2]client.Phase{
		{client.Playing, client.Over}, {client.Playing, client.Over}, {client.Playing, client.Closed}, {client.Waiting, client.Over},
	} {
		if scene, _ := film.Frame(view, 4*time.Second); scene.Phase != want[0] {
			t.Errorf("view %d is in phase %d after 4 s", view, scene.Phase)
		}
		scene, _ := film.Frame(view, film.Length())
		if scene.Phase != want[1] {
			t.Errorf("view %d ends in phase %d", view, scene.Phase)
		}
		for i, p := range scene.Players {
			if scene.Phase == client.Over && p.Points != rec.Result.Players[i].Score {
				t.Errorf("view %d gives %s %d points, not %d", view, p.Name, p.Points, rec.Result.Players[i].Score)
			}
		}
	}
}

func TestAFrameIsTheSameHoweverItIsReached(t *testing.T) {
	rec := roughMatch(game.Arcade, netcode.Sword|netcode.Interpolate|netcode.Dejitter)
	played, sought := replay.NewPlayback(rec), replay.NewPlayback(rec)
	for n, at := 0, time.Duration(0); at < played.Length(); n, at = n+1, at+7*ms {
		want, _ := played.Frame(1, at)
		if n%200 != 0 {
			continue
		}
		sought.Frame(n/200%2, at+time.Second)
		if got, _ := sought.Frame(1, at); describe(got, nil) != describe(want, nil) {
			t.Fatalf("at %v, seeking gives\n%s\nbut playing gives\n%s", at, describe(got, nil), describe(want, nil))
		}
	}
}
