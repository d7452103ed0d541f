//go:build !core_only

package check

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/labs/internal/protocol"
)

// A dialogue is a student's client, and a log of what it has been told.
type dialogue struct {
	c      *direct.Calls
	rng    *Rand
	name   string
	client protocol.Client
	codec  wire.Codec
	now    time.Duration
	buf    []byte

	seat    game.Seat
	playing bool
	tick    engine.Tick
	tickAt  time.Duration
	inAir   []game.Fruit
	lastID  game.FruitID
	won     int
	samples game.Seq
}

func newDialogue(c *direct.Calls, rng *Rand, name string) *dialogue {
	d := &dialogue{c: c, rng: rng, name: name, now: rng.anyClock()}
	letters := []rune("Kaiëö忍者 7")
	player := []rune{'Z'}
	for range anySize(rng, 0, 84) { // up to 253 bytes, so its length may take two
		player = append(player, letters[rng.between(0, len(letters)-1)])
	}
	c.Step("%s.Hello(%q)", name, string(player))
	// The game's own encoder would shorten the name.
	want := slices.Concat([]byte("\x01\x06ninjas\x01"), framed([]byte(string(player))), make([]byte, 4))
	equalBytes(c, d.client.Hello(string(player)), framed(want))
	return d
}

// withFields writes a message with its fields.
func withFields(m wire.Message) string {
	return fmt.Sprintf("%v %.260s", wire.KindOf(m), strings.TrimPrefix(fmt.Sprintf("%+v", m), "&"))
}

func (d *dialogue) frame(m wire.Message) []byte { return framed(d.codec.Encode(m)) }

// receive hands over one read, in a buffer that is then used for something else.
func (d *dialogue) receive(data []byte, about string) ([]byte, error) {
	d.buf = append(d.buf[:0], data...)
	d.c.Step("%s.Receive(%v, %s)%s", d.name, d.now, inHex(data), about)
	reply, err := d.client.Receive(d.now, d.buf)
	reply = slices.Clone(reply)
	clear(d.buf)
	return reply, err
}

// tell sends sound messages, in reads that split and merge them. It returns the replies.
func (d *dialogue) tell(messages ...wire.Message) (replies []byte) {
	var stream []byte
	var ends []int
	for _, m := range messages {
		stream = append(stream, d.frame(m)...)
		ends = append(ends, len(stream))
	}
	for at := 0; at < len(stream); {
		end := len(stream)
		if d.rng.onceIn(2) {
			end = d.rng.between(at+1, end)
		}
		var about string
		var want []byte
		for ; len(ends) > 0 && ends[0] <= end; ends, messages = ends[1:], messages[1:] {
			about += ", which ends " + withFields(messages[0])
			if answer := d.note(messages[0]); answer != nil {
				want = append(want, d.frame(answer)...)
			}
		}
		reply, err := d.receive(stream[at:end], about)
		if err != nil {
			d.c.Fail(fmt.Sprintf("the error %q", err), "no error", "")
		}
		equalBytes(d.c, reply, want)
		replies, at = append(replies, reply...), end
	}
	return replies
}

// note logs a message, and returns the answer that is due.
func (d *dialogue) note(m wire.Message) wire.Message {
	gone := func(id game.FruitID) {
		d.inAir = slices.DeleteFunc(d.inAir, func(f game.Fruit) bool { return f.ID == id })
	}
	switch m := m.(type) {
	case *wire.Welcome:
		d.seat = m.Seat
		return &wire.Ready{}
	case *wire.Probe:
		return &wire.ProbeReply{ID: m.ID}
	case *wire.Start:
		d.playing, d.tick, d.tickAt, d.inAir, d.won, d.samples = true, m.Tick, d.now, nil, 0, 0
	case *wire.Over:
		d.playing, d.inAir = false, nil
	case *wire.Snapshot:
		d.tick, d.tickAt = m.Tick, d.now
	case *wire.Spawn:
		if d.playing {
			d.inAir = append(d.inAir, m.Fruit)
		}
	case *wire.Missed:
		gone(m.Fruit)
	case *wire.Sliced:
		gone(m.Fruit)
		if d.playing && m.Seat == d.seat {
			d.won++
		}
	}
	return nil
}

func (d *dialogue) seen() engine.Tick { return d.tick + engine.TicksIn(d.now-d.tickAt) }

// inspect compares what the client says of the match with the log.
func (d *dialogue) inspect() {
	d.c.Step("%s.Tick(%v), Fruit() and Slices()", d.name, d.now)
	switch tick, playing := d.client.Tick(d.now); {
	case playing != d.playing:
		d.c.Failf("%s.Tick gave %v, but should give %v: a match is on from start until over.", d.name, playing, d.playing)
	case playing && tick != d.seen():
		d.c.Failf("%s.Tick gave %d, but should give %d. The latest start or snapshot said %d, and came %v ago.", d.name, tick, d.seen(), d.tick, d.now-d.tickAt)
	}
	got := d.client.Fruit()
	for _, f := range d.inAir {
		i := slices.IndexFunc(got, func(g game.Fruit) bool { return g.ID == f.ID })
		if i < 0 {
			d.c.Failf("%s.Fruit() lacks %s, which is in the air.", d.name, fruitFields(f))
		} else if got[i] != f {
			d.c.Failf("%s.Fruit() has %s, but its spawn said %s.", d.name, fruitFields(got[i]), fruitFields(f))
		}
	}
	if len(got) != len(d.inAir) {
		d.c.Failf("%s.Fruit() gave the fruit %v, but those in the air are %v.", d.name, fruitIDs(got), fruitIDs(d.inAir))
	}
	if won := d.client.Slices(); won != d.won {
		d.c.Failf("%s.Slices() gave %d, but should give %d, which is how many went to seat %d in the latest match.", d.name, won, d.won, d.seat)
	}
}

func fruitFields(f game.Fruit) string {
	p := f.Path
	return fmt.Sprintf("{fruit %d, kind %d, owner %d, golden %v, start %d, position (%d, %d), velocity (%d, %d), acceleration (%d, %d)}",
		f.ID, f.Kind, f.Owner, f.Golden, p.Start, p.Pos.X, p.Pos.Y, p.Vel.X, p.Vel.Y, p.Acc.X, p.Acc.Y)
}

func fruitIDs(fruit []game.Fruit) (ids []game.FruitID) {
	for _, f := range fruit[:min(len(fruit), 50)] {
		ids = append(ids, f.ID)
	}
	return ids
}

// sample expects the frame for a pointer, and returns it.
func (d *dialogue) sample(pointer engine.Vec) []byte {
	d.c.Step("%s.Sample(%v, {X: %d, Y: %d})", d.name, d.now, pointer.X, pointer.Y)
	got := d.client.Sample(d.now, pointer)
	if !d.playing {
		if len(got) > 0 {
			d.c.Fail(inHex(got), "nothing", "No match is on.")
		}
		return nil
	}
	d.samples++
	m := &wire.Sample{Tick: d.seen()}
	m.Seq, m.Vec = d.samples, engine.Vec{X: pointer.X - pointer.X%256, Y: pointer.Y - pointer.Y%256}
	if want := d.frame(m); !bytes.Equal(got, want) {
		d.c.Fail(inHex(got), inHex(want), fmt.Sprintf("That is seq %d, seen %d, and the place (%d, %d) in 16ths of a cell.", m.Seq, m.Tick, m.Vec.X/256, m.Vec.Y/256))
	}
	return got
}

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

func greets(c *direct.Calls, rng *Rand) {
	d := newDialogue(c, rng, "a")
	var messages []wire.Message
	for range anySize(rng, 1, 6) {
		messages = append(messages, d.news(newsProbe))
	}
	d.tell(slices.Insert(messages, rng.between(0, len(messages)), wire.Message(&wire.Welcome{Seat: rng.seatOfAny()}))...)
	d.tell(d.news(newsOther), d.news(newsProbe))
}

// playMatches takes one or two clients through matches and the gaps between
// them, and calls look after each batch of messages.
func playMatches(c *direct.Calls, rng *Rand, look func(*dialogue)) {
	var all []*dialogue
	for _, name := range []string{"a", "b"}[:rng.between(1, 2)] {
		d := newDialogue(c, rng, name)
		look(d)
		d.tell(&wire.Welcome{Seat: rng.seatOfAny()})
		all = append(all, d)
	}
	mix, length := rng.newMix(newsKinds), anySize(rng, 5, 400)
	for range anySize(rng, 10, 300) {
		d := all[rng.between(0, len(all)-1)]
		var batch []wire.Message
		for range anySize(rng, 1, 3) {
			batch = append(batch, d.news(mix()))
		}
		if !d.playing && rng.onceIn(3) || rng.onceIn(4*length) { // as after a rejoin, with no over before it
			batch = append(batch, d.start())
		} else if rng.onceIn(length) {
			batch = append(batch, &wire.Over{Result: game.Result{Ticks: 30}})
		}
		d.tell(batch...)
		d.now += rng.anyTime(2 * time.Second)
		look(d)
	}
}

func followsMatches(c *direct.Calls, rng *Rand) { playMatches(c, rng, (*dialogue).inspect) }

func sendsSamples(c *direct.Calls, rng *Rand) {
	playMatches(c, rng, func(d *dialogue) {
		for range anySize(rng, 0, 3) {
			d.sample(engine.Vec{X: anySize(rng, 0, engine.V(80, 24).X-1), Y: anySize(rng, 0, engine.V(80, 24).Y-1)})
		}
	})
}

// fails hands over one read, and returns the text of its error.
func (d *dialogue) fails(data []byte, about string) (text string, failed bool) {
	defer func() {
		if p := recover(); p != nil {
			d.c.Fail(fmt.Sprint("a panic: ", p), "an answer or an error", "")
		}
	}()
	_, err := d.receive(data, about)
	return fmt.Sprint(err), err != nil
}

// takesAnyNumber puts extreme numbers at each place in the messages that a client reads.
func takesAnyNumber(c *direct.Calls, rng *Rand) {
	source := &dialogue{rng: rng}
	messages := []wire.Message{&wire.Welcome{}, &wire.Bye{Reason: "full"}, source.start()}
	for kind := range newsOther {
		messages = append(messages, source.news(kind))
	}
	for _, m := range messages {
		whole := source.codec.Encode(m)
		for at := 1; at < len(whole); at++ {
			for _, n := range []uint64{math.MaxUint32, math.MaxInt64, math.MaxInt64 + 1, math.MaxUint64} {
				d := newDialogue(c, rng, "a")
				d.tell(&wire.Welcome{}, d.start())
				d.fails(framed(slices.Concat(whole[:at], binary.AppendUvarint(nil, n), whole[at+1:])),
					fmt.Sprintf(", which is a %v with the number %d in it", wire.KindOf(m), n))
			}
		}
	}
}

func reportsErrors(c *direct.Calls, rng *Rand) {
	d := newDialogue(c, rng, "a")
	refuses := func(data []byte, about string) {
		if _, failed := d.fails(data, about); !failed {
			c.Fail("no error", "an error", "")
		}
	}
	cut := func(m wire.Message) {
		whole := d.codec.Encode(m)
		if s, ok := m.(*wire.Snapshot); ok { // only its tick need be read
			whole = d.codec.Encode(&wire.Snapshot{Tick: s.Tick})
			whole = whole[:len(whole)-1]
		}
		refuses(slices.Concat(framed(whole[:rng.between(1, len(whole)-1)]), d.frame(d.news(newsOther))), ", which opens with only a part of "+withFields(m))
	}
	fault := rng.between(1, 9)
	if fault == 1 {
		cut(&wire.Welcome{})
		return
	}
	if fault != 2 || rng.onceIn(2) {
		d.tell(&wire.Welcome{})
	}
	if fault > 3 {
		d.tell(d.start())
	}
	switch fault {
	case 2:
		reason := strings.Repeat("no room ", anySize(rng, 0, 60)) + "for Zoë"
		data, about := d.frame(&wire.Bye{Reason: reason}), ", which is a bye"
		if rng.onceIn(4) {
			data, about = append(data, 0), about+" and then an empty frame"
		}
		if text, _ := d.fails(data, about); !strings.Contains(text, reason) {
			c.Fail(fmt.Sprintf("the error %q", text), fmt.Sprintf("an error that holds the reason, %q", reason), "")
		}
	case 3:
		cut(d.start())
	case 4:
		refuses(framed([]byte{byte(anySize(rng, 33, 256))}), ", whose kind is not from 1 to 32")
	case 5:
		refuses(rng.badLength(), ", whose length is not from 1 to MaxMessage")
	case 6, 7:
		cut(d.news(rng.between(newsProbe, newsMissed)))
	default:
		body := rng.noise(anySize(rng, 0, 30))
		if rng.onceIn(3) {
			body = slices.Concat(body[:min(len(body), rng.between(0, 3))], rng.tooLarge())
		}
		d.fails(framed(slices.Concat([]byte{byte(rng.between(1, 32))}, body)), ", which is noise")
	}
}

func protocolForgets(c *direct.Calls, rng *Rand) {
	d := &dialogue{c: c, rng: rng}
	d.client.Hello("Kai")
	receive := func(n int, data []byte) { _, _ = d.client.Receive(engine.Tick(n).Duration(), data) } // other checks judge the answers
	receive(0, slices.Concat(d.frame(&wire.Welcome{}), d.frame(d.start())))
	direct.Bounded(c, "a match, with a spawn, a sliced, a snapshot and a Sample in every second", func(n int) {
		if n%2 != 0 { // half of the rounds show a leak as well
			return
		}
		id := game.FruitID(n/2 + 1)
		receive(n, slices.Concat(d.frame(&wire.Spawn{Fruit: game.Fruit{ID: id}}), d.frame(&wire.Sliced{Fruit: id}), d.frame(&wire.Snapshot{Tick: engine.Tick(id)})))
		d.client.Sample(engine.Tick(n).Duration(), engine.V(40, 12))
	})
}
