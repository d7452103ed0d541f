//go:build !core_only

package check

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim/script"
)

func timeDelayLab() Lab {
	return Lab{
		Name: "time-delay", Summary: "slow fast players down, for fairness", Track: advanced, Points: 10,
		Files: []string{"game/netcode/fixeddelay/fixeddelay.go", "game/netcode/adaptivedelay/adaptivedelay.go"}, Needs: []string{"latency"}, Checks: timeDelayChecks,
	}
}

func timeDelayChecks(rng *Rand) []Check {
	quick, middling, slow := rng.millis(20, 60), rng.millis(130, 190), rng.millis(300, 400)
	fixed := func(title string, settings ...string) string {
		s := rng.newScript(title, "fixed-delay", 60, settings...)
		for _, latency := range []time.Duration{quick, slow, middling} {
			s.player(latency)
		}
		s.idle()
		return s.String()
	}
	const limit = 100 * time.Millisecond
	three := fixed("Three players have three latencies")
	limited := fixed("Ben is slower than the limit", setTime("rewind_limit", limit))

	r := ramp{base: rng.millis(20, 40), target: slow - quick, rise: rng.between(500, 700), fall: rng.between(250, 350)}
	s := rng.newScript("Ann and Ben compete for one fruit, with calm before and after", "adaptive-delay", 300,
		setTime("delay_base", r.base), set("delay_rise", r.rise), set("delay_fall", r.fall))
	s.player(quick)
	s.player(slow)
	s.fruit(contestFirst, 40, 12, 1)
	adaptive := s.String()

	return append(timeDelayCalls(rng), []Check{
		{Name: "evens", Title: "fixed: everyone is slowed to match the slowest", Weight: 3, Script: three, judge: evens(slow, quick, slow, middling)},
		{Name: "limit", Title: "fixed: nobody is slowed beyond the limit", Weight: 2, Script: limited, judge: evens(limit, quick, slow, middling)},
		{Name: "in-time", Title: "adaptive: the target is reached before a contest", Weight: 2, Script: adaptive, judge: r.inTime},
		{Name: "calm", Title: "adaptive: between contests there is only the base", Weight: 2, Script: adaptive, judge: r.calm},
		{Name: "gentle", Title: "adaptive: the delay rises and falls at its rates", Weight: 1, Script: adaptive, Safeguard: true, judge: r.gentle},
	}...)
}

// added returns the time delay that the server had announced to a player by a tick.
func added(t *script.Trace, seat game.Seat, tick engine.Tick) (delay time.Duration, ok bool) {
	for _, m := range messages(t, seat, wire.KindDelay) {
		if frameAfter(m.Sent) > tick {
			break
		}
		msg, ok := m.Decode().(*wire.Delay)
		if !ok {
			return 0, false // the wire has no room for a delay below 0
		}
		delay = msg.Added
	}
	return delay, true
}

var delays = script.Of(game.Nobody, wire.KindDelay)

// evens expects every round trip that is below goal to be made up to it.
func evens(goal time.Duration, latencies ...time.Duration) judge {
	return func(t *script.Trace) *failure {
		const tick = 30
		for seat := range game.Seat(len(latencies)) {
			if _, ok := added(t, seat, tick); !ok {
				return failf(tick, delays, "%s's delay is negative, or too long to be sent.", names[seat])
			}
		}
		for i, own := range latencies {
			delay, _ := added(t, game.Seat(i), tick)
			if want := max(own, goal); !near(millis(own+delay), millis(want), 2) {
				return failf(tick, delays, "%s's round trip of %v and added delay of %v make %v, and not %v.", names[i], own, delay, own+delay, want)
			}
		}
		return nil
	}
}

// The contested fruit is in the air for at least this stretch.
const contestFirst, contestLast engine.Tick = 120, 155

// A ramp is what Ann's adaptive delay should do.
type ramp struct {
	base, target time.Duration
	rise, fall   int // ms a second
}

func (r ramp) inTime(t *script.Trace) *failure {
	for tick := contestFirst - 1; tick <= contestLast; tick++ {
		if delay, _ := added(t, ann, tick); !near(millis(delay), millis(r.target), 2) {
			return failf(tick, delays, "The contest began at tick %d, but at tick %d Ann's delay is %v, and not the target of %v.", contestFirst, tick, delay, r.target)
		}
	}
	return nil
}

func (r ramp) calm(t *script.Trace) *failure {
	// No ramp here takes 25 ticks to rise, or 50 to fall. One may start earlyTicks sooner.
	for _, tick := range []engine.Tick{30, contestFirst - 28 - earlyTicks, contestLast + 70} {
		if delay, _ := added(t, ann, tick); !near(millis(delay), millis(r.base), 2) {
			return failf(tick, delays, "Nobody is competing at tick %d, but Ann's delay is %v, and not the base of %v.", tick, delay, r.base)
		}
	}
	return nil
}

func (r ramp) gentle(t *script.Trace) *failure {
	before, _ := added(t, ann, 0)
	for tick := engine.Tick(1); tick <= contestLast+70; tick++ {
		delay, _ := added(t, ann, tick)
		way, rate := "rose", r.rise
		if delay < before {
			way, rate = "fell", r.fall
		}
		if change := (delay - before).Abs(); millis(change) > float64(rate)/engine.TickRate+1.5 {
			return failf(tick, delays, "Ann's delay %s by %.0f ms in one tick, where %d ms a second allows only %.0f.", way, millis(change), rate, float64(rate)/engine.TickRate)
		}
		before = delay
	}
	return nil
}
