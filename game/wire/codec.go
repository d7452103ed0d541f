// Package wire defines the game's messages and their encoding.
//
// A message is one byte for its kind, and then its fields, mostly as varints.
// Each message lists its fields once, in a method that both writes and reads
// them, so the two directions cannot drift apart.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
)

// A Message is a pointer to one of this package's message types.
type Message interface {
	kind() Kind
	fields(c *coder)
}

var (
	errShort = errors.New("it is cut short")
	errRange = errors.New("a field is out of range")
)

// A Codec encodes and decodes messages. It reuses its memory, so each result is
// valid only until the next of its kind. The zero value is ready to use.
type Codec struct {
	writer, reader coder
	decoded        [len(kinds)]Message
}

// Encode returns the bytes of m.
func (c *Codec) Encode(m Message) []byte {
	c.writer = coder{buf: append(c.writer.buf[:0], byte(m.kind()))}
	m.fields(&c.writer)
	return c.writer.buf
}

// Decode returns the message in payload. It trusts nothing: what it returns is
// within range, and its text is safe to print.
func (c *Codec) Decode(payload []byte) (Message, error) { return c.decode(payload, false) }

// decode passes over unknown kinds and trailing fields if the peer may extend messages.
func (c *Codec) decode(payload []byte, extended bool) (Message, error) {
	var kind Kind
	if len(payload) > 0 {
		kind = Kind(payload[0])
	}
	switch {
	case kind.known():
	case extended && kind.extension():
		return &Unknown{kind}, nil
	default:
		return nil, errors.New("not a Fruit Ninjas message")
	}
	if c.decoded[kind] == nil {
		c.decoded[kind] = kinds[kind].new()
	}
	c.reader = coder{reading: true, buf: payload[1:]}
	c.decoded[kind].fields(&c.reader)
	c.reader.require(extended || len(c.reader.buf) == 0)
	if c.reader.err != nil {
		return nil, fmt.Errorf("bad %v message: %w", kind, c.reader.err)
	}
	return c.decoded[kind], nil
}

// A coder moves fields to or from a buffer. After an error it reads zeros.
type coder struct {
	reading bool
	buf     []byte
	err     error
}

func (c *coder) fail(err error) {
	if c.reading && c.err == nil {
		c.err, c.buf = err, nil
	}
}

func (c *coder) require(ok bool) {
	if !ok {
		c.fail(errRange)
	}
}

func (c *coder) uvarint(v uint64) uint64 {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, v)
		return v
	}
	v, n := binary.Uvarint(c.buf)
	if n <= 0 {
		c.fail(errShort)
		return 0
	}
	c.buf = c.buf[n:]
	return v
}

// take reads n bytes.
func (c *coder) take(n int) []byte {
	if len(c.buf) < n {
		c.fail(errShort)
		return make([]byte, n)
	}
	p := c.buf[:n]
	c.buf = c.buf[n:]
	return p
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// unsigned codes a number from 0 to limit.
func unsigned[T integer](c *coder, v *T, limit T) {
	n := c.uvarint(uint64(*v))
	if !c.reading {
		return
	}
	*v = T(n)
	if n > uint64(limit) {
		*v = 0
		c.fail(errRange)
	}
}

// signed codes a number from -limit to limit, with the sign in the lowest bit
// so that small negative numbers are short too.
func signed[T ~int32 | ~int64](c *coder, v *T, limit T) {
	zigzag := c.uvarint(uint64(int64(*v)<<1 ^ int64(*v)>>63))
	if c.reading {
		n := int64(zigzag>>1) ^ -int64(zigzag&1)
		c.require(-int64(limit) <= n && n <= int64(limit))
		*v = T(n)
	}
}

// list codes a slice's length, and then each of its items.
func list[T Standing | Member | SwordAt | game.PlayerResult | string](c *coder, items *[]T, limit int, item func(*coder, *T)) {
	n := len(*items)
	unsigned(c, &n, limit)
	if c.reading {
		*items = slices.Grow((*items)[:0], n)[:n]
		clear(*items)
	}
	for i := range *items {
		item(c, &(*items)[i])
	}
}

func (c *coder) flag(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	unsigned(c, &n, 1)
	if c.reading {
		*v = n == 1
	}
}

// text codes a line of at most limit bytes.
func (c *coder) text(v *string, limit int) {
	n := min(len(*v), limit)
	unsigned(c, &n, limit)
	if c.reading {
		*v = game.CleanText(string(c.take(n)))
	} else {
		c.buf = append(c.buf, (*v)[:n]...)
	}
}

func (c *coder) name(v *string) {
	c.text(v, 255)
	if c.reading {
		*v = game.CleanName(*v)
	}
}

func (c *coder) seat(v *game.Seat)   { unsigned(c, v, game.MaxPlayers-1) }
func (c *coder) tick(v *engine.Tick) { signed(c, v, maxTick) }
func (c *coder) seq(v *game.Seq)     { unsigned(c, v, game.Seq(maxTick)) }

func (c *coder) mode(v *game.Mode) {
	unsigned(c, v, math.MaxUint8)
	if !v.Known() {
		c.fail(fmt.Errorf("%v is out of range for this release: get a newer one", *v))
	}
}

// rules leaves the ranges to its caller, since not every Request has a use for rules.
func (c *coder) rules(r *game.Rules) {
	c.mode(&r.Mode)
	c.tick(&r.Length)
	unsigned(c, &r.Speed, math.MaxUint16)
}

func (c *coder) vec(v *engine.Vec) {
	signed(c, &v.X, maxFixed)
	signed(c, &v.Y, maxFixed)
}

// place codes a point of the field in 20 bits, and a tag in the 4 bits that
// make up 3 bytes. Swords are most of the traffic, so they are worth packing.
func (c *coder) place(v *engine.Vec, tag uint8) uint8 {
	if !c.reading {
		bits := uint32(v.X/game.Grain)<<13 | uint32(v.Y/game.Grain)<<4 | uint32(tag)
		c.buf = append(c.buf, byte(bits>>16), byte(bits>>8), byte(bits))
		return tag
	}
	p := c.take(3)
	bits := int32(p[0])<<16 | int32(p[1])<<8 | int32(p[2])
	*v = engine.Vec{X: engine.Fixed(bits>>13) * game.Grain, Y: engine.Fixed(bits>>4&0x1ff) * game.Grain}
	c.require(*v == game.OnField(*v))
	return uint8(bits & 0xf)
}

func (c *coder) sword(s *game.Sword) {
	c.place(&s.Pos, 0)
	state := s.Stun << 1
	if s.Sheathed {
		state |= 1
	}
	unsigned(c, &state, 127)
	if c.reading {
		s.Stun, s.Sheathed = state>>1, state&1 == 1
	}
}
