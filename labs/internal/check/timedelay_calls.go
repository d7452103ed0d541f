//go:build !core_only

package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode/adaptivedelay"
	"github.com/fruitninjas/fruitninjas/game/netcode/fixeddelay"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

const (
	delaySlack               = time.Millisecond // in one answer
	driftSlack               = 2 * delaySlack   // between two answers
	highestDelay             = 3 * time.Second
	earlyTicks   engine.Tick = 10 // by which a ramp may leave Base early
	lateTicks    engine.Tick = 3  // by which it may come down late
	noContest    engine.Tick = 1 << 17
)

func timeDelayCalls(rng *Rand) []Check {
	return []Check{
		{Name: "own-state", Title: "adaptive: each Ramp keeps its own delay", Weight: 1, Safeguard: true,
			Calls: ownState("Ramp", contestsAt(300*time.Millisecond), contestsAt(40*time.Millisecond))},
		{Name: "slowest", Title: "fixed: Added makes a round trip as long as the longest", Weight: 2, Calls: rng.matchesSlowest},
		{Name: "capped", Title: "fixed: Added keeps to the limit, and is never negative", Weight: 2, Calls: rng.keepsToLimit},
		{Name: "rates", Title: "adaptive: Step keeps to Rise and Fall", Weight: 1, Safeguard: true, Calls: rng.eachRamp(keepsToRates)},
		{Name: "reaches", Title: "adaptive: Step is at the target in every contest", Weight: 2, Calls: rng.eachRamp(reachesTarget)},
		{Name: "rests", Title: "adaptive: Step is at Base for as long as it can be", Weight: 2, Calls: rng.eachRamp(restsAtBase)},
	}
}

// roundTripsUpTo returns those of some players in any order, of which one is slowest.
func (rng *Rand) roundTripsUpTo(slowest time.Duration, players int) []time.Duration {
	all := make([]time.Duration, players)
	for i := range all {
		all[i] = [...]time.Duration{
			0, slowest, slowest * time.Duration(rng.between(1, 99)) / 100,
			min(rng.anyTime(time.Second), slowest), max(slowest-rng.anyTime(time.Second), 0),
		}[rng.between(0, 4)]
	}
	all[rng.between(0, players-1)] = slowest
	return all
}

// addsUpTo expects each round trip that is below goal to be made up to it. Like
// the server, it passes the same slice for every player.
func addsUpTo(c *direct.Calls, goal, limit time.Duration, roundTrips []time.Duration) {
	shared := slices.Clone(roundTrips)
	for _, own := range roundTrips {
		c.Step("Added(%v, %v, %v)", own, roundTrips, limit)
		got, want := fixeddelay.Added(own, shared, limit), max(own, goal)-own
		if !slices.Equal(slices.Sorted(slices.Values(shared)), slices.Sorted(slices.Values(roundTrips))) {
			c.Fail(fmt.Sprint("a slice that now holds ", shared), "the slice back with the same values",
				"It has changed the values in roundTrips, and every player's call is given the same slice.")
		}
		fact := fmt.Sprintf("That makes a round trip of %v.", own+got)
		switch {
		case got >= 0 && (got-want).Abs() <= delaySlack:
			continue
		case got < 0:
			fact = "A delay cannot be negative."
		case got > 0 && own+got > limit:
			fact = fmt.Sprintf("That makes a round trip of %v, which is beyond the limit.", own+got)
		}
		c.Fail(got.String(), want.String(), fact)
	}
}

func (rng *Rand) matchesSlowest(c *direct.Calls) {
	for n := range 600 {
		slowest := rng.anyTime(10 * time.Second)
		if n < 20 { // the first failure is easier to read in whole milliseconds
			slowest = rng.millis(100, 400)
		}
		addsUpTo(c, slowest, min(slowest+rng.anyTime(10*time.Second), 10*time.Second), rng.roundTripsUpTo(slowest, 1+(n+1)%(game.MaxPlayers+1)))
	}
}

func (rng *Rand) keepsToLimit(c *direct.Calls) {
	for n := range 600 {
		limit := rng.anyTime(5 * time.Second)
		if n < 20 {
			limit = rng.millis(100, 400)
		}
		addsUpTo(c, limit, limit, rng.roundTripsUpTo(limit+rng.anyTime(5*time.Second), 1+(n+1)%(game.MaxPlayers+1)))
	}
}

func contestsAt(target time.Duration) func(*direct.Calls, *adaptivedelay.Ramp, string, int) time.Duration {
	return func(c *direct.Calls, r *adaptivedelay.Ramp, name string, n int) time.Duration {
		config, quiet := adaptivedelay.Config{Rise: 600, Fall: 300}, engine.Tick(max(20-n%40, 0))
		c.Step("%s.Step(%+v, %v, %d)", name, config, target, quiet)
		return r.Step(config, target, quiet)
	}
}

// A rampStep is one call of Step. A stretch is a run of them with one target, in
// which quiet only counts down.
type rampStep struct {
	config      adaptivedelay.Config
	target      time.Duration
	quiet       engine.Tick
	before, got time.Duration
	first       bool          // of this Ramp
	from        time.Duration // the delay when the stretch began
	count       engine.Tick   // of the stretch's steps, with this one
}

// climb returns how many ticks the way from Base to the target takes at full speed.
func (s rampStep) climb() engine.Tick {
	rise := s.config.Rise.PerTick()
	return engine.Tick((s.target - s.config.Base + rise - 1) / rise)
}

// risen and fallen return where some ticks at full speed lead, from the stretch's start.
func (s rampStep) risen(ticks engine.Tick) time.Duration {
	return s.from + s.config.Rise.PerTick()*time.Duration(ticks)
}

func (s rampStep) fallen(ticks engine.Tick) time.Duration {
	return max(s.from, s.config.Base) - s.config.Fall.PerTick()*time.Duration(max(ticks, 0))
}

// anyConfig returns one from the whole range that Config.Check allows.
func (rng *Rand) anyConfig() adaptivedelay.Config {
	fastest := []adaptivedelay.Rate{100, 5000, 1_000_000}[rng.between(0, 2)]
	config := adaptivedelay.Config{Base: rng.anyTime(highestDelay).Truncate(time.Millisecond), Rise: anySize(rng, 1, fastest), Fall: anySize[adaptivedelay.Rate](rng, 1, 30_000)}
	if rng.onceIn(2) {
		config.Rise, config.Fall = config.Fall, config.Rise
	}
	return config
}

// anyStretch returns a stretch that might follow a step. Its contest is often
// just about as far away as the climb is long.
func (rng *Rand) anyStretch(s rampStep) (above time.Duration, quiet, length engine.Tick) {
	room := highestDelay - s.config.Base
	above = min(room, [...]time.Duration{
		max(s.target-s.config.Base, 0), rng.anyTime(highestDelay), rng.millis(0, 3000),
		s.config.Rise.PerTick() * time.Duration(rng.between(1, 20)),
	}[rng.between(0, 3)])
	s.target = s.config.Base + above
	quiet = [...]engine.Tick{
		0, max(s.quiet-1, 0), anySize(rng, 1, noContest),
		s.climb() + rng.ticks(0, 30), rng.ticks(0, int(s.climb())),
	}[rng.between(0, 4)]
	return above, quiet, anySize[engine.Tick](rng, 1, 150)
}

// eachRamp takes some Ramps through every kind of contest, and applies a rule to each step.
func (rng *Rand) eachRamp(rule func(*direct.Calls, rampStep)) func(*direct.Calls) {
	return func(c *direct.Calls) {
		for n := range 130 {
			var r adaptivedelay.Ramp
			// A multiple of 30 a second is a whole number of milliseconds a tick.
			rate := func() adaptivedelay.Rate { return adaptivedelay.Rate(30 * rng.between(8, 70)) }
			s := rampStep{config: adaptivedelay.Config{Rise: rate(), Fall: rate()}, first: true}
			if n%3 < 2 {
				s.config.Base = rng.millis(10, 120)
			}
			if n%4 == 3 {
				s.config.Rise, s.config.Fall = adaptivedelay.DefaultRate, adaptivedelay.DefaultRate
			}
			stretch := func(above time.Duration, quiet, length engine.Tick) {
				s.target, s.from, s.count = s.config.Base+above, s.got, 0
				for i := range length {
					s.quiet, s.before = max(quiet-i, 0), s.got
					s.count++
					c.Step("Step(%+v, %v, %d)", s.config, s.target, s.quiet)
					s.got = r.Step(s.config, s.target, s.quiet)
					rule(c, s)
					s.first = false
				}
			}
			if n >= 6 { // after the everyday cases, anything that is legal
				s.config = rng.anyConfig()
				for range 8 {
					stretch(rng.anyStretch(s))
				}
				continue
			}
			above := rng.millis(150, 400)
			if n%2 == 1 {
				stretch(above, 0, 70) // the match begins with a contest
			}
			stretch(above, 120, 130)
			stretch(above, rng.ticks(2, 12), 20) // too short a lull to get back to Base
			stretch(above, rng.ticks(12, 40), 45)
			stretch(above+rng.millis(100, 300), 0, 45) // the target moves in a contest
			stretch(above/3, 0, 80)
			stretch(above/3, 150, 50)
			stretch(above, 100, 110) // and it moves before one
			stretch(0, 0, 55)
			stretch(0, 10, 15)
			stretch(above, 2, 60) // too little warning to be in time
			stretch(above, noContest, 70)
			stretch(rng.millis(1, 7), 20, 25) // less than one tick's rise
			stretch(rng.millis(900, 1500), 220, 225)
		}
	}
}

func keepsToRates(c *direct.Calls, s rampStep) {
	rise, fall := s.config.Rise.PerTick(), s.config.Fall.PerTick()
	got, before := s.got.String(), s.before
	if s.first && s.got > rise {
		before = min(s.config.Base, s.got) // a new Ramp may start from Base
	}
	switch {
	case s.got > before+rise+delaySlack:
		c.Fail(got, fmt.Sprint("at most ", before+rise), fmt.Sprintf("The delay was %v, and Rise allows %v a tick.", before, rise))
	case s.got < before-fall-delaySlack:
		c.Fail(got, fmt.Sprint("at least ", before-fall), fmt.Sprintf("The delay was %v, and Fall allows %v a tick.", before, fall))
	case s.got > max(s.from, s.config.Base)+rise*time.Duration(s.count)+driftSlack, s.got < s.from-fall*time.Duration(s.count)-driftSlack:
		c.Fail(got, fmt.Sprint("a delay nearer to ", s.from), fmt.Sprintf("It was that %d ticks ago. Rise allows %v a tick, and Fall allows %v.", s.count, rise, fall))
	case s.got > max(before, s.target)+delaySlack:
		c.Fail(got, fmt.Sprint("at most ", max(before, s.target)), "It has risen above the target.")
	case s.got < min(before, s.config.Base)-delaySlack, s.got < 0:
		c.Fail(got, fmt.Sprint("at least ", min(before, s.config.Base)), "It has fallen below Base.")
	}
}

func reachesTarget(c *direct.Calls, s rampStep) {
	when := "A contest is on"
	if s.quiet > 0 {
		when = fmt.Sprintf("A contest is on in %d ticks", s.quiet)
	}
	fail := func(want string) {
		c.Fail(s.got.String(), want, fmt.Sprintf("%s, and there have been %d ticks in which to get from %v towards the target.", when, s.count, s.from))
	}
	if rest := s.config.Rise.PerTick() * time.Duration(s.quiet); s.got+rest < s.target-delaySlack && s.got < s.risen(s.count)-driftSlack {
		fail(fmt.Sprint("at least ", min(s.target-rest, s.risen(s.count))))
	}
	if s.got > s.target+delaySlack && s.got > s.fallen(s.count-lateTicks)+driftSlack {
		fail(fmt.Sprint("at most ", max(s.target, s.fallen(s.count-lateTicks))))
	}
}

func restsAtBase(c *direct.Calls, s rampStep) {
	base := s.config.Base
	if s.got < base-delaySlack && s.got < s.risen(s.count)-driftSlack {
		c.Fail(s.got.String(), fmt.Sprint("at least ", min(base, s.risen(s.count))), "A delay that is below Base must climb to it at full speed.")
	}
	if most := s.fallen(s.count - lateTicks); s.quiet > s.climb()+earlyTicks && s.got > base+delaySlack && s.got > most+driftSlack {
		c.Fail(s.got.String(), fmt.Sprint("at most ", max(base, most)), fmt.Sprintf("The climb from Base takes only %d ticks, and there have been %d in which to get from %v towards Base.", s.climb(), s.count, s.from))
	}
}
