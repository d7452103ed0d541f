package script

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/tap"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/sim"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// An actor is a client whose hand follows the script, or a bot.
type actor struct {
	*client.Client
	bot     *bot.Bot
	gauge   *sim.Gauge
	origin  *time.Duration // when the server's clock reads 0
	view    View
	updates *int // counts them, for the capture

	moves    []move // yet to be made
	hand     engine.Vec
	glide    glide
	samples  int         // that the client has sent
	backdate engine.Tick // taken off the tick that each claims
	// A stroke through a fruit takes two samples: one on each side of it.
	stroke   *engine.Segment
	strokeAt int // samples, when it began

	drawn   map[game.FruitID]time.Duration // when each first was
	settled map[game.FruitID]bool
}

func newActor(who player, origin *time.Duration, updates *int) *actor {
	a := &actor{
		gauge: sim.NewGauge(), origin: origin, view: View{Name: who.name}, updates: updates,
		moves: who.moves, hand: game.NewSword().Pos,
		drawn: make(map[game.FruitID]time.Duration), settled: make(map[game.FruitID]bool),
	}
	measure := a.gauge.Port.Trace
	a.gauge.Port.Trace = func(now time.Duration, socket netmgr.Socket, sent bool, m wire.Message) {
		if sample, ok := m.(*wire.Sample); ok {
			sample.Tick -= a.backdate // before it is encoded, as a cheat would
		}
		measure(now, socket, sent, m)
		a.hear(m)
	}
	return a
}

// connect gives a seat's actor its client.
func (s *Script) connect(a *actor, seat game.Seat, now time.Duration, conn *netmgr.Conn) {
	who := s.players[seat]
	config := client.Config{Name: who.name, Seed: s.Setup.Seed, Port: a.gauge.Port}
	if who.bot != nil {
		a.bot = bot.New(now, conn, *who.bot, int(seat), config)
		a.Client = a.bot.Client
	} else {
		a.Client = client.New(now, conn, config)
	}
}

// A glide takes the hand along a path at a steady speed.
type glide struct {
	path        engine.Segment
	start, time time.Duration // of no time when there is none
}

func (a *actor) Update(now time.Duration) {
	*a.updates++
	if a.bot != nil {
		a.bot.Update(now)
		a.hand = a.bot.Hand()
		a.gauge.Observe(now, a.hand, a.bot.Seen())
		return
	}
	a.act(now)
	a.Client.Update(now)
	for _, f := range a.Scene(now).Fruit {
		if _, ok := a.drawn[f.ID]; !ok {
			a.drawn[f.ID] = now
		}
	}
	a.act(now)
	a.gauge.Observe(now, a.hand, a.Scene(now))
}

// act makes the moves that are due. Each waits for a stroke before it to end.
func (a *actor) act(now time.Duration) {
	for a.follow(now); a.stroke == nil && len(a.moves) > 0 && a.begin(a.moves[0], now); a.follow(now) {
		a.moves = a.moves[1:]
	}
}

// follow carries on with a glide or a stroke.
func (a *actor) follow(now time.Duration) {
	if g := a.glide; g.time > 0 {
		gone := min(now-g.start, g.time)
		a.point(g.path.From.Add(g.path.To.Sub(g.path.From).Scale(int64(gone), int64(g.time))))
		if gone == g.time {
			a.glide = glide{}
		}
	}
	switch {
	case a.stroke == nil:
	case a.samples == a.strokeAt:
		a.point(a.stroke.From)
	case a.samples == a.strokeAt+1:
		a.point(a.stroke.To)
	default:
		a.stroke = nil
	}
}

// begin starts a move, or reports false if it is not yet due.
func (a *actor) begin(m move, now time.Duration) bool {
	start := *a.origin + m.tick.Duration()
	switch {
	case now < start:
		return false
	case m.through != 0:
		since, ok := a.drawn[m.through]
		if !ok || now < since+m.after {
			return a.settled[m.through] // then there is nothing left to wait for
		}
		if f, ok := findFruit(a.Scene(now), m.through); ok {
			a.glide, a.stroke, a.strokeAt = glide{}, new(across(f)), a.samples
		}
	case m.backdate != nil:
		a.backdate = *m.backdate
	case m.to == nil:
		a.glide = glide{}
		a.Press(m.key)
	case m.over == 0:
		a.glide = glide{}
		a.point(*m.to)
	default:
		a.glide = glide{engine.Segment{From: a.hand, To: *m.to}, start, m.over.Duration()}
	}
	return true
}

// hear keeps count of what the hand needs to know of the client's messages.
func (a *actor) hear(msg wire.Message) {
	switch msg := msg.(type) {
	case *wire.Sample:
		a.samples++
	case *wire.Sliced:
		a.settled[msg.Fruit] = true
	case *wire.Missed:
		a.settled[msg.Fruit] = true
	}
}

// across returns a stroke at right angles to a fruit's flight, through where it
// will be drawn when the second sample is taken.
func across(f client.Fruit) engine.Segment {
	v := f.Path.Vel
	centre, reach := f.Pos.Add(v.Scale(2, 1)), engine.Vec{Y: f.Kind.Size().Y/2 + 2*engine.Cell}
	if max(v.Y, -v.Y) > max(v.X, -v.X) {
		reach = engine.Vec{X: f.Kind.Size().X/2 + 2*engine.Cell}
	}
	return engine.Segment{From: centre.Sub(reach), To: centre.Add(reach)}
}

func (a *actor) point(pos engine.Vec) {
	a.hand = game.OnField(pos)
	a.Point(a.hand)
}

// photograph adds a frame to the view.
func (a *actor) photograph(now time.Duration, tick engine.Tick) {
	if a.bot == nil {
		a.act(now)
		a.gauge.Observe(now, a.hand, a.Scene(now))
	}
	screen := tap.Screen{Scene: a.Scene(now), Effects: a.Effects()}.Copy()
	a.view.Frames = append(a.view.Frames, Frame{tick, *screen.Scene, screen.Effects, a.hand})
}
