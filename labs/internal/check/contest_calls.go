//go:build !core_only

package check

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire/uplink"
	"github.com/fruitninjas/fruitninjas/labs/internal/contest"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

// The limits that the handout states.
const (
	maxSampleNumber = 1 << 20
	maxOutage       = 15 * engine.TickRate
	maxOneWay       = 2500 * time.Millisecond
)

// contestRules are what an entry must keep to before its score counts.
func contestRules(rng *Rand) []Check {
	rule := func(name, title string, calls func(*direct.Calls)) Check {
		return Check{Name: name, Title: title, Gate: true, Calls: calls}
	}
	safeguard := func(c Check) Check {
		c.Safeguard = true
		return c
	}
	return []Check{
		safeguard(rule("clean", "any legal sample arrives unchanged over a clean link", rng.uplinkRuns(150, 150, func() contest.Conditions {
			return contest.Conditions{Delay: rng.anyTime(200 * time.Millisecond)}
		}))),
		rule("loss", "every sample arrives although packets are lost", rng.uplinkRuns(80, 100, func() contest.Conditions {
			return contest.Conditions{Delay: rng.anyTime(300 * time.Millisecond), Loss: anySize(rng, 2, 50), Burst: anySize(rng, 1, 10)}
		})),
		rule("disorder", "late and repeated packets deliver nothing twice or early", rng.uplinkRuns(40, 100, func() contest.Conditions {
			return contest.Conditions{
				Delay: rng.anyTime(100 * time.Millisecond), Jitter: anySize(rng, 40*time.Millisecond, maxOneWay),
				Duplicate: anySize(rng, 2, 50), Loss: anySize(rng, 0, 20),
			}
		})),
		rule("backlog", "a long outage or round trip loses nothing, and packets fit", rng.uplinkBacklog),
		safeguard(rule("own-state", "two players' samples do not mix", rng.uplinkPair)),
		safeguard(rule("garbage", "no packet makes Read crash or hang", rng.uplinkGarbage)),
		rule("long", "every sample arrives in a match of 70,000", rng.uplinkLong),
	}
}

func (rng *Rand) newUplink(log contest.Log, c contest.Conditions, ticks int) *contest.Run {
	c.Name = fmt.Sprintf("%v one way, up to %v more, %d%% lost, %d%% duplicated",
		c.Delay.Round(time.Millisecond), c.Jitter.Round(time.Millisecond), c.Loss, c.Duplicate)
	if c.Outage > 0 {
		c.Name += fmt.Sprintf(", and an outage of %d ticks", c.Outage)
	}
	log.Step("a new Sender and a new Receiver")
	return contest.NewRun(log, c.Draw(rng.rand, ticks), rng.anyClock())
}

// uplinkRuns plays short runs, in which some ticks have no sample and some have several.
func (rng *Rand) uplinkRuns(count, longest int, conditions func() contest.Conditions) func(*direct.Calls) {
	return func(c *direct.Calls) {
		run := func() {
			ticks, next, uneven := anySize(rng, 3, longest), rng.anySamples(), rng.onceIn(2)
			r := rng.newUplink(c, conditions(), ticks+rng.between(0, 30))
			for range ticks {
				made := make([]uplink.Sample, 1)
				if uneven && rng.onceIn(4) {
					made = make([]uplink.Sample, anySize(rng, 0, 5))
				}
				for i := range made {
					made[i] = next()
				}
				r.Tick(made...)
			}
			r.Finish()
		}
		run() // with its prints
		direct.Runs(count, run)
	}
}

func (rng *Rand) uplinkBacklog(c *direct.Calls) {
	play := func(conditions contest.Conditions, ticks int, next func() uplink.Sample) {
		r := rng.newUplink(c, conditions, ticks)
		for range ticks {
			r.Tick(next())
		}
		r.Finish()
	}
	direct.Runs(1, func() {
		// The most samples that can wait, and then the largest.
		play(contest.Conditions{Delay: maxOneWay, Outage: maxOutage, After: 200}, 800, rng.handSamples(1000))
		play(contest.Conditions{Delay: rng.millis(20, 100), Outage: maxOutage}, maxOutage+30, rng.wildSample)
		play(contest.Conditions{Delay: rng.millis(20, 100), Outage: maxOutage}, maxOutage+100, rng.handSamples(3))
		// Packets that are as stale as any can be.
		play(contest.Conditions{Jitter: 2 * maxOneWay, Duplicate: 50}, 600, rng.handSamples(10))
		// The same, with as many samples as can be made meanwhile.
		r, next := rng.newUplink(c, contest.Conditions{Jitter: 2 * maxOneWay, Duplicate: 50}, 400), rng.handSamples(1000)
		for range 400 {
			r.Tick(next(), next(), next(), next(), next())
		}
		r.Finish()
		// Full packets, each of which ends at another place in a long code.
		play(contest.Conditions{Delay: maxOneWay}, 400, rng.farthestSamples())
	})
	direct.Runs(6, func() {
		outage := anySize(rng, 10, engine.Tick(maxOutage/2))
		play(contest.Conditions{Delay: rng.anyTime(time.Second), Outage: outage, Loss: anySize(rng, 0, 20)}, int(outage)+60, rng.anySamples())
	})
}

func (rng *Rand) uplinkPair(c *direct.Calls) {
	const ticks = 40
	link := contest.Conditions{Delay: rng.millis(40, 100)}
	first, second := rng.newUplink(playerLog{c, ann}, link, ticks), rng.newUplink(playerLog{c, ben}, link, ticks)
	nextFirst, nextSecond := rng.handSamples(2), rng.handSamples(2)
	for range ticks {
		first.Tick(nextFirst())
		second.Tick(nextSecond())
	}
	first.Finish()
	second.Finish()
}

// A playerLog says whose each call is.
type playerLog struct {
	*direct.Calls
	seat game.Seat
}

func (l playerLog) Step(format string, args ...any) { l.Calls.Step(names[l.seat]+": "+format, args...) }

func (l playerLog) Failf(format string, args ...any) {
	l.Calls.Failf(names[l.seat]+": "+format+" Another player's Sender and Receiver were in use too. If \"clean\" passes, look for a package-level variable.", args...)
}

func (rng *Rand) uplinkGarbage(c *direct.Calls) {
	direct.Runs(400, func() {
		var sender uplink.Sender
		var receiver uplink.Receiver
		next := rng.anySamples()
		c.Step("a new Sender and a new Receiver")
		for tick := range rng.ticks(1, 8) {
			c.Step("Add, and Packet(%v)", tick.Duration())
			sender.Add(next())
			packet := rng.damage(sender.Packet(tick.Duration()))
			c.Step("Read([%.40x], %d bytes), which may be damaged", packet, len(packet))
			receiver.Read(packet[:len(packet):len(packet)], func(uplink.Sample) {})
		}
	})
}

func (rng *Rand) damage(packet []byte) []byte {
	packet = append([]byte{}, packet...)
	switch kind := rng.between(0, 5); {
	case kind == 0:
		return packet
	case kind == 1:
		return packet[:rng.between(0, len(packet))]
	case kind <= 3 && len(packet) > 0:
		packet[anySize(rng, 0, len(packet)-1)] ^= byte(anySize(rng, 1, 255))
		return packet
	}
	packet = make([]byte, anySize(rng, 0, uplink.MaxPacket))
	fill, noisy := byte(255*rng.between(0, 1)), rng.onceIn(2)
	for i := range packet {
		packet[i] = fill
		if noisy {
			packet[i] = byte(rng.between(0, 255))
		}
	}
	return packet
}

// uplinkLong passes 65,536 samples, with losses and stale packets all the way.
func (rng *Rand) uplinkLong(c *direct.Calls) {
	const ticks, perTick = 14_000, 5
	direct.Runs(1, func() {
		next := rng.handSamples(20)
		r := rng.newUplink(c, contest.Conditions{Jitter: 50 * time.Millisecond, Loss: 10, Duplicate: 20}, ticks)
		for range ticks {
			var made [perTick]uplink.Sample
			for i := range made {
				made[i] = next()
			}
			r.Tick(made[:]...)
		}
		r.Finish()
	})
}

func (rng *Rand) uplinkMemory(c *direct.Calls) {
	r, next := rng.newUplink(quietLog{c}, contest.Conditions{}, 0), rng.handSamples(20)
	direct.Bounded(c, "Add, Packet, Read and Acknowledge", func(int) { r.Tick(next()) })
}

// A quietLog lists no calls, since that is slow.
type quietLog struct{ *direct.Calls }

func (quietLog) Step(string, ...any) {}

// wildSample returns a legal sample that has nothing to do with any other.
func (rng *Rand) wildSample() uplink.Sample {
	s := uplink.Sample{Tick: anySize(rng, engine.Tick(0), maxSampleNumber) * engine.Tick(2*rng.between(0, 1)-1)}
	s.Seq = game.Seq(anySize(rng, 0, maxSampleNumber))
	s.Input = rng.anyPlace(s.Input)
	return s
}

// farthestSamples returns a source of samples, most of which are as far as can be
// from the one before.
func (rng *Rand) farthestSamples() func() uplink.Sample {
	ends := [2]uplink.Sample{
		{Tick: -maxSampleNumber, Input: game.Input{Steer: true, Vec: game.OnField(engine.Vec{}).Sub(game.Field().Centre())}},
		{Tick: maxSampleNumber, Input: game.Input{Seq: maxSampleNumber, Vec: game.OnField(game.Field().Max)}},
	}
	n := 0
	return func() uplink.Sample {
		if rng.onceIn(10) {
			return rng.wildSample()
		}
		n++
		return ends[n%2]
	}
}

func (rng *Rand) anyPlace(in game.Input) game.Input {
	along := func(size engine.Fixed) engine.Fixed {
		if rng.onceIn(4) {
			return size * engine.Fixed(rng.between(0, 1))
		}
		return engine.Fixed(rng.between(0, int(size)))
	}
	point := game.OnField(engine.Vec{X: along(game.Field().Max.X), Y: along(game.Field().Max.Y)})
	switch rng.between(0, 5) {
	case 0:
		return game.Input{Seq: in.Seq, Steer: true, Sheathe: true}
	case 1, 2:
		return game.Input{Seq: in.Seq, Steer: true, Vec: point.Sub(game.Field().Centre())}
	}
	return game.Input{Seq: in.Seq, Vec: point}
}

// handSamples returns a source of samples that count up, and jump once in so many.
func (rng *Rand) handSamples(jumpsOnceIn int) func() uplink.Sample {
	s := uplink.Sample{Tick: -game.Countdown}
	return func() uplink.Sample {
		s.Seq, s.Tick = s.Seq+1, s.Tick+1
		if rng.onceIn(jumpsOnceIn) {
			s.Input = rng.anyPlace(s.Input)
		}
		return s
	}
}

// anySamples returns a source of legal samples, each of which differs from the one
// before in some fields, by any amount.
func (rng *Rand) anySamples() func() uplink.Sample {
	s, kind := rng.wildSample(), rng.newMix(9)
	if rng.onceIn(3) {
		s = uplink.Sample{}
	}
	change := func(most int) int { return anySize(rng, 0, most) * (2*rng.between(0, 1) - 1) }
	var speed engine.Vec
	return func() uplink.Sample {
		seq, tick := int(s.Seq)+1, int(s.Tick)+1
		switch kind() {
		case 0: // the hand rests
		case 1:
			s = rng.wildSample()
			return s
		case 2:
			return s
		case 3:
			seq += change(maxSampleNumber)
		case 4:
			tick += change(2 * maxSampleNumber)
		case 5:
			s.Input = rng.anyPlace(s.Input)
		case 6: // only the flags change
			s.Steer = !s.Steer || rng.onceIn(2)
			s.Sheathe = s.Steer && s.Vec == engine.Vec{} && rng.onceIn(2)
		case 7:
			speed = engine.Vec{X: engine.Fixed(change(1280)) * game.Grain, Y: engine.Fixed(change(384)) * game.Grain}
			fallthrough
		case 8:
			s.Vec, s.Sheathe = s.Vec.Add(speed), false
		}
		var origin engine.Vec
		if s.Steer {
			origin = game.Field().Centre()
		}
		s.Vec = game.OnField(s.Vec.Add(origin)).Sub(origin)
		s.Seq, s.Tick = game.Seq(min(max(seq, 0), maxSampleNumber)), engine.Tick(min(max(tick, -maxSampleNumber), maxSampleNumber))
		return s
	}
}
