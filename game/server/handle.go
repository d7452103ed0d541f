package server

import (
	"fmt"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode/ping"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// probeInterval is how often the server measures each round trip.
const probeInterval engine.Tick = 8

// replies holds the frequent messages, so that sending one allocates nothing.
type replies struct {
	pong     wire.Pong
	probe    wire.Probe
	synced   wire.Synced
	sendPong func(netmgr.Socket, ping.Stamp)
}

func (r *Room) handle(e netmgr.Event) {
	m := r.member(e.Socket)
	if m == nil {
		return // removed earlier in this same batch
	}
	if e.Closed != nil {
		r.remove(m, e.Closed)
		return
	}
	switch msg, err := r.port.Decode(r.now, e); {
	case err != nil:
		r.dismiss(m, "the server could not read a message: "+err.Error())
	case m.flooding(r.now):
		r.dismiss(m, "this client sent far more messages than play needs")
	case !m.greeted():
		r.greet(m, msg)
	default:
		r.receive(m, msg)
	}
}

func (r *Room) receive(m *member, msg wire.Message) {
	switch msg := msg.(type) {
	case *wire.Sample:
		if m.playing {
			r.input(Input{Kind: Sampled, Seat: m.seat, Sample: *msg})
		}
	case *wire.Ping:
		ping.Echo(msg.Stamp, m.socket, r.out.sendPong)
	case *wire.ProbeEcho:
		r.measured(m, msg.ID)
	case *wire.Sync:
		if r.match != nil {
			r.out.synced = wire.Synced{Asked: msg.Asked, Clock: r.loop.Elapsed(r.now)}
			r.port.Send(r.now, m.socket, &r.out.synced)
		}
	case *wire.Ready:
		if r.match == nil && !m.ready {
			m.ready = true
			r.sendRoster()
		}
	case *wire.Tune:
		r.tune(m, msg)
	case *wire.Ghosts:
		m.ghosts = msg.On
	default:
		r.dismiss(m, fmt.Sprintf("a client cannot send a %v message", wire.KindOf(msg)))
	}
}

func (r *Room) sendPong(to netmgr.Socket, stamp ping.Stamp) {
	r.out.pong.Stamp = stamp
	r.port.Send(r.now, to, &r.out.pong)
}

// tune changes everyone's techniques. It changes everyone's link too, unless
// the links differ, which means that the room is an experiment in unequal lag.
func (r *Room) tune(m *member, t *wire.Tune) {
	if m != r.tuner() {
		return
	}
	if t.Link.Check() == nil && t.Netcode.Check() == nil {
		shared := true
		for _, other := range r.config.Treatments {
			shared = shared && other.Link == r.config.Treatments[m.seat].Link
		}
		for seat := range game.Nobody {
			treatment := r.config.Treatments[seat]
			if treatment.Netcode = t.Netcode; shared || seat == m.seat {
				treatment.Link = t.Link
			}
			r.Treat(seat, treatment)
		}
	}
	r.sendRoster()
}

// flooding charges m for a message, and reports whether it has overspent. The
// allowance is 100 a second, three times what play needs, and 1,000 at once
// after a stall.
func (m *member) flooding(now time.Duration) bool {
	const cost, burst = 10 * time.Millisecond, 10 * time.Second
	m.budget = max(m.budget, now) + cost
	return m.budget > now+burst
}

// tend sends the probes that are due, and turns out those who never said hello.
func (r *Room) tend() {
	for i := 0; i < len(r.members); i++ {
		switch m := r.members[i]; {
		case m.wake > r.now:
		case !m.greeted():
			r.dismiss(m, "no hello came in time")
			i--
		default:
			r.out.probe.ID = m.probes.send(r.now)
			r.port.Send(r.now, m.socket, &r.out.probe)
			if m.wake = r.now + probeInterval.Duration(); r.match != nil {
				// On a tick, it shares a write with the snapshot.
				m.wake = r.loop.At(r.loop.Tick() + probeInterval)
			}
		}
	}
}

func (r *Room) measured(m *member, id uint8) {
	switch {
	case !m.probes.echoed(id, r.now):
		r.dismiss(m, "this client echoed a probe that was not sent")
	case !m.admitted:
		r.vet(m)
	case m.playing:
		r.input(Input{Kind: Measured, Seat: m.seat, RoundTrip: m.probes.latest})
	}
}

// probes times the server's own round trips to one client. The times stay
// here, so a client can make itself look slower by waiting, but never faster.
type probes struct {
	sentAt         [256]time.Duration // by ID
	sent, answered int
	latest, best   time.Duration
}

func (p *probes) send(now time.Duration) uint8 {
	id := uint8(p.sent)
	p.sentAt[id] = now
	p.sent++
	return id
}

func (p *probes) echoed(id uint8, now time.Duration) bool {
	if p.answered == p.sent || id != uint8(p.answered) {
		return false
	}
	if p.latest = min(now-p.sentAt[id], wire.Silence); p.answered == 0 || p.latest < p.best {
		p.best = p.latest
	}
	p.answered++
	return true
}
