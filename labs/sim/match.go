package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/bot"
	"github.com/fruitninjas/fruitninjas/game/client"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// An Outcome is how a simulated match went. Its JSON form is what sim prints.
type Outcome struct {
	game.Result
	Players   []Player          `json:"players"`
	Recording *server.Recording `json:"-"`
}

// A Player is one player's result, with what only a simulation can measure.
type Player struct {
	game.PlayerResult
	SwordDelay game.Millis `json:"sword_delay_ms"` // the mean, from hand to drawn sword
	BytesDown  int64       `json:"bytes_down"`     // framing included
	BytesUp    int64       `json:"bytes_up"`
}

// Play plays one match with a bot of each skill, seated in that order.
func Play(setup server.Setup, treatments server.Treatments, skills []bot.Skill) (Outcome, error) {
	var rec *server.Recording
	s := NewSession(server.Config{
		Setup: setup, Treatments: treatments, Seats: len(skills),
		OnOver: func(r *server.Recording) { rec = r },
	})
	var bots []*gaugedBot
	for i, skill := range skills {
		b := &gaugedBot{Gauge: NewGauge()}
		b.Bot = bot.New(0, s.Connect(), skill, i, client.Config{Seed: setup.Seed, Port: b.Port})
		bots = append(bots, b)
		s.Add(b)
	}
	// The match is over for a player only when the news has reached them.
	playing := func(b *gaugedBot) bool { return b.Phase() < client.Over }
	for next := s.Step(0); next != netmgr.Never && slices.ContainsFunc(bots, playing); {
		next = s.Step(next)
	}
	var gauges []*Gauge
	for _, b := range bots {
		if err := b.Err(); err != nil {
			return Outcome{}, fmt.Errorf("seed %d: a bot was cut off: %w", setup.Seed, err)
		}
		gauges = append(gauges, b.Gauge)
	}
	if rec == nil {
		return Outcome{}, errors.New("the match never started")
	}
	return NewOutcome(rec, gauges), nil
}

type gaugedBot struct {
	*bot.Bot
	*Gauge
}

func (b *gaugedBot) Update(now time.Duration) {
	b.Bot.Update(now)
	b.Observe(now, b.Hand(), b.Seen())
}

// NewOutcome returns the outcome of a match, given the gauge of each seat.
func NewOutcome(rec *server.Recording, gauges []*Gauge) Outcome {
	out := Outcome{Result: rec.Result, Recording: rec}
	for _, p := range rec.Result.Players {
		g := gauges[p.Seat]
		out.Players = append(out.Players, Player{p, game.Millis(g.total / max(g.count, 1)), g.traffic.Received, g.traffic.Sent})
	}
	return out
}

// A Gauge measures one client from outside, as a camera and a packet capture
// would. It asks the techniques nothing.
type Gauge struct {
	Port *wire.Port // for the client to use

	traffic      netmgr.Traffic
	hand, drawn  engine.Vec
	trail        []handAt // where the hand has been that the sword has not yet
	total, count time.Duration
}

type handAt struct {
	at  time.Duration
	pos engine.Vec
}

// NewGauge returns a gauge with a new Port.
func NewGauge() *Gauge { return &Gauge{Port: wire.NewPort()} }

// Observe is called after each update with where the pointer is, and what is drawn.
func (g *Gauge) Observe(now time.Duration, hand engine.Vec, scene *client.Scene) {
	if scene.Phase < client.Closed {
		g.traffic = g.Port.Traffic(netmgr.All)
	}
	sword, ok := scene.Own()
	switch {
	case !ok || sword.Stunned:
		g.trail = g.trail[:0]
	case hand != g.hand:
		g.trail = append(g.trail, handAt{now, hand})
	}
	if sword.Pos != g.drawn {
		if i := slices.IndexFunc(g.trail, func(h handAt) bool { return h.pos == sword.Pos }); i >= 0 {
			g.total, g.count = g.total+now-g.trail[i].at, g.count+1
			g.trail = slices.Delete(g.trail, 0, i+1)
		}
	}
	g.hand, g.drawn = hand, sword.Pos
}
