package script

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// Timeline returns a table of the last messages that keep accepts, among those
// sent by the end of a tick. It leaves out samples that did not move the sword.
func (t *Trace) Timeline(tick engine.Tick, keep func(Message) bool) string {
	const rows = 12
	var kept []Message
	var hands [game.MaxPlayers]game.Input
	for _, m := range t.Messages {
		if engine.TicksIn(m.Sent) > tick {
			break
		}
		if m.Kind == wire.KindSample && int(m.Seat) < len(hands) {
			sample, ok := m.Decode().(*wire.Sample)
			if !ok || sample.Steer && sample.Vec == (engine.Vec{}) || !sample.Steer && sample.Vec == hands[m.Seat].Vec {
				continue
			}
			hands[m.Seat] = sample.Input
		}
		if keep(m) {
			kept = append(kept, m)
		}
	}
	if len(kept) == 0 {
		return "  (no such messages were sent)\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "  %7s %8s  (ticks)\n", "sent", "arrived")
	for _, m := range kept[max(len(kept)-rows, 0):] {
		from, to := "server", t.name(m.Seat)
		if m.Up {
			from, to = to, from
		}
		fmt.Fprintf(&b, "  %7s %8s  %s -> %s: %s\n", inTicks(m.Sent), inTicks(m.Received), from, to, t.describe(m.Decode()))
	}
	return b.String()
}

// Of returns a filter for Timeline that keeps some kinds of a seat's messages,
// or of everyone's for game.Nobody.
func Of(seat game.Seat, kinds ...wire.Kind) func(Message) bool {
	return func(m Message) bool {
		return (seat == game.Nobody || m.Seat == seat) && slices.Contains(kinds, m.Kind)
	}
}

func inTicks(d time.Duration) string {
	if d == netmgr.Never {
		return "never"
	}
	return fmt.Sprintf("%.1f", d.Seconds()*engine.TickRate)
}

func (t *Trace) describe(msg wire.Message) string {
	var detail string
	switch m := msg.(type) {
	case nil:
		return "garbage"
	case *wire.Ping:
		detail = fmt.Sprint("stamp ", m.Stamp)
	case *wire.Pong:
		detail = fmt.Sprint("stamp ", m.Stamp)
	case *wire.Sample:
		verb := "to"
		if m.Steer {
			verb = "by"
		}
		detail = fmt.Sprintf("%d, sword %s %v, seeing tick %d", m.Seq, verb, m.Vec, m.Tick)
	case *wire.Snapshot:
		detail = fmt.Sprint("of tick ", m.Tick)
		for _, s := range m.Swords {
			detail += fmt.Sprintf(", %s at %v", t.name(s.Seat), s.Pos)
		}
	case *wire.Echo:
		detail = fmt.Sprint("your sword is at ", m.Sword.Pos)
	case *wire.Ack:
		detail = fmt.Sprint("up to sample ", m.Seq)
	case *wire.Knock:
		detail = fmt.Sprintf("%s's sample %d hit a bomb, and the sword is at %v", t.name(m.Seat), m.Seq, m.Sword.Pos)
	case *wire.Spawn:
		f := m.Fruit
		detail = fmt.Sprintf("fruit %d, %v, from %v at tick %d", f.ID, f.Kind, f.Path.Pos, f.Path.Start)
	case *wire.Sliced:
		detail = fmt.Sprintf("fruit %d, by %s", m.Fruit, t.name(m.Seat))
	case *wire.Missed:
		detail = fmt.Sprint("fruit ", m.Fruit)
	case *wire.Kudos:
		detail = "for " + t.name(m.Seat)
	case *wire.Score:
		detail = fmt.Sprintf("of %s is %d", t.name(m.Seat), m.Points)
	case *wire.Delay:
		detail = fmt.Sprintf("of %v added, and %v held", game.Millis(m.Added), game.Millis(m.Held))
	case *wire.Techniques:
		detail = m.Netcode.String()
	case *wire.Bye:
		detail = game.CleanText(m.Reason)
	}
	return strings.TrimSpace(wire.KindOf(msg).String() + " " + detail)
}
