//go:build !core_only

package check

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/acks"
)

// Sequence numbers and IDs go round a circle of this many.
const (
	seqCircle     = 1 << 16
	halfSeqCircle = seqCircle / 2
)

func acksLab() Lab {
	return Lab{
		Name: "acks", Summary: "find out which packets arrived", Track: network, Points: 20,
		Files: []string{"netmgr/acks/acks.go"}, Checks: acksChecks,
	}
}

func acksChecks(rng *Rand) []Check {
	runs := func(count int, rules trackerRules) func(*direct.Calls) {
		return func(c *direct.Calls) { rng.trackerRuns(c, count, rules) }
	}
	return []Check{
		{Name: "after", Title: "After compares numbers that wrap", Weight: 1, Calls: rng.comparesSeqs},
		{Name: "header", Title: "Send numbers each packet, and says which have arrived", Weight: 3, Calls: runs(300, trackerRules{header: true})},
		{Name: "refuses", Title: "a duplicate or a very old packet is refused, and changes nothing", Weight: 2, Calls: runs(300, trackerRules{refusals: true})},
		{Name: "acked", Title: "each packet that a header names is reported once", Weight: 3, Calls: runs(300, trackerRules{acked: true})},
		{Name: "unsent", Title: "a packet that was never sent cannot be acknowledged", Weight: 1, Calls: runs(200, trackerRules{acked: true, unsent: true})},
		{Name: "round-trip", Title: "the round trip is measured and smoothed", Weight: 2, Calls: runs(300, trackerRules{roundTrip: true})},
		{Name: "loss-out", Title: "our packets are counted once their fate is known", Weight: 2, Calls: runs(300, trackerRules{out: true})},
		{Name: "loss-in", Title: "so are the peer's", Weight: 2, Calls: runs(300, trackerRules{in: true})},
		{Name: "in-flight", Title: "at most MaxInFlight packets wait for their fate", Weight: 1, Calls: runs(40, trackerRules{acked: true, out: true, silences: true})},
		{Name: "wraps", Title: "all that holds together, and when the numbers wrap", Weight: 3, Calls: rng.trackerWraps},
		{Name: "own-state", Title: "each Tracker keeps its own record", Weight: 1, Safeguard: true,
			Calls: ownState("Tracker", exchangesHeaders(1), exchangesHeaders(3))},
		{Name: "memory", Title: "old packets are forgotten", Weight: 1, Safeguard: true, Calls: forgetsPackets},
	}
}

func (rng *Rand) comparesSeqs(c *direct.Calls) {
	direct.Runs(3000, func() {
		b := rng.between(0, 4)*halfSeqCircle/2 + anySize(rng, 0, halfSeqCircle)*(2*rng.between(0, 1)-1)
		ahead := anySize(rng, 0, halfSeqCircle)
		if rng.onceIn(2) {
			ahead = halfSeqCircle - ahead
		}
		for _, ahead := range []int{ahead, (seqCircle - ahead) % seqCircle} {
			c.Step("After(%d, %d)", acks.Seq(b+ahead), acks.Seq(b))
			direct.Equal(c, acks.After(acks.Seq(b+ahead), acks.Seq(b)), 0 < ahead && ahead < halfSeqCircle,
				fmt.Sprintf("Counting on from the second number, the first comes after %d steps.", ahead))
		}
	})
}

func (rng *Rand) trackerRuns(c *direct.Calls, count int, rules trackerRules) {
	done := 0
	direct.Runs(count, func() {
		done++
		// The shortest runs come first, so that a failure shows the whole of one.
		rng.newTrackerRun(c, rules).wander(min(2+done, anySize(rng, 10, 250)))
	})
}

func (rng *Rand) trackerWraps(c *direct.Calls) {
	all := trackerRules{header: true, acked: true, roundTrip: true, out: true, in: true, refusals: true, unsent: true, leaps: true}
	rng.trackerRuns(c, 200, all)
	all.silences = true
	rng.trackerRuns(c, 20, all)
	all.silences = false
	direct.Runs(2, func() {
		r := rng.newTrackerRun(c, all)
		for lap := 1; lap <= 6; lap++ {
			r.cruiseTo(lap*halfSeqCircle - anySize(rng, 1, 60))
			for len(r.sent) < lap*halfSeqCircle+100 {
				r.wander(20)
			}
		}
	})
}

// exchangesHeaders has a Tracker send a packet, and hear from a peer whose numbers go up by stride.
func exchangesHeaders(stride int) func(*direct.Calls, *acks.Tracker, string, int) string {
	return func(c *direct.Calls, t *acks.Tracker, name string, n int) string {
		now, trip := time.Duration(n)*time.Second, time.Duration(stride)*time.Millisecond
		h := acks.Header{Seq: acks.Seq(n * stride), HasAck: true, Ack: acks.Seq(n - n%stride)}
		c.Step("%s: Send(%v), Receive(%v, %s), RoundTrip() and Loss()", name, now, now+trip, headerText(h))
		sent, reported := t.Send(now), 0
		accepted := t.Receive(now+trip, h, func(acks.Seq) { reported++ })
		measured, _ := t.RoundTrip()
		out, in := t.Loss()
		return fmt.Sprintf("%s, %v with %d acked, %v, and %v %v", headerText(sent), accepted, reported, measured, out, in)
	}
}

func forgetsPackets(c *direct.Calls) {
	var talking, unheard acks.Tracker
	direct.Bounded(c, "a Send, with a Receive for every other one", func(n int) {
		now := time.Duration(n) * time.Second / 30
		talking.Send(now)
		if n%2 == 0 {
			talking.Receive(now, acks.Header{Seq: acks.Seq(n), HasAck: true, Ack: acks.Seq(n)}, func(acks.Seq) {})
		}
	})
	direct.Bounded(c, "a Send that is never answered", func(n int) { unheard.Send(time.Duration(n) * time.Second / 30) })
}
