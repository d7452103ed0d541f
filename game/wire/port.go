package wire

import (
	"time"

	"github.com/fruitninjas/fruitninjas/engine"
	"github.com/fruitninjas/fruitninjas/netmgr"
)

// Silence is how long either end waits for a word before it gives up on the
// other. Both send several messages a second.
const Silence = 15 * time.Second

// A Port is a NetworkManager that speaks messages.
type Port struct {
	*netmgr.Manager
	// Trace, if set, sees each message as it is sent or decoded.
	Trace func(now time.Duration, socket netmgr.Socket, sent bool, m Message)

	codec Codec
}

// NewPort returns a Port with no sockets.
func NewPort() *Port {
	return &Port{Manager: netmgr.New(netmgr.Config{Tick: engine.Tick(1).Duration(), Silence: Silence})}
}

// Send encodes m and queues it for a socket, or for netmgr.All.
func (p *Port) Send(now time.Duration, socket netmgr.Socket, m Message) {
	if p.Trace != nil {
		p.Trace(now, socket, true, m)
	}
	p.Manager.Send(now, socket, p.codec.Encode(m))
}

// Decode returns the message in an event. It is valid until the next of its
// kind is decoded.
func (p *Port) Decode(now time.Duration, e netmgr.Event) (Message, error) {
	m, err := p.codec.Decode(e.Payload)
	if err == nil && p.Trace != nil {
		p.Trace(now, e.Socket, false, m)
	}
	return m, err
}
