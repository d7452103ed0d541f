//go:build !core_only

package check

import (
	"encoding/binary"
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/server"
	"github.com/fruitninjas/fruitninjas/game/wire"
	"github.com/fruitninjas/fruitninjas/labs/internal/autoplay"
	"github.com/fruitninjas/fruitninjas/labs/internal/direct"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// playsInRoom plays a match against the real server, in virtual time.
func playsInRoom(c *direct.Calls, rng *Rand) {
	const length = 20 * engine.TickRate // longer than a server bears silence
	var result *game.Result
	config := server.Config{
		Setup: server.DefaultSetup(game.Seed(rng.between(1, 999_999))), Treatments: server.Everyone(server.DefaultTreatment()),
		Seats: 1, ReadyUp: rng.onceIn(2), OnOver: func(r *server.Recording) { result = &r.Result },
	}
	config.Setup.Rules.Length = length
	room, port := server.NewRoom(wire.NewPort(), config), wire.NewPort()
	socket := port.Attach(0, room.Connect(0))

	d := &dialogue{c: c, rng: rng, name: "a"}
	// The dialogue has checked that these are whole frames.
	send := func(frames []byte) {
		for len(frames) > 0 {
			length, size := binary.Uvarint(frames)
			port.Manager.Send(d.now, socket, frames[size:][:length])
			frames = frames[size:][length:]
		}
		port.Flush(d.now)
		room.Update(d.now)
	}
	c.Step("a.Hello(%q)", "Kai")
	hello := d.client.Hello("Kai")
	equalBytes(c, hello, d.frame(&wire.Hello{Version: wire.Version, Name: "Kai"}))
	send(hello)

	var hand autoplay.Hand
	for tick := engine.Tick(1); result == nil || d.playing; tick++ {
		if tick > 2*length {
			c.Failf("The match had not ended after %v.", d.now.Round(time.Second))
		}
		d.now = tick.Duration()
		room.Update(d.now)
		send(d.tell(decodeAll(c, port.Poll(d.now))...))
		d.inspect()
		send(d.sample(hand.Aim(d.now, &d.client)))
	}
	if won := result.Players[0].Slices; won == 0 || won != d.won {
		c.Failf("The server counted %d slices, and the client %d. There should be at least one.", won, d.won)
	}
}

func decodeAll(c *direct.Calls, events []netmgr.Event) (messages []wire.Message) {
	for _, e := range events {
		m, err := new(wire.Codec).Decode(e.Payload) // a Codec would reuse the message
		if e.Closed != nil || err != nil {
			c.Failf("The connection to the room ended: %v.", e.Closed)
		}
		messages = append(messages, m)
	}
	return messages
}
