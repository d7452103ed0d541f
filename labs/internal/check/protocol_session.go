//go:build !core_only

package check

import (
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
)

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
