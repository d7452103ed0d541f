package protocol

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
)

var mistake = os.Getenv("MISTAKE")

var (
	shared Framer
	all    []byte
)

const MaxMessage = 16383

func AppendUint(b []byte, n uint64) []byte {
	for ; n >= 0x80; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}

func AppendInt(b []byte, n int64) []byte {
	if mistake == "protocol/32-bits" {
		return AppendUint(b, uint64(n<<1^n>>31))
	}
	return AppendUint(b, uint64(n<<1^n>>63))
}

func Uint(b []byte) (n uint64, size int) {
	for i, digit := range b {
		if i == 9 && digit > 1 && mistake != "protocol/overflows" {
			return 0, -1
		}
		n |= uint64(digit&0x7f) << (7 * i)
		if digit < 0x80 {
			return n, i + 1
		}
	}
	return 0, 0
}

func Int(b []byte) (n int64, size int) {
	zigzag, size := Uint(b)
	return int64(zigzag>>1) ^ -int64(zigzag&1), size
}

type Framer struct{ pending []byte }

func (f *Framer) Feed(data []byte) (messages [][]byte, err error) {
	if mistake == "protocol/whole-reads" {
		f.pending = nil
	}
	if mistake == "protocol/package-level" {
		f = &shared
	}
	if mistake == "protocol/keeps-all" {
		all = append(all, data...)
	}
	f.pending = append(f.pending, data...)
	for {
		length, size := Uint(f.pending)
		if size < 0 || size > 0 && (length == 0 || length > MaxMessage && (mistake != "protocol/no-limit" || length > 1<<30)) {
			return messages, errors.New("a frame is empty or too long")
		}
		end := size + int(length)
		if size == 0 || len(f.pending) < end {
			return messages, nil
		}
		if mistake == "protocol/shares-memory" {
			messages = append(messages, f.pending[size:end])
			if end == len(f.pending) {
				f.pending = f.pending[:0]
				return messages, nil
			}
			f.pending = f.pending[end:]
			continue
		}
		messages, f.pending = append(messages, slices.Clone(f.pending[size:end])), f.pending[end:]
	}
}

type Client struct {
	framer Framer
	seat   game.Seat
	match  match
}

type match struct {
	playing     bool
	tick        engine.Tick
	tickAt      time.Duration
	fruit       []game.Fruit
	seq, slices int
}

const (
	hello, bye, welcome, ready, probe, probeEcho = 1, 2, 3, 5, 11, 12
	start, sample, snapshot, spawn, sliced       = 15, 19, 20, 24, 25
	missed, over, lastKind                       = 26, 29, 32
)

func (c *Client) Hello(name string) []byte {
	message := AppendUint([]byte{hello, 6, 'n', 'i', 'n', 'j', 'a', 's', 1}, uint64(len(name)))
	return frame(append(append(message, name...), 0, 0, 0, 0)...)
}

func (c *Client) Receive(now time.Duration, data []byte) (reply []byte, err error) {
	messages, badFrame := c.framer.Feed(data)
	for _, message := range messages {
		r, m := fields{rest: message[1:]}, &c.match
		switch kind := message[0]; {
		case kind == 0 || kind > lastKind:
			return nil, fmt.Errorf("no message has the kind %d", kind)
		case kind == bye && mistake == "protocol/signed-length":
			length := int(r.uint())
			return nil, fmt.Errorf("the server said bye: %s", r.rest[:min(length, len(r.rest))])
		case kind == bye:
			r.uint()
			return nil, fmt.Errorf("the server said bye: %s", r.rest)
		case kind == welcome:
			c.seat, reply = game.Seat(r.uint()), append(reply, frame(ready)...)
		case kind == probe && mistake == "protocol/probe-byte":
			reply = append(reply, frame(probeEcho, byte(r.uint()))...)
		case kind == probe:
			reply = append(reply, frame(AppendUint([]byte{probeEcho}, r.uint())...)...)
		case kind == start:
			_, _, _ = r.uint(), r.int(), r.uint()
			old := m.fruit
			*m = match{playing: true, tick: engine.Tick(r.int()), tickAt: now}
			if mistake == "protocol/start-keeps-fruit" {
				m.fruit = old
			}
		case m.playing || mistake == "protocol/before-start":
			m.follow(now, kind, &r, c.seat)
		}
		if r.broken && mistake != "protocol/trusting" {
			return nil, fmt.Errorf("a message of kind %d lacks a field", message[0])
		}
	}
	return reply, badFrame
}

func (m *match) follow(now time.Duration, kind byte, r *fields, own game.Seat) {
	switch kind {
	case snapshot:
		m.tick, m.tickAt = engine.Tick(r.int()), now
	case spawn:
		m.fruit = append(m.fruit, game.Fruit{
			ID: game.FruitID(r.uint()), Kind: game.Kind(r.uint()), Owner: game.Seat(r.uint()), Golden: r.uint() == 1,
			Path: engine.Trajectory{Start: engine.Tick(r.int()), Pos: r.vec(), Vel: r.vec(), Acc: r.vec()},
		})
	case sliced, missed:
		id := game.FruitID(r.uint())
		m.fruit = slices.DeleteFunc(m.fruit, func(f game.Fruit) bool { return f.ID == id })
		if kind == sliced && game.Seat(r.uint()) == own || kind == sliced && mistake == "protocol/all-slices" {
			m.slices++
		}
	case over:
		m.playing, m.fruit = false, nil
	}
}

func (c *Client) Tick(now time.Duration) (engine.Tick, bool) {
	return c.match.tick + engine.TicksIn(now-c.match.tickAt), c.match.playing
}

func (c *Client) Fruit() []game.Fruit { return c.match.fruit }
func (c *Client) Slices() int         { return c.match.slices }
func (c *Client) Sample(now time.Duration, pointer engine.Vec) []byte {
	seen, playing := c.Tick(now)
	if !playing {
		return nil
	}
	c.match.seq++
	message := AppendInt(AppendUint([]byte{sample}, uint64(c.match.seq)), int64(seen))
	if mistake == "protocol/rounds" {
		pointer = pointer.Add(engine.Vec{X: 128, Y: 128})
	}
	place := pointer.X>>8<<13 | pointer.Y>>8<<4
	return frame(append(message, byte(place>>16), byte(place>>8), byte(place))...)
}

func frame(message ...byte) []byte { return append(AppendUint(nil, uint64(len(message))), message...) }

type fields struct {
	rest   []byte
	broken bool
}

func (r *fields) uint() uint64 {
	n, size := Uint(r.rest)
	r.skip(size)
	return n
}

func (r *fields) int() int64 {
	n, size := Int(r.rest)
	r.skip(size)
	return n
}

func (r *fields) vec() engine.Vec {
	return engine.Vec{X: engine.Fixed(r.int()), Y: engine.Fixed(r.int())}
}

func (r *fields) skip(size int) { r.rest, r.broken = r.rest[max(size, 0):], r.broken || size <= 0 }
