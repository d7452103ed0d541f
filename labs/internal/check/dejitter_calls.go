//go:build !core_only

package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game/netcode/dejitter"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
)

const (
	// The student's file declares MaxHold, so the checks cannot take it from there.
	maxHold = 150 * time.Millisecond
	// A Buffer has five seconds, and a little more, to get used to a link.
	settling     = 5250 * time.Millisecond
	longSettling = 15 * time.Second      // after a change of more than half a second
	holdMargin   = 30 * time.Millisecond // beyond the slowest transit, with half their range
	calmHold     = 25 * time.Millisecond
	smallJitter  = 2 * time.Millisecond // may always remain
)

func dejitterCalls(rng *Rand) []Check {
	return []Check{
		{Name: "own-state", Title: "each Buffer keeps its own transits", Weight: 1, Safeguard: true,
			Calls: ownState("Buffer", alternates(0), alternates(time.Millisecond))},
		{Name: "bounds", Title: "Due is from arrived to MaxHold after it", Weight: 2, Safeguard: true, Calls: rng.staysInBounds},
		{Name: "even", Title: "messages come out as evenly as they were sent", Weight: 3, Calls: func(c *direct.Calls) {
			playLink(c, rng.jitteryLink(), 0, comesOutEvenly)
			rng.playAnyLinks(c, comesOutEvenly)
			direct.Runs(1, func() { playLink(c, rng.lastingLink(), 0, comesOutEvenly) })
		}},
		{Name: "no-longer", Title: "they are held no longer than that needs", Weight: 1, Safeguard: true, Calls: func(c *direct.Calls) {
			playLink(c, rng.jitteryLink(), 0, heldNoLonger)
			rng.playAnyLinks(c, heldNoLonger)
		}},
		{Name: "lets-go", Title: "on a calm link, the holding stops", Weight: 2, Safeguard: true, Calls: func(c *direct.Calls) {
			playLink(c, rng.calmingLink(), 0, letsGo)
			rng.playAnyLinks(c, letsGo)
			direct.Runs(1, func() { playLink(c, rng.fitfulLink(), 0, letsGo) })
			direct.Runs(1, func() { playLink(c, rng.lastingLink(), 0, letsGo) })
		}},
		{Name: "clocks", Title: "all that holds when the two clocks disagree", Weight: 2, Calls: rng.ignoresClocks},
		{Name: "forgets", Title: "old transits are forgotten", Weight: 1, Safeguard: true, Calls: forgetsTransits},
	}
}

// A passage is one message's way through a link and a Buffer, by one true clock.
type passage struct{ sent, arrived, due time.Duration }

// A spell is some seconds in which a link behaves in one way.
type spell struct {
	passages []passage
	calm     bool
	regular  bool          // its jitter repeats, and owes nothing to chance
	settled  time.Duration // messages that are sent after this are judged
	ahead    time.Duration // the receiver's clock, of the sender's
}

// A modelLink delivers messages in order, as a stream does.
type modelLink struct {
	rng    *Rand
	last   passage
	spells []spell
	upset  bool // by a change of more than half a second, just before the next spell
}

// add adds a spell in which the nth message takes latency, and jitter(n) more.
func (l *modelLink) add(seconds int, latency time.Duration, jitter func(n int) time.Duration) {
	l.addMessages(seconds*engine.TickRate, latency, jitter)
}

func (l *modelLink) addMessages(count int, latency time.Duration, jitter func(n int) time.Duration) {
	s, wait := spell{calm: jitter == nil}, settling
	if l.upset {
		wait, l.upset = longSettling, false
	}
	// What was held up before this spell has all arrived by then.
	s.settled = max(l.last.sent, l.last.arrived-latency) + wait
	for n := range count {
		sent := l.last.sent + l.rng.millis(28, 38)
		arrived := sent + latency
		if jitter != nil {
			arrived += jitter(n)
		}
		l.last = passage{sent: sent, arrived: max(arrived, l.last.arrived)}
		s.passages = append(s.passages, l.last)
	}
	l.spells = append(l.spells, s)
}

func (rng *Rand) jitterUpTo(most int) func(int) time.Duration {
	return func(int) time.Duration { return rng.millis(0, most) }
}

// stallEvery holds up one message in every so many, and so those behind it too.
func stallEvery(every int, stall time.Duration) func(int) time.Duration {
	return func(n int) time.Duration {
		if n%every == 0 {
			return stall
		}
		return 0
	}
}

func (rng *Rand) jitteryLink() []spell {
	l, latency := modelLink{rng: rng}, rng.millis(20, 120)
	l.add(20, latency, rng.jitterUpTo(rng.between(50, 70)))
	l.add(20, latency, rng.jitterUpTo(rng.between(110, 130)))
	l.add(20, latency, rng.jitterUpTo(rng.between(30, 40)))
	l.add(7, latency, nil)
	l.add(15, latency, stallEvery(6, 145*time.Millisecond))
	l.spells[len(l.spells)-1].regular = true
	l.add(20, latency+rng.millis(200, 400), rng.jitterUpTo(rng.between(60, 90)))
	l.add(20, latency+rng.millis(50, 100), rng.jitterUpTo(rng.between(60, 90)))
	return l.spells
}

func (rng *Rand) calmingLink() []spell {
	l, latency := modelLink{rng: rng}, rng.millis(120, 200)
	l.add(7, latency, nil)
	l.add(10, latency, rng.jitterUpTo(rng.between(120, 140)))
	l.add(10, latency, nil)
	l.add(1, latency, stallEvery(engine.TickRate, rng.millis(400, 500)))
	l.add(7, latency, nil)
	l.add(7, latency-rng.millis(60, 110), nil)
	l.add(7, latency+rng.millis(200, 400), nil)
	return l.spells
}

// fitfulLink's jitter stops after any number of messages, since a Buffer that forgets
// in batches is slowest to let go just after a batch has begun.
func (rng *Rand) fitfulLink() []spell {
	l, latency := modelLink{rng: rng}, rng.millis(20, 200)
	for range 60 {
		l.addMessages(rng.between(30, 240), latency, rng.jitterUpTo(rng.between(60, 140)))
		l.add(7, latency, nil)
	}
	return l.spells
}

// lastingLink has more messages than 16 bits can count, before its jitter comes and goes.
func (rng *Rand) lastingLink() []spell {
	l := modelLink{rng: rng}
	l.add(1<<16/engine.TickRate, 50*time.Millisecond, nil)
	l.spells[0].settled = l.last.sent // it is only there to be counted
	l.add(14, 50*time.Millisecond, rng.jitterUpTo(60))
	l.add(8, 50*time.Millisecond, nil)
	return l.spells
}

// anyLink returns spells of every size and shape of jitter, and of none. Between
// them come stalls, silences and changes of latency.
func (rng *Rand) anyLink() []spell {
	l, latency := modelLink{rng: rng}, rng.anyTime(5*time.Second)
	for n := range 6 {
		seconds := 14
		switch rng.between(0, 5) * min(n, 1) {
		case 1:
			l.last.sent += anySize(rng, time.Second, time.Minute)
		case 2:
			latency = min(max(latency+rng.millis(-350, 350), 0), 5*time.Second)
		case 3:
			l.add(anySize(rng, 1, 20), latency, stallEvery(engine.TickRate, rng.millis(160, 500)))
			l.spells[len(l.spells)-1].settled = l.last.sent // this is more jitter than a Buffer can remove
		case 4:
			l.add(1, rng.anyTime(5*time.Second), nil)
			latency, seconds = rng.anyTime(5*time.Second), 30
			l.upset = true
		}
		size, period, shape := anySize(rng, 4*time.Millisecond, maxHold), rng.between(2, 6), rng.between(0, 5)
		l.add(seconds, latency, [...]func(int) time.Duration{
			stallEvery(period, size),
			func(n int) time.Duration { return size * time.Duration(n%period) / time.Duration(period-1) },
			func(int) time.Duration { return size * time.Duration(rng.between(0, 1000)) / 1000 },
			func(int) time.Duration { return size * time.Duration(rng.between(0, 1)) },
			nil, nil,
		}[shape])
		l.spells[len(l.spells)-1].regular = shape < 2
	}
	return l.spells
}

func (rng *Rand) playAnyLinks(c *direct.Calls, rule spellRule) {
	direct.Runs(12, func() { playLink(c, rng.anyLink(), 0, rule) })
}

// A spellRule judges a spell, of which it is shown only the settled end.
type spellRule func(c *direct.Calls, s spell)

// playLink gives a link's messages to a new Buffer, whose clock is ahead of the sender's.
func playLink(c *direct.Calls, link []spell, ahead time.Duration, rules ...spellRule) {
	var buffer dejitter.Buffer
	sender, receiver := max(-ahead, 0), max(ahead, 0)
	for _, s := range link {
		all := s.passages
		s.passages, s.ahead = nil, ahead
		for _, p := range all {
			c.Step("Due(%v, %v)", p.sent+sender, p.arrived+receiver)
			p.due = buffer.Due(p.sent+sender, p.arrived+receiver) - receiver
			if p.sent > s.settled {
				s.passages = append(s.passages, p)
			}
		}
		for _, rule := range rules {
			if len(s.passages) > 0 {
				rule(c, s)
			}
		}
	}
}

// sorted returns one measure of each of a spell's passages, least first.
func (s spell) sorted(measure func(passage) time.Duration) []time.Duration {
	all := make([]time.Duration, len(s.passages))
	for i, p := range s.passages {
		all[i] = measure(p)
	}
	slices.Sort(all)
	return all
}

func (p passage) transit() time.Duration { return p.arrived - p.sent }
func (p passage) total() time.Duration   { return p.due - p.sent }
func (p passage) hold() time.Duration    { return p.due - p.arrived }

// middleRange returns the range of the middle four fifths of some sorted times.
func middleRange(sorted []time.Duration) time.Duration {
	return sorted[len(sorted)*9/10] - sorted[len(sorted)/10]
}

func (s spell) fail(c *direct.Calls, got, want, fact string) {
	if s.ahead != 0 { // ignoresClocks has played the link with 0 first
		fact = fmt.Sprintf("The same messages were handled well when the two clocks agreed. Here the clocks add %v to every transit.", s.ahead)
	}
	c.Step("Due, over the last %d calls,", len(s.passages))
	c.Fail(got, want, fact)
}

// unevenness returns how much the delay varies in the median third of a spell. A
// Buffer that changes its target once spoils only one of the three.
func (s spell) unevenness() time.Duration {
	var ranges []time.Duration
	for third := range slices.Chunk(s.passages, (len(s.passages)+2)/3) {
		ranges = append(ranges, middleRange(spell{passages: third}.sorted(passage.total)))
	}
	slices.Sort(ranges)
	return ranges[1]
}

func comesOutEvenly(c *direct.Calls, s spell) {
	in, out := middleRange(s.sorted(passage.transit)), s.unevenness()
	most := in / 3 // a method that leaves a quarter may be unlucky
	if s.regular {
		most = in / 4
	}
	most = max(most, smallJitter)
	if s.calm || out <= most {
		return
	}
	fact := fmt.Sprintf("The transits vary by %v.", in)
	if holds := s.sorted(passage.hold); holds[0] == holds[len(holds)-1] {
		fact += fmt.Sprintf(" Every answer was arrived plus %v, which leaves the jitter as it was.", holds[0])
	}
	s.fail(c, fmt.Sprintf("delays since sending that vary by %v", out.Round(time.Millisecond/10)), fmt.Sprintf("ones that vary by at most %v", most.Round(time.Millisecond/10)), fact)
}

func heldNoLonger(c *direct.Calls, s spell) {
	transits, totals := s.sorted(passage.transit), s.sorted(passage.total)
	slowest := transits[len(transits)-1]
	jitter := slowest - transits[0]
	if over, most := totals[len(totals)/2]-slowest, holdMargin+jitter/2; !s.calm && over > most {
		s.fail(c, fmt.Sprintf("a median delay %v longer than the slowest transit", over.Round(time.Millisecond/10)),
			fmt.Sprintf("one at most %v longer", most), fmt.Sprintf("The slowest transit is %v longer than the quickest.", jitter))
	}
}

func letsGo(c *direct.Calls, s spell) {
	if held := slices.Max(s.sorted(passage.hold)); s.calm && held > calmHold {
		s.fail(c, fmt.Sprintf("a hold of %v", held), fmt.Sprintf("none above %v", calmHold), "Every transit has been the same for more than five seconds.")
	}
}

func (rng *Rand) ignoresClocks(c *direct.Calls) {
	jittery, calming := rng.jitteryLink(), rng.calmingLink()
	play := func(ahead time.Duration) {
		playLink(c, jittery, ahead, comesOutEvenly, heldNoLonger)
		playLink(c, calming, ahead, letsGo)
	}
	play(0)
	play(-calming[0].passages[0].transit() - rng.millis(12, 18)) // transits just below 0
	apart := time.Duration(rng.between(2, 200))*time.Hour + rng.millis(0, 999)
	play(-apart)
	play(apart)
	// In these, the transits lie on both sides of 0, or of the most that 32 bits hold.
	for _, edge := range []time.Duration{0, 1 << 31, 1 << 32, time.Microsecond << 31, time.Millisecond << 31, 364 * 24 * time.Hour} {
		link := rng.anyLink()
		middle := link[0].sorted(passage.transit)[len(link[0].passages)/2]
		for _, ahead := range []time.Duration{0, edge - middle, -edge - middle} {
			direct.Runs(1, func() { playLink(c, link, ahead, comesOutEvenly, heldNoLonger, letsGo) })
		}
	}
}

func (rng *Rand) staysInBounds(c *direct.Calls) {
	for n := range 18 {
		l, apart := modelLink{rng: rng}, rng.anyTime(365*24*time.Hour)
		ahead := []time.Duration{0, -apart, apart}[n%3]
		if n >= 3 {
			l.spells = rng.anyLink()[:3]
			l.last = l.spells[2].passages[len(l.spells[2].passages)-1]
		}
		l.add(5, rng.millis(0, 900), rng.jitterUpTo(60))
		l.add(10, rng.millis(20, 100), stallEvery(70, rng.millis(200, 2000)))
		l.add(5, rng.millis(20, 100), rng.jitterUpTo(400))
		l.add(6, rng.millis(500, 900), rng.jitterUpTo(140))
		l.add(5, 0, nil)
		var buffer dejitter.Buffer
		for _, s := range l.spells {
			for _, p := range s.passages {
				sent, arrived := p.sent+max(-ahead, 0), p.arrived+max(ahead, 0)
				c.Step("Due(%v, %v)", sent, arrived)
				direct.Between(c, buffer.Due(sent, arrived), arrived, arrived+maxHold, "The answer is never before arrived, nor more than MaxHold after it.")
			}
		}
	}
}

// alternates sends quick and slow messages in turn, over a link that slows with each.
func alternates(slowing time.Duration) func(*direct.Calls, *dejitter.Buffer, string, int) time.Duration {
	return func(c *direct.Calls, b *dejitter.Buffer, name string, n int) time.Duration {
		sent := time.Duration(n) * 33 * time.Millisecond
		arrived := sent + time.Duration(40+n%2*25)*time.Millisecond + time.Duration(n)*slowing
		c.Step("%s.Due(%v, %v)", name, sent, arrived)
		return b.Due(sent, arrived)
	}
}

func forgetsTransits(c *direct.Calls) {
	var buffer dejitter.Buffer
	c.Step("Due, once a tick")
	direct.Bounded(c, "Due", func(n int) {
		sent := engine.Tick(n).Duration()
		buffer.Due(sent, sent+time.Duration(50+n%7*5)*time.Millisecond)
	})
}
