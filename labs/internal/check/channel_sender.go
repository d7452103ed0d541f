//go:build !core_only

package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/acks"
	"github.com/fruitninjas/fruitninjas/netmgr/channel"
)

// The limits of the handout.
const (
	channelRoom        = 1200
	longestChannelData = 1100
	mostUnacked        = 2000
)

// senderRules say what a run puts a Sender through. Every Fill is judged.
type senderRules struct {
	waiting  bool // Waiting is judged too
	exact    bool // a repeat must not be late by even a nanosecond
	acks     bool
	tight    bool // packets lack room
	backlog  bool // more than Window messages wait
	silences bool // about MaxInFlight packets leave with nothing in them
}

// A senderRun plays the link for one Sender, and logs all that has happened. Its
// message and packet numbers never wrap.
type senderRun struct {
	senderRules
	c      *direct.Calls
	rng    *Rand
	sender channel.Sender
	now    time.Duration

	log      []loggedMessage
	oldest   int           // message that is not acknowledged
	packets  int           // how many have left
	contents map[int][]int // of each packet that may still be acknowledged
	loaded   []int         // the packets that were not empty
}

type loggedMessage struct {
	data            []byte
	leftAt          time.Duration // most recently
	leftIn, ackedIn int           // packets, or -1
}

func (m loggedMessage) size() int { return channel.Message{Data: m.data}.Size() }

func (m loggedMessage) String() string {
	if m.leftIn < 0 {
		return fmt.Sprintf("has size %d and was never sent", m.size())
	}
	return fmt.Sprintf("has size %d and last left at %v, in packet %d", m.size(), m.leftAt, acks.Seq(m.leftIn))
}

func (rng *Rand) newSenderRun(c *direct.Calls, rules senderRules) *senderRun {
	s := &senderRun{senderRules: rules, c: c, rng: rng, contents: make(map[int][]int)}
	if rng.onceIn(4) {
		s.now = rng.anyClock()
	}
	c.Step("a new Sender")
	s.judgeWaiting("the start")
	return s
}

func (rng *Rand) senderRuns(c *direct.Calls, count int, rules senderRules) {
	done := 0
	direct.Runs(count, func() {
		done++
		// The shortest runs come first, so that a failure shows the whole of one.
		rng.newSenderRun(c, rules).wander(min(4+done*200/count, anySize(rng, 10, 120)))
	})
}

func (rng *Rand) senderWraps(c *direct.Calls) {
	direct.Runs(1, func() {
		s := rng.newSenderRun(c, senderRules{acks: true, waiting: true, exact: true})
		for lap := 1; lap <= 6; lap++ {
			s.cruiseTo(lap*halfSeqCircle - rng.between(1, 12))
			for s.oldest < lap*halfSeqCircle+channel.Window {
				s.tight, s.backlog = rng.onceIn(2), len(s.log) > lap*halfSeqCircle+20
				s.wander(30)
				s.sendAndAck()
			}
		}
		s.backlog = false
		for lap := 1; lap <= 2; lap++ {
			s.cruiseTo(len(s.log))
			s.idle(lap*halfSeqCircle - rng.between(1, 12) - s.packets)
			for s.packets < lap*halfSeqCircle+60 {
				s.wander(30)
			}
		}
	})
}

// wander makes some calls, in a mix of its own.
func (s *senderRun) wander(calls int) {
	rng, call, pause := s.rng, s.rng.newMix(3), s.rng.newMix(4)
	longest := 4
	if s.tight {
		longest = anySize(rng, 4, longestChannelData)
	}
	for range calls {
		switch kind, unacked := call(), len(s.log)-s.oldest; {
		case s.silences && len(s.loaded) > 0 && rng.onceIn(8):
			// Often, the latest packet with messages is then just in flight, or just not.
			age := []int{acks.MaxInFlight, acks.MaxInFlight + 1, anySize(rng, 1, acks.MaxInFlight)}[rng.between(0, 2)]
			packet := s.loaded[len(s.loaded)-1]
			s.idle(packet + age - s.packets)
			s.ack([]int{packet, s.packets - 1}[rng.between(0, 1)])
		case kind == 0 && s.backlog && unacked < mostUnacked/2:
			s.queue(anySize(rng, 1, []int{channel.Window + 1, mostUnacked / 2}[rng.between(0, 1)]), longest)
		case kind == 0 && unacked < 60:
			s.queue(anySize(rng, 1, 4), longest)
		case kind == 1 && s.acks && len(s.loaded) > 0:
			packet := s.loaded[len(s.loaded)-anySize(rng, 1, min(len(s.loaded), 50))]
			if rng.onceIn(3) { // another packet, which a table that is too small would take for that one
				packet += 1 << rng.between(0, 10)
			}
			s.ack(packet)
		default:
			s.now += []time.Duration{0, channel.ResendAfter / 2, channel.ResendAfter - time.Duration(rng.between(0, 1)), rng.anyTime(time.Minute)}[pause()]
			s.fill(s.anyRoom())
		}
	}
	s.now += 2 * channel.ResendAfter
	s.fill(channelRoom)
}

// anyRoom is often exactly enough for some messages, or one byte too little.
func (s *senderRun) anyRoom() int {
	if !s.tight {
		return channelRoom
	}
	if s.rng.onceIn(2) {
		return anySize(s.rng, 0, channelRoom)
	}
	room := -s.rng.between(0, 1)
	for _, m := range s.log[max(0, len(s.log)-s.rng.between(1, 4)):] {
		room += m.size()
	}
	return min(max(room, 0), channelRoom)
}

// cruiseTo goes on over a good link until that many messages are acknowledged.
func (s *senderRun) cruiseTo(count int) {
	for s.oldest < max(count, len(s.log)) {
		if more := min(100, count-len(s.log)); more > 0 && s.oldest == len(s.log) {
			s.queue(more, 4)
		}
		s.sendAndAck()
	}
	clear(s.contents) // the rest were lost
}

func (s *senderRun) sendAndAck() {
	s.now += 2 * channel.ResendAfter
	s.fill(channelRoom)
	s.ack(s.packets - 1)
}

// idle sends packets that have no room.
func (s *senderRun) idle(count int) {
	if count <= 0 {
		return
	}
	s.c.Step("Fill(%v, packet, 0) for packets %d to %d", s.now, acks.Seq(s.packets), acks.Seq(s.packets+count-1))
	for range count {
		if got := s.sender.Fill(s.now, acks.Seq(s.packets), 0); len(got) > 0 {
			s.c.Fail(fmt.Sprint("ID ", got[0].ID), "nothing", "There is no room.")
		}
		s.contents[s.packets] = nil
		s.packets++
	}
}

func (s *senderRun) queue(count, longest int) {
	first := len(s.log)
	for n := first; n < first+count; n++ {
		s.log = append(s.log, loggedMessage{data: s.rng.messageData(n, longest), leftIn: -1, ackedIn: -1})
	}
	call := fmt.Sprintf("Queue(%s), for ID %d", dataText(s.log[first].data), channel.ID(first))
	if count > 1 {
		call = fmt.Sprintf("Queue %d times, for IDs %d to %d", count, channel.ID(first), channel.ID(first+count-1))
	}
	s.c.Step("%s", call)
	for _, m := range s.log[first:] {
		s.sender.Queue(slices.Clone(m.data))
	}
	s.judgeWaiting(call)
}

// idsText writes messages' IDs, with a run as its two ends.
func idsText(messages []int) string {
	if len(messages) == 0 {
		return "nothing"
	}
	var runs []string
	for rest := slices.Sorted(slices.Values(messages)); len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0]+n {
			n++
		}
		text := fmt.Sprint(channel.ID(rest[0]))
		if n > 1 {
			text += fmt.Sprint("-", channel.ID(rest[n-1]))
		}
		runs, rest = append(runs, text), rest[n:]
	}
	return "IDs [" + strings.Join(runs, " ") + "]"
}

// fill sends a packet, and returns the messages in it.
func (s *senderRun) fill(room int) []int {
	call := fmt.Sprintf("Fill(%v, packet %d, room %d)", s.now, acks.Seq(s.packets), room)
	s.c.Step("%s", call)
	got := s.sender.Fill(s.now, acks.Seq(s.packets), room)
	taken, used := make([]int, len(got)), 0
	for i, m := range got {
		taken[i] = s.oldest + int(int16(m.ID-channel.ID(s.oldest)))
		used += m.Size()
	}
	var inPacket [channel.Window]bool
	for i, n := range taken {
		if fact := s.whyNotDue(n); fact != "" {
			s.c.Failf("%s gave %.200s, but should leave out ID %d. %s", call, idsText(taken), got[i].ID, fact)
		} else if inPacket[n-s.oldest] {
			s.c.Failf("%s gave ID %d twice.", call, got[i].ID)
		} else if !bytes.Equal(got[i].Data, s.log[n].data) {
			s.c.Failf("%s gave ID %d with the data %s, but that message is %s.", call, got[i].ID, dataText(got[i].Data), dataText(s.log[n].data))
		}
		inPacket[n-s.oldest] = true
	}
	if used > room {
		s.c.Failf("%s gave %.200s, whose sizes add up to %d. That is more than the room.", call, idsText(taken), used)
	}
	s.judgeLeftOut(call, room, taken, &inPacket)
	for _, n := range taken {
		s.log[n].leftAt, s.log[n].leftIn = s.now, s.packets
	}
	s.contents[s.packets] = taken
	if len(taken) > 0 {
		s.loaded = append(s.loaded, s.packets)
	}
	s.packets++
	s.judgeWaiting(call)
	return taken
}

func (s *senderRun) due(n int) bool {
	m := s.log[n]
	return m.ackedIn < 0 && (m.leftIn < 0 || m.leftAt+channel.ResendAfter <= s.now)
}

func (s *senderRun) whyNotDue(n int) string {
	switch {
	case n < 0 || n >= len(s.log):
		return "No message has that ID yet."
	case s.log[n].ackedIn >= 0:
		return fmt.Sprintf("It was in packet %d, which has been acknowledged.", acks.Seq(s.log[n].ackedIn))
	case n >= s.oldest+channel.Window:
		return fmt.Sprintf("It is %d ahead of ID %d, which is not acknowledged, so it is outside the window.", n-s.oldest, channel.ID(s.oldest))
	case !s.due(n):
		return fmt.Sprintf("It last left at %v, which is less than ResendAfter ago.", s.log[n].leftAt)
	}
	return ""
}

// outranks reports whether message a has a better claim to room than b.
func (s *senderRun) outranks(a, b int) bool {
	switch aIsNew, bIsNew := s.log[a].leftIn < 0, s.log[b].leftIn < 0; {
	case aIsNew && bIsNew:
		return a < b
	case aIsNew || bIsNew:
		return aIsNew
	}
	return s.log[a].leftAt < s.log[b].leftAt
}

// judgeLeftOut expects that the best claim that was not met did not fit. What
// comes after that one is the student's choice.
func (s *senderRun) judgeLeftOut(call string, room int, taken []int, inPacket *[channel.Window]bool) {
	best := -1
	for n := s.oldest; n < min(len(s.log), s.oldest+channel.Window); n++ {
		onTheEdge := s.log[n].leftIn >= 0 && s.log[n].leftAt+channel.ResendAfter == s.now
		if inPacket[n-s.oldest] || !s.due(n) || onTheEdge && !s.exact {
			continue
		}
		// Of equal claims, any may have been tried first, so take the largest.
		if best < 0 || s.outranks(n, best) || !s.outranks(best, n) && s.log[n].size() > s.log[best].size() {
			best = n
		}
	}
	if best < 0 {
		return
	}
	rival := ""
	for _, n := range taken {
		if !s.outranks(best, n) {
			room -= s.log[n].size()
		} else if rival == "" {
			rival = fmt.Sprintf(" It comes before ID %d, which %v.", channel.ID(n), s.log[n])
		}
	}
	if s.log[best].size() <= room {
		s.c.Failf("%s gave %.200s, but should include ID %d, which %v. It is due, and %d bytes of room are left at its turn.%s",
			call, idsText(taken), channel.ID(best), s.log[best], room, rival)
	}
}

// ack acknowledges a packet, if the handout allows that.
func (s *senderRun) ack(packet int) {
	messages, open := s.contents[packet]
	if !open || packet < s.packets-acks.MaxInFlight {
		return
	}
	delete(s.contents, packet)
	call := fmt.Sprintf("Acked(%d), which carried %.200s", acks.Seq(packet), idsText(messages))
	s.c.Step("%s", call)
	s.sender.Acked(acks.Seq(packet))
	for _, n := range messages {
		s.log[n].ackedIn = packet
	}
	for s.oldest < len(s.log) && s.log[s.oldest].ackedIn >= 0 {
		s.oldest++
	}
	s.judgeWaiting(call)
}

func (s *senderRun) judgeWaiting(call string) {
	if !s.waiting {
		return
	}
	count, anyNew := 0, false
	for i, m := range s.log[s.oldest:] {
		if m.ackedIn < 0 {
			count++
		}
		anyNew = anyNew || m.leftIn < 0 && i < channel.Window
	}
	if unacked, fresh := s.sender.Waiting(); unacked != count || fresh != anyNew {
		s.c.Failf("After %s, Waiting() gave %d, %v, but should give %d, %v. Of %d messages queued, %d are acknowledged, and the window starts at ID %d.",
			call, unacked, fresh, count, anyNew, len(s.log), len(s.log)-count, channel.ID(s.oldest))
	}
}
