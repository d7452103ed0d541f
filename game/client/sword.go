package client

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
	"github.com/fruitninjas/fruitninjas/game/netcode/interpolate"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

// swing sends one tick's input, and predicts what can be predicted of it.
func (c *Client) swing(in game.Input) {
	m := c.match
	m.seq++
	in.Seq = m.seq
	if m.netcode.Has(netcode.Feedback) {
		c.guess(in)
	}
	if m.netcode.Has(netcode.Reconcile) {
		m.history.Record(in)
	}
	send := func(in game.Input) {
		c.sample = wire.Sample{Input: in, Tick: m.seen}
		c.send(&c.sample)
	}
	if m.netcode.Has(netcode.Sword) {
		m.predicted.Step(in, send)
		return
	}
	send(in)
	m.predicted.Step(in, func(game.Input) {}) // so that it is ready to be switched on
}

// ownSword returns the player's sword as it is to be drawn.
func (m *match) ownSword(pending game.Input) game.Sword {
	if m.netcode.Has(netcode.Sword) {
		return m.predicted.Sword(pending)
	}
	return m.echoed
}

func (c *Client) echo(sword game.Sword) {
	m := c.match
	if m.echoed = sword; m.netcode.Has(netcode.Sword) {
		m.predicted.Correct(sword)
	}
}

func (c *Client) knock(k *wire.Knock) {
	m := c.match
	if bomb, i := m.find(k.Bomb); i >= 0 {
		c.show(Effect{Bombed, k.Seat, bomb})
	}
	if k.Seat != c.seat {
		return
	}
	truth := k.Sword
	if m.netcode.Has(netcode.Reconcile) {
		truth = m.history.Replay(truth, k.Seq)
	}
	m.predicted.Correct(truth)
	if m.netcode.Has(netcode.Sword) {
		c.lagometer.corrections++
	}
}

// guess bursts the fruit that an input cuts through, as it is drawn.
func (c *Client) guess(in game.Input) {
	m := c.match
	still := game.Input{Steer: true}
	stroke := m.predicted.Sword(still).Stroke(in)
	if stroke.From == stroke.To {
		return
	}
	for _, f := range m.fruit {
		if drawn := m.place(f); f.OpenTo(c.seat) && m.visible(drawn) && drawn.Box().Crosses(stroke) {
			m.guesses.Add(f.ID, in.Seq)
			c.show(Effect{Guessed, c.seat, drawn})
		}
	}
}

func (c *Client) takeBack(id game.FruitID) {
	f, _ := c.match.find(id)
	c.lagometer.corrections++
	c.show(Effect{TakenBack, c.seat, f})
}

// A remoteSword is what the server has said of one player's sword.
type remoteSword struct {
	latest   wire.SwordAt
	object   engine.Object
	track    interpolate.Track
	timeline interpolate.Timeline
}

func (s *remoteSword) update(at wire.SwordAt, now time.Duration) {
	if at.Seq <= s.latest.Seq {
		return
	}
	s.object.Path.Vel = at.Pos.Sub(s.latest.Pos).Scale(1, int64(at.Seq-s.latest.Seq))
	s.latest = at
	// There is one input a tick, so its number serves as the sender's clock.
	s.track.Add(s.timeline.Place(engine.Tick(at.Seq).Duration(), now), at.Pos)
}

// otherSword returns another player's sword as it is to be drawn.
func (m *match) otherSword(seat game.Seat, now time.Duration) Sword {
	s := &m.swords[seat]
	s.object.Type, s.object.Path.Start, s.object.Path.Pos = game.SwordType, m.seen, s.latest.Pos
	if m.netcode.Has(netcode.Interpolate) && s.latest.Seq > 0 {
		s.object.Path.Pos = s.track.At(now)
	}
	return Sword{seat, m.position(&s.object), s.latest.Stunned}
}
