//go:build !core_only

package check

import (
	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

const (
	keySpeed             = 2   // cells that one input from a held key moves a sword
	atRest   engine.Tick = 140 // by when every message about Ann's moves has arrived
)

func reconcileLab() Lab {
	return Lab{
		Name: "reconcile", Summary: "add server reconciliation of your sword", Track: advanced, Points: 10,
		Files: []string{"game/netcode/reconcile/reconcile.go"}, Needs: []string{"latency", "sword"}, Checks: reconcileChecks,
	}
}

func reconcileChecks(rng *Rand) []Check {
	// Ann holds a key down, and so steers through a bomb, a stun and beyond.
	steer := func(title string, trip, until engine.Tick, bombs ...float64) string {
		s := rng.newScript(title, "sword,reconcile", atRest+10)
		s.player(trip.Duration())
		s.player(0)
		for _, x := range bombs {
			s.fruit(0, x, 12, 0, setText("kind", "bomb"))
		}
		s.glide(ann, -30, 5, 12, 0)
		for tick := engine.Tick(10); tick < until; tick += 4 {
			s.move(ann, tick, setText("key", "right"))
		}
		return s.String()
	}
	near := steer("Ann steers into a bomb, and Ben sees where her sword really is", rng.ticks(8, 14), 60, 20)
	far := steer("The stun is over before Ann hears of it", rng.ticks(24, 28), 60, 20)
	twice := steer("Ann hits a second bomb before she hears of the first", rng.ticks(32, 35), 80, 20, 24)
	return append(reconcileCalls(rng), []Check{
		{Name: "replays", Title: "a corrected sword ends close to the server's", Weight: 3, Script: near, judge: agrees(1)},
		{Name: "exact", Title: "it ends exactly where the server's does", Weight: 3, Script: near, judge: agrees(0)},
		{Name: "slow-link", Title: "that holds when the round trip outlasts the stun", Weight: 2, Script: far, judge: agrees(0)},
		{Name: "twice", Title: "that holds for two corrections in one round trip", Weight: 2, Script: twice, judge: agrees(0)},
	}...)
}

// agrees allows Ann's sword to end some inputs' worth away from the server's.
func agrees(slack float64) judge {
	return func(t *script.Trace) *failure {
		about := script.Of(ann, wire.KindSample, wire.KindKnock)
		knocks := messages(t, ann, wire.KindKnock)
		if len(knocks) == 0 || !arrived(knocks[0]) {
			return failf(atRest, about, "Ann never heard that she hit a bomb.")
		}
		own, _ := t.Frame(ann, atRest).Sword(ann)
		truth, drawn := t.Frame(ben, atRest).Sword(ann)
		if !drawn {
			return notPlaying(ben, atRest)
		}
		if near(own.Sub(truth).X.Cells()/keySpeed, 0, slack) && own.Y == truth.Y {
			return nil
		}
		return failf(frameAfter(knocks[0].Received), about, "Ann's sword came to rest at %v on her screen, and at %v on the server. One input moves it %d cells.", own, truth, keySpeed)
	}
}
