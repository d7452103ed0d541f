//go:build !core_only

package check

import (
	"fmt"
	"sort"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode/interpolate"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

const (
	// The student's file declares Delay, so the checks cannot take it from there.
	trackDelay = 100 * time.Millisecond
	trackSlack = engine.Cell / 8
	// A Track may keep to a delay this far from trackDelay.
	trackDelaySlack = 10 * time.Millisecond
	// One answer may be this early or late, so whole milliseconds will do.
	trackTimeSlack = 2 * time.Millisecond
	trackMemory    = time.Second / 2 // an older position may be forgotten
	halfTick       = time.Second/engine.TickRate/2 + 1
)

func interpolateCalls(rng *Rand) []Check {
	return []Check{
		{Name: "own-state", Title: "each Track keeps its own positions", Weight: 1, Safeguard: true,
			Calls: ownState("Track", drifts(engine.V(5, 3)), drifts(engine.V(40, 12)))},
		{Name: "line", Title: "At is on the line between two positions, Delay ago", Weight: 3, Calls: rng.followsPath(2*halfTick, 2*halfTick)},
		{Name: "uneven", Title: "that holds when the times are uneven", Weight: 2, Calls: func(c *direct.Calls) {
			for _, longest := range []time.Duration{halfTick, 100 * time.Millisecond, trackMemory, 10 * time.Minute} {
				rng.followsPath(halfTick, longest)(c)
			}
		}},
		{Name: "ends", Title: "outside the known times, At stays at the nearest position", Weight: 2, Calls: rng.staysAtEnds},
		{Name: "forgets", Title: "old positions are forgotten", Weight: 1, Safeguard: true, Calls: forgetsPositions},
	}
}

// A watchedTrack names each call of a Track.
type watchedTrack struct {
	c     *direct.Calls
	track interpolate.Track
}

func (w *watchedTrack) add(at time.Duration, pos engine.Vec) {
	w.c.Step("Add(%v, %v)", at, pos)
	w.track.Add(at, pos)
}

func (w *watchedTrack) at(now time.Duration) engine.Vec {
	w.c.Step("At(%v)", now)
	return w.track.At(now)
}

func closeTo(a, b engine.Fixed) bool { return near(a.Cells(), b.Cells(), trackSlack.Cells()) }

func samePlace(a, b engine.Vec) bool { return closeTo(a.X, b.X) && closeTo(a.Y, b.Y) }

func (rng *Rand) placeOnField() engine.Vec {
	return engine.Vec{
		X: engine.Fixed(rng.between(0, game.FieldWidth*int(engine.Cell))),
		Y: engine.Fixed(rng.between(0, game.FieldHeight*int(engine.Cell))),
	}
}

func drifts(from engine.Vec) func(*direct.Calls, *interpolate.Track, string, int) engine.Vec {
	return func(c *direct.Calls, t *interpolate.Track, name string, n int) engine.Vec {
		now, pos := engine.Tick(n).Duration(), from.Add(engine.V(n/3, n/10))
		c.Step("%s.Add(%v, %v)", name, now, pos)
		t.Add(now, pos)
		c.Step("%s.At(%v)", name, now)
		return t.At(now)
	}
}

// chosenDelay returns the delay that a Track keeps to, if it is one that is
// accepted. Otherwise it returns trackDelay.
func chosenDelay(c *direct.Calls) time.Duration {
	const start, length = time.Second, 2 * halfTick
	w, far := watchedTrack{c: c}, engine.V(game.FieldWidth-1, 0)
	w.add(start, engine.Vec{})
	w.add(start+length, far)
	measure := func(since time.Duration) time.Duration {
		return since - length*time.Duration(w.at(start+since).X)/time.Duration(far.X)
	}
	first, second := measure(112*time.Millisecond), measure(121*time.Millisecond)
	delay := first.Round(time.Millisecond)
	if (first-second).Abs() > trackTimeSlack/2 || (delay-trackDelay).Abs() > trackDelaySlack {
		return trackDelay
	}
	return delay
}

// A leg is a stretch in which a sword moves at one velocity.
type leg struct {
	start          time.Duration
	from           engine.Vec
	speedX, speedY float64 // each nanosecond
}

// A swordPath is a sword's legs, oldest first. It rests in the last.
type swordPath []leg

// legAt returns the index of the leg at a time, or -1 before the first.
func (p swordPath) legAt(t time.Duration) int {
	return sort.Search(len(p), func(i int) bool { return p[i].start > t }) - 1
}

func (p swordPath) place(t time.Duration) engine.Vec {
	l := p[max(p.legAt(t), 0)]
	elapsed := float64(max(t-l.start, 0))
	return l.from.Add(engine.Vec{X: engine.Fixed(l.speedX * elapsed), Y: engine.Fixed(l.speedY * elapsed)})
}

// passes reports whether the sword was at pos within trackTimeSlack of a time.
func (p swordPath) passes(pos engine.Vec, t time.Duration) bool {
	for off := time.Duration(0); off <= trackTimeSlack; off += 20 * time.Microsecond {
		if samePlace(pos, p.place(t-off)) || samePlace(pos, p.place(t+off)) {
			return true
		}
	}
	return false
}

// nextCorner returns where a path goes next: anywhere, nowhere, back, along one
// axis, a short way, or to a corner of the field.
func (rng *Rand) nextCorner(p swordPath, kind int) engine.Vec {
	last, anywhere := p[len(p)-1].from, rng.placeOnField()
	return [...]engine.Vec{
		anywhere, last, p[max(len(p)-2, 0)].from,
		{X: last.X, Y: anywhere.Y}, {X: anywhere.X, Y: last.Y},
		last.Add(anywhere.Sub(last).Scale(1, anySize[int64](rng, 2, 500))),
		engine.V(rng.between(0, 1)*(game.FieldWidth-1), rng.between(0, 1)*(game.FieldHeight-1)),
	}[kind]
}

// followsPath moves swords in straight legs that last from shortest to longest.
// A Track is told only of the corners.
func (rng *Rand) followsPath(shortest, longest time.Duration) func(*direct.Calls) {
	return func(c *direct.Calls) {
		delay := chosenDelay(c)
		for n := range 40 {
			w, now := watchedTrack{c: c}, time.Duration(0)
			if n > 0 {
				now = rng.anyTime(100 * 24 * time.Hour)
			}
			path, kind, habit := swordPath{{start: now, from: rng.placeOnField()}}, 0, anySize(rng, 1, 12)
			w.add(now, path[0].from)
			for range anySize(rng, 8, 300) {
				last, length := &path[len(path)-1], anySize(rng, shortest, longest)
				// Frames come just as a position does, soon after, or deep in a silence.
				for wait := rng.anyTime(50 * time.Millisecond); wait < length; wait += rng.anyTime(2 * length) {
					w.expectOnPath(path, last.start+wait, delay)
				}
				if rng.onceIn(habit) {
					kind = rng.between(0, 6)
				}
				next := leg{start: last.start + length, from: rng.nextCorner(path, kind)}
				way := next.from.Sub(last.from)
				last.speedX, last.speedY = float64(way.X)/float64(length), float64(way.Y)/float64(length)
				path = append(path, next)
				w.add(next.start, next.from)
			}
		}
	}
}

// expectOnPath draws a frame, when the Track has been told of all the corners of path.
func (w *watchedTrack) expectOnPath(path swordPath, now, delay time.Duration) {
	then, last := now-delay, len(path)-1
	got, want, i := w.at(now), path.place(then), path.legAt(then)
	mayForget := i >= 0 && i < last && now-path[i].start >= trackMemory
	if mayForget && samePlace(got, path[i+1].from) || path.passes(got, then) {
		return
	}
	var fact string
	switch {
	case i < 0:
		fact = "Delay before now is before the first position."
	case i == last:
		fact = "Delay before now is after the last position."
	case got == path[last].from:
		fact = "That is the latest position."
	case closeTo(got.X, want.X):
		fact = "X is right, but Y is not."
	case closeTo(got.Y, want.Y):
		fact = "Y is right, but X is not."
	default:
		fact = fmt.Sprintf("Delay before now is %v, between the positions of %v and %v.", then, path[i].start, path[i+1].start)
	}
	if delay != trackDelay {
		fact += fmt.Sprintf(" Delay is taken as %v, which is what an earlier Track used.", delay)
	}
	w.c.Fail(got.String(), want.String(), fact)
}

func (rng *Rand) staysAtEnds(c *direct.Calls) {
	for n := range 20 {
		w := watchedTrack{c: c}
		expect := func(now time.Duration, want engine.Vec, fact string) {
			if got := w.at(now); !samePlace(got, want) {
				c.Fail(got.String(), want.String(), fact)
			}
		}
		const surelyPast = trackDelay + trackDelaySlack + trackTimeSlack
		const before, after = "Delay before now is before the first position.", "Delay before now is after the last position."
		now, places := time.Duration(n)*time.Second, []engine.Vec{rng.placeOnField(), rng.placeOnField(), rng.placeOnField()}[:1+n%3]
		if n%4 == 3 {
			places[0] = engine.Vec{} // a corner of the field is a place like any other
		}
		for _, pos := range places {
			now += rng.millis(30, 40)
			w.add(now, pos)
			expect(now, places[0], before)
		}
		last := places[len(places)-1]
		for _, wait := range []time.Duration{0, rng.millis(5, 30), rng.millis(200, 900), rng.millis(3000, 9000)} {
			expect(now+surelyPast+wait, last, after)
		}

		// After a long silence, the position from before it may have been forgotten.
		now += 10 * time.Second
		next := rng.placeOnField()
		w.add(now, next)
		if got, way := w.at(now), next.Sub(last).Len(); got.Sub(next).Len() > way/80+trackSlack {
			c.Fail(got.String(), "about "+next.String(), "Delay before now is at the very end of the gap between the last two positions.")
		}
		expect(now+surelyPast, next, after)
		expect(now+time.Second+rng.anyTime(time.Hour), next, after)
	}
}

func forgetsPositions(c *direct.Calls) {
	for _, speed := range []int{1, 0} {
		var track interpolate.Track
		direct.Bounded(c, "an Add and an At", func(n int) {
			now := engine.Tick(n).Duration()
			track.Add(now, engine.V(speed*n%game.FieldWidth, speed*n%game.FieldHeight))
			track.At(now)
		})
	}
}
