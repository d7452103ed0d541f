//go:build !core_only

package check

import (
	"fmt"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode/reconcile"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// maxWaiting is the most inputs that are not yet acknowledged.
const maxWaiting = 10 * engine.TickRate

func reconcileCalls(rng *Rand) []Check {
	return []Check{
		{Name: "own-state", Title: "each History keeps its own inputs", Weight: 1, Safeguard: true,
			Calls: ownState("History", holdsKey(engine.V(1, 0)), holdsKey(engine.V(0, 1)))},
		{Name: "in-order", Title: "Replay plays each input after seq, once and in order", Weight: 3, Calls: rng.replaysInOrder},
		{Name: "any-input", Title: "that holds for the pointer, a stun and the field's edge", Weight: 2, Calls: rng.shortMatches(rng.anyInput)},
		{Name: "overlap", Title: "that holds when corrections follow each other closely", Weight: 2, Calls: rng.shortMatches(rng.smallStep)},
		{Name: "backlog", Title: "no input is dropped before it is acknowledged", Weight: 1, Calls: func(c *direct.Calls) {
			rng.keepsBacklog(c)
			direct.Runs(1, func() { rng.countsHigh(c) })
		}},
		{Name: "forgets", Title: "acknowledged inputs are forgotten", Weight: 2, Calls: forgetsInputs},
	}
}

// A correction is the server's sword just after one input. Each of the other
// swords is moved by the later inputs as they are sent.
type correction struct {
	seq   game.Seq
	truth game.Sword
	want  game.Sword
	// These show two slips: with input seq played again, and without the next.
	repeated, skipped game.Sword
}

// A watchedHistory names each call of a History.
type watchedHistory struct {
	c       *direct.Calls
	history reconcile.History
	latest  game.Input
	onWay   []correction // oldest first
}

func (w *watchedHistory) send(in game.Input) {
	in.Seq = w.latest.Seq + 1
	w.latest = in
	w.c.Step("Record(%+v)", in)
	w.history.Record(in)
	for i := range w.onWay {
		k := &w.onWay[i]
		k.want, k.repeated = k.want.Move(in), k.repeated.Move(in)
		if in.Seq != k.seq+1 {
			k.skipped = k.skipped.Move(in)
		}
	}
}

// correct has the server put the sword somewhere, just after the latest input.
func (w *watchedHistory) correct(truth game.Sword) {
	w.onWay = append(w.onWay, correction{w.latest.Seq, truth, truth, truth.Move(w.latest), truth})
}

func (w *watchedHistory) acknowledge(seq game.Seq) {
	w.c.Step("Acknowledge(%d)", seq)
	w.history.Acknowledge(seq)
}

// deliver hands over the oldest correction, and leaves it on its way.
func (w *watchedHistory) deliver() {
	k := w.onWay[0]
	w.c.Step("Replay(%+v, %d)", k.truth, k.seq)
	got := w.history.Replay(k.truth, k.seq)
	if got == k.want {
		return
	}
	fact := fmt.Sprintf("The latest input is number %d.", w.latest.Seq)
	switch got {
	case k.truth:
		fact += " The sword came back as it was given."
	case k.repeated:
		fact += fmt.Sprintf(" That answer has one input too many: it is what comes of playing input %d again.", k.seq)
	case k.skipped:
		fact += fmt.Sprintf(" That answer has one input too few: it is what comes of leaving out input %d.", k.seq+1)
	}
	w.c.Fail(fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", k.want), fact)
}

// smallStep is never zero, and is large enough to show in a diagnosis.
func (rng *Rand) smallStep() game.Input {
	step := func() engine.Fixed { return game.Grain * engine.Fixed(rng.between(2, 8)*(2*rng.between(0, 1)-1)) }
	return game.Input{Steer: true, Vec: engine.Vec{X: step(), Y: step()}}
}

func (rng *Rand) anyInput() game.Input {
	return [...]game.Input{
		{Vec: game.OnField(rng.placeOnField())},
		{},            // the pointer is in the corner
		{Steer: true}, // no key is held
		{Steer: true, Sheathe: true},
		{Steer: true, Vec: engine.V(rng.between(-1, 1), rng.between(-1, 1))},
		{Steer: true, Vec: engine.V(rng.between(-40, 40), rng.between(-12, 12))},
		rng.smallStep(), rng.smallStep(),
	}[rng.between(0, 7)]
}

// anyTruth returns a sword that the server might report. Often it is no news, or
// the same news again. A long stun shows whether every input is counted.
func (rng *Rand) anyTruth(predicted, previous game.Sword) game.Sword {
	place, sheathed := game.OnField(rng.placeOnField()), rng.onceIn(2)
	return [...]game.Sword{
		predicted, previous, {},
		{Pos: place, Sheathed: sheathed},
		{Pos: place, Sheathed: sheathed, Stun: anySize[engine.Tick](rng, 1, 20)},
		{Pos: place, Sheathed: sheathed, Stun: anySize[engine.Tick](rng, 1, maxWaiting)},
	}[rng.between(0, 5)]
}

func holdsKey(step engine.Vec) func(*direct.Calls, *reconcile.History, string, int) game.Sword {
	return func(c *direct.Calls, h *reconcile.History, name string, n int) game.Sword {
		in, heard := game.Input{Seq: game.Seq(n + 1), Steer: true, Vec: step}, game.Seq(max(n-4, 1))
		c.Step("%s.Record({Seq:%d Steer:true Vec:%v})", name, in.Seq, step)
		h.Record(in)
		c.Step("%s.Replay(%+v, %d)", name, game.NewSword(), heard)
		return h.Replay(game.NewSword(), heard)
	}
}

func (rng *Rand) replaysInOrder(c *direct.Calls) {
	for n := range 60 {
		w := watchedHistory{c: c}
		for range 1 + n%5 {
			w.send(rng.smallStep())
		}
		seq := w.latest.Seq
		w.correct(game.Sword{Pos: game.Field().Centre()})
		for range (n + 3) % 7 {
			w.send(rng.smallStep())
		}
		if n%3 > 0 {
			w.acknowledge(seq - game.Seq(n%3-1))
		}
		w.deliver()
	}
}

// shortMatches plays matches that differ in how often the hand changes, how often
// the server corrects and speaks, and how far behind it is.
func (rng *Rand) shortMatches(input func() game.Input) func(*direct.Calls) {
	return func(c *direct.Calls) {
		for range 100 {
			var (
				w                   = watchedHistory{c: c}
				in                  = input()
				predicted, truth    = game.NewSword(), game.NewSword()
				heard, acknowledged game.Seq
			)
			changes, corrects, speaks := anySize(rng, 1, 30), anySize(rng, 1, 40), anySize(rng, 1, 100)
			behind := anySize(rng, 0, maxWaiting-1)
			for range 3*behind + anySize(rng, 30, 300) {
				if rng.onceIn(changes) {
					in = input()
				}
				w.send(in)
				predicted = predicted.Move(in)
				for range 2 { // one input can hit two bombs
					if rng.onceIn(corrects + behind/10) {
						truth = rng.anyTruth(predicted, truth)
						predicted = truth
						w.correct(truth)
					}
				}
				full := w.latest.Seq-acknowledged == maxWaiting
				if !full && !rng.onceIn(speaks) {
					continue
				}
				heard = max(heard, game.Seq(max(int(w.latest.Seq)-rng.between(behind/2, behind), 0)))
				for ; len(w.onWay) > 0 && w.onWay[0].seq < heard; w.onWay = w.onWay[1:] {
					w.deliver()
				}
				// Input heard may be acknowledged before or after its correction, or both.
				for range 3 {
					if heard > 0 && (full || rng.onceIn(3)) {
						acknowledged = heard
						w.acknowledge(heard)
					}
					if len(w.onWay) > 0 && w.onWay[0].seq == heard && rng.onceIn(2) {
						w.deliver()
					}
				}
			}
		}
	}
}

// countsHigh corrects every input near each power of two, up to 16 bits. One
// History hears of each input, and another only of some.
func (rng *Rand) countsHigh(c *direct.Calls) {
	const onWay, around = 12, 30
	for _, every := range []game.Seq{1, 7} {
		w := watchedHistory{c: c}
		for edge := game.Seq(1 << 7); edge <= 1<<16; edge *= 2 {
			c.Step("Record and Acknowledge, up to input %d", edge-around)
			for w.onWay = nil; w.latest.Seq < edge-around; {
				w.latest = game.Input{Seq: w.latest.Seq + 1, Steer: true, Vec: engine.V(1, 0)}
				w.history.Record(w.latest)
				w.history.Acknowledge(w.latest.Seq)
			}
			for range 2 * around {
				w.send(rng.smallStep())
				if w.latest.Seq%every == 0 {
					w.correct(game.Sword{Pos: game.Field().Centre()})
				}
				if len(w.onWay) > 0 && w.onWay[0].seq+onWay == w.latest.Seq {
					w.acknowledge(w.onWay[0].seq)
					w.deliver()
					w.onWay = w.onWay[1:]
				}
			}
		}
	}
}

func (rng *Rand) keepsBacklog(c *direct.Calls) {
	w := watchedHistory{c: c}
	for _, backlog := range []int{20, 70, maxWaiting - 1, maxWaiting, 3} {
		w.send(rng.smallStep())
		seq := w.latest.Seq
		w.onWay = nil
		w.correct(game.Sword{Pos: game.Field().Centre()})
		if backlog == maxWaiting { // or else one more would be waiting
			w.acknowledge(seq)
		}
		// The steps go out and back, so that no edge of the field hides a lost one.
		var out game.Input
		for n := range backlog {
			if n%2 == 0 {
				out = rng.smallStep()
				w.send(out)
			} else {
				w.send(game.Input{Steer: true, Vec: engine.Vec{X: game.Grain}.Sub(out.Vec)})
			}
		}
		w.acknowledge(seq)
		w.deliver()
	}
}

// forgetsInputs plays long matches, with corrections and without. The server
// acknowledges each input or only some, at once or later.
func forgetsInputs(c *direct.Calls) {
	for _, match := range []struct {
		onWay, every game.Seq
		corrects     bool
	}{{6, 1, false}, {0, 1, false}, {6, 10, false}, {3, 2, true}} {
		w, what := watchedHistory{c: c}, fmt.Sprintf("a Record, with an Acknowledge for 1 input in %d", match.every)
		if match.corrects {
			what += " and a Replay before it"
		}
		direct.Bounded(c, what, func(n int) {
			w.latest = game.Input{Seq: game.Seq(n + 1), Steer: true, Vec: engine.V(n%3-1, 1)}
			w.history.Record(w.latest)
			if heard := w.latest.Seq - match.onWay; w.latest.Seq > match.onWay && heard%match.every == 0 {
				if match.corrects {
					w.history.Replay(game.NewSword(), heard)
				}
				w.history.Acknowledge(heard)
			}
		})
		w.correct(game.Sword{Pos: game.Field().Centre()})
		w.send(game.Input{Steer: true, Vec: engine.V(2, -1)})
		w.deliver()
	}
}
