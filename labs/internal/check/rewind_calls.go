//go:build !core_only

package check

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/netcode/rewind"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// The student's file declares Tolerance and Grace, so the checks cannot take them
// from there.
const (
	toleranceTicks engine.Tick = 6
	graceTicks     engine.Tick = 15
	firstTick      engine.Tick = -90
)

func rewindCalls(rng *Rand) []Check {
	return []Check{
		{Name: "own-state", Title: "each Referee keeps its own state", Weight: 1, Safeguard: true,
			Calls: ownState("Referee", backdates(60), backdates(7))},
		{Name: "on-time", Title: "a claim within Tolerance is the answer", Weight: 2, Calls: rng.eachReferee(believesOnTime)},
		{Name: "grace", Title: "late claims are believed for Grace ticks, and then overruled", Weight: 2, Calls: rng.eachReferee(overrulesAfterGrace)},
		{Name: "bunches", Title: "Grace is counted in ticks, and not in samples", Weight: 1, Calls: rng.eachReferee(countsByNow)},
		{Name: "forgives", Title: "one claim on time starts the count again", Weight: 1, Calls: rng.eachReferee(forgivesLateness)},
		{Name: "bounds", Title: "every answer is within the limit, and none goes back", Weight: 2, Calls: func(c *direct.Calls) {
			rng.eachReferee(keepsBounds)(c)
			rng.anyClaims(c)
		}},
		{Name: "rule-order", Title: "the rules apply in their order", Weight: 1, Calls: func(c *direct.Calls) {
			rng.eachReferee(appliesInOrder)(c)
			direct.Runs(600, func() { rng.anyClient(c) })
		}},
	}
}

// A watchedReferee names each call of a Referee. Its methods give ticks as ages,
// which count back from now.
type watchedReferee struct {
	c               *direct.Calls
	rng             *Rand
	referee         rewind.Referee
	now, lag, limit engine.Tick
	// A lag of part of a tick more, which may be rounded either way.
	fraction time.Duration
}

// eachReferee plays a story on new Referees that start all around tick 0, so that
// each event of the story falls on that tick once.
func (rng *Rand) eachReferee(story func(*watchedReferee)) func(*direct.Calls) {
	return func(c *direct.Calls) {
		// Three ticks are exactly 100 ms, so no rounding changes these lags.
		play := func(now engine.Tick) {
			story(&watchedReferee{c: c, rng: rng, now: now, lag: 3 * rng.ticks(0, 5), limit: rng.ticks(40, 45)})
		}
		play(rng.ticks(200, 900))
		for now := engine.Tick(30); now >= firstTick/2; now-- {
			play(now)
		}
		play(rng.ticks(100_000, 900_000))
	}
}

func (w *watchedReferee) tick(claim engine.Tick) engine.Tick {
	lag := w.lag.Duration() + w.fraction
	w.c.Step("Tick(claim %d, now %d, lag %v, limit %d)", claim, w.now, lag, w.limit)
	return w.referee.Tick(claim, w.now, lag, w.limit)
}

// expect makes a claim of some age, and expects an answer of one of the given ages.
// The rule is why, and blames no part of the student's code.
func (w *watchedReferee) expect(age engine.Tick, rule string, wants ...engine.Tick) {
	got, want := w.tick(w.now-age), ""
	for i, age := range wants {
		if got == w.now-age {
			return
		}
		if i > 0 {
			want += " or "
		}
		want += fmt.Sprint(w.now - age)
	}
	w.c.Fail(fmt.Sprint(got), want, rule)
}

const onTimeRule = "The claim is not more than Tolerance behind the estimate, so it stands."

func (w *watchedReferee) onTime(age, ticks engine.Tick) {
	for range ticks {
		w.expect(age, onTimeRule, age)
		w.now++
	}
}

// late makes late claims, one in every so many ticks, until some have been overruled.
// Until then, it expects answers whose age is believed.
func (w *watchedReferee) late(age, every, believed engine.Tick) {
	for since := w.now; w.now-since < graceTicks+3*every; w.now += every {
		rule := fmt.Sprintf("This run of late claims began on tick %d, and Grace is %d ticks.", since, graceTicks)
		overruled := []engine.Tick{w.lag}
		if w.fraction > 0 {
			overruled = append(overruled, w.lag+1)
		}
		switch run := w.now - since; {
		case run < graceTicks:
			w.expect(age, rule+" Grace has not passed, so the claim is not overruled.", believed)
		case run == graceTicks: // the run's first tick may be counted, or not
			w.expect(age, rule, append(overruled, believed)...)
		default:
			w.expect(age, rule+" Grace has passed, so the estimate is used.", overruled...)
		}
	}
}

// backdates makes late claims, but for the last of every so many.
func backdates(every int) func(*direct.Calls, *rewind.Referee, string, int) engine.Tick {
	return func(c *direct.Calls, r *rewind.Referee, name string, n int) engine.Tick {
		const lag, limit = engine.Tick(6), 30
		now, by := engine.Tick(100+n), engine.Tick(14)
		if (n+1)%every == 0 {
			by = 0
		}
		c.Step("%s.Tick(claim %d, now %d, lag %v, limit %d)", name, now-lag-by, now, lag.Duration(), limit)
		return r.Tick(now-lag-by, now, lag.Duration(), limit)
	}
}

// inCountdown has no script, since only fair lets a stroke meet a fruit before
// tick 0, and that would run the student's Clock.
func (rng *Rand) inCountdown(c *direct.Calls) {
	w := watchedReferee{c: c, now: firstTick + rng.ticks(20, 60), lag: 3 * rng.ticks(0, 5), limit: 30}
	for _, age := range []engine.Tick{w.lag, -1, -100} {
		w.expect(age, "The claim stands, but an answer is never after now. Ticks are negative in the countdown.", max(age, 0))
		w.now++
	}
}

func believesOnTime(w *watchedReferee) {
	w.onTime(w.lag+toleranceTicks, graceTicks+5)
	w.onTime(w.lag+2, 2)
	w.lag += 12 // the link slows down, so the same claims are now ahead of the estimate
	w.onTime(w.lag-12, graceTicks+5)
	w.now += 20
	w.onTime(w.lag+toleranceTicks, graceTicks+5)
}

func overrulesAfterGrace(w *watchedReferee) {
	age := w.lag + toleranceTicks + 1
	if w.rng.between(0, 1) == 0 {
		w.fraction = w.rng.millis(3, 30)
		age += w.rng.ticks(1, 8)
	}
	w.late(age, 1, age)
	for range 2 * graceTicks {
		w.expect(age, "Every claim has been late for more than Grace ticks, so the estimate is still used.", w.lag, w.lag+min(engine.Tick(w.fraction), 1))
		w.now++
	}
	w.fraction = 0
	w.lag = max(w.lag-3, 0)
	w.expect(age, "The claims are still late, so the estimate is used, from this call's lag.", w.lag)
}

func countsByNow(w *watchedReferee) {
	w.onTime(w.lag, 3)
	const stall = 24
	w.now += stall
	for age := w.lag + stall; age >= w.lag; age-- {
		w.expect(age, "The late claims have all come on this one tick, so Grace has not passed.", age)
	}
	w.now += stall
	age := w.lag + toleranceTicks + 4
	w.onTime(w.lag+toleranceTicks, 1)
	w.now += 4
	w.late(age, 4, age)
}

func forgivesLateness(w *watchedReferee) {
	age := w.lag + toleranceTicks + 1
	for range 3 {
		for since := w.now; w.now-since < graceTicks-2; w.now++ {
			w.expect(age, fmt.Sprintf("This run of late claims began only on tick %d, so Grace has not passed.", since), age)
		}
		w.onTime(age-1, 1)
	}
	w.late(age, 1, age)
	// Even a client that has been overruled starts again.
	w.onTime(w.lag, 1)
	w.now += toleranceTicks
	w.late(age, 1, age)
}

func keepsBounds(w *watchedReferee) {
	const earlier = "An answer is never before an earlier answer."
	w.limit = w.lag + w.rng.ticks(0, 4)
	for _, beyond := range []engine.Tick{30, 1, 0} {
		w.expect(w.limit+beyond, "An answer is never more than limit ticks before now.", w.limit)
		w.now++
	}
	w.lag, w.limit = 6, 30
	for _, ahead := range []engine.Tick{1, 40} {
		w.expect(-ahead, "An answer is never after now.", 0)
		w.now++
	}
	for age := range engine.Tick(6) {
		w.expect(w.lag+1, earlier, age+1)
		w.now++
	}
	w.onTime(w.lag, 2)
	w.expect(w.lag+3, earlier, w.lag+1)
	w.expect(w.lag+2, earlier, w.lag+1)
}

func appliesInOrder(w *watchedReferee) {
	// The limit brings these claims within Tolerance, but they are late all the same.
	w.limit = w.lag + 3
	w.late(w.lag+20, 1, w.limit)

	w.limit, w.lag = w.lag, w.lag+6
	w.expect(w.lag+20, "The estimate is used, but it too is kept within the limit.", w.limit)

	w.now++
	age := w.limit + 1
	w.limit, w.lag = 45, w.lag+6
	w.expect(w.lag+20, "The estimate is used, but it too is never before an earlier answer.", age)

	// The earlier answer brings these claims within Tolerance at first.
	w.now += 45
	w.onTime(w.lag, 1)
	stuck := w.now - 1 - w.lag
	for since := w.now; w.now-since < graceTicks+3; w.now++ {
		switch run := w.now - since; {
		case run < graceTicks:
			w.expect(w.now-stuck+20, "An answer is never before an earlier answer.", w.now-stuck)
		case run > graceTicks:
			w.expect(w.now-stuck+20, fmt.Sprintf("Every claim since tick %d has been late, so the estimate is used.", since), w.lag)
		}
	}
}

// anyClient plays a short match, in which runs of late claims and of good ones
// meet every size of silence, lag and limit.
func (rng *Rand) anyClient(c *direct.Calls) {
	const farthest engine.Tick = 1 << 20
	var (
		w         = watchedReferee{c: c, now: firstTick + anySize(rng, 0, 32*farthest)}
		earlier   = engine.Tick(math.MinInt32)
		late      bool
		since, by engine.Tick
	)
	if rng.onceIn(4) { // just before a number outgrows its bits
		w.now = 1<<rng.between(7, 24) - rng.ticks(0, 40)
	}
	turns, changes, pauses := anySize(rng, 2, 60), anySize(rng, 1, 100), anySize(rng, 1, 50)
	longestPause, reach := anySize(rng, 1, farthest/8), anySize(rng, 1, farthest/2)
	for n := range anySize(rng, 20, 300) {
		if n == 0 || rng.onceIn(changes) {
			lag := rng.millis(0, anySize(rng, 0, 5000))
			w.lag = engine.TicksIn(lag)
			w.fraction = lag - w.lag.Duration()
		}
		if n == 0 || rng.onceIn(changes) {
			w.limit = []engine.Tick{anySize(rng, 0, -firstTick), rng.ticks(0, 90)}[rng.between(0, 1)]
		}
		turn := n == 0 && rng.onceIn(2) || rng.onceIn(turns) || !late && rng.onceIn(6)
		if turn {
			late, since = !late, w.now
		}
		if turn || rng.onceIn(changes) {
			by = anySize(rng, 0, reach)
		}
		// These claims are late, or on time, however the estimate is rounded.
		estimates := []engine.Tick{w.now - w.lag, w.now - w.lag - min(engine.Tick(w.fraction), 1)}
		claim, rule := estimates[0]-toleranceTicks+by, "The claim is not late."
		if late {
			claim = estimates[1] - toleranceTicks - 1 - by
			rule = fmt.Sprintf("Every claim since tick %d has been late, and Grace is %d ticks.", since, graceTicks)
		}
		chosen := []engine.Tick{claim}
		if run := w.now - since; late && run > graceTicks {
			chosen = estimates
		} else if late && run == graceTicks {
			chosen = append(chosen, estimates...)
		}
		earlier = w.expectNearest(claim, chosen, earlier, rule)

		if rng.onceIn(pauses) {
			w.now += anySize(rng, 0, longestPause)
		} else {
			w.now++
		}
	}
}

// expectNearest makes a claim, and expects the allowed tick that is nearest to one
// of those chosen. It returns the answer.
func (w *watchedReferee) expectNearest(claim engine.Tick, chosen []engine.Tick, earlier engine.Tick, rule string) engine.Tick {
	got, oldest := w.tick(claim), max(earlier, w.now-w.limit)
	var wants []engine.Tick
	for _, tick := range chosen {
		wants = append(wants, min(max(tick, oldest), w.now))
	}
	// Nothing happens before the first tick, so an answer may be raised to it.
	if !slices.Contains(wants, got) && (got != firstTick || slices.Min(wants) > firstTick) {
		want := fmt.Sprint(wants[0])
		wants = slices.Compact(wants)
		if len(wants) > 1 {
			want = fmt.Sprint("one of ", wants)
		}
		w.c.Fail(fmt.Sprint(got), want, fmt.Sprintf("%s The limit and the earlier answers allow ticks %d to %d.", rule, oldest, w.now))
	}
	return got
}

// anyClaims plays a long match against a client that claims anything at all.
func (rng *Rand) anyClaims(c *direct.Calls) {
	w := watchedReferee{c: c, now: firstTick + 9, lag: 9, limit: 30}
	w.expect(w.lag, onTimeRule, w.lag)
	earliest := firstTick
	for range 5000 {
		w.now += rng.ticks(0, 2)
		w.lag, w.fraction = rng.ticks(0, 40), rng.millis(0, 33)
		claim := w.now - rng.ticks(-3, 60)
		if rng.between(0, 50) == 0 {
			claim = []engine.Tick{math.MinInt32, math.MaxInt32}[rng.between(0, 1)]
		}
		got := w.tick(claim)
		direct.Between(c, got, max(earliest, w.now-w.limit), w.now, "An answer is never after now, beyond the limit, or before an earlier answer.")
		earliest = got
	}
}
