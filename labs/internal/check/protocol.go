//go:build !core_only

package check

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/labs/internal/protocol"
)

// longestMessage is the protocol's limit. The student can edit their own MaxMessage.
const longestMessage = 16383

func protocolLab() Lab {
	return Lab{
		Name: "protocol", Summary: "write a client from the protocol's page", Track: network, Points: 20,
		Files: []string{"labs/internal/protocol/protocol.go"}, Checks: protocolChecks,
	}
}

func protocolChecks(rng *Rand) []Check {
	runs := func(count int, run func(*direct.Calls, *Rand)) func(*direct.Calls) {
		return func(c *direct.Calls) {
			run(c, rng) // its prints are shown
			direct.Runs(count, func() { run(c, rng) })
		}
	}
	return []Check{
		{Name: "writes", Title: "a uint and an int are written as the protocol says", Weight: 1, Calls: runs(2000, writesVarints)},
		{Name: "reads", Title: "they are read back, and one that is cut or too large is reported", Weight: 2, Calls: runs(2000, readsVarints)},
		{Name: "frames", Title: "messages come out whole, however reads split and merge them", Weight: 3, Calls: runs(300, cutsFrames)},
		{Name: "bad-frames", Title: "an empty or overlong frame is an error", Weight: 1, Calls: runs(200, refusesFrames)},
		{Name: "greets", Title: "the client says hello and ready, and answers probes", Weight: 2, Calls: runs(200, greets)},
		{Name: "follows", Title: "it follows the ticks, the fruit and its own slices", Weight: 3, Calls: runs(80, followsMatches)},
		{Name: "samples", Title: "its samples carry the right number, tick and place", Weight: 2, Calls: runs(60, sendsSamples)},
		{Name: "errors", Title: "a bye or a broken message is an error, and nothing panics", Weight: 2, Calls: func(c *direct.Calls) {
			runs(1000, reportsErrors)(c)
			direct.Runs(1, func() { takesAnyNumber(c, rng) })
		}},
		{Name: "plays", Title: "it joins a real room, and slices fruit", Weight: 3, Calls: runs(3, playsInRoom)},
		{Name: "forgets", Title: "memory does not grow in a long session", Weight: 1, Safeguard: true, Calls: func(c *direct.Calls) { protocolForgets(c, rng) }},
	}
}

// anyBits returns a number of any length, often at the edge of a power of two.
func (rng *Rand) anyBits() uint64 {
	shift := rng.between(0, 64)
	if rng.onceIn(2) {
		return math.MaxUint64>>shift + uint64(rng.between(0, 1))
	}
	return rng.rand.Uint64() >> shift
}

func (rng *Rand) anyInt() int64 { return int64(rng.anyBits()) ^ -int64(rng.between(0, 1)) }

func (rng *Rand) noise(length int) []byte {
	b := make([]byte, length)
	for i := range b {
		b[i] = byte(rng.rand.Uint32())
	}
	return b
}

// inHex writes bytes as the protocol's page does, and leaves out the middle of many.
func inHex(b []byte) string {
	if len(b) > 32 {
		return fmt.Sprintf("[% x ... % x] (%d bytes)", b[:16], b[len(b)-4:], len(b))
	}
	return fmt.Sprintf("[% x]", b)
}

func equalBytes(c *direct.Calls, got, want []byte) {
	if !bytes.Equal(got, want) {
		c.Fail(inHex(got), inHex(want), "")
	}
}

func writesVarints(c *direct.Calls, rng *Rand) {
	before, u, n := rng.noise(rng.between(0, 2)), rng.anyBits(), rng.anyInt()
	c.Step("AppendUint(%s, %d)", inHex(before), u)
	equalBytes(c, protocol.AppendUint(slices.Clone(before), u), binary.AppendUvarint(before, u))
	c.Step("AppendInt(%s, %d)", inHex(before), n)
	equalBytes(c, protocol.AppendInt(slices.Clone(before), n), binary.AppendVarint(before, n))
}

// tooLarge returns a uint that passes 64 bits.
func (rng *Rand) tooLarge() []byte {
	b := rng.noise(9 + anySize(rng, 0, 3))
	for i := range b {
		b[i] |= 0x80
	}
	return append(b, byte(anySize(rng, 2, 127)))
}

func readsVarints(c *direct.Calls, rng *Rand) {
	u, n := rng.anyBits(), rng.anyInt()
	readsVarint(c, rng, "Uint", protocol.Uint, u, binary.AppendUvarint(nil, u))
	readsVarint(c, rng, "Int", protocol.Int, n, binary.AppendVarint(nil, n))
}

func readsVarint[T comparable](c *direct.Calls, rng *Rand, name string, read func([]byte) (T, int), want T, written []byte) {
	call := func(b []byte) (T, int) {
		c.Step("%s(%s)", name, inHex(b))
		given := slices.Clone(b)
		n, size := read(given)
		if !bytes.Equal(given, b) {
			c.Failf("%s(%s) changed its bytes to %s.", name, inHex(b), inHex(given))
		}
		return n, size
	}
	if got, size := call(slices.Concat(written, rng.noise(anySize(rng, 0, 12)))); got != want || size != len(written) {
		c.Fail(fmt.Sprintf("%v, %d", got, size), fmt.Sprintf("%v, %d", want, len(written)), "")
	}
	if _, size := call(written[:rng.between(0, len(written)-1)]); size != 0 {
		c.Fail(fmt.Sprint("the size ", size), "the size 0", "The number's last byte has not come.")
	}
	if _, size := call(rng.tooLarge()); size >= 0 {
		c.Fail(fmt.Sprint("the size ", size), "a negative size", "The number passes 64 bits.")
	}
}

func framed(message []byte) []byte {
	return slices.Concat(binary.AppendUvarint(nil, uint64(len(message))), message)
}

// A framedStream is some messages on their way to one Framer.
type framedStream struct {
	name       string
	framer     protocol.Framer
	bytes, buf []byte
	sent, got  [][]byte
	ends       []int // where each frame ends in bytes
	fed, most  int
}

func newFramedStream(rng *Rand, name string) *framedStream {
	s, longest := &framedStream{name: name}, anySize(rng, 1, longestMessage)
	for range anySize(rng, 1, min(300, 40_000/longest)) {
		length := anySize(rng, 1, longest)
		if longest > 128 && rng.onceIn(5) {
			length = rng.between(127, 129)
		}
		message := rng.noise(length)
		s.sent, s.bytes = append(s.sent, message), append(s.bytes, framed(message)...)
		s.ends = append(s.ends, len(s.bytes))
	}
	s.most = anySize(rng, 1+len(s.bytes)/100, 2*len(s.bytes))
	return s
}

// feed hands over the next n bytes, in a buffer that is then used for something else.
func (s *framedStream) feed(c *direct.Calls, n int) error {
	s.buf = append(s.buf[:0], s.bytes[s.fed:s.fed+n]...)
	c.Step("%s.Feed(%s)", s.name, inHex(s.buf))
	messages, err := s.framer.Feed(s.buf)
	s.fed += n
	whole, _ := slices.BinarySearch(s.ends, s.fed+1)
	if want := s.sent[len(s.got):whole]; !slices.EqualFunc(messages, want, bytes.Equal) {
		c.Fail(listMessages(messages, err), listMessages(want, nil), "")
	}
	s.got = append(s.got, messages...)
	clear(s.buf)
	return err
}

// feedSome feeds sound bytes, and often stops within a byte or two of a frame's end.
func (s *framedStream) feedSome(c *direct.Calls, rng *Rand, limit int) {
	n := anySize(rng, 0, s.most)
	if rng.onceIn(3) && len(s.got) < len(s.ends) {
		n = max(1, s.ends[len(s.got)]-s.fed+rng.between(-1, 2))
	} else if s.fed == 0 && rng.onceIn(2) {
		n = 1
	}
	if err := s.feed(c, min(n, limit-s.fed)); err != nil {
		c.Fail(fmt.Sprintf("the error %q", err), "no error", "Every frame so far is sound.")
	}
}

func listMessages(messages [][]byte, err error) string {
	text := fmt.Sprintf("%d message(s)", len(messages))
	for _, m := range messages[:min(3, len(messages))] {
		text += " " + inHex(m)
	}
	if err != nil {
		text += fmt.Sprintf(" and the error %q", err)
	}
	return text
}

func cutsFrames(c *direct.Calls, rng *Rand) {
	streams := []*framedStream{newFramedStream(rng, "a"), newFramedStream(rng, "b")}[:rng.between(1, 2)]
	for slices.ContainsFunc(streams, func(s *framedStream) bool { return s.fed < len(s.bytes) }) {
		for _, s := range streams {
			if s.fed < len(s.bytes) {
				s.feedSome(c, rng, len(s.bytes))
			}
		}
	}
	for _, s := range streams {
		for i, m := range s.got {
			if !bytes.Equal(m, s.sent[i]) {
				c.Failf("Message %d of %s was %s when Feed returned it, and is now %s. It shares memory with a buffer that was used again.",
					i+1, s.name, inHex(s.sent[i]), inHex(m))
			}
		}
	}
}

// badLength returns the start of a frame that cannot be sound.
func (rng *Rand) badLength() []byte {
	switch rng.between(1, 5) {
	case 1:
		return []byte{0}
	case 2:
		return rng.tooLarge()
	case 3:
		return binary.AppendUvarint(nil, longestMessage+1)
	case 4: // its low bits would make a sound length
		return binary.AppendUvarint(nil, 1<<rng.between(14, 63)+uint64(rng.between(1, 9)))
	}
	return binary.AppendUvarint(nil, max(rng.anyBits(), longestMessage+1))
}

func refusesFrames(c *direct.Calls, rng *Rand) {
	s, bad := newFramedStream(rng, "a"), rng.badLength()
	for stop := len(s.bytes) - anySize(rng, 0, len(s.bytes)); s.fed < stop; {
		s.feedSome(c, rng, stop)
	}
	s.bytes = append(s.bytes, bad...)
	if s.feed(c, len(s.bytes)-s.fed) == nil {
		c.Fail("no error", "an error", fmt.Sprintf("The last frame's length is %s, which is not from 1 to MaxMessage.", inHex(bad)))
	}
}
