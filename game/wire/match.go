package wire

import (
	"math"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/netcode"
)

// The messages of a match. Sample is the only one that a client sends.

// Start begins a match, or brings a latecomer into one. It leaves out the seed,
// from which a client could work out every fruit.
type Start struct {
	Rules game.Rules
	Tick  engine.Tick
}

func (*Start) kind() Kind { return KindStart }
func (m *Start) fields(c *coder) {
	c.rules(&m.Rules)
	c.require(m.Rules.Check() == nil)
	c.tick(&m.Tick)
}

// Standings lists a match's players. It is sent when one joins or leaves.
type Standings struct {
	Players []Standing // in joining order
}

// A Standing is one player in Standings.
type Standing struct {
	Score
	Name string
	Bot  bool
	Left bool
}

func (*Standings) kind() Kind { return KindStandings }
func (m *Standings) fields(c *coder) {
	list(c, &m.Players, game.MaxPlayers, func(c *coder, p *Standing) {
		p.fields(c)
		c.name(&p.Name)
		c.flag(&p.Bot)
		c.flag(&p.Left)
	})
}

// Techniques tells a player which techniques are in force for them from here on.
type Techniques struct{ Netcode netcode.Set }

func (*Techniques) kind() Kind        { return KindTechniques }
func (m *Techniques) fields(c *coder) { unsigned(c, &m.Netcode, math.MaxUint16) }

// Sample is one tick of a player's input.
type Sample struct {
	game.Input
	Tick engine.Tick // of the world that the player was seeing
}

func (*Sample) kind() Kind { return KindSample }
func (m *Sample) fields(c *coder) {
	c.seq(&m.Seq)
	c.tick(&m.Tick)
	// A step is sent as the point that far from the centre.
	tag, point := pointerTag, m.Vec
	switch {
	case m.Sheathe:
		tag, point = sheatheTag, game.Field().Centre()
	case m.Steer:
		tag, point = stepTag, point.Add(game.Field().Centre())
	}
	point = game.OnField(point)
	tag = c.place(&point, tag)
	if c.reading {
		m.Steer, m.Vec = tag != pointerTag, point
		if m.Steer {
			m.Vec = point.Sub(game.Field().Centre())
		}
		m.Sheathe = tag == sheatheTag && m.Vec == engine.Vec{}
	}
}

// The tags of a sample's place.
const (
	pointerTag uint8 = iota
	stepTag
	sheatheTag // the first release reads it as a step of zero, which does no harm
)

// Snapshot is sent on every tick. Fruit is not in it, because a client can
// work out where that is from the tick.
type Snapshot struct {
	Tick   engine.Tick
	Swords []SwordAt // those that have had new input
}

// A SwordAt is where a player's sword was after one of their inputs.
type SwordAt struct {
	Seat    game.Seat
	Seq     game.Seq
	Pos     engine.Vec
	Stunned bool
}

func (*Snapshot) kind() Kind { return KindSnapshot }
func (m *Snapshot) fields(c *coder) {
	c.tick(&m.Tick)
	list(c, &m.Swords, game.MaxPlayers, func(c *coder, s *SwordAt) {
		const stunned = game.MaxPlayers // the bit above the seat
		tag := uint8(s.Seat)
		if s.Stunned {
			tag |= stunned
		}
		tag = c.place(&s.Pos, tag)
		if c.reading {
			s.Seat, s.Stunned = game.Seat(tag&^stunned), tag&stunned != 0
		}
		c.seq(&s.Seq)
	})
}

// OwnSword tells a player where their input has taken their own sword.
type OwnSword = Echo

// Echo is the name that OwnSword has in the protocol, and in released programs.
type Echo struct{ Sword game.Sword }

func (*Echo) kind() Kind        { return KindEcho }
func (m *Echo) fields(c *coder) { c.sword(&m.Sword) }

// Ack says that all that came of a player's inputs up to Seq has been sent.
type Ack struct{ Seq game.Seq }

func (*Ack) kind() Kind        { return KindAck }
func (m *Ack) fields(c *coder) { c.seq(&m.Seq) }

// Knock says that a player's input Seq hit a bomb, and where that left the sword.
type Knock struct {
	Seat  game.Seat
	Seq   game.Seq
	Bomb  game.FruitID
	Sword game.Sword
}

func (*Knock) kind() Kind { return KindKnock }
func (m *Knock) fields(c *coder) {
	c.seat(&m.Seat)
	c.seq(&m.Seq)
	unsigned(c, &m.Bomb, math.MaxUint16)
	c.sword(&m.Sword)
}

// Spawn announces a fruit, at its launch or ahead of it.
type Spawn struct{ Fruit game.Fruit }

func (*Spawn) kind() Kind { return KindSpawn }
func (m *Spawn) fields(c *coder) {
	f := &m.Fruit
	unsigned(c, &f.ID, math.MaxUint16)
	unsigned(c, &f.Kind, game.Bomb)
	unsigned(c, &f.Owner, game.Nobody)
	c.flag(&f.Golden)
	c.tick(&f.Path.Start)
	c.vec(&f.Path.Pos)
	c.vec(&f.Path.Vel)
	c.vec(&f.Path.Acc)
}

// Sliced awards a fruit.
type Sliced struct {
	Fruit game.FruitID
	Seat  game.Seat
}

func (*Sliced) kind() Kind { return KindSliced }
func (m *Sliced) fields(c *coder) {
	unsigned(c, &m.Fruit, math.MaxUint16)
	c.seat(&m.Seat)
}

// Missed says that a fruit or a bomb has left the field whole.
type Missed struct{ Fruit game.FruitID }

func (*Missed) kind() Kind        { return KindMissed }
func (m *Missed) fields(c *coder) { unsigned(c, &m.Fruit, math.MaxUint16) }

// Kudos says that a player's latest slice earned kudos.
type Kudos struct{ Seat game.Seat }

func (*Kudos) kind() Kind        { return KindKudos }
func (m *Kudos) fields(c *coder) { c.seat(&m.Seat) }

// Score gives a player's new totals.
type Score struct {
	Seat   game.Seat
	Points game.Points
	Slices int
}

func (*Score) kind() Kind { return KindScore }
func (m *Score) fields(c *coder) {
	c.seat(&m.Seat)
	unsigned(c, &m.Points, maxCount)
	unsigned(c, &m.Slices, maxCount)
}

// Over ends a match.
type Over struct{ Result game.Result }

func (*Over) kind() Kind { return KindOver }
func (m *Over) fields(c *coder) {
	r := &m.Result
	unsigned(c, &r.Seed, math.MaxUint64)
	c.mode(&r.Mode)
	c.tick(&r.Ticks)
	unsigned(c, &r.Fruit, maxCount)
	unsigned(c, &r.Missed, maxCount)
	c.flag(&r.Finished)
	unsigned(c, &r.Checksum, math.MaxUint64)
	list(c, &r.Players, game.MaxPlayers, func(c *coder, p *game.PlayerResult) {
		c.seat(&p.Seat)
		c.name(&p.Name)
		c.flag(&p.Bot)
		c.flag(&p.Left)
		unsigned(c, &p.Score, maxCount)
		unsigned(c, &p.Fruit, maxCount)
		unsigned(c, &p.Slices, maxCount)
		unsigned(c, &p.SharedSlices, maxCount)
		unsigned(c, &p.Ping, game.Millis(maxDelay))
		unsigned(c, &p.AddedDelay, game.Millis(maxDelay))
	})
}
