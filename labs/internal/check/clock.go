//go:build !core_only

package check

import (
	"math"
	"time"

	"github.com/fruitninjas/fruitninjas/game/netcode/fair"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// The handout's MaxDrift and MaxWait. The student can edit their own.
const (
	clockMaxDrift = 0.001
	clockMaxWait  = 500 * time.Millisecond
)

func clockLab() Lab {
	return Lab{
		Name: "clock", Summary: "follow the server's clock", Track: network, Points: 20,
		Files: []string{"game/netcode/fair/clock.go"}, Checks: clockChecks,
	}
}

// The numbers of the handout.
const (
	syncInterval = 500 * time.Millisecond
	clockSlack   = 15 * time.Millisecond // an error that is still right
	quickExtra   = 4 * time.Millisecond  // the most that a quick exchange waits, each way
	slowExtra    = 400 * time.Millisecond
	quickEvery   = 6
	jumpMargin   = 25 * time.Millisecond // beyond two round trips, so that drift cannot hide a jump
	catchUpTime  = 2 * time.Second
	learnTime    = 2 * time.Minute
	silentTime   = time.Minute
)

func clockChecks(rng *Rand) []Check {
	runs := func(count int, run func(*clockRun)) func(*direct.Calls) {
		return func(c *direct.Calls) {
			run(newClockRun(c, rng)) // its prints are shown
			direct.Runs(count, func() { run(newClockRun(c, rng)) })
		}
	}
	return []Check{
		{Name: "steady", Title: "on a steady link the estimate is exact, from the first exchange", Weight: 2, Calls: runs(200, steadyClock)},
		{Name: "noise", Title: "slow exchanges do not spoil the estimate", Weight: 3, Calls: runs(200, noisyClock)},
		{Name: "drift", Title: "the clock stays right through a minute of silence", Weight: 3, Calls: runs(90, driftingClock)},
		{Name: "forwards", Title: "Now does not run backwards, and still comes right", Weight: 3, Calls: runs(300, nudgedClock)},
		{Name: "jumps", Title: "after a stall or a sleep the clock is right at once", Weight: 3, Calls: runs(300, jumpingClock)},
		{Name: "relearns", Title: "a jump is not taken for drift", Weight: 1, Calls: runs(300, relearningClock)},
		{Name: "own-state", Title: "each Clock has its own state", Weight: 1, Safeguard: true, Calls: ownState("Clock", tellClock(time.Hour, clockMaxDrift, 0), tellClock(time.Hour+9*time.Millisecond, -clockMaxDrift, 11))},
		{Name: "forgets", Title: "memory does not grow in a long match", Weight: 1, Safeguard: true, Calls: clockForgets},
	}
}

func steadyClock(r *clockRun) {
	r.drift, r.slack = 0, time.Millisecond
	r.c.Step("Now(%v), on a new Clock", r.asked)
	if _, known := r.clock.Now(r.asked); known {
		r.c.Fail("true", "false", "There has been no exchange yet.")
	}
	r.exchanges(anySize(r.rng, 1, 150))
	if r.rng.onceIn(3) {
		r.sleepOrStall()
		r.exchanges(anySize(r.rng, 10, 150))
	}
}

func noisyClock(r *clockRun) {
	r.beNoisy()
	r.judgeNow = false
	if r.rng.onceIn(4) { // the worst case for a bound on the error
		r.oneWay, r.drift = 0, math.Copysign(clockMaxDrift, r.drift)
	}
	r.exchanges(anySize(r.rng, quickEvery, 300))
}

func driftingClock(r *clockRun) {
	r.lopsided = r.rng.onceIn(3)
	if r.lopsided && r.rng.onceIn(2) {
		r.creep = r.rng.between(60, 100)
	}
	if r.lopsided || !r.rng.onceIn(4) {
		r.beNoisy()
	}
	r.learnAndCoast()
}

// A nudge is a jump of about MaxWait or less.
func nudgedClock(r *clockRun) {
	if r.rng.onceIn(3) {
		r.beNoisy()
		r.exchanges(anySize(r.rng, quickEvery, 100))
		return
	}
	r.oneWay = r.rng.anyTime(20 * time.Millisecond)
	for range r.rng.between(1, 4) {
		r.exchanges(r.rng.between(10, 30))
		size := r.rng.millis(100, 600)
		if r.rng.onceIn(3) {
			size = clockMaxWait + r.rng.millis(-10, 10)
		}
		if r.rng.onceIn(4) {
			r.sleep(size)
		} else {
			r.stall(size, false)
		}
	}
	r.exchanges(12)
}

func jumpingClock(r *clockRun) {
	if r.rng.onceIn(2) {
		r.beNoisy()
		if r.rng.onceIn(3) { // so the least jump is hardly more than two round trips
			r.quick, r.slowest = time.Millisecond, 0
		} else {
			r.maskedJump()
		}
	}
	for range r.rng.between(1, 3) {
		r.exchanges(anySize(r.rng, 1, 100))
		r.anyJump()
	}
	r.exchanges(20)
}

func relearningClock(r *clockRun) {
	if !r.rng.onceIn(8) { // the first exchanges after a jump may be slow, and suggest a wild drift
		r.beNoisy()
		r.slowShare, r.slowest = 10, slowExtra-quickExtra
		if r.rng.onceIn(2) { // the worst case for such a drift: old answers, and a true one at its limit
			r.oneWay, r.drift = time.Second, math.Copysign(clockMaxDrift, r.drift)
		}
		r.exchanges(r.rng.between(1, 20))
		r.anyJump()
		r.exchanges(90)
		return
	}
	if r.rng.onceIn(2) {
		r.beNoisy()
	}
	r.exchanges(anySize(r.rng, 20, 400))
	r.anyJump()
	r.learnAndCoast()
}

// tellClock makes an exchange in each turn from the first, and reads Now on both sides of it.
func tellClock(origin time.Duration, drift float64, first int) func(*direct.Calls, *fair.Clock, string, int) [3]time.Duration {
	return func(c *direct.Calls, clock *fair.Clock, name string, n int) [3]time.Duration {
		if n < first {
			return [3]time.Duration{}
		}
		passed := time.Duration(n-first) * syncInterval
		told := passed + time.Duration(drift*float64(passed))
		asked, answered := origin+passed-time.Duration(20+n%5)*time.Millisecond, origin+passed+20*time.Millisecond
		c.Step("%[1]s.Now(%[4]v), %[1]s.Add(%[2]v, %[3]v, %[4]v), and that Now again", name, asked, told, answered)
		before, known := clock.Now(answered)
		if !known {
			before = 0
		}
		estimate := clock.Add(asked, told, answered)
		present, _ := clock.Now(answered)
		return [3]time.Duration{before, estimate, present}
	}
}

func clockForgets(c *direct.Calls) {
	var clock fair.Clock
	direct.Bounded(c, "a match, with an Add and a Now in every third", func(n int) {
		if n%3 != 0 { // four hours of exchanges are enough, and leave time for a costly method
			return
		}
		asked := time.Duration(n/3) * syncInterval
		answered := asked + time.Duration(40+n%7)*time.Millisecond
		clock.Add(asked, asked+20*time.Millisecond, answered)
		clock.Now(answered)
	})
}
