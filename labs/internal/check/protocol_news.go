//go:build !core_only

package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
)

func (rng *Rand) seatOfAny() game.Seat { return game.Seat(rng.between(0, game.MaxPlayers-1)) }

func (rng *Rand) wireTick() engine.Tick {
	return cmp.Or(anySize[engine.Tick](rng, 0, 54_000), -rng.ticks(0, 90))
}

func (d *dialogue) start() wire.Message {
	d.lastID = game.FruitID(anySize(d.rng, 0, 60_000))
	rules := game.Rules{Mode: game.Mode(d.rng.between(0, 2)), Length: anySize[engine.Tick](d.rng, 30, 54_000), Speed: 25}
	for range d.rng.between(0, 15) {
		rules.Speed += 25
	}
	return &wire.Start{Rules: rules, Tick: d.rng.wireTick()}
}

func (d *dialogue) spawn() wire.Message {
	rng := d.rng
	part := func() engine.Fixed {
		return anySize[engine.Fixed](rng, 0, 4_000_000) * engine.Fixed(2*rng.between(0, 1)-1)
	}
	vec := func() engine.Vec { return engine.Vec{X: part(), Y: part()} }
	d.lastID++
	return &wire.Spawn{Fruit: game.Fruit{
		ID: d.lastID, Kind: game.Kind(rng.between(0, 5)), Owner: game.Seat(rng.between(0, 8)), Golden: rng.onceIn(2),
		Path: engine.Trajectory{Start: rng.wireTick(), Pos: vec(), Vel: vec(), Acc: vec()},
	}}
}

// The kinds of news, of which all but the last have a field that the client must read.
const (
	newsProbe = iota
	newsSnapshot
	newsSpawn
	newsSliced
	newsMissed
	newsOther
	newsKinds
)

func (d *dialogue) news(kind int) wire.Message {
	rng := d.rng
	id := d.lastID + 1000 // a latecomer may hear of a fruit that it never saw
	if len(d.inAir) > 0 && !rng.onceIn(10) {
		id = d.inAir[rng.between(0, len(d.inAir)-1)].ID
	}
	switch kind {
	case newsProbe:
		return &wire.Probe{ID: uint8(rng.between(0, 255))}
	case newsSnapshot:
		swords := []wire.SwordAt{{Seat: 1, Seq: 300, Pos: engine.V(40, 12)}, {Seat: 2, Seq: 7, Pos: engine.V(10, 5)}}
		return &wire.Snapshot{Tick: rng.wireTick(), Swords: swords[:rng.between(0, 2)]}
	case newsSpawn:
		return d.spawn()
	case newsSliced:
		return &wire.Sliced{Fruit: id, Seat: []game.Seat{d.seat, rng.seatOfAny()}[rng.between(0, 1)]}
	case newsMissed:
		return &wire.Missed{Fruit: id}
	}
	others := []wire.Message{
		&wire.Roster{Seats: 8, Members: slices.Repeat([]wire.Member{{Seat: 1, Name: "A rather long na"}}, rng.between(1, 8))},
		&wire.Knock{Seat: d.seat, Seq: 9, Bomb: id, Sword: game.NewSword()}, &wire.OwnSword{Sword: game.NewSword()},
		&wire.Kudos{Seat: d.seat}, &wire.Score{Seat: (d.seat + 1) % 8, Points: 150, Slices: 12}, &wire.Ack{Seq: 300},
		&wire.Techniques{}, &wire.Delay{Added: time.Second}, &wire.Tuned{}, &wire.Standings{}, &wire.Pong{}, &wire.Answer{},
	}
	return others[rng.between(0, len(others)-1)]
}
