package server

import (
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// A hand says what a client sends on one of the server's ticks: where its
// pointer is, and which tick it claims to see. It is silent if it reports false.
type hand func(tick engine.Tick) (pos engine.Vec, claim engine.Tick, sends bool)

// cutting returns a hand that cuts down through x = 40 on one tick, and whose
// claims are always some ticks behind.
func cutting(at, behind engine.Tick) hand {
	return func(tick engine.Tick) (engine.Vec, engine.Tick, bool) {
		if tick < at {
			return engine.V(40, 8), tick - behind, true
		}
		return engine.V(40, 16), tick - behind, true
	}
}

// contest returns the verdict on a fruit that passes x = 40 on tick 40, at a
// cell a tick. Each player's round trip is measured as roundTrip.
func contest(t *testing.T, seed game.Seed, techniques netcode.Set, roundTrip time.Duration, hands ...hand) Verdict {
	t.Helper()
	rec := Recording{Setup: DefaultSetup(seed), End: 6 * time.Second}
	rec.Setup.Rules.Length = 90
	rec.Setup.Placed = []game.Fruit{{ID: 1, Owner: game.Nobody, Path: engine.Trajectory{Pos: engine.V(0, 12), Vel: engine.V(1, 0)}}}
	for seat := range game.Seat(len(hands)) {
		rec.Inputs = append(rec.Inputs,
			Input{At: StartTime(), Kind: Joined, Seat: seat, Profile: &Profile{Treatment: Treatment{Netcode: techniques}}},
			Input{At: StartTime(), Kind: Measured, Seat: seat, RoundTrip: roundTrip})
	}
	for tick := 1 - game.Countdown; tick < 150; tick++ {
		for seat, h := range hands {
			if pos, claim, sends := h(tick); sends {
				sample := wire.Sample{Input: game.Input{Seq: game.Seq(tick + game.Countdown), Vec: pos}, Tick: claim}
				rec.Inputs = append(rec.Inputs, Input{At: tick.Duration(), Kind: Sampled, Seat: game.Seat(seat), Sample: sample})
			}
		}
	}
	verdicts := rec.Rerun().Verdicts
	if len(verdicts) != 1 {
		t.Fatalf("the verdicts are %+v", verdicts)
	}
	return verdicts[0]
}

func TestClaimsAreHeldToWhatTheServerKnows(t *testing.T) {
	jumpsBack := func(tick engine.Tick) (engine.Vec, engine.Tick, bool) {
		pos, claim, _ := cutting(60, 0)(tick)
		if tick == 60 {
			claim = 40
		}
		return pos, claim, true
	}
	for name, c := range map[string]struct {
		roundTrip time.Duration
		hand      hand
		hits      bool
	}{
		"honest":                     {400 * time.Millisecond, cutting(52, 12), true},
		"200 ms behind":              {0, cutting(46, 6), true},
		"always further behind":      {0, cutting(52, 12), false},
		"in the future":              {0, cutting(20, -20), false},
		"backwards":                  {0, jumpsBack, false},
		"at the rewind limit":        {time.Second, cutting(70, 30), true},
		"older than the limit":       {1500 * time.Millisecond, cutting(85, 45), false},
		"judged by the server's own": {0, cutting(40, 12), true},
	} {
		if v := contest(t, 1, netcode.Rewind, c.roundTrip, c.hand); (v.Seat == 0) != c.hits {
			t.Errorf("%s: the fruit went to seat %d at tick %d", name, v.Seat, v.Tick)
		}
	}
}

func TestASilentPlayerHoldsUpAVerdictOnlyToTheLimit(t *testing.T) {
	silent := func(engine.Tick) (engine.Vec, engine.Tick, bool) { return engine.Vec{}, 0, false }
	if v := contest(t, 1, netcode.Fair, 0, cutting(40, 0), silent); v.Seat != 0 || v.Decided != 40+engine.TickRate {
		t.Errorf("the fruit went to seat %d, on tick %d", v.Seat, v.Decided)
	}
}

func TestTiesGoToACoinAndNotToASeat(t *testing.T) {
	const tosses = 400
	for _, techniques := range []netcode.Set{0, netcode.Rewind, netcode.Fair} {
		var wins [2]int
		for seed := range game.Seed(tosses) {
			wins[contest(t, seed, techniques, 0, cutting(40, 0), cutting(40, 0)).Seat]++
		}
		if wins[0] < 170 || wins[1] < 170 { // three standard deviations
			t.Errorf("%v: the seats won %v", techniques, wins)
		}
	}
}

func TestAStillSwordCutsNothing(t *testing.T) {
	still := func(tick engine.Tick) (engine.Vec, engine.Tick, bool) { return engine.V(40, 12), tick, true }
	if v := contest(t, 1, 0, 0, still); v.Seat != game.Nobody {
		t.Errorf("it sliced at tick %d", v.Tick)
	}
}
