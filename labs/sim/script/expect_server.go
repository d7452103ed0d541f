package script

import (
	"fmt"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/internal/tomlfile"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// The expectations about what the server decided, and what crossed the wire.

func (r *reader) expectSlice(t *tomlfile.Table) test {
	t.Require("fruit", "by")
	id, when, by := r.fruitID(t, "fruit"), r.stretch(t), game.Nobody
	if !strings.EqualFold(t.Text("by", ""), nobody) {
		by = r.seat(t, "by")
	}
	return func(tr *Trace) finding {
		f := finding{
			tick: tr.end(when), expected: fmt.Sprintf("%s slices fruit %d", tr.name(by), id), seen: "the server never ruled on it",
			about: func(m Message) bool {
				switch msg := m.Decode().(type) {
				case *wire.Spawn:
					return msg.Fruit.ID == id
				case *wire.Sliced:
					return msg.Fruit == id
				case *wire.Missed:
					return msg.Fruit == id
				}
				return m.Kind == wire.KindSample
			},
		}
		if when.last != never {
			f.expected += " " + when.String()
		}
		v, ruled := tr.Verdict(id)
		if !ruled { // as with a bomb that nobody hits
			f.ok = by == game.Nobody && int(id) <= len(r.Setup.Placed)
			return f
		}
		f.ok, f.tick = v.Seat == by && when.has(v.Tick), v.Decided
		f.seen = fmt.Sprintf("%s sliced it at tick %d", tr.name(v.Seat), v.Tick)
		if v.Seat == game.Nobody {
			f.seen = fmt.Sprintf("it left the field whole at tick %d", v.Tick)
		}
		return f
	}
}

func (r *reader) expectScore(t *tomlfile.Table) test {
	needOne(t, "points", "slices", "lives")
	lives := readBounds(t, "lives", parseAmount)
	if lives != nil && r.Setup.Rules.Mode != game.Survival {
		t.Fail("lives", "only survival has lives")
	}
	seat, points, slices := r.whose(t), readBounds(t, "points", parseAmount), readBounds(t, "slices", parseAmount)
	return func(tr *Trace) finding {
		p, _ := tr.Outcome.Player(seat)
		f := finding{
			ok: true, tick: tr.end(stretch{outset, never}),
			seen:  fmt.Sprintf("%d points, from %d slices", p.Score, p.Slices),
			about: Of(seat, wire.KindSliced, wire.KindMissed, wire.KindKudos, wire.KindScore),
		}
		if points != nil && !points.has(float64(p.Score)) {
			f.ok, f.expected = false, fmt.Sprintf("%s ends with %v points", tr.name(seat), points)
		}
		if slices != nil && !slices.has(float64(p.Slices)) {
			f.ok, f.expected = false, fmt.Sprintf("%s ends with %v slices", tr.name(seat), slices)
		}
		if lives != nil && !lives.has(float64(p.Survival.Lives)) {
			f.ok, f.expected = false, fmt.Sprintf("%s ends with %v lives", tr.name(seat), lives)
			f.seen, f.about = fmt.Sprintf("%d lives", p.Survival.Lives), Of(seat, wire.KindMissed, wire.KindKnock, wire.KindRun)
		}
		return f
	}
}

// A flow is the messages of one kind, one way between the server and a player.
type flow struct {
	kind wire.Kind
	seat game.Seat
	up   bool
}

func (r *reader) flow(t *tomlfile.Table) flow {
	var names []string
	for _, kind := range wire.Kinds() {
		names = append(names, kind.String())
	}
	t.Require("kind")
	if given(t, "to", "from") != 1 {
		t.Fail("", "name one player, as either to or from")
	}
	f := flow{kind: wire.Kinds()[tomlfile.Value(t, "kind", 0, tomlfile.OneOf(names...))], up: t.Has("from")}
	f.seat = r.seat(t, f.way())
	return f
}

func (f flow) way() string {
	if f.up {
		return "from"
	}
	return "to"
}

func (f flow) has(m Message) bool { return m.Kind == f.kind && m.Seat == f.seat && m.Up == f.up }

// during returns the flow's messages that were sent within a stretch.
func (f flow) during(tr *Trace, when stretch) (messages []Message) {
	for _, m := range tr.Messages {
		if f.has(m) && when.has(engine.TicksIn(m.Sent)) {
			messages = append(messages, m)
		}
	}
	return messages
}

func (f flow) describe(tr *Trace) string {
	return fmt.Sprintf("%v messages %s %s", f.kind, f.way(), tr.name(f.seat))
}

func (r *reader) expectDelivery(t *tomlfile.Table) test {
	t.Require("ticks")
	flow, when := r.flow(t), r.stretch(t)
	needOne(t, "slowest", "lost")
	wantSlowest, wantLost := readBounds(t, "slowest", parseMillis), readBounds(t, "lost", parseAmount)
	return func(tr *Trace) finding {
		var sent, lost int
		var slowest time.Duration
		for _, m := range flow.during(tr, when) {
			sent++
			if m.Received == netmgr.Never {
				lost++
			} else {
				slowest = max(slowest, m.Received-m.Sent)
			}
		}
		f := finding{
			ok: sent > 0, tick: tr.end(when), about: flow.has, expected: fmt.Sprintf("some %s %v", flow.describe(tr), when),
			seen: fmt.Sprintf("%d of %d were lost, and the slowest took %v", lost, sent, game.Millis(slowest)),
		}
		if wantSlowest != nil && !wantSlowest.has(game.Millis(slowest).Float()) {
			f.ok, f.expected = false, fmt.Sprintf("the slowest of the %s takes %v ms", flow.describe(tr), wantSlowest)
		}
		if wantLost != nil && !wantLost.has(float64(lost)) {
			f.ok, f.expected = false, fmt.Sprintf("%v %s are lost", wantLost, flow.describe(tr))
		}
		return f
	}
}

func (r *reader) expectMessages(t *tomlfile.Table) test {
	flow, when := r.flow(t), r.stretch(t)
	needOne(t, "count", "delay")
	count, delay := readBounds(t, "count", parseAmount), readBounds(t, "delay", parseMillis)

	return func(tr *Trace) finding {
		what := flow.describe(tr)
		f := finding{tick: tr.end(when), about: flow.has}
		messages := flow.during(tr, when)
		sent := len(messages)
		for _, m := range messages {
			lost := m.Received == netmgr.Never
			// Whatever is under way as a session ends is not the link's fault.
			if delay == nil || lost && tr.Frame(flow.seat, engine.TicksIn(m.Sent)+tickAfter(delay)) == nil {
				continue
			}
			if took := game.Millis(m.Received - m.Sent); lost || !delay.has(took.Float()) {
				f.tick, f.expected = engine.TicksIn(m.Sent), fmt.Sprintf("%s take %v ms", what, delay)
				f.seen = fmt.Sprintf("one took %g ms", took.Float())
				if lost {
					f.seen = "one never arrived"
				}
				return f
			}
		}
		f.seen = fmt.Sprint(sent, " were sent")
		if count == nil {
			f.ok, f.expected = sent > 0, fmt.Sprintf("some %s %v", what, when)
		} else {
			f.ok, f.expected = count.has(float64(sent)), fmt.Sprintf("%v %s %v", count, what, when)
		}
		return f
	}
}

// tickAfter returns how many ticks it takes to be past a delay in milliseconds.
func tickAfter(delay *bounds) engine.Tick { return engine.Tick(delay.high*engine.TickRate/1000) + 2 }
