package wire

import (
	"testing"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/game"
	"github.com/fruitninjas/fruitninjas/game/wire/uplink"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// FuzzPort gives any two messages to a Port that takes extensions, over UDP.
func FuzzPort(f *testing.F) {
	var sender uplink.Sender
	sender.Add(uplink.Sample{Input: game.Input{Seq: 1, Vec: engine.V(3, 4)}})
	f.Add(append([]byte{samplesByte}, sender.Packet(0)...), []byte{countByte, 1})
	f.Add([]byte{200, 1}, []byte{byte(KindGhosts), 1, 99})
	f.Fuzz(func(t *testing.T, a, b []byte) {
		near, far := netmgr.UDP.Pipe()
		port, peer := NewPort(), netmgr.New(netmgr.Config{})
		socket := port.Attach(0, near)
		peer.Attach(0, far)
		port.Send(0, socket, &Hello{Version: Version, Has: Extensions})
		port.Send(0, socket, &Sample{Input: game.Input{Seq: 1}})
		stream := port.stream(socket)
		peer.Send(0, netmgr.All, a)
		peer.Send(0, netmgr.All, b)
		peer.Flush(0)
		for _, e := range port.Poll(0) {
			if len(e.Payload) > 0 && e.Payload[0] >= samplesByte {
				t.Errorf("the owner was given %x", e.Payload)
			}
			if m, err := port.Decode(0, e); err == nil && KindOf(m) != Kind(e.Payload[0]) {
				t.Errorf("%x was read as %v", e.Payload, KindOf(m))
			}
		}
		if stream.acked > stream.added {
			t.Errorf("%d of %d samples are acknowledged", stream.acked, stream.added)
		}
	})
}
