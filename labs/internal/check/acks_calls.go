//go:build !core_only

package check

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/acks"
)

// trackerRules say what a run looks at, and what it puts a Tracker through. Most
// checks look at one thing, so that one mistake does not cost every mark.
type trackerRules struct {
	header, acked, roundTrip, out, in bool

	refusals bool // duplicates arrive, and packets that are too old
	unsent   bool // headers name packets that were never sent
	silences bool // about MaxInFlight packets leave with no answer
	leaps    bool // the peer's numbers leap, and so wrap
}

// A trackerRun plays the peer of one Tracker, and logs all that has happened.
// Its packet numbers never wrap.
type trackerRun struct {
	trackerRules
	c       *direct.Calls
	rng     *Rand
	tracker acks.Tracker
	now     time.Duration

	sent    []loggedPacket
	closed  int        // packets before this one are no longer in flight
	fates   acks.Tally // of those
	arrived map[int]bool
	newest  int // of the peer's, or -1
}

type loggedPacket struct {
	at    time.Duration
	named bool // by a header, while it was in flight
}

func (rng *Rand) newTrackerRun(c *direct.Calls, rules trackerRules) *trackerRun {
	r := &trackerRun{trackerRules: rules, c: c, rng: rng, arrived: make(map[int]bool), newest: -1}
	if rng.onceIn(4) {
		r.now = rng.anyClock()
	}
	c.Step("a new Tracker")
	r.judgeLoss("the start")
	if trip, known := r.tracker.RoundTrip(); r.roundTrip && known {
		c.Failf("RoundTrip() of a new Tracker gave %v, true, but should give false.", trip)
	}
	return r
}

func headerText(h acks.Header) string {
	if h == (acks.Header{Seq: h.Seq}) {
		return fmt.Sprintf("{Seq: %d, HasAck: false}", h.Seq)
	}
	return fmt.Sprintf("{Seq: %d, HasAck: %v, Ack: %d, Bits: %#b}", h.Seq, h.HasAck, h.Ack, h.Bits)
}

// wander makes some calls, in a mix of its own.
func (r *trackerRun) wander(calls int) {
	rng := r.rng
	call, arrival := rng.newMix(2), rng.newMix(4)
	burst, lag, pause := anySize(rng, 1, 40), anySize(rng, 0, 80), rng.anyTime(5*time.Second)
	for range calls {
		r.now += rng.anyTime(max(pause, time.Millisecond))
		switch {
		case r.silences && rng.onceIn(15):
			r.send(acks.MaxInFlight - rng.between(-2, 40))
		case call() == 0:
			r.send(anySize(rng, 1, burst))
		default:
			r.receive(r.anyArrival(arrival()), r.anyAck(lag))
		}
	}
	r.send(1)
}

// cruiseTo goes on over a good link until that many packets have been sent.
func (r *trackerRun) cruiseTo(count int) {
	for len(r.sent) < count {
		r.now += time.Second
		r.send(min(acks.Window, count-len(r.sent)))
		r.now += 50 * time.Millisecond
		r.receive(r.newest+1, peerAck{true, len(r.sent) - 1, math.MaxUint32 >> max(0, acks.Window+1-len(r.sent))})
	}
}

// anyArrival returns the number of the peer's packet that comes next.
func (r *trackerRun) anyArrival(kind int) int {
	rng, n := r.rng, r.newest+1
	switch {
	case kind == 1 && r.leaps && rng.onceIn(2):
		n = r.newest + min(halfSeqCircle-1, max(1, halfSeqCircle-max(r.newest, 0)%halfSeqCircle-rng.between(0, 40)))
	case kind == 1 && rng.onceIn(4):
		n = r.newest + acks.Window*rng.between(1, 2) + rng.between(-1, 2)
	case kind == 1:
		n = r.newest + anySize(rng, 2, 100)
	case kind == 2:
		n = r.newest - anySize(rng, 0, acks.Window)
	case kind == 3 && r.refusals:
		n = r.newest - anySize(rng, acks.Window+1, halfSeqCircle-1)
	}
	if n < 0 || r.arrived[n] && !r.refusals {
		return r.newest + 1
	}
	return n
}

// A peerAck is what a header says of our packets.
type peerAck struct {
	present bool
	packet  int
	bits    uint32
}

func (r *trackerRun) anyAck(lag int) peerAck {
	rng := r.rng
	a := peerAck{true, len(r.sent) - 1 - anySize(rng, 0, lag), rng.rand.Uint32()}
	a.bits = []uint32{0, math.MaxUint32, 1 << rng.between(0, 31), a.bits, a.bits & rng.rand.Uint32()}[rng.between(0, 4)]
	switch {
	case r.unsent && rng.onceIn(4):
		a.packet = len(r.sent) + anySize(rng, 0, seqCircle-2*acks.MaxInFlight)
	case r.silences && rng.onceIn(2):
		a.packet = r.closed + rng.between(-2, acks.Window+2)
	case rng.onceIn(12):
		a.packet = r.closed - anySize(rng, 0, 30_000)
	}
	if rng.onceIn(10) || !r.unsent && (a.packet < 0 || a.packet >= len(r.sent)) {
		return peerAck{}
	}
	if !r.unsent && a.packet < acks.Window {
		a.bits &= 1<<a.packet - 1
	}
	return a
}

func (r *trackerRun) send(count int) {
	first := len(r.sent)
	call := fmt.Sprintf("Send(%v), for packet %d", r.now, acks.Seq(first))
	if count > 1 {
		call = fmt.Sprintf("Send(%v) %d times, for packets %d to %d", r.now, count, acks.Seq(first), acks.Seq(first+count-1))
	}
	r.c.Step("%s", call)
	var before acks.Header
	for n := first; n < first+count; n++ {
		h := r.tracker.Send(r.now)
		r.sent = append(r.sent, loggedPacket{at: r.now})
		before.Seq = acks.Seq(n)
		if r.header && (n == first || h != before) {
			r.judgeHeader(h, n)
		}
		before = h
	}
	r.closeBefore(len(r.sent) - acks.MaxInFlight)
	r.judgeLoss(call)
}

func (r *trackerRun) judgeHeader(h acks.Header, n int) {
	fail := func(want, fact string) { r.c.Fail(headerText(h), want, fact) }
	switch {
	case h.Seq != acks.Seq(n):
		fail(fmt.Sprint("Seq ", acks.Seq(n)), fmt.Sprintf("%d packets were sent before this one.", n))
	case r.newest < 0 && h != acks.Header{Seq: h.Seq}:
		fail("HasAck false, Ack 0 and Bits 0", "No packet has arrived yet.")
	case r.newest < 0:
		return
	case !h.HasAck || h.Ack != acks.Seq(r.newest):
		fail(fmt.Sprint("HasAck true and Ack ", acks.Seq(r.newest)), "That is the newest packet that has been accepted.")
	}
	for bit := range acks.Window {
		about := r.newest - 1 - bit
		if set := h.Bits>>bit%2 == 1; set && !r.arrived[about] {
			fail(fmt.Sprintf("a 0 in bit %d", bit), fmt.Sprintf("That bit is for packet %d, which has not arrived.", acks.Seq(about)))
		} else if !set && r.arrived[about] {
			fail(fmt.Sprintf("a 1 in bit %d", bit), fmt.Sprintf("That bit is for packet %d, which has arrived.", acks.Seq(about)))
		}
	}
}

// receive hands over the peer's packet n.
func (r *trackerRun) receive(n int, a peerAck) {
	h := acks.Header{Seq: acks.Seq(n), HasAck: a.present, Ack: acks.Seq(a.packet), Bits: a.bits}
	call := fmt.Sprintf("Receive(%v, %s)", r.now, headerText(h))
	r.c.Step("%s", call)
	oldTrip, wasKnown := r.tracker.RoundTrip()
	oldOut, oldIn := r.tracker.Loss()
	var reported []acks.Seq
	accepted := r.tracker.Receive(r.now, h, func(seq acks.Seq) { reported = append(reported, seq) })

	if behind := r.newest - n; r.arrived[n] || behind > acks.Window {
		fact := "That packet has arrived before."
		if behind > acks.Window {
			fact = fmt.Sprintf("It is %d behind the newest, which is %d.", behind, acks.Seq(r.newest))
		}
		direct.Equal(r.c, accepted, false, fact)
		trip, known := r.tracker.RoundTrip()
		out, in := r.tracker.Loss()
		if len(reported) > 0 {
			r.c.Failf("%s gave false, but called acked(%d). A refused packet must change nothing.", call, reported[0])
		} else if trip != oldTrip || known != wasKnown || out != oldOut || in != oldIn {
			r.c.Failf("%s gave false, but RoundTrip() and Loss() went from %v, %+v, %+v to %v, %+v, %+v. A refused packet must change nothing.",
				call, oldTrip, oldOut, oldIn, trip, out, in)
		}
		return
	}
	if !accepted {
		r.c.Fail("false", "true", "That packet has not arrived before, and is not more than Window behind the newest.")
	}
	r.arrived[n], r.newest = true, max(r.newest, n)

	news := r.firstNamedBy(a)
	if r.acked {
		r.judgeReports(call, a, reported, news)
	}
	if r.roundTrip {
		r.judgeRoundTrip(call, oldTrip, wasKnown, a.packet, slices.Contains(news, a.packet))
	}
	for _, packet := range news {
		r.sent[packet].named = true
	}
	if a.present && a.packet < len(r.sent) {
		r.closeBefore(a.packet - acks.Window)
	}
	r.judgeLoss(call)
}

func (a peerAck) names(packet int) bool {
	bit := a.packet - 1 - packet
	return a.present && (bit == -1 || bit >= 0 && a.bits>>bit%2 == 1)
}

func (r *trackerRun) firstNamedBy(a peerAck) (news []int) {
	for packet := max(r.closed, a.packet-acks.Window); packet <= a.packet && a.packet < len(r.sent); packet++ {
		if a.names(packet) && !r.sent[packet].named {
			news = append(news, packet)
		}
	}
	return news
}

func (r *trackerRun) judgeReports(call string, a peerAck, reported []acks.Seq, news []int) {
	for i, seq := range reported {
		packet := a.packet - int(acks.Seq(a.packet)-seq)
		var fact string
		switch {
		case slices.Contains(reported[:i], seq):
			fact = "It had just done so, in the same call."
		case slices.Contains(news, packet):
			continue
		case !a.names(packet):
			fact = "The header does not name that packet."
		case packet < 0 || a.packet >= len(r.sent):
			fact = fmt.Sprintf("That packet, or the one in Ack, is not among the %d that have been sent.", len(r.sent))
		case r.sent[packet].named:
			fact = "An earlier header named that packet."
		default:
			fact = fmt.Sprintf("That packet is no longer in flight: the oldest that is, is %d.", acks.Seq(r.closed))
		}
		r.c.Failf("%s called acked(%d), but should not. %s", call, seq, fact)
	}
	for _, packet := range news {
		if !slices.Contains(reported, acks.Seq(packet)) {
			r.c.Failf("%s called acked for %v, but should call it for %d too. That packet is in flight, and this header is the first to name it.",
				call, reported, acks.Seq(packet))
		}
	}
}

// judgeRoundTrip compares the estimate with the one before the call.
func (r *trackerRun) judgeRoundTrip(call string, old time.Duration, wasKnown bool, packet int, measured bool) {
	const tolerance = 100 * time.Microsecond
	trip, known := r.tracker.RoundTrip()
	want, fact := old, "That is what it gave before, and this header gives no measurement."
	if measured {
		took := r.now - r.sent[packet].at
		want, fact = took, fmt.Sprintf("Packet %d left at %v, so the first measurement is %v.", acks.Seq(packet), r.sent[packet].at, took)
		if wasKnown {
			want, fact = (7*old+took)/8, fmt.Sprintf("It gave %v before, and packet %d took %v.", old, acks.Seq(packet), took)
		}
	}
	if !wasKnown && !measured {
		if known {
			r.c.Failf("After %s, RoundTrip() gave %v, true, but should give false. No header has given a measurement yet.", call, trip)
		}
	} else if !known || (trip-want).Abs() > tolerance {
		r.c.Failf("After %s, RoundTrip() gave %v, %v, but should give %v, true. %s", call, trip, known, want, fact)
	}
}

func (r *trackerRun) closeBefore(packet int) {
	for ; r.closed < packet; r.closed++ {
		if r.sent[r.closed].named {
			r.fates.Arrived++
		} else {
			r.fates.Lost++
		}
	}
}

func (r *trackerRun) judgeLoss(call string) {
	if !r.out && !r.in {
		return
	}
	out, in := r.tracker.Loss()
	if r.out && out != r.fates {
		r.c.Failf("After %s, Loss() gave %+v for out, but should give %+v. Of the %d packets sent, the first %d are no longer in flight.",
			call, out, r.fates, len(r.sent), r.closed)
	}
	if !r.in {
		return
	}
	old, came := max(r.newest-acks.Window, 0), len(r.arrived)
	for n := old; n <= r.newest; n++ {
		if r.arrived[n] {
			came--
		}
	}
	if want := (acks.Tally{Arrived: came, Lost: old - came}); in != want {
		r.c.Failf("After %s, Loss() gave %+v for in, but should give %+v. The peer's first %d packets are more than Window behind the newest.",
			call, in, want, old)
	}
}
