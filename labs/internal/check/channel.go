//go:build !core_only

package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr/acks"
	"github.com/fruitninjas/fruitninjas/netmgr/channel"
)

func channelLab() Lab {
	return Lab{
		Name: "channel", Summary: "deliver messages once and in order", Track: network, Points: 20,
		Files: []string{"netmgr/channel/channel.go"}, Checks: channelChecks,
	}
}

func channelChecks(rng *Rand) []Check {
	sends := func(count int, rules senderRules) func(*direct.Calls) {
		return func(c *direct.Calls) { rng.senderRuns(c, count, rules) }
	}
	receives := func(rules receiverRules) func(*direct.Calls) {
		return func(c *direct.Calls) { rng.receiverRuns(c, rules) }
	}
	return []Check{
		{Name: "in-order", Title: "a message that comes early waits for its turn", Weight: 3, Calls: receives(receiverRules{})},
		{Name: "once", Title: "a message that comes twice is delivered once", Weight: 2, Calls: receives(receiverRules{duplicates: true})},
		{Name: "copies", Title: "a message that waits is a copy", Weight: 1, Calls: receives(receiverRules{overwrites: true})},
		{Name: "too-far", Title: "a message beyond the window is dropped", Weight: 1, Calls: receives(receiverRules{strays: true})},
		{Name: "repeats", Title: "a message is sent, and sent again after ResendAfter", Weight: 3, Calls: sends(200, senderRules{exact: true})},
		{Name: "acked", Title: "the repeats end when any packet that carried it arrives", Weight: 3, Calls: sends(300, senderRules{acks: true})},
		{Name: "room", Title: "a full packet takes new messages, and then the longest waiting", Weight: 2, Calls: sends(300, senderRules{acks: true, tight: true})},
		{Name: "window", Title: "the sender stays within Window of its oldest message", Weight: 2, Calls: sends(40, senderRules{acks: true, backlog: true})},
		{Name: "waiting", Title: "Waiting tells what is left to do", Weight: 1, Calls: func(c *direct.Calls) {
			rng.senderRuns(c, 150, senderRules{waiting: true, acks: true, tight: true})
			rng.senderRuns(c, 30, senderRules{waiting: true, acks: true, backlog: true})
		}},
		{Name: "late-acks", Title: "any of the latest MaxInFlight packets can be acknowledged", Weight: 1, Calls: sends(40, senderRules{acks: true, silences: true})},
		{Name: "wraps", Title: "all that holds when IDs and packet numbers wrap", Weight: 3, Calls: func(c *direct.Calls) {
			rng.receiverWraps(c)
			rng.senderWraps(c)
		}},
		{Name: "bad-link", Title: "every message crosses a link that drops, duplicates and reorders", Weight: 2, Calls: func(c *direct.Calls) {
			direct.Runs(40, func() { rng.crossesBadLink(c) })
		}},
		{Name: "own-state", Title: "each Sender and Receiver keeps its own messages", Weight: 1, Safeguard: true, Calls: func(c *direct.Calls) {
			ownState("Sender", sendsText("a"), sendsText("b"))(c)
			ownState("Receiver", receivesText("a"), receivesText("b"))(c)
		}},
		{Name: "memory", Title: "old messages and packets are forgotten", Weight: 1, Safeguard: true, Calls: forgetsMessages},
	}
}

// crossesBadLink joins a Sender to a Receiver. Each call is judged as it is
// alone, and in the end the link becomes good, so that everything must arrive.
func (rng *Rand) crossesBadLink(c *direct.Calls) {
	type flight struct {
		tick, packet int
		messages     []int
	}
	var flights []flight
	s, r := rng.newSenderRun(c, senderRules{waiting: true}), rng.newReceiverRun(c, receiverRules{overwrites: true})
	ticks, loss, delay := anySize(rng, 5, 150), rng.between(20, 60), anySize(rng, 1, 30)
	for tick := 0; tick < ticks || s.oldest < len(s.log); tick++ {
		s.now += 33 * time.Millisecond
		if tick < ticks && !rng.onceIn(3) {
			s.queue(anySize(rng, 1, 4), 100)
		}
		packet := s.packets
		messages := s.fill(channelRoom)
		for range rng.between(1, 2) {
			if tick >= ticks || rng.between(1, 100) > loss {
				flights = append(flights, flight{tick + rng.between(0, delay), packet, messages})
			}
		}
		slices.SortStableFunc(flights, func(a, b flight) int { return cmp.Compare(a.tick, b.tick) })
		for ; len(flights) > 0 && flights[0].tick <= tick; flights = flights[1:] {
			for _, n := range flights[0].messages {
				r.receive(n, s.log[n].data)
			}
			if tick >= ticks || rng.between(1, 100) > loss {
				s.ack(flights[0].packet)
			}
		}
	}
}

func sendsText(text string) func(*direct.Calls, *channel.Sender, string, int) string {
	return func(c *direct.Calls, s *channel.Sender, name string, n int) string {
		now := time.Duration(n) * time.Second
		if n > 0 && (n+int(text[0]))%3 == 0 {
			c.Step("%s.Acked(%d)", name, n-1)
			s.Acked(acks.Seq(n - 1))
		}
		c.Step("%s.Queue(%q), and then Fill(%v, packet %d, room %d)", name, text, now, n, channelRoom)
		s.Queue([]byte(text))
		var got []string
		for _, m := range s.Fill(now, acks.Seq(n), channelRoom) {
			got = append(got, fmt.Sprintf("{%d %q}", m.ID, m.Data))
		}
		slices.Sort(got) // any order will do
		return fmt.Sprint(got)
	}
}

func receivesText(text string) func(*direct.Calls, *channel.Receiver, string, int) string {
	return func(c *direct.Calls, r *channel.Receiver, name string, n int) string {
		m := channel.Message{ID: channel.ID(n ^ 1), Data: fmt.Append(nil, text, n^1)}
		c.Step("%s.Receive({ID: %d, Data: %q})", name, m.ID, m.Data)
		var got []string
		r.Receive(m, func(data []byte) { got = append(got, string(data)) })
		return fmt.Sprintf("%q", got)
	}
}

func forgetsMessages(c *direct.Calls) {
	var (
		busy, unheard channel.Sender
		receiver      channel.Receiver
	)
	data := []byte("a message")
	direct.Bounded(c, "a Queue and a Fill, with an Acked for every other packet", func(n int) {
		busy.Queue(data)
		busy.Fill(time.Duration(n)*time.Second, acks.Seq(n), channelRoom)
		if n%2 == 0 {
			busy.Acked(acks.Seq(n))
		}
	})
	unheard.Queue(data)
	direct.Bounded(c, "a Fill that repeats one message, and is never acknowledged", func(n int) {
		unheard.Fill(time.Duration(n)*time.Second, acks.Seq(n), channelRoom)
	})
	direct.Bounded(c, "a Receive of a message, with every pair swapped, and of a duplicate", func(n int) {
		for _, id := range []int{n ^ 1, max(n-5, 0)} {
			receiver.Receive(channel.Message{ID: channel.ID(id), Data: data}, func([]byte) {})
		}
	})
}
