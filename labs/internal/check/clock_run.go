//go:build !core_only

package check

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/game/netcode/fair"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// A clockRun is one Clock, and the server and the link that it faces. It knows
// the true time, and holds every answer to the handout's rules.
type clockRun struct {
	c     *direct.Calls
	rng   *Rand
	clock fair.Clock

	// The server's clock read serverAt when ours read ourAt.
	serverAt, ourAt time.Duration
	drift           float64

	oneWay    time.Duration
	slowShare int // of ten exchanges, or 0 on a steady link
	slowWays  int // 0 up, 1 down, 2 both
	slowest   time.Duration
	slowRun   int                // slow exchanges since a quick one
	quick     time.Duration      // the most that a quick exchange waits, each way
	lopsided  bool               // see lopsidedWaits
	creep     int                // if set, they take this many exchanges to move from one way to the other
	planned   [][2]time.Duration // the waits of the next exchanges, in place of random ones

	slack           time.Duration
	judgeNow        bool
	asked, answered time.Duration // of the next exchange, and of the latest
	count           int           // exchanges since the start or the latest jump
	longestTrip     time.Duration // of those
	rightSince      time.Duration // when the estimate had to be right
	shown           time.Duration // by the latest Now
	begun           bool
}

func newClockRun(c *direct.Calls, rng *Rand) *clockRun {
	r := &clockRun{
		c: c, rng: rng, ourAt: rng.anyClock(), serverAt: rng.anyTime(30*time.Minute) - 3*time.Second,
		oneWay: rng.anyTime(time.Second), slack: clockSlack, judgeNow: true, rightSince: netmgr.Never,
	}
	c.Step("(no call: a new Clock)")
	r.asked = r.ourAt
	r.drift = clockMaxDrift * float64(min(max(rng.between(-130, 130), -100), 100)) / 100
	return r
}

func (r *clockRun) beNoisy() {
	r.slowShare, r.slowWays = r.rng.between(1, 10), r.rng.between(0, 2)
	r.quick, r.slowest = quickExtra, anySize(r.rng, 20*time.Millisecond, slowExtra-quickExtra)
}

func (r *clockRun) truth(now time.Duration) time.Duration {
	return r.serverAt + now - r.ourAt + time.Duration(r.drift*float64(now-r.ourAt))
}

// ways returns how long the next exchange takes in each direction.
func (r *clockRun) ways() (up, down time.Duration) {
	if r.slowShare == 0 {
		return r.oneWay, r.oneWay
	}
	if len(r.planned) > 0 {
		waits := r.planned[0]
		r.planned = r.planned[1:]
		return r.oneWay + waits[0], r.oneWay + waits[1]
	}
	r.slowRun++
	if r.lopsided {
		waits := r.lopsidedWaits()
		return r.oneWay + waits[0], r.oneWay + waits[1]
	}
	most := [2]time.Duration{r.quick, r.quick}
	switch {
	case r.slowRun == quickEvery || r.rng.between(1, 10) > r.slowShare:
		r.slowRun = 0
	case r.slowWays == 2:
		most = [2]time.Duration{r.slowest / 2, r.slowest / 2}
	default:
		most[r.slowWays] = r.slowest
	}
	return r.oneWay + r.rng.millis(0, int(most[0].Milliseconds())), r.oneWay + r.rng.millis(0, int(most[1].Milliseconds()))
}

// lopsidedWaits make the quickest exchanges as wrong as they can be. They wait a
// little less than the quick ones, but on one way, which changes now and then, or
// creeps across. Over a short time, that looks like drift.
func (r *clockRun) lopsidedWaits() (waits [2]time.Duration) {
	if r.rng.onceIn(120) {
		r.slowWays++
	}
	if r.slowRun == quickEvery {
		r.slowRun = 0
		return [2]time.Duration{r.quick, r.quick}
	}
	wait := 2*r.quick - 100*time.Microsecond
	if r.creep > 0 {
		up := wait * time.Duration(r.count%r.creep) / time.Duration(r.creep)
		return [2]time.Duration{up, wait - up}
	}
	waits[r.slowWays%2] = wait
	return waits
}

// exchanges makes some, and reads the Clock between them.
func (r *clockRun) exchanges(count int) {
	for range count {
		up, down := r.ways()
		answered := max(r.asked+up+down, r.answered)
		if r.count > 0 && r.rng.onceIn(2) {
			r.read(r.answered + (answered-r.answered)*time.Duration(r.rng.between(0, 100))/100)
		}
		r.count++
		r.longestTrip = max(r.longestTrip, answered-r.asked)
		within := r.slack + r.longestTrip/2
		if r.slowShare == 0 || r.count >= quickEvery {
			within, r.rightSince = r.slack, min(r.rightSince, answered)
		}
		r.add(r.truth(r.asked+up), answered, within)
	}
}

// add hands over one exchange, whose estimate may be wrong by within.
func (r *clockRun) add(told, answered, within time.Duration) {
	if r.begun {
		r.read(answered)
	}
	r.c.Step("Add(asked %v, told %v, answered %v): a round trip of %v", r.asked, told, answered, answered-r.asked)
	origin, want := r.clock.Add(r.asked, told, answered), answered-r.truth(answered)
	if (origin - want).Abs() > within {
		r.c.Fail(origin.String(), fmt.Sprintf("%v, within %v", want, within), fmt.Sprintf("It is off by %v. %s", (origin-want).Abs(), r.story()))
	}
	r.asked, r.answered = r.asked+syncInterval, answered
	if !r.judgeNow {
		return
	}
	estimate := answered - origin
	if !r.begun || r.shown-estimate > clockMaxWait-time.Millisecond {
		r.shown = -netmgr.Never // it may go back
	}
	r.begun = true
	if got := r.read(answered); (got - estimate).Abs() > clockMaxWait+time.Millisecond {
		r.c.Fail(got.String(), fmt.Sprintf("%v, within MaxWait", estimate), "That is the estimate that Add has just given.")
	}
}

func (r *clockRun) read(now time.Duration) time.Duration {
	if !r.judgeNow {
		return 0
	}
	r.c.Step("Now(%v)", now)
	got, known := r.clock.Now(now)
	switch want := r.truth(now); {
	case !known:
		r.c.Fail("false", "true", "There has been an exchange.")
	case got < r.shown:
		r.c.Fail(got.String(), fmt.Sprintf("at least %v", r.shown), fmt.Sprintf("It has run backwards by %v, and was not more than MaxWait ahead of the estimate.", r.shown-got))
	case now-catchUpTime >= r.rightSince && (got-want).Abs() > r.slack:
		r.c.Fail(got.String(), fmt.Sprintf("%v, within %v", want, r.slack),
			fmt.Sprintf("It is off by %v, and the latest exchange was %v ago. %s", (got-want).Abs(), now-r.answered, r.story()))
	}
	r.shown = got
	return got
}

// story gives the facts that the latest calls do not show.
func (r *clockRun) story() string {
	return fmt.Sprintf("Exchanges since the start or the latest jump: %d. The link takes at least %v each way, and the server's clock gains %.2f ms a second.",
		r.count, r.oneWay, 1000*r.drift)
}

// jump moves the server's clock against ours, before the next exchange is asked.
func (r *clockRun) jump(by time.Duration) {
	r.asked = max(r.asked, r.answered)
	r.serverAt, r.ourAt = r.truth(r.asked)+by, r.asked
	r.count, r.longestTrip, r.rightSince = 0, 0, netmgr.Never
}

// sleep stops our clock, while the server's runs on.
func (r *clockRun) sleep(length time.Duration) {
	r.jump(length)
	r.c.Step("(no call: our clock stops for %v, so the server's jumps forwards)", length)
}

// stall stops the server's clock. With a backlog, we keep asking meanwhile, and
// all the answers come together at the end.
func (r *clockRun) stall(length time.Duration, backlog bool) {
	r.jump(-length)
	r.c.Step("(no call: the server's clock stops for %v, so it jumps backwards)", length)
	end := r.asked + length
	for backlog && r.asked+r.oneWay < end {
		r.add(r.truth(end), end+r.oneWay, netmgr.Never)
	}
	r.asked = max(r.asked, end)
}

// leastJump is the smallest that the handout allows on this link.
func (r *clockRun) leastJump() time.Duration {
	longestTrip := 2*r.oneWay + r.quick + max(r.quick, r.slowest)
	return max(2*longestTrip+jumpMargin, 100*time.Millisecond)
}

func (r *clockRun) sleepOrStall() {
	length := anySize(r.rng, r.leastJump(), 8*time.Hour)
	if r.rng.onceIn(2) {
		r.sleep(length)
	} else {
		r.stall(length, false)
	}
}

func (r *clockRun) anyJump() {
	if r.rng.onceIn(3) {
		r.stall(anySize(r.rng, r.leastJump(), 15*time.Second), true)
	} else {
		r.sleepOrStall()
	}
}

// maskedJump is the hardest to see. It is the least that is allowed, and falls between
// two of the slowest exchanges, whose waits hide as much of it as they can.
func (r *clockRun) maskedJump() {
	r.planned, r.slowRun = [][2]time.Duration{{0, 0}, {r.slowest - time.Millisecond, 0}, {0, r.slowest}, {0, 0}}, 0
	r.exchanges(2)
	r.sleep(r.leastJump())
	r.exchanges(2)
}

// learnAndCoast makes exchanges for long enough to show the drift, and then none.
func (r *clockRun) learnAndCoast() {
	least := int(learnTime/syncInterval) + 1
	r.exchanges(anySize(r.rng, least, 3*least))
	for silence := time.Duration(0); silence <= silentTime; silence += silentTime / 12 {
		r.read(r.answered + silence)
	}
}
