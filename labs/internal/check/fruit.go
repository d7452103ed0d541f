package check

import (
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func fruitLab() Lab {
	return Lab{
		Name: "fruit", Summary: "extrapolate fruit by the latency", Track: Core, Points: 25,
		Files: []string{"game/netcode/fruit/fruit.go"}, Needs: []string{"latency", "ping"}, Checks: fruitChecks,
	}
}

// fruitChecks launch no fruit until a smoothed ping has had time to settle.
func fruitChecks(rng *Rand) []Check {
	const launch, length = settleTime, settleTime + 130
	latency := rng.millis(350, 600)
	one := rng.newScript("A fruit crosses Ann's screen", "fruit", length)
	one.player(latency)
	one.fruit(launch, -3, 12, 0.75)

	latencies := []time.Duration{rng.millis(620, 800), 0, rng.millis(130, 250)}
	three := rng.newScript("Three players, with three latencies, watch one fruit", "fruit", length)
	for _, latency := range latencies {
		three.player(latency)
	}
	three.fruit(launch, -3, 12, 0.75)

	high, low := rng.millis(420, 480), rng.millis(150, 220)
	changing := rng.newScript("Ann's latency rises, and then falls", "fruit", 2*length)
	changing.player(low)
	changing.change(ann, 0, setTime("latency", high))
	changing.fruit(launch, -3, 12, 0.75)
	changing.change(ann, length, setTime("latency", low))
	changing.fruit(length+launch, -3, 12, 0.75)

	strike := rng.newScript("Ann strikes a fast fruit where she sees it", "fruit", length)
	strike.player(rng.millis(500, 700))
	strike.fruit(launch, -3, 12, 0.9)
	strike.move(ann, launch, set("through", 1), setTime("after", rng.millis(300, 600)))

	mixed := rng.newScript("Ann watches a tossed fruit, and Ben's sword", "fruit", length)
	mixed.player(latency)
	mixed.player(0)
	mixed.entry("fruit", set("tick", launch), setPair("from", 10, 26), setPair("velocity", 0.5, -1), setPair("acceleration", 0, 0.025))
	mixed.glide(ben, 0, 10, 5, 0)
	mixed.glide(ben, launch, 60, 5, 50)

	return append(fruitCalls(rng), []Check{
		{Name: "ahead", Title: "fruit is drawn ahead, by a steady amount", Weight: 4, Script: one.String(), judge: steadilyAhead(latency)},
		{Name: "round-trip", Title: "that amount is the whole round trip", Weight: 6, Script: one.String(), judge: leads(ann, 1, latency)},
		{Name: "each-link", Title: "each player goes by their own latency", Weight: 4, Script: three.String(), judge: eachLeads(latencies)},
		{Name: "follows", Title: "the lead follows a change of latency", Weight: 3, Script: changing.String(), judge: leadFollows(high, low)},
		{Name: "hits", Title: "a stroke at what is drawn slices it", Weight: 3, Script: strike.String(), judge: hits},
		{Name: "only-fruit", Title: "other players' swords are left alone", Weight: 3, Script: mixed.String(), Safeguard: true, judge: onlyFruit(launch)},
		{Name: "arcs", Title: "a falling fruit stays on its path", Weight: 2, Script: mixed.String(), Safeguard: true, judge: onPath},
	}...)
}

func fruitMessages(seat game.Seat) func(script.Message) bool {
	return script.Of(seat, wire.KindSpawn, wire.KindMissed, wire.KindSliced, wire.KindPong)
}

// A sighting is a fruit on a player's screen, or where they had it as it was missed.
type sighting struct {
	client.Fruit
	frame *script.Frame
	age   float64 // how many ticks into its flight it is drawn, going by how far across it is
	lead  float64 // how many more than the server had last said
}

// sightings returns those of one fruit. If it is drawn at all, they are all on the screen.
func sightings(t *script.Trace, seat game.Seat, id game.FruitID) (all []sighting, drawn bool) {
	var missed []sighting
	for i := range t.Views[seat].Frames {
		frame := &t.Views[seat].Frames[i]
		sight := func(f client.Fruit) sighting {
			age := (f.Pos.X - f.Path.Pos.X).Cells() / f.Path.Vel.X.Cells()
			return sighting{f, frame, age, age - float64(frame.Scene.Tick-f.Path.Start)}
		}
		for _, f := range frame.Scene.Fruit {
			if f.ID == id {
				all = append(all, sight(f))
			}
		}
		for _, e := range frame.Effects {
			if e.Kind == client.Missed && e.Fruit.ID == id {
				missed = append(missed, sight(e.Fruit))
			}
		}
	}
	if len(all) == 0 {
		return missed, false
	}
	return all, true
}

// suits accepts a lead that is the round trip, rounded either way. A ping that is
// a little out is the ping lab's business, so what it showed will do too.
func (s sighting) suits(latency time.Duration) bool {
	low, high := inTicks(latency), inTicks(latency)
	if ms, shown := s.frame.Ping(); shown && near(ms, millis(latency), pingSlack) {
		low, high = min(low, ms*engine.TickRate/1000), max(high, ms*engine.TickRate/1000)
	}
	return s.lead >= math.Floor(low-0.01)-0.05 && s.lead <= math.Ceil(high+0.01)+0.05
}

func wrongLead(seat game.Seat, s sighting, latency time.Duration) *failure {
	return failf(s.frame.Tick, fruitMessages(seat), "%s's round trip is %s ticks, but the fruit is placed %s ticks ahead of where the server last had it.",
		names[seat], oneDecimal(inTicks(latency)), oneDecimal(s.lead))
}

func neverDrawn(seat game.Seat) *failure {
	return failf(settleTime+30, fruitMessages(seat), "The fruit never appeared on %s's screen.", names[seat])
}

func steadilyAhead(latency time.Duration) judge {
	return func(t *script.Trace) *failure {
		all, drawn := sightings(t, ann, 1)
		if len(all) == 0 {
			return neverDrawn(ann)
		}
		first, last := all[0], all[len(all)-1]
		switch {
		case !drawn || first.lead < 1:
			return wrongLead(ann, first, latency)
		case !near(first.lead, last.lead, 2) || len(all) < 10:
			return failf(last.frame.Tick, fruitMessages(ann), "The fruit was on the screen for %d frames. It was %s ticks ahead at first, and %s at last.",
				len(all), oneDecimal(first.lead), oneDecimal(last.lead))
		}
		return nil
	}
}

func leads(seat game.Seat, id game.FruitID, latency time.Duration) judge {
	return func(t *script.Trace) *failure {
		all, drawn := sightings(t, seat, id)
		if len(all) == 0 {
			return neverDrawn(seat)
		}
		for _, s := range all {
			if !drawn || !s.suits(latency) {
				return wrongLead(seat, s, latency)
			}
		}
		return nil
	}
}

// sameLead reports whether two sightings have the same lead, and it is not 0.
func sameLead(a, b []sighting) bool {
	return len(a) > 0 && len(b) > 0 && a[0].lead > 0.1 && near(a[0].lead, b[0].lead, 0.1)
}

func eachLeads(latencies []time.Duration) judge {
	return func(t *script.Trace) *failure {
		slow, _ := sightings(t, ann, 1)
		if quick, _ := sightings(t, cho, 1); sameLead(slow, quick) {
			return failf(slow[0].frame.Tick, fruitMessages(game.Nobody), "Ann's round trip is %v and Cho's is %v, but both draw the fruit %s ticks ahead.", latencies[ann], latencies[cho], oneDecimal(slow[0].lead))
		}
		for seat, latency := range latencies {
			if f := leads(game.Seat(seat), 1, latency)(t); f != nil {
				return f
			}
		}
		return nil
	}
}

func leadFollows(high, low time.Duration) judge {
	return func(t *script.Trace) *failure {
		before, _ := sightings(t, ann, 1)
		if after, _ := sightings(t, ann, 2); sameLead(before, after) {
			return failf(after[0].frame.Tick, fruitMessages(ann), "Ann's round trip fell from %v to %v, but the fruit is still %s ticks ahead.", high, low, oneDecimal(after[0].lead))
		}
		if f := leads(ann, 1, high)(t); f != nil {
			return f
		}
		return leads(ann, 2, low)(t)
	}
}

func hits(t *script.Trace) *failure {
	if _, drawn := sightings(t, ann, 1); !drawn {
		return neverDrawn(ann)
	}
	if v, _ := t.Verdict(1); v.Fruit.ID != 1 || v.Seat != ann {
		return failf(v.Decided, script.Of(ann, wire.KindSpawn, wire.KindSample, wire.KindMissed),
			"Ann struck straight through the fruit on her screen, and missed: when the stroke reached the server, the fruit was somewhere else.")
	}
	return nil
}

func onlyFruit(moving engine.Tick) judge {
	return func(t *script.Trace) *failure {
		for tick := moving + 20; tick < moving+50; tick += 5 {
			sword, drawn := t.Frame(ann, tick).Sword(ben)
			news, _ := snapshotsOfBen(t, tick)
			if !drawn || len(news) == 0 {
				return notPlaying(ann, tick)
			}
			if known := news[len(news)-1]; sword.Sub(known).Len() > 3*engine.Cell/2 {
				return failf(tick, snapshotMessages, "Ann was last told that Ben's sword is at %v, but draws it at %v.", known, sword)
			}
		}
		return nil
	}
}

func onPath(t *script.Trace) *failure {
	all, drawn := sightings(t, ann, 1)
	if !drawn {
		return neverDrawn(ann)
	}
	for _, s := range all {
		// A fruit that is drawn between two ticks may be anywhere between their heights.
		tick := s.Path.Start + engine.Tick(math.Floor(s.age))
		a, b := s.Path.At(tick).Y.Cells(), s.Path.At(tick+1).Y.Cells()
		if y := s.Pos.Y.Cells(); y < min(a, b)-0.2 || y > max(a, b)+0.2 {
			return failf(s.frame.Tick, fruitMessages(ann), "A tossed fruit is drawn at %v, where it will never be.", s.Pos)
		}
	}
	return nil
}

// snapshotsOfBen returns where the snapshots that reached Ann by a tick had Ben's
// sword, oldest first, and when the last of them came.
func snapshotsOfBen(t *script.Trace, tick engine.Tick) (places []engine.Vec, latest time.Duration) {
	for _, m := range messages(t, ann, wire.KindSnapshot) {
		if !arrived(m) || frameAfter(m.Received) > tick {
			break
		}
		for _, sword := range m.Decode().(*wire.Snapshot).Swords {
			if sword.Seat == ben {
				places, latest = append(places, sword.Pos), m.Received
			}
		}
	}
	return places, latest
}

var snapshotMessages = script.Of(ann, wire.KindSnapshot)
