package datagram

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/fruitninjas/fruitninjas/netmgr/acks"
)

const tick = time.Second / 30

// A path drops, duplicates and reorders packets, in one direction.
type path struct {
	chance          *rand.Rand
	delay, jitter   time.Duration
	loss, duplicate float64
	flying          []flight
}

type flight struct {
	due  time.Duration
	data []byte
}

func randomPath(chance *rand.Rand) *path {
	return &path{
		chance: chance, delay: time.Duration(chance.Int64N(int64(time.Second))), jitter: 1 + time.Duration(chance.Int64N(int64(5*tick))),
		loss: chance.Float64() / 2, duplicate: chance.Float64() / 4,
	}
}

func (p *path) send(now time.Duration, data []byte) {
	for again := true; again; again = p.chance.Float64() < p.duplicate {
		if p.chance.Float64() >= p.loss {
			p.flying = append(p.flying, flight{now + p.delay + time.Duration(p.chance.Int64N(int64(p.jitter))), data})
		}
	}
}

// carry flushes one endpoint into the path, and returns what the other is given.
func (p *path) carry(t *testing.T, now time.Duration, from, to *Endpoint) (messages [][]byte) {
	for _, packet := range from.Flush(now, nil) {
		if SessionSize+len(packet) > MaxDatagram {
			t.Fatalf("a datagram has %d bytes", SessionSize+len(packet))
		}
		p.send(now, packet)
	}
	slices.SortStableFunc(p.flying, func(a, b flight) int { return cmp.Compare(a.due, b.due) })
	for ; len(p.flying) > 0 && p.flying[0].due <= now; p.flying = p.flying[1:] {
		messages, _ = to.Receive(now, p.flying[0].data, 1<<14, messages)
	}
	return messages
}

// The first byte of a test's message says how it was sent. A number follows.
const reliable, latestOnly = 'r', 'l'

func numbered(how byte, n, padding int) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{how}, uint32(n)), make([]byte, padding)...)
}

// converse has both ends send for some ticks. What each is given must be what
// the other sent, in order, less only some of the latest-only messages.
func converse(t *testing.T, chance *rand.Rand, paths [2]*path, ticks int) {
	var ends [2]Endpoint
	var unheard [2][][]byte
	for i := range ticks + 900 {
		for from := range ends {
			for n := range chance.IntN(4) * min(max(ticks-i, 0), 1) {
				m := numbered(latestOnly, 4*i+n, chance.IntN(30))
				switch chance.IntN(100) {
				case 0:
					m = numbered(reliable, 4*i+n, chance.IntN(3*MaxLatest))
				default:
					m[0] = []byte{reliable, latestOnly}[chance.IntN(2)]
				}
				if m[0] == latestOnly {
					ends[from].SendLatest(m)
				} else if !ends[from].SendReliable(m) {
					t.Fatal("the backlog is full")
				}
				unheard[from] = append(unheard[from], m)
			}
			for _, got := range paths[from].carry(t, time.Duration(i)*tick, &ends[from], &ends[1-from]) {
				unheard[from] = strikeOff(t, unheard[from], got)
			}
		}
	}
	for from := range ends {
		if slices.ContainsFunc(unheard[from], isReliable) || ends[from].Deadline() != Never {
			t.Errorf("end %d has messages that never arrived, or is still sending", from)
		}
	}
}

func isReliable(m []byte) bool { return m[0] == reliable }

// strikeOff returns what is still to be heard once got has been.
func strikeOff(t *testing.T, unheard [][]byte, got []byte) [][]byte {
	i := slices.IndexFunc(unheard, func(m []byte) bool { return bytes.Equal(m, got) })
	switch {
	case i < 0:
		t.Fatalf("%x came twice, or after a newer one, or was never sent", got[:5])
	case slices.ContainsFunc(unheard[:i], isReliable):
		t.Fatalf("%x overtook a reliable message", got[:5])
	case isReliable(got):
		// It may overtake latest-only messages of its own packet.
		return slices.Delete(unheard, i, i+1)
	}
	return unheard[i+1:]
}

func TestReliableMessagesArriveOnceAndInOrder(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			chance := rand.New(rand.NewPCG(seed, 0))
			converse(t, chance, [2]*path{randomPath(chance), randomPath(chance)}, 300)
		})
	}
}

func TestNumbersWrap(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 0))
	rough := func() *path { return &path{chance: chance, delay: tick, jitter: 2 * tick, loss: 0.2, duplicate: 0.1} }
	converse(t, chance, [2]*path{rough(), rough()}, 95_000)
}

func TestSendingIsBoundedWhenNobodyAnswers(t *testing.T) {
	var e Endpoint
	const seconds = 15
	packets, refused := 0, false
	for now := time.Duration(0); now < seconds*time.Second; now += 10 * time.Millisecond {
		refused = !e.SendReliable(make([]byte, 100))
		e.SendLatest([]byte{1})
		packets += len(e.Flush(now, nil))
	}
	if most := patience + int(seconds*time.Second/slowGap); packets > most || !refused {
		t.Errorf("%d packets were sent, of at most %d, and refused is %v", packets, most, refused)
	}
}

func TestBadPacketsAreDroppedAndCounted(t *testing.T) {
	var sender, receiver Endpoint
	var packets [][]byte
	for i := range acks.Window + 2 {
		sender.SendLatest(numbered(latestOnly, i, 0))
		packets = sender.Flush(time.Duration(i)*tick, packets)
	}
	newest := packets[len(packets)-1]
	receiver.Receive(0, newest, 100, nil)
	bad := [][]byte{newest, packets[0], nil, {0x80, 0, 99}, packets[5][:5], make([]byte, MaxDatagram)}
	for i, packet := range bad {
		if got, _ := receiver.Receive(0, packet, 100, nil); len(got) > 0 || receiver.Stats().Dropped != i+1 {
			t.Errorf("packet %d gave %x, and %d are counted", i, got, receiver.Stats().Dropped)
		}
	}
}

func FuzzReceive(f *testing.F) {
	var e Endpoint
	e.SendReliable([]byte("hello"))
	e.SendLatest([]byte("now"))
	first := e.Flush(0, nil)[0]
	f.Add(first, e.Flush(time.Second, nil)[0])
	f.Fuzz(func(t *testing.T, a, b []byte) {
		const limit = 50
		var e Endpoint
		var repeats Repeats
		e.SendReliable([]byte("welcome"))
		for _, data := range [][]byte{a, b} {
			repeats.Read(data, true, func(_ byte, repeat, repair bool) {
				if repair != repeat {
					t.Error("every packet is lost, so every repeat is a repair")
				}
			})
			e.Flush(time.Second, nil)
			e.Receive(time.Second, data, limit, nil)
			var p, again packet
			if p.parse(data) && (!again.parse(p.appendTo(nil)) || !reflect.DeepEqual(p, again)) {
				t.Errorf("%+v came back as %+v", p, again)
			}
		}
	})
}
