package engine

import "time"

// TickRate is the number of ticks in a second.
const TickRate = 30

// maxCatchUp is how many overdue steps a Loop makes up after a stall.
const maxCatchUp = 5

// A Tick is a step number, or a number of steps.
type Tick int32

// Duration returns how long t ticks last. A tick is not a whole number of
// nanoseconds, so this rounds up, which makes TicksIn(t.Duration()) equal t.
func (t Tick) Duration() time.Duration {
	return time.Duration(-floorDiv(-int64(t)*int64(time.Second), TickRate))
}

// TicksIn returns the number of whole ticks in d, rounding down.
func TicksIn(d time.Duration) Tick {
	return Tick(floorDiv(int64(d)*TickRate, int64(time.Second)))
}

// TicksNear returns the number of ticks nearest to d.
func TicksNear(d time.Duration) Tick {
	return TicksIn(d + Tick(1).Duration()/2)
}

func floorDiv(a, b int64) int64 {
	q := a / b
	if a%b < 0 {
		q--
	}
	return q
}

// A Loop paces steps at TickRate. Every step is timed from one origin, so
// lateness never adds up to drift.
//
//	for loop.Step(now) {
//		world.Step()
//	}
//	sleepUntil(loop.Next())
type Loop struct {
	origin time.Duration // when step 0 is, or was, due
	tick   Tick
	last   time.Duration
	frame  time.Duration
}

// NewLoop returns a loop that has just taken step tick.
func NewLoop(now time.Duration, tick Tick) Loop {
	return Loop{origin: now - tick.Duration(), tick: tick, last: now}
}

// Step takes the next step and reports true if one is due. After a long stall
// it gives up all but the last few missed steps, because a loop that ran them
// all could fall further behind while doing so.
func (l *Loop) Step(now time.Duration) bool {
	if now < l.Next() {
		return false
	}
	if behind := TicksIn(now-l.origin) - l.tick; behind > maxCatchUp {
		l.origin += (behind - maxCatchUp).Duration()
	}
	l.tick++
	l.frame, l.last = now-l.last, now
	return true
}

// Tick returns the step count: the number of the latest step.
func (l *Loop) Tick() Tick { return l.tick }

// Next returns when the next step is due.
func (l *Loop) Next() time.Duration { return l.At(l.tick + 1) }

// At returns when a step is, or was, due.
func (l *Loop) At(tick Tick) time.Duration { return l.origin + tick.Duration() }

// FrameTime returns the time between the latest two steps.
func (l *Loop) FrameTime() time.Duration { return l.frame }

// Elapsed returns the time since step 0, less what stalls have lost.
func (l *Loop) Elapsed(now time.Duration) time.Duration { return now - l.origin }

// Align makes the loop follow another one, whose step 0 was due at origin.
// It skips ahead or waits; the step count never runs backwards.
func (l *Loop) Align(now, origin time.Duration) {
	l.origin = origin
	l.tick = max(l.tick, TicksIn(now-origin)-1)
}
