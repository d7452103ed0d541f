//go:build !core_only

package check

import (
	"bytes"
	"fmt"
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
